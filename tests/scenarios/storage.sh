# shellcheck shell=bash
# Where the trace goes, what it holds, and what happens when it cannot be written.

readonly STORM=(callstorm noise 600000)

use_fast_driver() {
    use_drivers "$BIN/libmock_current.so"
}

# The trace has the first and the last call, and accounts for each one between.
expect_start_and_end_with_a_counted_gap() {
    cltrace print --json -e '!clSetKernelArg' "$1" >kept.json 2>warnings
    [[ -s warnings ]] || fail "no warning about the missing calls"
    expect_json kept.json '.[0].function == "clGetPlatformIDs"' --slurp
    local missing
    missing=$(jq --slurp 'map(select(.type == "gap").calls) | add' kept.json)
    ((missing > 0)) || fail "no gap"
    expect_equal $(($(call_count clSetKernelArg "$1" 2>/dev/null) + missing)) "${STORM[2]}"
}

expect_one_message() {
    expect_equal "$(wc -l <stderr)" 1
    expect_contains stderr "$@"
}

test_max_size_keeps_the_start_and_the_latest_calls() {
    use_fast_driver
    CLTRACE_MAX_SIZE=" 1 MiB" expect_status 0 traced a.cltrace "${STORM[@]}"
    expect_at_most "$(stat -c %s a.cltrace)" $((1 << 20))
    expect_start_and_end_with_a_counted_gap a.cltrace
    local before_gap
    before_gap=$(grep -oP -m 1 'after call \K[0-9]+' warnings)
    # More of the latest calls than the thread's own slot holds.
    expect_at_most $((before_gap + 30000)) "$(call_count clSetKernelArg a.cltrace 2>/dev/null)"
}

test_a_file_size_limit() {
    use_fast_driver
    expect_status 0 traced a.cltrace prlimit --fsize=300000 "${STORM[@]}"
    expect_one_message "file size limit"
    expect_start_and_end_with_a_counted_gap a.cltrace
}

test_a_file_size_limit_too_small_for_anything() {
    local limit
    for limit in 0 200 10000; do
        traced a.cltrace prlimit --fsize=$limit lifecycle crowd 1 1 50000 2>&1 | cat >stderr
        expect_one_message a.cltrace
    done
}

test_a_full_disk() {
    use_fast_driver
    mkdir small
    unshare -rm mount -t tmpfs none small || skip "a small file system cannot be mounted here"
    # shellcheck disable=SC2016
    expect_status 0 unshare -rm sh -ec 'mount -t tmpfs -o size=300k none small
        CLTRACE_QUIET=1 CLTRACE_OUTPUT=small/a.cltrace LD_PRELOAD=$0 "$@"
        cp small/a.cltrace .' "$SHIM" "${STORM[@]}"
    expect_one_message "disk is full"
    expect_start_and_end_with_a_counted_gap a.cltrace
}

test_an_unwritable_path() {
    expect_status 0 traced absent/a.cltrace lifecycle crowd 1 2 50000
    expect_one_message absent/a.cltrace "No such file"
    expect_status 0 traced /dev/null lifecycle once 1
    expect_one_message /dev/null
}

test_a_trace_emptied_during_the_run_does_not_harm_the_program() {
    expect_status 0 traced a.cltrace lifecycle truncated a.cltrace
    expect_one_message a.cltrace
}

test_a_malformed_setting_is_named_and_the_program_runs() {
    local setting
    for setting in CLTRACE_MAX_SIZE=lots CLTRACE_MAX_SIZE=5 CLTRACE_STACKS=maybe CLTRACE_SIGNALS=2 \
        CLTRACE_FP=masked CLTRACE_INJECT=clFinish; do
        expect_status 0 traced a.cltrace env "$setting" lifecycle once 1
        expect_one_message "$setting"
        expect_equal "$(call_count clSetKernelArg a.cltrace)" 1
    done
}

test_settings_in_any_case_and_with_blanks() {
    CLTRACE_QUIET=$' True\r' LD_PRELOAD=$SHIM lifecycle once 1 2>stderr
    expect_empty stderr
}

test_patterns_in_the_name() {
    PMI_RANK=7 traced '%n-%h-%r-%%-%p' lifecycle once 1
    expect_equal "$(call_count clSetKernelArg "lifecycle-$(uname -n)-7-%-"[0-9]*)" 1
    OMPI_COMM_WORLD_RANK=3 traced rank%r lifecycle once 1
    expect_equal "$(call_count clSetKernelArg rank3)" 1
}

test_the_mode_is_0600_also_over_an_older_file() {
    umask 0
    : >a.cltrace
    traced a.cltrace lifecycle once 1
    expect_equal "$(stat -c %a a.cltrace)" 600
}

test_a_planted_link_is_not_followed() {
    ln -s victim a.cltrace
    expect_status 0 traced a.cltrace lifecycle once 1
    expect_one_message "symbolic link"
    [[ ! -e victim ]] || fail "the link was followed"
    expect_equal "$(call_count clSetKernelArg a.*.cltrace)" 1
}

test_a_file_that_is_no_trace_is_not_replaced() {
    echo precious >main.c
    expect_status 0 traced main.c lifecycle once 1
    expect_equal "$(<main.c)" precious
    expect_one_message "not a trace"
}

# The trace's blocks are still uncompressed, so the file itself can be searched.
test_no_buffer_contents_and_only_opencl_variables() {
    use_fast_driver
    POCL_DEBUG=kept-value HOME=/private-home GPU_API_TOKEN=private-token \
        traced a.cltrace observer buffer "private-data"
    expect_contains a.cltrace POCL_DEBUG=kept-value
    expect_lacks a.cltrace private-home private-token PRIVATE-DATA
}
