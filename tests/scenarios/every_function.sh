# shellcheck shell=bash
# The whole API, through the real loader to the mock driver. See tests/api/every_function.h.

# call_everything PLATFORM SIGNATURES
call_everything() {
    use_drivers "$BIN/libmock_$1.so"
    MOCK_LOG=received traced trace.cltrace every_function "$1" "$2" sent >expected.json
}

expect_driver_received_what_was_sent() {
    # The loader answers these itself.
    grep -vE ' (clGetPlatformIDs|clGetExtensionFunctionAddress|clUnloadCompiler|clGetICDLoaderInfoOCLICD) ' \
        sent >for-driver
    grep -xFf for-driver received >arrived
    expect_same_files for-driver arrived
}

# expect_trace_ends_as_expected call|callback
expect_trace_ends_as_expected() {
    # shellcheck disable=SC2016
    local -r wanted='select(.type == $type) | {function, args: (.inputs + .outputs), result,
        status: (.status // .outputs.errcode_ret)}'
    jq -cS --arg type "$1" "$wanted" expected.json >expected
    cltrace print --json trace.cltrace |
        jq -cS --arg type "$1" 'select(.type == $type) | {function, args, result, status}' |
        tail -n "$(wc -l <expected)" >actual
    expect_same_files expected actual
}

test_all_245_reach_the_driver_unchanged() {
    call_everything current current
    expect_at_most 245 "$(cut -d ' ' -f 2 sent | sort -u | wc -l)"
    expect_driver_received_what_was_sent
}

test_all_245_are_printed_with_every_argument_and_output() {
    call_everything current current
    expect_trace_ends_as_expected call
}

test_every_kind_of_callback_is_printed_with_the_programs_own_data() {
    call_everything current current
    expect_trace_ends_as_expected callback
    expect_equal "$(jq .function actual | sort -u | wc -l)" 7
    expect_contains actual '"errinfo":"the mock reports an error"'
}

test_earlier_command_buffer_signatures_are_passed_on_and_printed() {
    call_everything early earlier
    expect_equal "$(wc -l <sent)" 11
    expect_driver_received_what_was_sent
    expect_trace_ends_as_expected call
}

test_text_has_a_line_for_each() {
    local name
    call_everything current current
    cltrace print trace.cltrace >text
    while read -r _ name _; do
        expect_contains text "$name("
    done <sent
    expect_matches text 'clCreateImage\(.*CL_BGRA.*CL_HALF_FLOAT.*CL_MEM_OBJECT_IMAGE3D.*mem#'
    expect_matches text 'clCreateSubDevices\(.*CL_DEVICE_PARTITION_BY_COUNTS.*\[3, 1\].*device#'
    expect_matches text 'clCreateProgramWithSource\(.*"abc", "bcde", "cdefg".*program#'
}

test_functions_lists_exactly_those() {
    call_everything current current
    cut -d ' ' -f 2 sent | sort >called
    cltrace functions | sort >listed
    expect_same_files called listed
}

# What does not have the size of its type in the table is printed as bytes. UUIDs are bytes, and
# PoCL answers CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES with 4 bytes of the 8.
test_real_drivers_answers_all_have_a_name_and_the_size_of_their_type() {
    require clinfo
    use_drivers all
    expect_status 0 traced trace.cltrace clinfo --all-props
    expect_trace trace.cltrace 'calls[] | select(.status == "CL_SUCCESS").args |
        select(.param_name and (.param_name | test("UID$|_DEVICE_ENQUEUE_CAP") | not)) |
        (.param_name | startswith("CL_")) and (.param_value | tojson | contains("{\"bytes\"") | not)'
}
