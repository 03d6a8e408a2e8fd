# shellcheck shell=bash
# `cltrace print`.

record_showcase() {
    use_drivers pocl
    expect_status 0 traced t.cltrace showcase "$@"
}

# expect_calls INDICES OPTION...
expect_calls() {
    expect_status 0 cltrace print --json "${@:2}" t.cltrace
    expect_equal "$(jq -r 'select(.type == "call").index' stdout | xargs)" "$1"
}

test_a_line_reads_like_the_call() {
    record_showcase
    expect_status 0 cltrace print t.cltrace
    expect_contains stdout \
        "1 t1 clGetPlatformIDs(num_entries=1, platforms=>[platform#1], num_platforms=NULL) = CL_SUCCESS <" \
        "properties={CL_CONTEXT_PLATFORM=platform#1}" "errcode_ret=NULL) = context#1" \
        "flags=CL_MEM_READ_ONLY|CL_MEM_ALLOC_HOST_PTR" "= NULL, CL_INVALID_BUFFER_SIZE"
    expect_matches stdout 'CL_DEVICE_MAX_COMPUTE_UNITS, param_value_size=4, param_value=>[0-9]+,'
}

test_json_has_the_promised_keys() {
    record_showcase
    expect_trace t.cltrace 'calls[0] | .index == 1 and .thread == 1 and .returned
        and .args == {num_entries: 1, platforms: ["platform#1"], num_platforms: null}
        and .status == "CL_SUCCESS" and .start_ns >= 0 and .duration_ns > 0
        and (.fp_before | length > 1) and (.fp_after | length > 1) and (has("result") | not)
        and .site.function == "main" and (.site.module | endswith("/showcase"))'
    expect_trace t.cltrace 'calls("clCreateBuffer") | map([.result, .status])
        == [[null, "CL_INVALID_BUFFER_SIZE"], ["mem#1", "CL_SUCCESS"]]'
}

