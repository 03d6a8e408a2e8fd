# shellcheck shell=bash
# Capture, replay, repro and --minimize.

# record_on DRIVERS COMMAND...: with --capture, into a.cltrace, however it ends.
record_on() {
    use_drivers "$1"
    capture cltrace run -q --capture -o a.cltrace -- "${@:2}"
}

# build_repro [OPTION...]: from a.cltrace into out/repro.
build_repro() {
    expect_status 0 cltrace repro a.cltrace -o out "$@"
    expect_status 0 make -s -C out CFLAGS='-std=c11 -Wall -Wextra -Werror'
}

# expect_round_trip WORKLOAD READ-BACKS: capture changes nothing, and both replays compare equal.
expect_round_trip() {
    use_drivers pocl
    CLTRACE_CAPTURE=1 expect_same_as_untraced a.cltrace workloads "$1"
    expect_equal "$STATUS" 0
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "compared $2 read-back" "Same outcome."
    expect_lacks stdout "Note:"
    build_repro
    expect_equal "$(grep -c '^    check_data(' out/repro.c)" "$2"
    expect_status 0 out/repro
}

test_buffers_sub_buffers_and_host_pointers() {
    expect_round_trip buffers 7
}

test_rectangles_side_by_side() {
    expect_round_trip rectangles 2
}

test_images_with_pitches() {
    expect_round_trip images 4
}

test_maps() {
    expect_round_trip maps 1
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "Not compared: 1 read-back"
}

test_coarse_grained_svm() {
    expect_round_trip svm 2
}

test_reads_learnt_of_by_callback_and_by_polling() {
    expect_round_trip events 2
}

test_threads_that_wait_for_each_other() {
    expect_round_trip threads 2
}

test_a_race_to_enqueue_cannot_deadlock_the_replay() {
    use_drivers pocl
    expect_status 0 env CLTRACE_OUTPUT=a.cltrace LD_PRELOAD="$SHIM $BIN/libslow_marker.so" \
        workloads race
    expect_trace a.cltrace \
        'calls("clEnqueueMarkerWithWaitList")[0].index < calls("clEnqueueReadBuffer")[0].index'
    expect_status 0 cltrace replay a.cltrace --timeout 20
}

test_program_binaries() {
    expect_round_trip binaries 1
}

test_extension_functions() {
    record_on pocl command_buffers
    [[ $STATUS == 0 ]] || skip "this PoCL has no command buffers"
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "compared 1 read-back"
    build_repro
    expect_status 0 out/repro
}

test_the_replay_makes_the_recorded_calls() {
    record_on pocl workloads rectangles
    build_repro
    expect_status 0 traced repro.cltrace out/repro
    expect_status 0 traced replay.cltrace cltrace replay a.cltrace
    local name
    for name in a repro replay; do
        cltrace print --json $name.cltrace | jq -c 'select(.type == "call") |
            select(.function | test("^clGet.*Info") | not) |
            [.function, .status, (.args | del(.ptr, .host_ptr, .errcode_ret))]' >$name.calls
    done
    expect_equal "$(wc -l <a.calls)" 16
    expect_same_files a.calls repro.calls
    expect_same_files a.calls replay.calls
}

test_the_first_other_data_or_status_is_named() {
    echo '#define STEP 1' >step.h
    record_on pocl workloads included "-I $PWD"
    build_repro
    echo '#define STEP 2' >step.h
    expect_status 1 cltrace replay a.cltrace
    expect_contains stdout "files that kernels #include"
    expect_contains stdout "First difference: call 16, clEnqueueReadBuffer, read back other data"
    expect_status 1 out/repro
    expect_contains stderr "call 16 read back other data"
    rm step.h
    expect_status 1 cltrace replay a.cltrace
    expect_contains stdout "call 9, clBuildProgram, returned CL_BUILD_PROGRAM_FAILURE, not CL_SUCCESS"
    expect_matches stdout "^    .*'step.h' file not found"
}

test_without_capture_it_says_that_data_is_zeroed() {
    use_drivers pocl
    local workload
    for workload in images rectangles maps; do
        expect_status 0 traced a.cltrace workloads $workload
        expect_status 0 cltrace replay a.cltrace
        expect_contains stdout "zeroed data" "--capture" "compared 0 read-backs"
    done
}

