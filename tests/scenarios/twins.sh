# shellcheck shell=bash
# The twins: a gcc program that works, and a Free Pascal one that dies in clGetPlatformIDs.

expect_rusticl_trap_in_first_call() {
    expect_trace "$1" 'calls | length == 1 and (.[0] | .function == "clGetPlatformIDs"
        and .returned == false and .fp_before.x87_cw == "0x1372" and .fp_before.mxcsr == "0x1900")'
    expect_trace "$1" 'records("fault")[0] | .call == 1 and .signal == "SIGFPE"
        and .code == "FPE_FLTINV" and (.module | contains("libRusticlOpenCL"))
        and (.stack | length > 3)'
}

test_linked_pascal_twin_still_exits_207_and_its_trap_is_recorded() {
    use_trapping_drivers
    expect_status 207 traced a.cltrace twin_fpc Portable
    expect_contains stderr "Runtime error 207"
    expect_rusticl_trap_in_first_call a.cltrace
}

test_pascal_twin_with_dynlibs_still_exits_207_and_its_trap_is_recorded() {
    use_trapping_drivers
    expect_status 207 traced a.cltrace twin_fpc_dyn Portable
    expect_rusticl_trap_in_first_call a.cltrace
}

test_gcc_twin_works_but_its_first_call_raises_invalid() {
    use_trapping_drivers
    expect_same_as_untraced a.cltrace twin_gcc Portable
    expect_trace a.cltrace 'calls[0] | .status == "CL_SUCCESS" and .fp_before.x87_cw == "0x037f"
        and .fp_before.mxcsr == "0x1f80" and (.fp_after.mxcsr | test("[13579bdf]$"))'
}

test_linking_and_dlopen_give_the_same_calls() {
    local twin
    use_drivers pocl
    for twin in twin_gcc twin_gcc_dyn; do
        expect_same_as_untraced "$twin.cltrace" "$twin" Portable
        expect_trace "$twin.cltrace" 'calls | length == 18 and all(.status == "CL_SUCCESS")'
        jq -r '.function | select(.)' "$twin.cltrace.json" | grep '^cl' >"$twin.calls"
    done
    expect_same_files twin_gcc.calls twin_gcc_dyn.calls
}

test_twins_trace_from_run_is_under_64_kb() {
    use_drivers all
    expect_status 0 cltrace run -o a.cltrace -- twin_gcc Portable
    expect_equal "$(call_count clReleaseContext a.cltrace)" 1
    expect_at_most "$(stat -c %s a.cltrace)" 63999
}
