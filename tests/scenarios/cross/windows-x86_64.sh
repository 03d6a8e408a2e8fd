# shellcheck shell=bash
# What needs 64-bit Windows: the way through Wine to a real driver, Free Pascal and cltrace.exe.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

test_the_twin_reaches_pocl_through_the_systems_dll() {
    use_drivers pocl
    CLTRACE_OPENCL='' expect_status 0 traced_on_target a.cltrace twin Portable
    expect_contains stdout 'result 3F800000 40000000 40400000 40800000'
    expect_every_call_of_twin a.cltrace
}

test_run_reaches_pocl_from_a_folder_without_a_dll() {
    use_drivers pocl
    cp "$TARGET_BIN/twin_fpc.exe" .
    expect_status 0 target_cltrace run -o a.cltrace twin_fpc Portable
    expect_contains stdout 'result 3F800000 40000000 40400000 40800000'
    expect_every_call_of_twin a.cltrace
}

test_times_checksums_and_captured_data_come_from_pocl() {
    use_drivers pocl
    cp "$TARGET_BIN/twin.exe" .
    expect_status 0 target_cltrace run --device-timing --checksums --capture -o a.cltrace twin Portable
    expect_trace a.cltrace 'records("checksum") | length == 1'
    expect_status 0 target_cltrace summary --json a.cltrace
    expect_json stdout '.kernels[0].device_ns > 0'
    expect_status 0 cltrace replay a.cltrace
    expect_contains stdout 'compared 1 read-back'
}

test_the_zip_traces_programs_of_both_word_sizes() {
    local target
    [[ ${CROSS_TARGETS-} == *windows-i386* ]] || skip "windows-i386 is not set up"
    expect_status 0 cpack --config "$TARGET_BUILD/CPackConfig.cmake" -B "$PWD"
    cmake -E tar xf cltrace-*.zip
    mv cltrace-*-x86_64 José
    expect_status 0 ls José/x86/cltrace.exe José/docs/notices/mingw-w64.txt
    export WINEDLLPATH=$BUILD/cross/wine32/usr/lib/i386-linux-gnu/wine
    for target in windows-{x86_64,i386}; do
        mkdir "$target"
        cp "$BUILD/cross/$target/tests/cross/bin/twin.exe" "$target"
        cp "$BUILD/cross/$target/tests/cross/bin/driver.dll" "$target/OpenCL.dll"
        expect_status 0 on_target José/cltrace run -o "$target.cltrace" "$target/twin" Mock
        expect_every_call_of_twin "$target.cltrace"
    done
    expect_status 0 on_target José/cltrace print --sites windows-i386.cltrace
    expect_contains stdout 'main (twin.c:'
}

test_a_pascal_program_that_traps_gets_fp_trap_on_both_systems() {
    MOCK_FAULT=invalid capture traced_on_target a.cltrace twin_fpc Mock
    expect_contains stdout 'Runtime error 207'
    for tool in cltrace target_cltrace; do
        expect_status 1 "$tool" diagnose --json a.cltrace
        expect_json stdout '.findings[0] | .id == "fp-trap" and .calls == [1]'
    done
}
