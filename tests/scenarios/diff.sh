# shellcheck shell=bash
# cltrace diff, on real drivers.

expect_no_difference() {
    expect_status 0 cltrace diff a.cltrace b.cltrace
    expect_empty stdout
}

# expect_differences FILTER: of the differences between a.cltrace and b.cltrace.
expect_differences() {
    expect_status 1 cltrace diff --json a.cltrace b.cltrace
    expect_json stdout ".same == false, (.differences | $1)"
}

# record_variants 'WORDS OF A' 'WORDS OF B'
record_variants() {
    use_drivers pocl
    # shellcheck disable=SC2086 # the words are meant to be split
    traced a.cltrace variants $1 && capture traced b.cltrace variants $2
}

test_the_pascal_twins_crash_fits_one_screen_with_its_cause_first() {
    use_trapping_drivers
    expect_status 0 traced a.cltrace twin_gcc Portable
    expect_status 207 traced b.cltrace twin_fpc Portable
    expect_differences 'map([.kind, .a, .b]) ==
        [["fp-state", 1, 1], ["outcome", 1, 1], ["only-a", 2, null], ["outcome", null, null]]'
    expect_status 1 cltrace diff a.cltrace b.cltrace
    expect_matches stdout 'A .*037F.*1F80.*all exceptions masked'
    expect_matches stdout 'B .*1372.*1900.*invalid, zero-divide, overflow unmasked'
    expect_matches stdout 'A .*CL_SUCCESS; raised invalid'
    expect_matches stdout 'B .*SIGFPE FPE_FLTINV in libRusticlOpenCL'
    expect_contains stdout '17 calls only in A, since B had ended'
    expect_at_most "$(wc -l <stdout)" 23
}

test_a_pascal_build_that_works_differs_only_in_fp_state() {
    require twin_fpc
    use_drivers pocl
    expect_status 0 traced a.cltrace twin_gcc Portable
    expect_status 0 traced b.cltrace twin_fpc Portable
    expect_differences 'map([.kind, .a, .count]) == [["fp-state", 1, 18]]'
}

test_two_runs_are_the_same_however_recorded_and_whatever_the_cache_holds() {
    use_drivers pocl
    export POCL_CACHE_DIR=$PWD/cache
    expect_status 0 traced a.cltrace twin_gcc Portable fold
    expect_status 0 cltrace run -o b.cltrace -- twin_gcc_dyn Portable fold
    expect_no_difference
    expect_status 0 cltrace diff --json a.cltrace b.cltrace
    expect_json stdout '.same, .differences == [], .context[].subject != "loader"'
}

test_two_runs_of_clinfo_are_the_same() {
    require clinfo
    use_drivers all
    expect_status 0 traced a.cltrace clinfo
    expect_status 0 traced b.cltrace clinfo
    expect_no_difference
}

test_racing_threads_are_the_same() {
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm launch 800 6
    expect_status 0 traced b.cltrace callstorm launch 800 6
    expect_no_difference
}

test_a_bindings_habits_and_the_programs_own_flags_are_no_difference() {
    record_variants '' 'habits flags'
    expect_no_difference
}

test_polls_times_and_mapped_addresses_are_no_difference() {
    record_variants events 'events eager'
    expect_no_difference
}

test_a_callback_is_the_same_on_any_thread() {
    record_variants events 'events late'
    expect_no_difference
}

test_a_difference_in_a_loop_is_said_once() {
    record_variants '' 'size rounding'
    expect_differences 'map([.kind, .function, .count]) ==
        [["arguments", "clEnqueueNDRangeKernel", 50], ["fp-state", "clSetKernelArg", 93]]'
    expect_differences '.[0] | [.in_a.args, .in_b.args] | map(.global_work_size) == [[1], [2]]'
}

test_an_inserted_call_is_found_among_its_like() {
    record_variants '' extra-call
    expect_differences 'map([.kind, .a, .b, .count]) == [["only-b", null, 70, 1]]'
}

test_an_extra_object_does_not_shift_the_others() {
    record_variants extra-buffer ''
    expect_differences 'map([.kind, .function]) ==
        [["only-a", "clCreateBuffer"], ["only-a", "clReleaseMemObject"]]'
}

test_a_call_on_another_object_is_caught() {
    record_variants '' other
    expect_differences 'map([.kind, .a, .in_a.args.arg_value, .in_b.args.arg_value]) ==
        [["arguments", 103, "mem#2", "mem#1"]]'
}

test_a_failure_follows_the_argument_that_caused_it() {
    record_variants '' narrow
    expect_differences 'map(.kind) == ["arguments", "outcome"] and
        .[1].in_b.status == "CL_INVALID_ARG_SIZE"'
}

