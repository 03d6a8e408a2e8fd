# shellcheck shell=bash
# The ground that the other scenarios stand on, with no tracer involved.

test_driver_sets_decide_what_a_program_finds() {
    use_drivers pocl
    expect_status 0 twin_gcc_dyn Portable
    use_drivers mock
    expect_status 0 devices110
    expect_contains stdout "OpenCL 1.1 Mock"
    use_drivers missing empty
    expect_status 2 twin_gcc
}

test_capture_keeps_the_shell_out_of_a_crashed_programs_stderr() {
    use_drivers mock
    MOCK_FAULT=load-abort expect_status 134 twin_gcc
    expect_empty stderr
    MOCK_FAULT=load-abort expect_status 134 traced trace.cltrace twin_gcc
    expect_lacks stderr Aborted
}

test_json_assertions_fail_on_no_result_and_on_any_false_one() {
    local filter
    echo '[1, 2]' >numbers.json
    expect_json numbers.json '.[] > 0'
    for filter in '.[] > 1' 'empty' '.[5]' 'not jq'; do
        if (expect_json numbers.json "$filter"); then
            fail "'$filter' passed"
        fi
    done
}
