# shellcheck shell=bash
# shellcheck disable=SC2016
# run --live, --timeout and --stderr

is_gone() {
    ! kill -0 "$1" 2>/dev/null
}

test_live_shows_a_call_while_it_hangs() {
    use_drivers mock
    MOCK_FAULT=hang cltrace run --live -o a.cltrace -- build kernel >stdout 2>stderr &
    wait_until grep -qs 'clBuildProgram(' stderr
    kill $!
    wait $! || expect_equal $? 143
    expect_lacks stdout 'clBuildProgram('
}

test_live_shows_every_call_of_every_process() {
    use_drivers mock
    capture cltrace run --live -o a.cltrace -- sh -c 'build one; build two'
    expect_equal "$(grep -c ' clCreateProgramWithSource(' stderr)" 2
    expect_contains stderr 'now also showing process'
}

test_timeout_kills_a_hung_program_behind_a_wrapper() {
    use_drivers mock
    MOCK_FAULT=hang expect_status 137 cltrace run --timeout 3 -o a.cltrace -- \
        sh -c '(setsid sleep 100 & echo $! >daemon); build kernel; true'
    expect_contains stderr 'timed out after 3 s'
    wait_until is_gone "$(<daemon)"
    expect_status 0 cltrace info --json a.cltrace
    expect_json stdout '.ending | .how == "timeout" and .unfinished[0].function == "clBuildProgram"'
}

test_timeout_spares_what_the_program_did_not_start() {
    expect_status 137 sh -c '(until [ -e go ]; do sleep 0.1; done; touch spared) &
        exec cltrace run --timeout 0.1 -- sleep 100'
    touch go
    wait_until test -e spared
}

test_timeout_leaves_a_program_that_ends_in_time() {
    use_drivers mock
    expect_status 3 cltrace run --timeout 2m -o a.cltrace -- build kernel
    expect_trace a.cltrace 'records("run_end")[0].timed_out | not'
    expect_status 125 cltrace run --timeout 0 -- true
}

test_stderr_is_passed_on_unchanged_and_its_end_kept() {
    use_drivers mock
    head -c 300000 /dev/urandom >noise
    MOCK_FAULT=_exit expect_status 1 cltrace run -q --stderr -o a.cltrace -- \
        sh -c 'cat noise >&2; exec build kernel'
    echo 'LLVM ERROR: Pointer address space out of range' >>noise
    expect_same_files noise stderr
    expect_status 0 cltrace info --json a.cltrace
    expect_json stdout '.ending.stderr | endswith("out of range\n") and length <= 8192'
}

test_stderr_neither_waits_for_a_daemon_nor_loses_its_output() {
    expect_status 0 cltrace run --stderr -- \
        sh -c '(until [ -e go ]; do sleep 0.1; done; echo later >&2) &'
    touch go
    wait_until grep -q later stderr
}

test_stderr_that_nobody_reads_still_stops_the_program() {
    { cltrace run --stderr -- sh -c 'exec yes >&2' 2>&1 || echo $? >status; } | head -n 1 >stdout
    expect_equal "$(<status)" 141
}
