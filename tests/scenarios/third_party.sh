# shellcheck shell=bash
# Other people's programs give the same results traced, and their traces have no unnamed constant.

need_all() {
    [[ ${TEST_ALL:-} ]] || skip "this is left to tools/test --all"
    require "$@"
    use_drivers pocl
}

# Programs that test error handling pass made-up constants on purpose, and those calls fail.
expect_every_constant_named() {
    expect_trace "$1" '(calls | length > 0 and all(select(.status == "CL_SUCCESS").args |
        [.param_name, .flags, .device_type, .map_flags, .image_type] |
        all(. == null or . == 0 or test("^(CL_[A-Za-z0-9_]+[|]?)+$|^0$")))),
        (calls | all(.status // "CL_" | startswith("CL_")))'
}

expect_healthy() {
    expect_status 0 cltrace diagnose --json "$1"
    expect_json stdout '.findings | all(.severity == "note")'
}

test_piglits_api_programs() {
    local programs=(/usr/lib/*/piglit/bin/cl-api-*) program expected
    need_all "${programs[0]}"
    expect_equal "${#programs[@]}" 43
    for program in "${programs[@]}"; do
        capture "$program"
        expected="$STATUS $(grep -a '^PIGLIT' stdout || true)"
        capture traced a.cltrace "$program"
        expect_equal "$program $STATUS $(grep -a '^PIGLIT' stdout || true)" "$program $expected"
        expect_every_constant_named a.cltrace
    done
}

test_clblast_xaxpy() {
    need_all clblast_test_xaxpy
    expect_same_as_untraced a.cltrace clblast_test_xaxpy
    expect_every_constant_named a.cltrace
    expect_healthy a.cltrace
}

test_clpeak() {
    need_all clpeak
    clpeak --kernel-latency | tr -d '0-9.' >untraced
    traced a.cltrace clpeak --kernel-latency | tr -d '0-9.' >stdout
    expect_same_files untraced stdout
    expect_every_constant_named a.cltrace
    expect_healthy a.cltrace
}

test_pyopencl() {
    need_all /usr/bin/python3
    /usr/bin/python3 -c 'import pyopencl' || skip "PyOpenCL is not installed"
    expect_status 0 traced a.cltrace /usr/bin/python3 "$SOURCE/tests/programs/pyopencl_sum.py"
    expect_equal "$(<stdout)" 999000
    expect_every_constant_named a.cltrace
    expect_healthy a.cltrace
}

test_a_jvm_that_faults_on_purpose() {
    need_all java
    use_drivers mock
    expect_same_as_untraced a.cltrace java "$SOURCE/tests/programs/Faulting.java" "$BIN/libplugin.so"
    expect_equal "$(paste -s stdout)" $'Mock\tMock\t200'
    expect_trace a.cltrace '(calls | length == 4), (records("fault") | length > 0)'
    expect_healthy a.cltrace
}

test_four_mpi_ranks_leave_four_traces_that_summary_merges() {
    need_all mpirun
    mkdir traces
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated \
        OMPI_MCA_oob_tcp_if_include=lo expect_status 0 cltrace run -o traces/%r.cltrace -- \
        mpirun --oversubscribe -n 4 lifecycle crowd 1 1 1000
    expect_equal "$(echo traces/[0-3].cltrace)" "$(echo traces/{0,1,2,3}.cltrace)"
    expect_equal "$(call_count clSetKernelArg traces)" 4000
}

test_pyopencl_replays_and_becomes_c() {
    need_all /usr/bin/python3
    /usr/bin/python3 -c 'import pyopencl' || skip "PyOpenCL is not installed"
    CLTRACE_CAPTURE=1 expect_status 0 traced a.cltrace /usr/bin/python3 "$SOURCE/tests/programs/pyopencl_arrays.py"
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "compared 6 read-backs"
    expect_status 0 cltrace repro a.cltrace -o out
    expect_status 0 make -s -C out CFLAGS='-Wall -Wextra -Werror'
    expect_status 0 out/repro
}

test_clblast_replays_with_every_read_back_equal() {
    need_all clblast_test_xaxpy
    CLTRACE_CAPTURE=1 expect_status 0 traced a.cltrace clblast_test_xaxpy
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout "compared $(call_count clEnqueueReadBuffer a.cltrace) read-backs"
}
