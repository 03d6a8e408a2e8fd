# shellcheck shell=bash
# Threads, children, and calls at odd moments.

# labels TRACE: the labels of its marks, with repeats counted.
labels() {
    cltrace print --json -e clSetKernelArg "$1" | grep -o '"arg_index":[0-9]*' | cut -d: -f2 |
        uniq -c | awk '{ printf "%s%sx%s", (NR > 1 ? " " : ""), $2, $1 }'
}

test_8_processes_of_8_threads_give_exact_counts() {
    mkdir traces
    traced traces/a.cltrace lifecycle crowd 8 8 20000
    local all=(traces/*) trace
    expect_equal "${#all[@]}" 8
    for trace in "${all[@]}"; do
        expect_equal "$(call_count clSetKernelArg "$trace")" 160000
    done
    [[ -f traces/a.cltrace ]] || fail "no process took the name itself"
}

test_5000_short_threads_leave_under_5_mb() {
    traced a.cltrace lifecycle short-threads 5000
    expect_at_most "$(stat -c %s a.cltrace)" 5000000
    expect_trace a.cltrace 'calls | length == 15000 and (map(.thread) | unique | length) == 5000'
}

test_a_kill_while_threads_start_is_no_damage() {
    for delay in {0..1900..100}; do
        expect_status 137 traced a.cltrace lifecycle killed-while-threads-start "$delay"
        expect_status 0 cltrace info --json a.cltrace
        expect_json stdout '.complete and .calls >= 1'
    done
}

test_a_thread_with_the_smallest_stack() {
    expect_same_as_untraced a.cltrace lifecycle tiny-stack
    expect_equal "$STATUS $(call_count clSetKernelArg a.cltrace)" "0 100000"
}

test_exec_keeps_the_earlier_programs_trace() {
    traced a.cltrace lifecycle exec
    expect_equal "$(labels a.cltrace) $(labels a.*.cltrace)" "1x1 2x1"
    mkdir default && cd default || return
    CLTRACE_QUIET=1 LD_PRELOAD=$SHIM lifecycle exec
    expect_equal "$(call_count clSetKernelArg .)" 2
}

test_only_children_that_call_opencl_write_a_trace() {
    traced a.cltrace lifecycle spawn
    local all=(*.cltrace)
    expect_equal "${#all[@]}" 2
    expect_equal "$(labels a.cltrace), $(labels a.*.cltrace)" "1x1 3x1, 2x1"
}

test_a_fork_that_runs_no_handlers() {
    traced a.cltrace lifecycle raw-fork
    expect_equal "$(labels a.cltrace) $(labels a.*.cltrace)" "1x1010 2x1000"
}

test_a_fork_while_another_thread_looks_up_functions() {
    expect_status 0 traced a.cltrace timeout -s KILL 30 lifecycle fork-during-lookups
    expect_equal "$(call_count clSetKernelArg .)" 26
}

test_a_call_from_a_fork_handler_is_in_the_childs_one_trace() {
    traced a.cltrace lifecycle fork-handler
    expect_equal "$(labels a.cltrace), $(labels a.*.cltrace)" "1x1, 2x1 3x1"
}

test_a_scripts_programs_share_a_run_and_the_next_run_replaces_it() {
    traced a.cltrace sh -c 'lifecycle once 1; lifecycle once 2; :'
    expect_equal "$(labels a.cltrace) $(labels a.*.cltrace)" "1x1 2x1"
    traced a.cltrace lifecycle once 3
    expect_equal "$(labels a.cltrace)" 3x1
}

test_a_trace_that_another_run_made_meanwhile_is_not_replaced() {
    traced a.cltrace lifecycle after 'env -u LD_PRELOAD cltrace run lifecycle once 1'
    expect_equal "$(labels a.cltrace) $(labels a.*.cltrace)" "1x1 2x1"
}

test_a_daemon_that_closes_and_reuses_every_descriptor() {
    traced a.cltrace lifecycle daemon
    expect_empty own
    expect_equal "$(call_count clSetKernelArg a.cltrace) $(labels a.*.cltrace)" "100001 2x1"
}

test_constructors_destructors_and_exit_handlers() {
    traced a.cltrace lifecycle odd-moments
    expect_equal "$(labels a.cltrace)" "0x1 1x1 2x1 3x1 4x1 5x1"
}

test_calls_left_by_longjmp_do_not_nest() {
    expect_same_as_untraced a.cltrace lifecycle longjmp
    expect_trace a.cltrace '(calls("clFinish") | length == 100 and all(.returned == false)),
        (calls("clSetKernelArg") | length == 50 and all(.returned)), (calls | all(.depth // 0 | . == 0))'
}

test_an_exception_passes_through_a_call() {
    use_drivers "$BIN/libmock_current.so"
    expect_same_as_untraced a.cltrace throwing
    expect_equal "$(paste -s stdout)" $'unwound\tunwound\tcaught'
    expect_trace a.cltrace 'calls("clBuildProgram")[0].returned == false,
        (calls("clSetKernelArg")[0] | .returned and (.depth // 0) == 0)'
}

test_calls_from_a_signal_handler_that_interrupts_the_recorder() {
    expect_status 0 traced a.cltrace lifecycle interrupted
    expect_equal "$(call_count clSetKernelArg a.cltrace)" "$(<stdout)"
    cltrace print a.cltrace | { ! grep -m 1 'never returned'; } || fail "a call lost its return"
}

test_calls_from_a_signal_handler_that_interrupts_a_call_through_a_pointer() {
    expect_status 0 traced a.cltrace timeout -s KILL 60 \
        lifecycle interrupted-pointers "$BIN/libvendor.so"
    expect_at_most 1000 "$(call_count clSetKernelArg a.cltrace)"
}

# TEST_KILLS=1000 is the long form.
test_sigkill_at_random_instants_loses_and_repeats_nothing() {
    use_drivers "$BIN/libmock_current.so"
    export MOCK_COUNTER=$PWD/counter
    local round reached recorded threads
    RANDOM=1
    for ((round = 0; round < ${TEST_KILLS:-40}; round++)); do
        threads=$((round % 2 + 1))
        reached=$(killer $((RANDOM % 8000)) env CLTRACE_OUTPUT=a.cltrace CLTRACE_QUIET=1 \
            LD_PRELOAD="$SHIM" callstorm setarg 1000000000 "$threads")
        recorded=$(call_count clSetKernelArg a.cltrace 2>warnings)
        expect_empty warnings
        # Each thread can have one call that is recorded and has not reached the driver.
        expect_at_most "$reached" "$recorded"
        expect_at_most "$recorded" $((reached + threads))
    done
}
