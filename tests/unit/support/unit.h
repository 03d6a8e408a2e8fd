/* What every unit test includes: cmocka, and a place for files. */
#ifndef TESTS_UNIT_SUPPORT_UNIT_H
#define TESTS_UNIT_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A group's setup and teardown: its tests run in a fresh folder, which is then removed. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

#define RUN_TESTS(tests) cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder)

#endif
