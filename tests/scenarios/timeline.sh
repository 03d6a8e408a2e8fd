# shellcheck shell=bash
# `cltrace timeline`, the file that -o names, and the progress line.

# expect_events FILE FILTER: the filter gets the array of events, and can use phase("X").
expect_events() {
    expect_json "$1" "def phase(wanted): map(select(.ph == wanted)); .traceEvents | $2"
}

record_twin() {
    use_drivers pocl
    expect_status 0 cltrace run -o "$1" "${@:2}" -- twin_gcc Portable
}

test_each_call_is_a_slice_on_its_threads_track() {
    record_twin a.cltrace
    expect_status 0 cltrace timeline a.cltrace -o a.json
    cltrace print --json a.cltrace | jq -c 'select(.type == "call") |
        [.index, .function, .start_ns, .duration_ns]' >expected
    jq -c '.traceEvents[] | select(.cat == "call") |
        [.args.index, .name, (.ts, .dur | . * 1000 | round)]' a.json >found
    expect_same_files expected found
    expect_events a.json '(phase("X") | map(.tid) | unique) ==
        map(select(.args.name == "thread 1").tid)'
    expect_events a.json 'phase("C") | map(.args.bytes) == [16, 0]'
}

test_arrows_lead_from_each_enqueue_to_its_command() {
    use_drivers pocl
    expect_status 0 cltrace run --device-timing -o a.cltrace -- callstorm launch 40
    expect_status 0 cltrace timeline a.cltrace -o a.json
    # shellcheck disable=SC2016
    expect_events a.json 'phase("X") as $slices |
        def around: . as $tip | $slices[] |
            select(.tid == $tip.tid and .ts < $tip.ts and $tip.ts <= .ts + .dur);
        [phase("s"), phase("f")] | transpose | length >= 10 and all(.[0].id == .[1].id and
            (map(around) | .[0].name == "clEnqueueNDRangeKernel" and .[1].cat == "kernel" and
                .[0].args.index == .[1].args.index))'
    expect_events a.json 'map(select(.name == "thread_name").args.name) |
        any(startswith("queue#1 on "))'
}

test_an_in_order_queue_has_one_lane_though_threads_share_it() {
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 0 traced a.cltrace timed shared-queue
    expect_status 0 cltrace timeline a.cltrace -o a.json
    expect_events a.json 'map(select(.cat == "kernel").tid) | length == 2000 and min == max'
}

test_a_crashed_run_has_its_last_call_and_its_marks() {
    use_trapping_drivers
    expect_status 207 cltrace run -o a.cltrace -- twin_fpc Portable
    expect_status 0 cltrace timeline a.cltrace -o a.json
    expect_events a.json 'phase("X") | length == 1 and .[0].dur > 0 and
        (.[0].args.outcome | startswith("never returned"))'
    expect_events a.json 'phase("i") | map(.name) | .[0] == "FP exceptions are unmasked" and
        .[1] == "SIGFPE" and .[-1] == "end"'
    expect_status 0 cltrace run -o b.cltrace -- twin_gcc Portable
    expect_status 0 cltrace timeline b.cltrace -o b.json
    expect_events b.json 'phase("i")[0].name == "FP raised invalid"'
}

