# shellcheck shell=bash
# The shim for processors that have no folder of their own.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

test_calls_are_recorded_with_the_state_of_fenv() {
    MOCK_FAULT=divide expect_status 0 traced_on_target a.cltrace twin Mock
    expect_every_call_of_twin a.cltrace
    expect_trace a.cltrace 'calls[0] | .fp_before != .fp_after and .fp_before.mxcsr == null'
}

test_the_trace_says_that_a_callback_is_untraced() {
    expect_status 0 traced_on_target a.cltrace client callback
    expect_contains stdout 'hello world'
    expect_trace a.cltrace 'records("untraced")[0].reason | test("on this processor")'
}

test_a_crash_is_recorded() {
    MOCK_FAULT=crash expect_status 139 traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'records("fault")[0] | .signal == "SIGSEGV" and .call == 7'
}
