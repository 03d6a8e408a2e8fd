# shellcheck shell=bash disable=SC2016
# cltrace run: options, exit statuses and the traces that it leaves.

is_compacted() {
    (($(od -An -tu4 -j104 -N4 "$1") & 1))
}

expect_compacted() {
    local trace
    for trace; do
        is_compacted "$trace" || fail "$trace is not compacted"
    done
}

test_default_trace_is_named_after_the_program_and_compacted() {
    use_drivers mock
    expect_status 0 cltrace run devices110
    local traces=(devices110.[0-9]*.cltrace)
    expect_equal "${#traces[@]}" 1
    expect_compacted "${traces[0]}"
    expect_equal "$(wc -l <stderr)" 1
    expect_contains stderr "${traces[0]}"
    expect_contains stdout "1 device(s)"
}

test_compacting_keeps_every_call_and_the_mode() {
    use_drivers pocl
    expect_status 137 cltrace run -q -o a.cltrace callstorm setarg 50000 2 kill
    expect_empty stderr
    expect_compacted a.cltrace
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 100000
    expect_equal "$(stat -c %a a.cltrace)" 600
}

test_exit_status_is_the_programs_and_is_recorded() {
    expect_status 2 cltrace run -o a.cltrace -- twin_gcc
    expect_trace a.cltrace '.[-1] | .type == "run_end" and .status == 2'
}

test_killing_signal_is_reported_and_recorded() {
    use_drivers mock
    MOCK_FAULT="kill" expect_status 137 cltrace run -o a.cltrace -- twin_gcc Mock
    expect_contains stderr "twin_gcc was killed by SIGKILL"
    expect_trace a.cltrace '.[-1] | .type == "run_end" and .signal == "SIGKILL"'
}

test_a_scripts_ending_is_not_put_in_its_childs_trace() {
    expect_status 9 cltrace run -o a.cltrace -- sh -c 'twin_gcc; exit 9'
    expect_compacted a.cltrace
    expect_trace a.cltrace 'records("run_end") == []'
}

test_missing_and_unrunnable_programs_exit_as_in_a_shell() {
    expect_status 127 cltrace run no-such-program
    expect_contains stderr no-such-program
    touch plain
    expect_status 126 cltrace run ./plain
    expect_contains stderr "Permission denied"
    cp /bin/true here
    expect_status 127 cltrace run here
    expect_contains stderr "did you mean ./here?"
    printf '#!/bin/sh\r\n' >dos && chmod +x dos
    expect_status 127 cltrace run ./dos
    expect_contains stderr "interpreter '/bin/sh\\r'"
}

test_bad_options_exit_125_before_the_program_starts() {
    expect_status 125 cltrace run
    expect_status 125 cltrace run --stack-trace touch started
    expect_status 125 cltrace run -o '' touch started
    expect_status 125 cltrace run --max-size lots touch started
    expect_contains stderr --max-size lots
    expect_status 125 cltrace run --max-size 10k touch started
    [[ ! -e started ]]
}

test_an_output_that_cannot_be_used_is_refused_and_left_alone() {
    local output
    echo precious >notes
    ln -s notes link
    mkdir folder
    for output in notes link folder absent/; do
        expect_status 125 cltrace run -o "$output" touch started
        expect_contains stderr "$PWD/$output"
    done
    expect_equal "$(cat notes)" precious
    [[ ! -e started ]]
}

test_options_become_settings_and_override_the_environment() {
    CLTRACE_MAX_SIZE=9M expect_status 0 cltrace run -qk --no-signals --max-size '2 MiB' -o a env
    expect_contains stdout CLTRACE_QUIET=1 CLTRACE_STACKS=1 CLTRACE_SIGNALS=0 \
        "CLTRACE_MAX_SIZE=2 MiB" "CLTRACE_OUTPUT=$PWD/a"
    expect_lacks stdout CLTRACE_MAX_SIZE=9M
}

test_injections_add_up_and_replace_the_environments() {
    CLTRACE_INJECT=clFlush:error=-6 expect_status 0 \
        cltrace run --inject clFinish:error=-5 --inject clCreateBuffer:error=-4 env
    expect_matches stdout '^CLTRACE_INJECT=clFinish:error=-5,clCreateBuffer:error=-4$'
}

test_output_setting_is_honoured() {
    CLTRACE_OUTPUT=chosen.cltrace expect_status 2 cltrace run twin_gcc
    expect_compacted chosen.cltrace
}

test_arguments_and_input_reach_the_program_untouched() {
    expect_status 0 cltrace run sh -c 'cat; printf "[%s]" "$@"' sh -o 'a b' '' --help <<<typed
    expect_equal "$(cat stdout)" $'typed\n[-o][a b][][--help]'
}

test_children_that_change_directory_write_beside_the_others() {
    mkdir elsewhere
    expect_status 0 cltrace run sh -c 'twin_gcc; cd elsewhere; twin_gcc_dyn; true'
    expect_compacted twin_gcc.*.cltrace twin_gcc_dyn.*.cltrace
}

test_each_process_of_a_run_keeps_its_trace() {
    local name traces
    for name in a.cltrace no-suffix; do
        expect_status 0 cltrace run -o "$name" sh -c 'twin_gcc; twin_gcc; twin_gcc; true'
        traces=("${name%.cltrace}"*)
        expect_equal "${#traces[@]}" 3
        expect_compacted "${traces[@]}"
    done
}

test_patterns_are_followed_into_folders() {
    mkdir twin_gcc
    expect_status 2 cltrace run -o '%n/%h-%p.trace' twin_gcc
    expect_compacted twin_gcc/"$(uname -n)"-[0-9]*.trace
}

test_odd_characters_in_the_starting_directory_mean_nothing() {
    mkdir '100%p [a]* \x'
    cd '100%p [a]* \x' || return
    expect_status 2 cltrace run -o a.cltrace twin_gcc
    expect_compacted a.cltrace
}

test_an_earlier_trace_is_replaced_and_other_runs_traces_are_untouched() {
    expect_status 2 traced a.cltrace twin_gcc
    expect_status 2 traced a.1.cltrace twin_gcc
    cp a.1.cltrace copy
    use_drivers mock
    expect_status 0 cltrace run -o a.cltrace devices110
    expect_equal "$(call_count clCreateContextFromType a.cltrace)" 1
    cmp a.1.cltrace copy
}

test_a_trace_that_a_daemon_still_writes_is_left_to_it() {
    use_drivers mock
    MOCK_FAULT=hang expect_status 0 cltrace run -o a.cltrace sh -c '
        twin_gcc Mock >log 2>&1 & echo $! >pid
        until grep -qs "LLVM ERROR" log; do sleep 0.02; done'
    kill -KILL "$(cat pid)"
    expect_contains stderr "process $(cat pid) is still writing"
    expect_equal "$(call_count clBuildProgram a.cltrace)" 1
}
