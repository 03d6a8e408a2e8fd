# shellcheck shell=bash
# OpenCL.dll, 64-bit and 32-bit.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

test_the_dll_needs_only_those_of_windows() {
    objdump -p "$TARGET_BUILD/OpenCL.dll" >headers
    expect_equal "$(sed -n 's/.*DLL Name: //p' headers | sort | xargs)" 'KERNEL32.dll msvcrt.dll ntdll.dll'
    expect_matches headers '\] clGetPlatformIDs$'
}

test_nothing_is_loaded_or_written_before_the_first_call() {
    expect_status 0 traced_on_target a.cltrace windows_client no-call
    [[ ! -e a.cltrace ]] || fail "a trace was written"
}

test_a_missing_function_fails_and_is_named() {
    expect_status 0 traced_on_target a.cltrace windows_client newer
    expect_contains stdout -59
    expect_matches stderr 'driver.dll has no clRetainDevice'
    expect_trace a.cltrace 'records("missing_function")[0] |
        .function == "clRetainDevice" and (.library | endswith("driver.dll"))'
    expect_status 1 cltrace diagnose --json a.cltrace
    expect_json stdout '.findings[0] | .id == "missing-function" and
        (.message | test("clRetainDevice") and test("driver.dll"))'
}

test_a_dll_that_cannot_be_loaded_is_named() {
    CLTRACE_OPENCL=absent.dll expect_status 2 traced_on_target a.cltrace twin Mock
    expect_matches stderr 'cannot load .*absent.dll'
}

test_the_dll_never_forwards_to_itself_or_a_copy() {
    install_programs app
    cp app/OpenCL.dll copy.dll
    for name in app/OpenCL.dll copy.dll; do
        CLTRACE_OPENCL=$name capture traced_on_target a.cltrace twin Mock
        expect_contains stderr 'it is the tracer itself'
        expect_trace a.cltrace 'calls("clGetPlatformIDs") | length == 1 and .[0].returned'
    done
}

test_a_setting_may_keep_the_command_prompts_quotes() {
    CLTRACE_OPENCL='"app\driver.dll" ' expect_status 0 traced_on_target a.cltrace twin Mock
    expect_every_call_of_twin a.cltrace
}

test_the_last_error_is_untouched() {
    expect_status 0 traced_on_target a.cltrace windows_client last-error
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 100000
}

test_a_fault_that_a_handler_mends_is_not_the_ending() {
    expect_status 0 traced_on_target a.cltrace windows_client resume
    expect_trace a.cltrace 'records("fault") | length == 1'
    expect_ending a.cltrace '.how == "exit" and .fault == null and .status == null'
}

test_the_programs_filter_still_gets_a_crash() {
    MOCK_FAULT=crash expect_status 42 traced_on_target a.cltrace windows_client filter
    expect_ending a.cltrace '.how == "exit" and .fault.native_code == 3221225477'
}

test_a_page_that_has_been_freed_is_survived() {
    expect_status 0 traced_on_target a.cltrace windows_client freed
    expect_trace a.cltrace '(calls | length) == 2 and records("fault") == []'
}

test_paths_and_arguments_need_not_be_ascii() {
    mkdir 'José 日本'
    cd 'José 日本' || return
    expect_status 0 traced_on_target 'след.cltrace' twin Mock "é \"b\" c\\" ''
    expect_trace след.cltrace 'records("process")[0] | (.directory | endswith("José 日本")) and
        .arguments[1:] == ["Mock", "é \"b\" c\\", ""]'
}

test_an_earlier_trace_is_replaced_and_another_file_is_not() {
    traced_on_target a.cltrace client threads
    traced_on_target a.cltrace twin Mock >/dev/null
    expect_every_call_of_twin a.cltrace
    echo mine >notes
    expect_status 0 traced_on_target notes twin Mock
    expect_equal "$(cat notes)" mine
    expect_every_call_of_twin notes.*.cltrace
}
