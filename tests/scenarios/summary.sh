# shellcheck shell=bash
# `cltrace summary`.

test_counts_and_times_agree_with_print() {
    use_drivers pocl
    expect_status 0 traced t.cltrace showcase
    cltrace summary --json t.cltrace >summary.json
    expect_json summary.json '.calls == 11 and .errors == 1 and .kernels == [] and .complete
        and (.functions | map(.total_ns) | . == (sort | reverse))'
    # shellcheck disable=SC2016
    expect_trace t.cltrace '(calls("clCreateBuffer") | map(.duration_ns) | add) as $ns
        | $summary[0].functions[] | select(.function == "clCreateBuffer")
        | .calls == 2 and .errors == 1 and .total_ns == $ns' --slurpfile summary summary.json
    expect_status 0 cltrace summary t.cltrace
    expect_matches stdout ' 2 +1  clCreateBuffer$'
    expect_contains stdout "clCreateBuffer: 1 CL_INVALID_BUFFER_SIZE"
}

test_a_call_that_never_returned_is_counted() {
    use_drivers mock
    MOCK_FAULT="kill" expect_status 137 traced t.cltrace twin_gcc
    expect_equal "$(call_count clBuildProgram t.cltrace)" 1
    expect_status 0 cltrace summary t.cltrace
    expect_contains stdout "clBuildProgram: 1 without a return"
}

test_files_and_directories_are_merged() {
    use_drivers pocl
    mkdir ranks empty
    expect_status 0 traced one.trace showcase
    cp one.trace ranks/a.cltrace
    cp one.trace ranks/B.CLTRACE
    echo "no trace" >ranks/log.txt
    expect_equal "$(call_count clCreateBuffer ranks one.trace)" 6
    expect_status 2 cltrace summary empty
    expect_contains stderr "empty: the directory has no *.cltrace file"
}

test_one_bad_file_is_trouble_but_hides_no_other() {
    use_drivers pocl
    expect_status 0 traced t.cltrace showcase
    expect_status 2 cltrace summary --json absent.cltrace t.cltrace
    expect_contains stderr absent.cltrace
    expect_json stdout '.calls == 11 and .complete == false'
}
