# shellcheck shell=bash
# clinfo asks every driver every question that it knows.

test_output_is_the_same_traced_and_untraced() {
    require clinfo
    use_drivers all
    # Otherwise PoCL's answer follows the machine's free memory.
    export POCL_MEMORY_LIMIT=1
    # The clock frequency can change between two runs.
    clinfo | grep -vi 'clock frequency' >untraced
    traced a.cltrace clinfo | grep -vi 'clock frequency' >output
    expect_same_files untraced output
    expect_trace a.cltrace 'calls | length > 100 and all(.returned)'
}

test_trace_shows_each_querys_answer() {
    local name units
    require clinfo
    use_drivers pocl
    expect_status 0 traced a.cltrace clinfo --raw
    expect_trace a.cltrace 'calls[] | select((.function | test("Info$")) and .status == "CL_SUCCESS"
        and .args.param_value_size > 0) | .args | (.param_name | test("^CL_")) and .param_value != null'

    name=$(sed -n 's/.* CL_DEVICE_NAME  *//p' stdout | head -n 1)
    units=$(sed -n 's/.* CL_DEVICE_MAX_COMPUTE_UNITS  *//p' stdout)
    expect_trace a.cltrace "calls | map(.args) |
        any(.param_name == \"CL_DEVICE_NAME\" and .param_value == \$name),
        any(.param_name == \"CL_DEVICE_MAX_COMPUTE_UNITS\" and .param_value == $units)" \
        --arg name "$name"
    expect_status 0 cltrace print a.cltrace
    expect_contains stdout "$name" CL_DEVICE_TYPE_CPU
}
