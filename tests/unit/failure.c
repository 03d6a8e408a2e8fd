/* Which of two replays' ends count as one failure when minimizing. */
#include "decoder/replay/failure.h"

#include "tests/unit/support/unit.h"

static const struct failure in_kernel = {FAILURE_SIGNAL, .signal = "SIGSEGV", .module = "k.so"};

static void a_crash_elsewhere_is_another(void **state)
{
    (void)state;
    struct failure other = {FAILURE_SIGNAL, .signal = "SIGSEGV", .module = "libc.so.6"};
    assert_false(failure_is_same(&in_kernel, &other));
    other.module[0] = '\0';
    assert_false(failure_is_same(&in_kernel, &other));
}

static void a_crash_that_no_handler_saw_may_be_in_any_module(void **state)
{
    (void)state;
    struct failure unseen = {FAILURE_SIGNAL, .signal = "SIGSEGV", .is_unseen = true};
    assert_true(failure_is_same(&in_kernel, &unseen));
    assert_true(failure_is_same(&unseen, &in_kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_elsewhere_is_another),
        cmocka_unit_test(a_crash_that_no_handler_saw_may_be_in_any_module),
    };
    return RUN_TESTS(tests);
}
