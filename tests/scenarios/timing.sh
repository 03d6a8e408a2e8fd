# shellcheck shell=bash
# --device-timing.

# timed_run STATUS COMMAND...: leaves t.cltrace, summary.json, and the command's ./stdout.
timed_run() {
    CLTRACE_DEVICE_TIMING=1 expect_status "$1" traced t.cltrace "${@:2}"
    cltrace summary --json t.cltrace >summary.json
}

expect_undetected() {
    CLTRACE_DEVICE_TIMING=1 expect_same_as_untraced t.cltrace "$@"
    expect_equal "$STATUS" 0
    cltrace summary --json t.cltrace >summary.json
}

expect_all_in_order() {
    "$SOURCE/tests/probes/ordering" t.cltrace >order.json
    expect_json order.json ".commands >= $1 and .awaited == .commands
        and .early + .late + .distorted + .squeezed == 0"
}

test_the_program_cannot_tell() {
    use_drivers pocl
    expect_undetected timed look
    expect_contains stdout "status -7"
    expect_json summary.json '.commands.timed == 8'
    expect_trace t.cltrace '
        (calls("clCreateCommandQueue")[0].args.properties | tostring | test("PROFILING") | not),
        calls("clGetEventProfilingInfo")[0].status == "CL_PROFILING_INFO_NOT_AVAILABLE"'
}

test_the_program_cannot_tell_in_a_pause() {
    use_drivers pocl
    expect_undetected timed look paused
}

test_rusticl_cannot_tell_and_its_made_up_times_are_not_shown() {
    use_drivers all
    rm "$OCL_ICD_VENDORS"/{pocl,mesa}.icd
    expect_undetected timed look
    expect_json summary.json '.commands.timed + .commands.untimed >= 6
        and all(.transfers[]; .timed == 0 or .device_ns > .timed)'
}

test_profiling_can_be_switched_as_untraced() {
    use_drivers "$BIN/libswitching.so"
    expect_undetected timed switch
    expect_contains stdout "from 0 to 2" "from 2 to 0" "status -7"
    expect_json summary.json '.commands.timed == 4'
}

test_a_device_that_cannot_profile_still_gets_its_queue() {
    use_drivers "$BIN/libswitching.so"
    MOCK_FAULT=no-profiling expect_undetected timed switch
}

test_events_stay_out_of_the_programs_calls() {
    use_drivers pocl
    expect_status 0 traced plain.cltrace timed transfer
    timed_run 0 timed transfer
    cltrace diff --json plain.cltrace t.cltrace >diff.json || true
    expect_json diff.json 'all(.differences[]; .kind == "environment")'
}

test_kernel_times_are_the_programs_own() {
    use_drivers pocl
    timed_run 0 timed profile
    # shellcheck disable=SC2016
    expect_json summary.json '($own[0] | sort) as $ns | .kernels[0]
        | .kernel == "slow" and .launches == 201 and .device_ns == ($ns | add)
          and .longest_ns == $ns[200]
          and (.median_ns / $ns[100] - 1 | fabs) < 0.002
          and (.p99_ns / $ns[198] - 1 | fabs) < 0.002' --slurpfile own stdout
}

# A line of four times for each command, in the order of their enqueues.
list_recorded_times() {
    local queued to_submit to_start to_end
    # jq would round numbers of this size.
    cltrace print --json --notes t.cltrace | grep '"type":"command_times"' |
        sed -E 's/.*"command"://; s/[^0-9]+/ /g' | sort -n |
        while read -r _ queued to_submit to_start to_end _; do
            echo "$queued $((queued += to_submit)) $((queued += to_start)) $((queued + to_end))"
        done
}

test_all_four_times_of_batches_are_the_programs_own() {
    use_drivers pocl
    timed_run 0 timed batches
    expect_equal "$(wc -l <stdout)" 360
    expect_equal "$(list_recorded_times)" "$(<stdout)"
}

test_times_from_a_coarse_clock_are_kept_exactly() {
    use_drivers "$BIN/libswitching.so"
    timed_run 0 timed writes
    expect_equal "$(list_recorded_times)" "$(seq 32 32 1280 | xargs -n 4)"
}

test_a_refused_launch_has_no_command_and_no_event() {
    use_drivers pocl
    expect_undetected timed refused
    expect_contains stdout "status -53, own event 0" "status 0, own event 1"
    expect_json summary.json '.commands | .timed == 4 and add == 4'
    expect_trace t.cltrace '[calls("clEnqueueNDRangeKernel")[].args.event == null]
        == [true, true, false, false, true, true, false, false]'
}