test_what_cannot_be_replayed_is_named_first() {
    record_on pocl workloads unreplayable
    expect_status 0 cltrace replay a.cltrace
    sed '/^Replayed/,$d' stdout >notes
    expect_contains notes "native kernels" "fine-grained SVM" "OpenGL" "pointers to SVM"
    expect_contains stdout "compared 1 read-back"
    build_repro
    expect_contains out/repro.c "native kernels"
}

test_data_that_a_size_limit_dropped_is_named() {
    use_drivers pocl
    expect_status 0 cltrace run -q --capture --max-size 1M -o a.cltrace -- workloads bulk 1
    expect_status 1 cltrace replay a.cltrace
    expect_contains stdout "zeros stand for data that was lost"
}

test_equal_data_is_stored_once_and_memory_stays_bounded() {
    require /usr/bin/time
    use_drivers pocl
    workloads bulk 0 >/dev/null
    expect_status 0 /usr/bin/time -f %M -o plain workloads bulk 8
    CLTRACE_CAPTURE=1 expect_status 0 traced a.cltrace /usr/bin/time -f %M -o capturing workloads bulk 8
    expect_status 0 /usr/bin/time -f %M -o replaying cltrace replay a.cltrace
    expect_contains stdout "compared 8 read-backs"
    expect_at_most "$(stat -c %s a.cltrace)" $((65 << 20))
    expect_at_most $(($(<capturing) - $(<plain))) $((24 << 10))
    expect_at_most $(($(<replaying) - $(<plain))) $((64 << 10))
}

test_a_chosen_platform_takes_the_recorded_ones_place() {
    record_on pocl workloads rectangles
    use_drivers all
    expect_status 0 cltrace replay a.cltrace --platform PORTABLE
    expect_contains stdout "compared 2 read-backs"
    capture cltrace replay a.cltrace --platform rusticl
    expect_contains stdout " on llvmpipe"
    expect_status 2 cltrace replay a.cltrace --platform nonesuch
    expect_contains stderr "'nonesuch'" "'Portable Computing Language'"
    use_drivers mock
    expect_status 1 cltrace replay a.cltrace
    expect_matches stdout "recorded on (pthread|cpu)"
}

test_the_pascal_crash_becomes_a_short_c_program() {
    use_trapping_drivers
    expect_status 207 traced a.cltrace twin_fpc Portable
    expect_status 0 cltrace replay a.cltrace
    expect_matches stdout "happened again: SIGFPE .* inside call 1, clGetPlatformIDs"
    build_repro
    expect_at_most "$(wc -l <out/repro.c)" 59
    expect_status 136 traced repro.cltrace out/repro
    expect_trace repro.cltrace '[records("fault")[0] | .signal, .call] == ["SIGFPE", 1],
        calls[0].function == "clGetPlatformIDs"'
    use_drivers pocl
    expect_status 1 cltrace replay a.cltrace
    expect_contains stdout "Recorded: SIGFPE" "Replayed: no crash" \
        "recorded with RUSTICL_ENABLE=llvmpipe, and this replay was not"
    expect_contains out/repro.c "The environment had RUSTICL_ENABLE=llvmpipe"
}

test_calls_get_the_masks_that_the_tracer_forced() {
    use_drivers mock
    require twin_fpc
    capture cltrace run -q --unmask-fp -o a.cltrace -- mistakes none
    expect_status 0 cltrace repro a.cltrace -o out
    expect_contains out/repro.c "set_fp_state(0x0372, 0x1900)"
    capture cltrace run -q --mask-fp -o a.cltrace -- twin_fpc Mock
    expect_status 0 cltrace repro a.cltrace -o out
    expect_contains out/repro.c "set_fp_state(0x137f, 0x1f80)"
}

test_a_compiler_crash_happens_again() {
    use_drivers pocl
    expect_status 134 traced a.cltrace build '#pragma clang __debug llvm_fatal_error'
    expect_status 0 cltrace replay a.cltrace
    expect_matches stdout "happened again: SIGABRT.* clBuildProgram"
    build_repro
    expect_status 134 out/repro
}

test_a_kernel_crash_happens_again() {
    use_drivers pocl
    expect_status 139 traced a.cltrace mistakes wild-kernel
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "happened again: SIGSEGV"
    build_repro
    expect_status 139 out/repro
}

