# shellcheck shell=bash
# `cltrace info`.

# expect_ending TEXT JSON-FILTER
expect_ending() {
    expect_status 0 cltrace info t.cltrace
    expect_matches stdout "^ending +$1"
    expect_status 0 cltrace info --json t.cltrace
    expect_json stdout ".ending | $2"
}

test_describes_the_program_and_what_it_met() {
    use_drivers pocl
    expect_status 0 traced t.cltrace twin_gcc "Portable Computing"
    expect_status 0 cltrace info t.cltrace
    expect_contains stdout 'twin_gcc "Portable Computing"' OCL_ICD_VENDORS= \
        'platform#1: name "Portable Computing Language"' "device#1 of platform#1"
    expect_matches stdout '^loader +/.*libOpenCL'
    expect_matches stdout '^drivers +/.*libpocl'
    expect_status 0 cltrace info --json t.cltrace
    expect_json stdout '.program == "twin_gcc" and .arguments[1] == "Portable Computing"
        and .platforms[0].name == "Portable Computing Language" and .threads == 1 and .calls == 18
        and (.devices[0].driver_version | length > 0) and .complete and .size > 0 and (.drivers | length == 1)'
    expect_ending "exited with status 0$" '. == {how: "exit", status: 0, unfinished: []}'
}

test_names_a_driver_that_could_not_be_loaded() {
    use_drivers missing
    expect_status 2 traced t.cltrace twin_gcc
    expect_status 0 cltrace info t.cltrace
    expect_contains stdout "libatiocl32.so could not be loaded"
}

test_an_abort_names_the_call() {
    use_drivers mock
    MOCK_FAULT=abort expect_status 134 traced t.cltrace twin_gcc
    expect_ending "killed by SIGABRT.* inside call 7, clBuildProgram" \
        '.how == "signal" and .signal == "SIGABRT" and .fault.call == 7'
}

test_an_exit_inside_a_call_names_the_call() {
    use_drivers mock
    MOCK_FAULT="exit" capture traced t.cltrace twin_gcc
    expect_ending "exited with status $STATUS inside call 7, clBuildProgram" ".status == $STATUS"
}

test_a_kill_leaves_the_unfinished_call() {
    use_drivers mock
    MOCK_FAULT="kill" expect_status 137 traced t.cltrace twin_gcc
    expect_ending "not recorded" '.how == "unknown" and .unfinished[0].function == "clBuildProgram"'
}

test_a_fault_that_the_runtime_turned_into_an_exit_is_the_cause() {
    use_trapping_drivers
    expect_status 207 traced t.cltrace twin_fpc Portable
    expect_ending "exited with status 207, after SIGFPE FPE_FLTINV.* inside call 1" \
        '.status == 207 and (.fault.module | contains("Rusticl"))'
}

test_says_what_is_missing() {
    use_drivers pocl
    expect_status 0 traced whole.cltrace callstorm setarg 200000
    head -c "$(($(wc -c <whole.cltrace) * 9 / 10))" whole.cltrace >t.cltrace
    expect_status 0 cltrace info t.cltrace
    expect_contains stdout incomplete "the file was cut short"
    expect_status 0 cltrace print --json -Z t.cltrace
    expect_json stdout 'any(.type == "gap" and .cause == "truncated")' --slurp
}

test_icd_files_are_shown_byte_for_byte() {
    use_drivers empty
    printf 'libmock.so\r\n' >"$OCL_ICD_VENDORS/mock.icd"
    expect_status 2 traced a.cltrace build kernel
    expect_status 0 cltrace info a.cltrace
    expect_contains stdout 'mock.icd: "libmock.so\r"'
    expect_status 0 cltrace info --json a.cltrace
    expect_json stdout '.icd_files | map(.contents) == ["libmock.so\r"]'
}
