# shellcheck shell=bash
# What holds on every x86 target.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

test_a_pending_x87_exception_stays_pending() {
    expect_status 0 traced_on_target a.cltrace client pending-x87
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 50000
}

test_a_trap_is_recorded_with_the_fp_state() {
    MOCK_FAULT=invalid capture traced_on_target a.cltrace twin Mock add unmask
    expect_trace a.cltrace 'records("fault")[0] | .signal == "SIGFPE" and .code == "FPE_FLTINV" and
        .call == 1 and .fp.mxcsr == "0x1901" and .fp.x87_cw == "0x1372"'
}
