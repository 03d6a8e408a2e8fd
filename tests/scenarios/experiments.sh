# shellcheck shell=bash
# --mask-fp, --unmask-fp and --inject, and the shim's own questions to the driver.

test_masking_makes_the_pascal_twin_pass_and_keeps_its_state() {
    use_trapping_drivers
    expect_status 0 cltrace run -o a.cltrace --mask-fp -- twin_fpc Portable
    expect_matches stdout '^clReleaseContext 0 cw=1372 mxcsr=19[02]0'
}

test_masking_reaches_the_drivers_worker_threads() {
    use_drivers pocl
    require twin_fpc
    # As in findings.sh, compiling keeps the trap from racing with the main thread.
    POCL_KERNEL_CACHE=0 expect_status 208 twin_fpc Portable div
    CLTRACE_FP=" Mask" expect_status 0 traced a.cltrace twin_fpc Portable div
    expect_contains stdout "result 7F800000"
}

test_unmasking_makes_the_gcc_twin_die_as_the_pascal_one_does() {
    use_trapping_drivers
    expect_status 136 cltrace run -o a.cltrace --unmask-fp -- twin_gcc Portable
    expect_trace a.cltrace 'records("fault")[0] | .code == "FPE_FLTINV" and .call == 1'
}

test_an_injected_error_does_not_reach_the_driver() {
    use_drivers "$BIN/libmock_current.so"
    MOCK_LOG=log expect_status 1 cltrace run -o a.cltrace \
        --inject clSetKernelArg:error=CL_OUT_OF_RESOURCES:when=3 -- callstorm setarg 10
    expect_contains stderr "failed: -5"
    expect_equal "$(grep -c clSetKernelArg log)" 2
}

test_injection_sets_errcode_and_gives_no_object() {
    use_drivers mock
    CLTRACE_INJECT="clFinish:error=-5, clcreatecontext: error = cl_out_of_host_memory: when=1+" \
        expect_status 2 traced a.cltrace twin_gcc Mock
    expect_matches stdout '^clCreateContext -6 '
    expect_trace a.cltrace 'calls[-1] | .status == "CL_OUT_OF_HOST_MEMORY" and .result == null'
}

test_run_refuses_a_bad_injection() {
    expect_status 125 cltrace run --inject clFinnish:error=CL_INVALID_VALUE -- true
    expect_contains stderr "cltrace functions"
    expect_status 125 cltrace run --inject clFinish:error=CL_OOPS -- true
    expect_contains stderr "error="
}

test_names_versions_and_a_failed_builds_log_are_kept_unasked() {
    use_drivers pocl
    expect_status 3 traced a.cltrace build 'kernel void k() { oops; }'
    expect_contains a.cltrace "Portable Computing Language" "undeclared identifier" pocl.icd
}

test_no_queries_leaves_the_driver_only_the_programs_calls() {
    use_drivers "$BIN/libmock_current.so"
    MOCK_LOG=untraced callstorm setarg 1
    MOCK_LOG=log cltrace run --no-queries -o a.cltrace -- callstorm setarg 1
    expect_equal "$(grep -o 'cl[A-Z][A-Za-z]*' log)" "$(grep -o 'cl[A-Z][A-Za-z]*' untraced)"
}

test_a_driver_is_not_asked_through_an_empty_dispatch_slot() {
    use_drivers mock
    expect_same_as_untraced a.cltrace build kernel
    expect_equal "$STATUS" 3
    MOCK_FAULT=no-device-info expect_same_as_untraced a.cltrace observer fp
    expect_equal "$STATUS" 0
}
