# shellcheck shell=bash
# Functions that programs look up by name.

readonly FILLED=0000000000000000cafecafecafecafecafecafecafecafe0000000000000000

# expect_fills TRACE HAS-PROPERTIES: true or false for each platform, sorted, with commas between.
expect_fills() {
    expect_trace "$1" 'calls("clCommandFillBufferKHR")[] | .status == "CL_SUCCESS" and (.args |
        .pattern.bytes == "cafe" and .offset == 8 and .size == 16 and .sync_point > 0 and
        (.buffer | startswith("mem#")))'
    # shellcheck disable=SC2016
    expect_trace "$1" '(calls("clCommandFillBufferKHR") | map(.args | has("properties")) | sort) ==
        $expected' --argjson expected "[$2]"
}

test_two_drivers_with_one_function_name_each_get_their_own_calls() {
    local platform
    use_drivers "$BIN/libmock_current.so" "$BIN/libmock_early.so"
    MOCK_LOG=log expect_status 0 traced trace.cltrace command_buffers
    for platform in current early; do
        expect_equal "$(grep -c "^$platform clCreateCommandBufferKHR " log)" 1
        expect_equal "$(grep -c "^$platform clCommandFillBufferKHR .* offset=8 size=10 " log)" 1
    done
    expect_trace trace.cltrace 'calls("clCreateCommandBufferKHR") | length == 2'
    expect_fills trace.cltrace false,true
}

test_a_command_buffer_of_unknown_version_is_left_alone_and_noted() {
    use_drivers "$BIN/libmock_unversioned.so"
    MOCK_LOG=log expect_status 0 traced trace.cltrace command_buffers
    expect_matches log 'clCommandFillBufferKHR .* offset=8 size=10 '
    expect_trace trace.cltrace 'calls("clCommandFillBufferKHR") == [],
        (calls("clFinalizeCommandBufferKHR") | length == 1),
        (records("untraced") | map(.function) == ["clCommandFillBufferKHR"])'
}

test_an_unknown_function_gets_the_real_pointer_and_a_note() {
    use_drivers "$BIN/libmock_current.so"
    expect_same_as_untraced trace.cltrace unknown_function
    expect_equal "$STATUS $(cat stdout)" "0 42 from $BIN/libmock_current.so"
    expect_trace trace.cltrace 'records("untraced") | map(.function) == ["clDoubleMOCK"]'
}

expect_command_buffers_work() {
    local has_properties
    capture command_buffers
    [[ $STATUS != 3 ]] || skip "this PoCL has no command buffers"
    expect_same_as_untraced trace.cltrace command_buffers
    expect_contains stdout "$FILLED"
    expect_trace trace.cltrace 'calls("clEnqueueCommandBufferKHR") | length == 1'
    has_properties=$(clinfo | awk '$1 == "cl_khr_command_buffer" && !seen++ { print $NF }' |
        jq -R '[scan("[0-9]+") | tonumber] >= [0, 9, 5]')
    expect_fills trace.cltrace "$has_properties"
}

test_command_buffers_work_on_the_systems_pocl() {
    require clinfo
    use_drivers pocl
    expect_command_buffers_work
}

test_command_buffers_work_on_a_second_pocl() {
    require clinfo
    [[ -n ${TEST_POCL_PREFIX-} ]] || skip "TEST_POCL_PREFIX names no second installation of PoCL"
    use_drivers "$TEST_POCL_PREFIX/lib/libpocl.so.2"
    expect_command_buffers_work
}