test_changed_source_lines_and_options_are_shown() {
    record_variants '' 'source options'
    expect_differences 'length == 2 and .[1].in_b.args.options == "-DFAST" and
        .[0].lines == [{a: 3, text: "    *p = n + 1;"}, {b: 3, text: "    *p = n + 2;"}]'
    expect_status 1 cltrace diff --limit 1 a.cltrace b.cltrace
    expect_contains stdout 'line 3:     *p = n + 2;' '1 more difference'
    expect_lacks stdout FAST 'kernel void'
}

test_threads_are_matched_by_their_objects() {
    record_variants threads 'threads reversed extra-call'
    expect_differences 'map([.kind, .function, .count]) == [["only-b", "clFlush", 1]]'
}

test_jobs_shared_out_differently_are_no_difference() {
    record_variants pool 'pool uneven extra-call'
    expect_differences 'map([.kind, .function]) == [["only-b", "clFlush"]]'
}

test_a_call_that_changes_control_bits_comes_before_the_calls_that_inherit_them() {
    require_x86
    use_drivers mock
    capture traced a.cltrace twin_gcc
    MOCK_FAULT=clobber capture traced b.cltrace twin_gcc
    expect_differences 'map([.kind, .function]) ==
        [["fp-state", "clCreateContext"], ["fp-state", "clCreateCommandQueue"]]'
    expect_differences '.[0].in_b.text | test("changed to .*flush-to-zero")'
}

test_a_raised_exception_is_told_from_control_bits() {
    require_x86
    use_drivers mock
    capture traced a.cltrace twin_gcc
    MOCK_FAULT=init-sse capture traced b.cltrace twin_gcc
    expect_differences 'map([.kind, .a, .in_b.text]) == [["fp-state", 1, "raised zero-divide"]]'
}

test_the_exit_status_is_compared() {
    record_variants '' status
    expect_differences 'map([.kind, .subject]) == [["outcome", "ending"]]'
}

test_another_driver_is_named_with_its_answers() {
    use_drivers pocl
    expect_status 0 traced a.cltrace twin_gcc
    use_drivers mock
    capture traced b.cltrace twin_gcc
    expect_differences 'map(select(.kind == "environment")) |
        (map(select(.subject == "driver").name) == ["libmock", "libpocl"]),
        any(.name == "OCL_ICD_VENDORS"), any(.in_b.args.param_name == "CL_PLATFORM_NAME")'
}

test_an_updated_driver_is_known_by_its_build_id() {
    require objcopy
    cp "$BIN/libmock.so" .
    use_drivers "$PWD/libmock.so"
    expect_status 0 traced a.cltrace devices110
    printf '\4\0\0\0\24\0\0\0\3\0\0\0GNU\0%s' 'twenty bytes of id..' >note
    objcopy --update-section .note.gnu.build-id=note libmock.so
    expect_status 0 traced b.cltrace devices110
    expect_differences 'map([.kind, .subject, .name]) == [["environment", "driver", "libmock"]]'
}

test_an_update_is_shown_though_the_program_never_asks() {
    use_drivers mock
    expect_status 3 traced a.cltrace build kernel
    MOCK_FAULT=updated expect_status 3 traced b.cltrace build kernel
    expect_differences 'map([.subject, .name]) == [["platform", "Mock"], ["device", "1 of Mock"]],
        all(.in_b.text | endswith("OpenCL 1.1 Next"))'
    MOCK_FAULT=renamed expect_status 3 traced b.cltrace build kernel
    expect_differences 'map(.name) == ["Mock", "Next", "1 of Mock", "1 of Next"]'
}

test_a_changed_icd_file_is_shown() {
    use_drivers mock
    expect_status 3 traced a.cltrace build kernel
    : >"$OCL_ICD_VENDORS/mock.icd"
    expect_status 2 traced b.cltrace build kernel
    expect_differences 'any(.subject == "icd-file" and .name == "mock.icd" and .in_b.text == "\"\"")'
}

test_recording_without_queries_is_no_difference() {
    use_drivers all
    capture traced a.cltrace twin_gcc Portable
    CLTRACE_QUERIES=0 capture traced b.cltrace twin_gcc Portable
    expect_no_difference
}

test_a_gap_is_said_and_is_no_missing_call() {
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm noise 400000
    CLTRACE_MAX_SIZE=1M expect_status 0 traced b.cltrace callstorm noise 400000
    expect_no_difference
    expect_contains stderr 'b.cltrace has a gap'
}

test_bad_input_is_trouble() {
    echo hello >a.cltrace
    expect_status 2 cltrace diff a.cltrace absent.cltrace
    expect_contains stderr a.cltrace absent.cltrace
    expect_status 2 cltrace diff --limit none a.cltrace a.cltrace
    expect_contains stderr --limit
}