test_callbacks_and_their_calls_nest_under_the_call_that_ran_them() {
    record_showcase
    cltrace print --range 7-8 t.cltrace | grep -v FP | cut -c -28 >lines
    expect_equal "$(<lines)" "$(printf '%s\n' "    7 t1 clReleaseMemObject(" \
        "      t1   callback mem_dest" "    8 t1     clGetDeviceInfo")"
    expect_trace t.cltrace 'records("callback")[0] | .inside.call == 7 and .args.memobj == "mem#1"'
    expect_trace t.cltrace 'calls[7] | .depth == 2 and .inside == {callback: 1, call: 7}'
}

test_long_text_is_cut_only_by_default() {
    record_showcase
    expect_status 0 cltrace print t.cltrace
    expect_contains stdout '"...(307 bytes)'
    expect_lacks stdout "the end"
    expect_status 0 cltrace print --whole t.cltrace
    expect_contains stdout "the end"
    expect_trace t.cltrace 'calls("clCreateProgramWithSource")[].args.strings[0] | endswith("the end")'
}

test_an_answer_is_not_cut_like_a_source() {
    require clinfo
    use_drivers pocl
    expect_status 0 traced t.cltrace clinfo
    expect_status 0 cltrace print -e clGetDeviceInfo t.cltrace
    expect_matches stdout 'CL_DEVICE_EXTENSIONS,.*=>"[a-z0-9_ ]{200,}",'
}

test_a_failed_build_is_followed_by_its_log() {
    use_drivers pocl
    expect_status 3 traced t.cltrace mistakes comma-fails
    expect_status 0 cltrace print t.cltrace
    expect_contains stdout "build log of program#1 on device#1"
    expect_matches stdout '^ {11}.*error: '
}

test_control_characters_never_come_out_raw() {
    record_showcase
    expect_status 0 cltrace print t.cltrace
    expect_contains stdout '"\x1b[2J\u009b\xff '
    cltrace print --json t.cltrace >>stdout
    LC_ALL=C expect_lacks stdout $'\033' $'\x9b' $'\xff'
}

test_colour_needs_a_terminal_and_no_NO_COLOR() {
    require script
    record_showcase
    TERM=xterm expect_status 0 script -qec "cltrace print t.cltrace" /dev/null
    expect_contains stdout $'\033[0m'
    NO_COLOR=1 TERM=xterm expect_status 0 script -qec "cltrace print t.cltrace" /dev/null
    expect_contains stdout clGetPlatformIDs
    expect_lacks stdout $'\033'
}

test_fp_state_is_shown_at_a_threads_first_call_and_when_it_changes() {
    record_showcase
    expect_status 0 cltrace print --range 9- t.cltrace
    expect_equal "$(grep -c 't1 FP state' stdout) $(grep -c 'FP state' stdout)" "2 3"
    expect_contains stdout "all exceptions masked; round toward zero"
    expect_status 0 cltrace print --range 3-6 t.cltrace
    expect_equal "$(grep -c 'FP state:' stdout)" 1
}

test_a_call_that_changes_the_fp_state_is_named() {
    require_x86
    use_drivers mock
    MOCK_FAULT=clobber capture traced t.cltrace twin_gcc
    cltrace print t.cltrace | grep -A1 clCreateContext >lines
    expect_matches lines "changed the FP state to .*x87 single precision; flush-to-zero"
}

test_filters_choose_calls() {
    record_showcase
    expect_calls "4 5" -e clCreateBuffer
    expect_calls "1 2 4 5" -e 'trace=clget*ids, CLCREATEBUFFER'
    expect_calls "3 9" -e '%create,!clCreateBuffer'
    expect_calls "6 7 11" -e '!clGet*,%create'
    expect_calls "7 8 10 11" -e %release -e %query
    expect_calls "4 5 6 7" -e %mem
    expect_calls "4" -Z
    expect_calls "10" --thread "$(cltrace print --json t.cltrace | jq 'select(.index == 10).thread')"
    expect_calls "5 6 7" --object 'mem#1'
    expect_calls "1 2 3" --object platform1
    expect_calls "2" --range 2
    expect_calls "1 2" --range -2
    expect_calls "5" --range 5- -e clCreateBuffer
}

test_sites_times_and_notes_come_on_request() {
    record_showcase
    expect_status 0 cltrace print t.cltrace
    expect_lacks stdout showcase.c "module:"
    expect_status 0 cltrace print --sites --times --notes t.cltrace
    expect_matches stdout '^ +[0-9]+\.[0-9]{6} +1 t1 clGetPlatformIDs.* at main \(showcase\.c:[0-9]+\)'
    expect_matches stdout 'module: path=".*libpocl'
}

test_calls_come_in_index_order_though_they_end_in_another() {
    record_showcase 1000
    expect_trace t.cltrace 'calls | map(.index) == [range(1; length + 1)] and length > 1000'
}

test_a_waiting_thread_costs_neither_memory_nor_order() {
    record_showcase 300000
    (ulimit -d 100000 && cltrace print t.cltrace >all)
    expect_equal "$(awk '$3 ~ /^cl/ && $1 != ++count { exit } END { print count }' all)" 300009
    expect_matches all 'clWaitForEvents.* = CL_SUCCESS'
}

test_threads_that_interrupt_each_other_keep_index_order() {
    use_drivers pocl
    expect_status 0 traced t.cltrace callstorm setarg 100000 8
    cltrace print -e clSetKernelArg t.cltrace >all
    expect_equal "$(awk '$3 ~ /^cl/ && $1 > last { last = $1; count++ } END { print count }' all)" 800000
}

wait_until() {
    local tries=600
    until "$@"; do
        ((--tries)) || fail "never true: $*"
        sleep 0.05
    done
}

test_follow_shows_a_blocked_call_and_ends_with_the_program() {
    local input
    use_drivers pocl
    exec {input}> >(traced t.cltrace showcase stdin)
    wait_until sh -c 'cltrace print t.cltrace 2>&1 | grep -q clWaitForEvents'
    cltrace print --follow t.cltrace >followed {input}>&- &
    wait_until grep -q 'clWaitForEvents.*still running' followed
    exec {input}>&-
    wait $!
    expect_matches followed 'clWaitForEvents.* = CL_SUCCESS'
    expect_contains followed clReleaseContext
}

test_the_pascal_crash_is_clear_in_one_screen() {
    use_trapping_drivers
    expect_status 207 traced t.cltrace twin_fpc Portable
    expect_status 0 cltrace print t.cltrace
    expect_contains stdout "x87 1372, MXCSR 1900: invalid, zero-divide, overflow unmasked" \
        "never returned" "SIGFPE FPE_FLTINV" "inside call 1, clGetPlatformIDs"
    expect_matches stdout '#0 .*libRusticlOpenCL'
    expect_lacks stdout libcltrace
    expect_at_most "$(wc -l <stdout)" 24
}

test_a_fault_is_shown_whatever_the_filter() {
    require_x86
    use_drivers mock
    MOCK_FAULT=init-sse expect_status 136 traced t.cltrace twin_gcc Mock add unmask
    expect_status 0 cltrace print --json -e clFinish t.cltrace
    expect_json stdout '.type == "fault" and .thread == 1 and .call == 1 and .signal == "SIGFPE"
        and .code == "FPE_FLTDIV" and (.module | endswith("/libmock.so"))
        and .offset == .stack[0].offset and .fp.x87_cw == "0x1372"'
    expect_trace t.cltrace 'calls[0] | .returned == false and (has("status") | not)'
}
