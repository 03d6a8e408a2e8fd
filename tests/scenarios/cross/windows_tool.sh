# shellcheck shell=bash
# cltrace.exe.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

# A program's folder as a user has it: with no tracer, and the driver as its own OpenCL.dll.
install_users_program() {
    mkdir -p "$1"
    cp "$TARGET_BIN"/*.exe "$1"
    cp "$TARGET_BIN/driver.dll" "$1/OpenCL.dll"
}

test_run_traces_a_program_and_leaves_its_folder_alone() {
    install_users_program app
    cp -a app before
    for program in twin twin_dyn; do
        expect_status 0 target_cltrace run -o a.cltrace -- "app/$program" Mock
        expect_every_call_of_twin a.cltrace
        expect_ending a.cltrace '.how == "exit" and .status == 0'
    done
    diff -r before app || fail "the program's folder has changed"
    expect_equal "$(echo ./*.cltrace ./*.tmp*)" './a.cltrace ./*.tmp*'
}

test_the_name_still_means_the_tracer_once_the_real_dll_is_loaded() {
    install_users_program app
    expect_status 0 target_cltrace run -o a.cltrace app/windows_client load-again
    expect_trace a.cltrace '(calls("clFinish") | length) == 2 and
        records("region_begin")[0].name == "again"'
}

test_a_thread_that_exit_kills_does_not_block_a_later_call() {
    install_users_program app
    for _ in 1 2 3 4; do
        expect_status 0 target_cltrace run --checksums --timeout 20 -o a.cltrace app/windows_client busy-exit
        expect_trace a.cltrace 'calls("clReleaseKernel")[0].returned'
    done
}

test_run_names_the_trace_after_the_program() {
    install_users_program app
    MOCK_FAULT="exit" expect_status 3 target_cltrace run app/twin.exe Mock
    expect_ending twin.*.cltrace '.how == "exit" and .status == 3'
}

test_run_records_a_crash_as_the_ending() {
    install_users_program app
    MOCK_FAULT=crash capture target_cltrace run -o a.cltrace -- app/twin Mock
    expect_contains stderr 'killed by SIGSEGV'
    expect_ending a.cltrace '.how == "signal" and .fault.call == 7'
    expect_status 0 target_cltrace print a.cltrace
    expect_matches stdout '#0 +clBuildProgram'
}

test_run_passes_on_any_argument_and_path() {
    install_users_program 'José 日本'
    expect_status 0 target_cltrace run -o след.cltrace -- 'José 日本/twin' Mock "é \"b\" c\\" '' "a\\b"
    expect_trace след.cltrace 'records("process")[0].arguments[1:] ==
        ["Mock", "é \"b\" c\\", "", "a\\b"]'
    expect_status 0 target_cltrace print след.cltrace
    expect_contains stdout clGetPlatformIDs
}

test_run_explains_what_it_cannot_do() {
    expect_status 127 target_cltrace run absent
    expect_contains stderr 'cannot run absent'
    install_users_program app
    expect_status 125 target_cltrace run -o absent/a.cltrace app/twin
    expect_contains stderr 'cannot write a trace in'
    echo mine >notes
    expect_status 125 target_cltrace run -o notes app/twin
    expect_equal "$(cat notes)" mine
    expect_status 2 target_cltrace run app/client
    expect_contains stderr 'made no OpenCL call'
    LC_ALL=C sed 's/msvcrt\.dll/absent.dll/' app/twin.exe >app/needy.exe
    capture target_cltrace run app/needy
    expect_contains stderr 'did not start: a DLL that it needs was not found'
}

test_run_ends_a_hung_program_and_keeps_its_stderr() {
    install_users_program app
    MOCK_FAULT=hang capture target_cltrace run --timeout 4 --stderr -o a.cltrace app/twin Mock
    expect_contains stderr stuck
    expect_ending a.cltrace '.how == "timeout" and .unfinished[0].function == "clBuildProgram"'
    expect_trace a.cltrace 'records("run_end")[0].stderr_tail | test("stuck")'
}

# reg ARGUMENT...: in the tests' own Wine prefix.
reg() {
    on_target 'C:\windows\system32\reg' "$@" /f >/dev/null 2>&1
}

# The device is a software component, since Wine deletes all display adapters as its display starts.
test_doctor_tries_the_drivers_in_the_registry() {
    local vendors='HKLM\SOFTWARE\Khronos\OpenCL\Vendors'
    local device='HKLM\SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}\0077'
    cp "$TARGET_BIN/driver.dll" .
    reg add "$vendors" /v 'C:\gone.dll' /t REG_DWORD /d 0
    reg add "$vendors" /v 'C:\off.dll' /t REG_DWORD /d 1
    reg add "$device" /v OpenCLDriverName /d "Z:$PWD/driver.dll"
    MOCK_FAULT=crash capture target_cltrace doctor --json
    reg delete "$vendors"
    reg delete "$device"
    expect_json stdout 'any(.findings[]; .id == "icd-load-failed" and (.message | test("Vendors.*gone.dll")))'
    expect_json stdout 'any(.findings[]; .id == "driver-crash" and (.message | test("driver.dll.*SIGSEGV")))'
    expect_lacks stdout off.dll
}

test_doctor_names_an_import_that_the_programs_dll_lacks() {
    install_users_program app
    expect_status 1 target_cltrace doctor --json app/windows_client.exe
    expect_json stdout 'any(.findings[]; .id == "missing-function" and (.message | test("clRetainDevice")))'
}
