# shellcheck shell=bash
# Faults are recorded, and the program's handlers run as they do untraced.

test_a_raw_handler_that_chains_to_the_one_it_replaced() {
    expect_same_as_untraced a.cltrace faulting raw-chain
    expect_equal "$STATUS $(paste -s stdout)" $'7 chaining\tfirst'
    expect_trace a.cltrace 'records("fault")[0] | .signal == "SIGSEGV" and .call == 2'
}

test_a_raw_handler_is_taken_on_without_a_new_call_site() {
    for pace in quiet busy; do
        expect_equal "$(faulting raw-late $pace)" "the program's"
        expect_status 0 traced $pace.cltrace faulting raw-late $pace
        expect_equal "$(<stdout)" another
    done
}

test_a_stack_overflow_kills_a_program_whose_handler_has_no_stack() {
    expect_same_as_untraced a.cltrace faulting overflow
    expect_equal "$STATUS" 139
    expect_trace a.cltrace 'records("fault")[0].stack_exhausted'
}

test_a_stack_overflow_reaches_a_handler_on_a_small_stack_of_its_own() {
    expect_same_as_untraced a.cltrace faulting overflow own-stack
    expect_equal "$STATUS" 7
    expect_trace a.cltrace 'records("fault")[0].stack | length > 100'
}

test_a_handler_runs_on_the_programs_spare_stack_only_if_it_asks() {
    expect_same_as_untraced a.cltrace faulting foreign-stack
    expect_equal "$STATUS $(xargs <stdout)" "0 usual usual spare spare"
    expect_trace a.cltrace 'records("fault") | map(.code) ==
        ["SEGV_ACCERR", "SI_TKILL", "SEGV_ACCERR", "SI_TKILL"]'
}

test_a_call_stays_open_while_a_handler_runs_on_the_programs_spare_stack() {
    expect_status 139 traced a.cltrace faulting stepping-aside
    expect_trace a.cltrace '(records("fault") | map(.call) == [1, 1]), calls[0].end == "unfinished"'
}

test_faults_on_purpose_are_bounded_and_the_fatal_one_is_kept() {
    expect_same_as_untraced a.cltrace faulting on-purpose
    expect_trace a.cltrace 'records("fault") | length < 100 and last.call == 2001'
}

test_a_call_through_an_empty_slot_has_a_backtrace() {
    expect_status 139 traced a.cltrace faulting null-call
    expect_trace a.cltrace 'records("fault")[0].stack | any(.function == "null_call")'
}

test_a_backtrace_leaves_reused_descriptors_alone() {
    CLTRACE_STACKS=1 expect_status 0 traced a.cltrace faulting reused-descriptors data
    expect_trace a.cltrace 'records("fault")[0].stack | length > 2'
}

test_with_signals_off_the_call_is_kept_without_a_fault() {
    CLTRACE_SIGNALS=0 expect_status 139 traced a.cltrace faulting null-call
    expect_trace a.cltrace 'records("fault") == [], calls[0].returned == false'
}

test_stacks_setting_gives_each_call_a_backtrace() {
    CLTRACE_STACKS=1 traced a.cltrace lifecycle crowd 1 1 3
    expect_trace a.cltrace 'calls | length == 3 and all(.stack | any(.function == "mark_on_thread"))'
}
