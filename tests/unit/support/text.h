/* Checks what a function of decoder/output writes. */
#ifndef TESTS_UNIT_SUPPORT_TEXT_H
#define TESTS_UNIT_SUPPORT_TEXT_H

#include <stdlib.h>

#include "decoder/output/writer.h"
#include "tests/unit/support/unit.h"

#define ASSERT_WRITES(expected, write, ...)         \
    do {                                            \
        struct writer *out_ = writer_open_memory(); \
        write(out_, __VA_ARGS__);                   \
        char *text_ = writer_close_to_text(out_);   \
        assert_string_equal(text_, expected);       \
        free(text_);                                \
    } while (0)

#endif