test_a_failed_call_is_marked() {
    use_drivers pocl
    expect_status 3 traced a.cltrace build 'not a kernel'
    expect_status 0 cltrace timeline a.cltrace -o a.json
    expect_events a.json 'map(select(.cat == "error").name) == ["CL_BUILD_PROGRAM_FAILURE"]'
    expect_events a.json 'map(select(.name == "clBuildProgram" or .cat == "error") |
        [.ts, .dur // 0] | map(. * 1000 | round) | add) | .[1] == .[0] - 1'
}

test_commands_that_failed_or_never_finished_are_marked() {
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 137 traced a.cltrace timed overtake
    CLTRACE_DEVICE_TIMING=1 expect_status 0 traced b.cltrace timed fail
    expect_status 0 cltrace timeline a.cltrace b.cltrace -o a.json
    expect_events a.json 'map(select(.cat == "unfinished").name) == ["slow not seen to finish"]'
    expect_events a.json 'map(select(.cat == "error").name) | index("quick failed")'
}

test_calls_name_their_kernel_without_device_timing() {
    use_drivers pocl
    expect_status 0 traced a.cltrace timed unnamed
    expect_status 0 cltrace timeline a.cltrace -o a.json
    expect_events a.json 'map(select(.name == "clEnqueueNDRangeKernel").args.kernel) ==
        [null, null, "quick"]'
}

test_processes_share_one_clock() {
    mkdir traces
    record_twin traces/r10.cltrace
    record_twin traces/r2.cltrace
    expect_status 0 cltrace timeline traces -o a.json
    expect_events a.json 'phase("X") | group_by(.pid) | length == 2 and .[0][0].tid != .[1][0].tid
        and (.[0] | map(.ts) | min) > (.[1] | map(.ts + .dur) | max)'
}

test_failure_leaves_the_old_output_and_no_new_one() {
    local command
    record_twin a.cltrace
    echo 'no trace' >junk.cltrace
    mkdir out
    echo old >out/old
    for command in timeline report; do
        expect_status 2 cltrace "$command" a.cltrace junk.cltrace -o out/old
        expect_contains stderr junk.cltrace
        expect_status 2 cltrace "$command" junk.cltrace -o out/new
        # shellcheck disable=SC2016
        expect_status 2 bash -c 'trap "" XFSZ; ulimit -f 1; exec "$@"' - \
            cltrace "$command" a.cltrace -o out/old
        expect_contains stderr 'out/old: cannot write'
        expect_equal "$(ls -A out) $(<out/old)" 'old old'
        expect_status 2 cltrace "$command" a.cltrace
        expect_contains stderr 'expected -o'
    done
}

test_a_trace_is_never_overwritten() {
    local command
    record_twin a.cltrace
    cp a.cltrace copy
    ln -s a.cltrace link
    for command in timeline report; do
        expect_status 2 cltrace "$command" a.cltrace -o link
        expect_contains stderr 'link is a trace'
        cmp a.cltrace copy
    done
}

# The command waits at a full pipe until progress is due.
# shellcheck disable=SC2016
readonly SLOW_COMMAND='cltrace timeline a.cltrace -o /dev/fd/3 3>&1 >out | (sleep 2.5; wc -l >lines)'

test_a_slow_command_shows_progress_only_on_a_terminal() {
    require script
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm setarg 50000
    bash -c "$SLOW_COMMAND" 2>errors &
    expect_status 0 script -qec "$SLOW_COMMAND" /dev/null
    wait
    expect_matches stdout $'\rcltrace: reading a.cltrace: [0-9]+%\r +\r$'
    expect_empty out
    expect_empty errors
}

test_progress_stays_away_from_quick_commands_and_from_output() {
    require script
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm setarg 50000
    expect_status 0 script -qec 'cltrace print a.cltrace | (sleep 2.5; tail -n 1)' /dev/null
    expect_lacks stdout reading
    record_twin b.cltrace
    expect_status 0 script -qec 'cltrace info b.cltrace' /dev/null
    expect_lacks stdout reading
}

test_regions_have_a_track_and_pauses_have_marks() {
    use_drivers pocl
    expect_status 0 traced a.cltrace timed annotate
    expect_status 0 cltrace timeline a.cltrace -o a.json
    # shellcheck disable=SC2016
    expect_events a.json 'map(select(.cat == "region").tid) as [$first, $_, $_, $last] |
        $first == $last and map(select(.args.name == "thread 1 regions").tid) == [$first]'
    expect_events a.json 'map(select(.cat == "region"))[0].name == "step \\x1b[1m"'
    expect_events a.json 'map(select(.cat == "gap").name)[:2] == ["paused", "resumed"]'
}