test_a_hang_happens_again() {
    record_on pocl mistakes endless-wait
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "happened again: no return from call 8, clFinish"
}

test_wild_arguments_fail_as_they_did() {
    record_on pocl mistakes bad-arguments
    expect_status 0 cltrace replay a.cltrace
    build_repro
    expect_status 0 out/repro
}

test_one_fatal_kernel_among_5000_calls_is_found() {
    record_on pocl workloads fatal
    expect_equal "$STATUS" 139
    expect_trace a.cltrace 'calls | length > 5000'
    expect_status 0 cltrace repro a.cltrace -o whole
    expect_at_most "$(awk '/^\{/ { start = NR } /^\}/ && NR - start > most { most = NR - start }
        END { print most }' whole/repro.c)" 200
    expect_status 0 cltrace repro a.cltrace -o out --minimize
    expect_contains stderr "calls left"
    expect_status 0 make -s -C out
    expect_status 139 traced repro.cltrace out/repro
    expect_trace repro.cltrace '(calls | length <= 15),
        (calls("clCreateKernel") | map(.args.kernel_name) == ["wild"])'
}

test_an_error_code_is_minimized() {
    record_on pocl mistakes comma-fails
    build_repro --minimize
    expect_status 0 traced repro.cltrace out/repro
    expect_contains stderr "call 7 failed with -11, as in the trace" "invalid digit"
    expect_trace repro.cltrace '(calls | length == 7), calls[4].status == "CL_BUILD_PROGRAM_FAILURE"'
    expect_contains out/repro.c "call 7, clBuildProgram, failed with CL_BUILD_PROGRAM_FAILURE" \
        "platform1 was Portable Computing Language"
}

test_the_input_that_a_crash_needs_is_kept() {
    record_on pocl workloads fatal-input
    expect_status 0 cltrace repro a.cltrace -o out --minimize
    expect_contains out/repro.c clEnqueueWriteBuffer
}

test_a_user_event_that_is_kept_is_still_set() {
    record_on pocl workloads overread
    expect_status 0 cltrace repro a.cltrace -o out --minimize
    expect_lacks out/repro.c clBuildProgram
    expect_contains out/repro.c clSetUserEventStatus
}

test_minimizing_needs_a_failure_that_repeats_in_time() {
    record_on pocl mistakes none
    expect_status 2 cltrace repro a.cltrace -o out --minimize
    expect_contains stderr "no call crashed, hung or failed"
    record_on pocl mistakes wild-kernel
    expect_status 2 cltrace repro a.cltrace -o out --minimize --time-limit 0.001
    expect_contains stderr "raise --time-limit"
    use_drivers empty
    expect_status 2 cltrace repro a.cltrace -o out --minimize
    expect_contains stderr "does not end in SIGSEGV"
    [[ ! -e out ]] || fail "a folder was written"
}

test_text_from_the_trace_stays_text() {
    local text=$'*/ "); puts("??/" ??) \\\n#error \x01\x37\xff %s $(touch made) \\'
    record_on pocl workloads text "$text"
    build_repro
    expect_status 0 traced repro.cltrace out/repro
    local name
    for name in a repro; do
        cltrace print --json $name.cltrace | jq -c 'select(.type == "call").args |
            .strings, .options, .kernel_name, .func_name | values' >$name.texts
    done
    expect_equal "$(grep -c 'touch made' a.texts)" 4
    expect_same_files a.texts repro.texts
    expect_equal "$(<out/kernels2.cl)" "$text"
}

test_only_a_reproducers_files_are_replaced() {
    record_on mock mistakes none
    expect_status 0 cltrace repro a.cltrace -o out
    touch out/kernels1.cl out/data{1,2}.bin
    expect_status 0 cltrace repro a.cltrace -o out
    expect_equal "$(echo out/*)" "out/Makefile out/repro.c"
    echo mine >out/Makefile
    expect_status 2 cltrace repro a.cltrace -o out
    expect_contains stderr "out/Makefile would be replaced"
    expect_equal "$(<out/Makefile)" mine
    expect_status 2 cltrace repro a.cltrace
    expect_contains stderr "-o DIR"
}
