# shellcheck shell=bash
# However a busy program ends, its trace holds exactly the calls that it made.

# expect_storm END STATUS CALLS
expect_storm() {
    use_drivers pocl
    mkdir traces
    expect_status "$2" traced traces/a.cltrace callstorm setarg 50000 1 "$1"
    expect_equal "$(call_count clSetKernelArg traces)" "$3"
    expect_status 0 cltrace summary traces
    expect_empty stderr
}

expect_death_in_last_call() {
    expect_trace traces/a.cltrace '(calls | map(select(.returned | not))) == [calls[-1]],
        records("fault")[0].call == calls[-1].index, records("fault")[0].signal == "SIGSEGV"'
}

test_exit_loses_no_call() {
    expect_storm exit 0 50000
}

test_sigkill_loses_no_call() {
    expect_storm kill 137 50000
}

test_underscore_exit_loses_no_call() {
    expect_storm _exit 0 50000
}

test_wild_handle_leaves_the_call_that_never_returned() {
    expect_storm segv 139 50001
    expect_death_in_last_call
}

test_wild_value_pointer_leaves_the_call_that_never_returned() {
    expect_storm badptr 139 50001
    expect_death_in_last_call
}

test_fork_neither_loses_nor_repeats_a_call() {
    expect_storm fork 0 150000
    expect_equal "$(call_count clSetKernelArg traces/a.cltrace)" 100000
}

test_abort_inside_a_call_leaves_that_call() {
    use_drivers mock
    MOCK_FAULT=abort expect_same_as_untraced a.cltrace twin_gcc Mock
    expect_trace a.cltrace '(calls[-1] | .function == "clBuildProgram" and .returned == false),
        records("fault")[0].signal == "SIGABRT"'
}
