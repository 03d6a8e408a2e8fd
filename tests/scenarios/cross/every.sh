# shellcheck shell=bash
# What holds on every target that has routines of its own.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

test_linked_calls_are_recorded() {
    expect_status 0 traced_on_target a.cltrace twin Mock
    expect_every_call_of_twin a.cltrace
    expect_trace a.cltrace 'calls[0].site.module | test("twin")'
    expect_ending a.cltrace '.how == "exit"'
}

test_calls_through_looked_up_pointers_are_recorded() {
    expect_status 0 traced_on_target a.cltrace twin_dyn Mock
    expect_every_call_of_twin a.cltrace
}

test_a_callback_gets_its_arguments_and_is_recorded() {
    expect_status 0 traced_on_target a.cltrace client callback
    expect_contains stdout 'hello world'
    expect_trace a.cltrace 'any(.function == "context_notify" and .args.errinfo == "hello")'
}

test_flags_keep_all_64_bits() {
    expect_status 0 traced_on_target a.cltrace client wide-flags
    expect_trace a.cltrace 'calls[0].args | .size == 12 and (.flags | tostring | test("0x4000000000000000"))'
}

test_a_wild_pointer_is_survived() {
    expect_status 0 traced_on_target a.cltrace client wild
    expect_trace a.cltrace '(calls | length) == 2 and records("fault") == []'
}

test_no_call_of_several_threads_is_lost() {
    expect_status 0 traced_on_target a.cltrace client threads
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 200000
}

test_a_raised_exception_shows_in_the_fp_state() {
    MOCK_FAULT=divide expect_status 0 traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'calls[0] | [.fp_before, .fp_after] | map(.fpsr // .mxcsr) |
        . == ["0x1f80", "0x1f84"] or . == ["0x00000000", "0x00000002"]'
}

test_a_crash_is_recorded_with_its_place_and_backtrace() {
    MOCK_FAULT=crash capture traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'calls[-1] | .function == "clBuildProgram" and .returned == false'
    expect_trace a.cltrace 'records("fault")[0] | .signal == "SIGSEGV" and .address == "0x10" and
        (.module | test("driver.dll|libOpenCL")) and any(.stack[]; .module // "" | test("twin"))'
    expect_ending a.cltrace '.how == "signal" and .signal == "SIGSEGV"'
}

test_a_call_through_null_shows_its_caller() {
    MOCK_FAULT=null-call capture traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'records("fault")[0].stack[1].module | test("driver.dll|libOpenCL")'
}

test_an_exhausted_stack_is_recorded() {
    MOCK_FAULT=overflow capture traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'records("fault")[0] | .stack_exhausted and .call == 7'
}

test_an_exit_inside_a_call_is_recorded() {
    MOCK_FAULT="exit" expect_status 3 traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'records("exit")[0] | .call == 7 and (.stack | length) > 0'
}

test_a_kill_loses_no_call() {
    MOCK_FAULT="kill" capture traced_on_target a.cltrace twin Mock
    expect_trace a.cltrace 'calls | length == 7 and .[6].returned == false'
    expect_ending a.cltrace '.how == "unknown"'
}