test_callstorm_commands_lie_between_enqueue_and_wait() {
    use_drivers pocl
    timed_run 0 callstorm launch 10000 2
    expect_all_in_order 4900
}

test_clpeak_commands_lie_between_enqueue_and_wait() {
    use_drivers pocl
    require clpeak
    timed_run 0 clpeak --kernel-latency
    expect_all_in_order 1000
}

test_transfers_and_memory_are_measured() {
    use_drivers pocl
    timed_run 0 timed transfer
    expect_json summary.json '(.transfers | map({(.direction): .bytes}) | add) == {
        "host-to-device": (1048576 + 64), "device-to-host": (1000 + 8192),
        "device-to-device": 3000, "fill": 400, "map": 500, "unmap": 500}'
    expect_json summary.json '.peak_memory_bytes == 2 * 1048576 + 8192 + 4096 and .blocked_ns > 0
        and .devices[0].busy_ns == ([.transfers[].device_ns] | add)'
}

test_kernels_have_names_and_sizes_however_they_were_created() {
    use_drivers pocl
    timed_run 0 timed unnamed
    expect_json summary.json '(.kernels | map({(.kernel): .launches}) | add) == {quick: 2, slow: 1}'
    probe_commands t.cltrace >commands.json
    expect_json commands.json 'all(.global == [4, 2] and .local == [2, 1])' --slurp
}

test_each_device_has_its_own_commands() {
    use_drivers pocl
    POCL_DEVICES="pthread pthread" timed_run 0 timed two-devices
    expect_json summary.json '(.devices | map([.device, .commands]) | sort)
        == [["device#1", 1], ["device#2", 1]]'
}

test_a_stuck_command_hides_none_that_overtook_it() {
    use_drivers pocl
    timed_run 137 timed overtake
    expect_json summary.json '.commands.timed == 20 and .commands.uncollected == 1'
    expect_status 0 cltrace summary t.cltrace
    expect_contains stdout "1 command had not been seen to finish"
}

test_missing_times_may_lie_in_a_gap() {
    use_drivers pocl
    timed_run 137 timed overtake pause
    expect_status 0 cltrace summary t.cltrace
    expect_contains stdout "1 command had not been seen to finish before a gap or the end"
}

test_a_failed_command_is_counted() {
    use_drivers pocl
    timed_run 0 timed fail
    expect_json summary.json '.commands.failed == 1 and .kernels[0].timed == 0'
}

test_a_program_that_never_waits_holds_little_and_loses_little() {
    local untraced
    use_drivers pocl
    timed never-wait 1 return >/dev/null
    untraced=$(timed never-wait 1000 return)
    timed_run 137 timed never-wait 1000 kill
    # Holding every event would take over 20 MiB.
    expect_at_most "$(<stdout)" $((untraced + 12 * 1024))
    expect_json summary.json '.commands | .timed + .uncollected == 100000 and .uncollected < 20000'
}

test_the_last_commands_are_collected_at_exit() {
    use_drivers pocl
    for ending in exit return; do
        timed_run 0 timed never-wait 1 $ending
        expect_json summary.json '.commands.timed == 100'
    done
}

test_a_context_is_destroyed_though_a_command_was_pending() {
    use_drivers pocl
    expect_undetected timed destroy
}

test_summary_sorts_and_splits_by_site_and_rank() {
    use_drivers pocl
    for rank in 10 2; do
        PMI_RANK=$rank CLTRACE_DEVICE_TIMING=1 expect_status 0 traced $rank.cltrace timed unnamed
    done
    expect_status 0 cltrace summary --json --sort Count --by site --by rank .
    expect_json stdout '(.kernels | map(.kernel)) == ["quick", "slow"],
        (.functions | map(.calls) | . == (sort | reverse)),
        (.ranks | map(.rank)) == ["2", "10"], ([.ranks[].kernel_ns] | add) == .kernel_ns,
        .build_ns > 0,
        (.sites | map(select(.function == "clCreateKernel") | .calls)) == [2, 2],
        (.sites | map(select(.site.function == "launch") | .device_ns)) == [.kernel_ns]'
    expect_status 0 cltrace summary --by site --by rank .
    expect_contains stdout "clEnqueueNDRangeKernel from launch (timed.c:" "rank 10, process"
    expect_status 2 cltrace summary --sort size .
    expect_contains stderr "--sort takes total"
}
