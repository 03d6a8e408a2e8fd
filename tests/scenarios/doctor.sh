# shellcheck shell=bash

# doctor STATUS [ARGUMENT...]: the time limit allows for a busy machine.
doctor() {
    expect_status "$1" cltrace doctor --json --timeout 100 "${@:2}"
}

# expect_finding ID SEVERITY TEXT...: one such finding has all the texts.
expect_finding() {
    jq -r --arg id "$1" --arg severity "$2" \
        '.findings[] | select(.id == $id and .severity == $severity) | .message, .evidence[], .fix' \
        stdout >finding
    expect_contains finding "${@:3}"
}

test_a_healthy_installation_has_no_error() {
    use_drivers pocl
    doctor 0 twin_gcc
    expect_json stdout '.drivers[0] | .state == "ok" and .platforms[0].devices[0].builds'
    expect_json stdout '.loaders[0] | .in_use and .platforms[0].name == "Portable Computing Language"'
    expect_json stdout '(.headers.path | endswith("CL/cl.h")) and (.link | endswith("libOpenCL.so"))'
    expect_json stdout '.program | .missing == [] and any(.imports[]; . == "clGetPlatformIDs")'
}

test_without_drivers_the_packages_are_named() {
    use_drivers empty
    doctor 1
    expect_finding no-platform error "$OCL_ICD_VENDORS has no .icd file" \
        'apt install pocl-opencl-icd' 'dnf install' 'zypper install' 'pacman -S'
}

test_a_driver_that_crashes_is_named_and_the_rest_listed() {
    use_drivers mock pocl
    MOCK_FAULT=load-abort expect_status 1 cltrace doctor --timeout 100
    expect_contains stdout 'libmock.so crashed with SIGABRT while being loaded' \
        'platform Portable Computing Language' 'error [driver-crash]'
}

test_a_driver_that_hangs_is_named() {
    use_drivers mock
    MOCK_FAULT=hang doctor 1 --timeout 2
    expect_finding unfinished-call error 'libmock.so hung' 'in clBuildProgram'
    expect_json stdout '.drivers[0].state == "hung"'
}

test_a_compiler_that_exits_is_quoted() {
    use_drivers mock
    MOCK_FAULT='exit' doctor 1
    expect_finding driver-exit error 'exited with status 1 in clBuildProgram' 'LLVM ERROR'
}

test_drivers_that_would_kill_free_pascal_are_named() {
    require_x86
    use_drivers mock
    doctor 0
    expect_json stdout '.drivers[0].fp_traps == false'
    for fault in init-sse init-x87; do
        MOCK_FAULT=$fault doctor 0
        expect_finding fp-trap-risk warning libmock.so SIGFPE SetExceptionMask
    done
}

test_an_unloadable_driver_is_an_error_only_if_no_other_works() {
    use_drivers missing elf32
    doctor 1
    expect_finding icd-load-failed error libatiocl32.so ELFCLASS32 32-bit
    use_drivers missing mock "$BIN/libfloor.so"
    doctor 0
    expect_finding icd-load-failed warning libatiocl32.so 'not an OpenCL driver'
}

test_icd_files_as_people_save_them_get_their_cause() {
    local format cause
    use_drivers empty
    while IFS='|' read -r format cause; do
        # shellcheck disable=SC2059
        printf "$format" "$BIN/libmock.so" >"$OCL_ICD_VENDORS/mock.icd"
        doctor 1
        expect_finding icd-load-failed error mock.icd "$cause"
    done <<'END'
%s\r\n|CRLF
\xef\xbb\xbf%s\n|byte order mark
%s \n|trailing spaces
 %s|leading whitespace
\n%s\n|blank line
# the mock\n%s\n|comment
"%s"\n|quotes
%.0s|is empty
END
    echo "$BIN/libmock.so" | iconv -t UTF-16 >"$OCL_ICD_VENDORS/mock.icd"
    doctor 1
    expect_finding icd-load-failed error UTF-16 "only this line: $BIN/libmock.so"
}

test_a_misnamed_icd_file_is_noticed() {
    use_drivers empty
    echo "$BIN/libmock.so" | tee "$OCL_ICD_VENDORS"/{a.ICD,b.icd.txt,c.icd.disabled} >/dev/null
    doctor 1
    expect_finding icd-load-failed error a.ICD b.icd.txt 'lower case'
    expect_lacks stdout c.icd
}

test_imports_that_an_old_loader_lacks_are_listed() {
    use_drivers mock
    mkdir old
    echo 'int clGetPlatformIDs(void) { return -1001; } int clGetPlatformInfo(void) { return -30; }' |
        cc -shared -fPIC -xc - -o old/libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD/old doctor 1 twin_gcc
    expect_finding missing-function error "$PWD/old/libOpenCL.so.1" clBuildProgram 'It hides'
    expect_finding version-mismatch warning 'has only OpenCL 1.0, but a platform has 1.1'
    expect_json stdout '.loaders | .[0].version == "1.0" and (.[1].in_use | not)'
    cc -shared -fPIC -xc - -o old/libOpenCL.so.1 <<<'int clGetPlatformIDs(void) { return -1001; }'
    LD_LIBRARY_PATH=$PWD/old doctor 1 twin_gcc
    expect_finding missing-function error clBuildProgram
    expect_finding no-platform error 'has no clGetPlatformInfo'
}

test_imports_newer_than_a_platform_are_listed() {
    use_drivers mock
    doctor 0 devices120
    expect_finding version-mismatch warning 'clRetainDevice is from OpenCL 1.2'
    expect_finding version-mismatch note -DCL_TARGET_OPENCL_VERSION=110
}

test_a_dangling_link_is_missing() {
    use_drivers mock
    ln -s gone libOpenCL.so
    LIBRARY_PATH=$PWD doctor 0
    expect_finding missing-headers warning 'a file that is gone' ocl-icd-opencl-dev
}

test_missing_headers_name_their_package() {
    unshare -rm mount -t tmpfs none /usr/include || skip "the headers cannot be hidden here"
    [[ ! -e /usr/local/include/CL ]] || skip "there are headers in /usr/local"
    use_drivers mock
    expect_status 0 env -u CPATH -u C_INCLUDE_PATH unshare -rm \
        sh -c 'mount -t tmpfs none /usr/include && cltrace doctor --json'
    expect_finding missing-headers warning CL/cl.h 'apt install opencl-headers'
}

test_bad_arguments_are_trouble() {
    expect_status 2 cltrace doctor ./absent
    expect_contains stderr ./absent 'No such file'
    expect_status 2 cltrace doctor --timeout soon
    expect_contains stderr "not 'soon'"
}

test_diagnose_gives_the_same_cause_from_a_trace() {
    use_drivers empty
    printf '%s\r\n' "$BIN/libmock.so" >"$OCL_ICD_VENDORS/mock.icd"
    expect_status 2 traced a.cltrace build kernel
    expect_status 1 cltrace diagnose --json a.cltrace
    expect_finding icd-load-failed error CRLF "only this line: $BIN/libmock.so"
    : >"$OCL_ICD_VENDORS/mock.icd"
    expect_status 2 traced a.cltrace build kernel
    expect_status 1 cltrace diagnose --json a.cltrace
    expect_finding icd-load-failed error 'mock.icd is empty'
}
