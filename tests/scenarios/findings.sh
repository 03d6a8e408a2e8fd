# shellcheck shell=bash
# findings.tsv has a program a row: its finding, the words that this must mention, and the ids and
# severities that must not appear. Unless the finding is a note, its id must come first.

# expect_findings TRACE 'SEVERITY ID' MENTIONS INNOCENT
expect_findings() {
    capture cltrace diagnose --json "$1"
    # shellcheck disable=SC2016
    expect_json stdout '.findings | (.[0].id // "none") as $first |
        ($wanted == "" or ($wanted | startswith("note") or endswith($first))),
        ($wanted == "" or any("\(.severity) \(.id)" == $wanted and
                ([.message, .evidence[], .fix] | join(" ") as $text |
                 $mentions | split("|") | all(inside($text))))),
        ([.[] | .id, .severity] | . - ($innocent | split("|")) == .),
        ($status == if any(.severity == "error") then 1 else 0 end)' \
        --arg wanted "$2" --arg mentions "$3" --arg innocent "$4" --argjson status "$STATUS"
}

# check_row RECORDER DRIVERS ENVIRONMENT COMMAND EXIT FINDING MENTIONS INNOCENT
check_row() {
    local command drivers environment
    eval "command=($4) drivers=($2) environment=($3)"
    echo "$1: $3 $4" >&"$REPORT"
    require "${command[0]}"
    use_drivers "${drivers[@]}"
    rm -f ./*.cltrace
    if [[ $1 == run ]]; then
        capture env "${environment[@]}" cltrace run -q -o a.cltrace -- "${command[@]}"
    else
        capture traced a.cltrace env "${environment[@]}" "${command[@]}"
    fi
    [[ $5 == any ]] || expect_equal "$STATUS" "$5"
    expect_findings a.cltrace "${@:6}"
}

# Each row runs twice: only `cltrace run` records which signal ended the program.
check_topic() {
    local rows row fields recorder
    require_x86
    mapfile -t rows < <(grep "^$1"$'\t' "$SOURCE/tests/scenarios/findings.tsv")
    ((${#rows[@]})) || fail "findings.tsv has no topic $1"
    for row in "${rows[@]}"; do
        mapfile -t -d $'\t' fields < <(printf '%s\t' "$row")
        for recorder in preload run; do
            check_row "$recorder" "${fields[@]:1}"
        done
    done
}

# A Pascal handler on a driver's thread takes over the main thread's stack, so the exit status is
# sure only if that thread is waiting by then. Without PoCL's cache, compiling gives it the time.
test_floating_point_traps_are_explained_in_the_programs_language() {
    use_trapping_drivers
    check_topic fp
}

test_a_stripped_pascal_program_that_masks_too_little_is_still_told_in_pascal() {
    local word
    require_x86
    require twin_fpc
    use_drivers mock
    cat >partial.pas <<'END'
{$mode objfpc}{$linklib c}
uses SysUtils;
function clGetPlatformIDs(room: LongWord; list, count: Pointer): LongInt; cdecl; external 'OpenCL';
var count: LongWord;
begin
  Set8087CW(StrToInt(ParamStr(1)));
  clGetPlatformIDs(0, nil, @count);
end.
END
    fpc -l- -v0e -Xs partial.pas
    for word in 0x133f 0x027f; do
        MOCK_FAULT=init-sse expect_status 217 traced a.cltrace ./partial "$word"
        expect_findings a.cltrace 'error fp-trap' 'SetExceptionMask|Only the x87' ''
    done
}

test_crashes_and_exits_are_told_apart() {
    check_topic crashes
}

test_a_drivers_assertion_is_not_blamed_on_the_kernels_indices() {
    use_drivers pocl
    capture traced a.cltrace troubles build \
        'kernel void k(global int *a) { local int t[1 << 26]; t[a[0]] = 1; a[1] = t[a[2]]; }' ''
    grep -q Assertion stderr || skip "this PoCL does not assert that local memory fits"
    expect_findings a.cltrace 'error driver-crash' 'assertions failed|Pending: kernel "k"' kernel-fault
}

test_hangs_name_what_they_wait_for() {
    check_topic hangs
}

test_broken_installations_are_named() {
    check_topic installation
}

test_failed_calls_name_their_cause() {
    check_topic calls
}

test_misused_objects_and_threads_are_found() {
    check_topic objects
}

test_correct_use_of_opencl_gets_no_blame() {
    check_topic healthy
}

test_pythons_own_interrupt_handler_is_no_warning() {
    [[ -x /usr/bin/python3 ]] || skip "Python is not installed"
    use_drivers pocl
    traced a.cltrace /usr/bin/python3 -c 'from ctypes import *
CDLL("libOpenCL.so.1").clGetDeviceIDs(None, c_uint64(2), 0, None, byref(c_uint()))'
    expect_findings a.cltrace 'note signal-handler-replaced' SIGINT warning
}

# expect_comma SOURCE OPTIONS 'SEVERITY ID' MENTIONS INNOCENT: the mock fails every build.
expect_comma() {
    expect_status 3 traced a.cltrace build "$1" k "$2"
    expect_findings a.cltrace "${@:3}"
}

test_a_decimal_comma_is_found_in_generated_source_but_not_in_a_list() {
    use_drivers mock
    expect_comma 'float half = x * 0,5f;' '' 'error decimal-comma' 'has 0,5f|Write 0.5f' ''
    expect_comma 'x = -2,500000;' '' 'error decimal-comma' 'Write 2.500000' ''
    expect_comma $'#define STEP 2,500000\nx = STEP * y;' '' 'error decimal-comma' 'macro STEP' ''
    expect_comma 'x = N;' -DN=1,024 'error decimal-comma' 'thousands, write 1024' ''
    expect_comma $'#define PAIR 2,5\nint a[] = {PAIR}; x = f(1.0,2.5f, y1,2);' '' '' '' decimal-comma
    expect_comma 'int range[] = {RANGE};' -DRANGE=1,1000000 '' '' decimal-comma
}

test_each_failed_call_names_its_argument_and_repeats_are_grouped() {
    use_drivers pocl
    traced a.cltrace troubles failed-calls 2>/dev/null
    expect_findings a.cltrace 'warning api-error' 'argument 1 (int n)|50 times' error
    expect_json stdout '.findings[0] | .count == 50 and (.calls | length == 10)'
    expect_status 0 cltrace diagnose a.cltrace
    expect_contains stdout 'takes only 2' 'is 64, which does not divide' 'but has "fill"' \
        'goes past the 1048576 bytes of mem#1' 'NULL, but its count is 1' 'host_ptr is given' \
        'queue#2 belongs to context#2'
}

test_a_kernel_that_outlasts_the_timeout_is_an_endless_wait() {
    use_drivers pocl
    capture cltrace run -q -o a.cltrace --timeout 10 -- troubles endless-kernel
    expect_findings a.cltrace 'error endless-wait' 'clFinish|"spin"' unfinished-call
}

test_a_signal_blames_a_kernel_only_after_a_long_wait() {
    use_drivers pocl
    expect_status 142 cltrace run -q -o a.cltrace -- troubles interrupted-kernel
    expect_findings a.cltrace 'error endless-wait' '"spin"|had been open for' unfinished-call
    expect_status 142 cltrace run -q -o a.cltrace -- troubles stopped-while-busy
    expect_findings a.cltrace 'error unfinished-call' 'only just begun' endless-wait
}

test_a_driver_that_hangs_as_it_loads_is_named() {
    use_drivers mock
    MOCK_FAULT=load-hang capture cltrace run -q -o a.cltrace --timeout 2 -- divides
    expect_findings a.cltrace 'error unfinished-call' 'libmock.so|cltrace doctor' ''
}

test_a_missing_device_is_blamed_for_the_calls_that_needed_it() {
    use_drivers pocl
    cc -o careless -xc - -lOpenCL <<<'#define CL_TARGET_OPENCL_VERSION 120
        #include <CL/cl.h>
        int main(void) {
            cl_platform_id platform;
            cl_device_id device = NULL;
            clGetPlatformIDs(1, &platform, NULL);
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL);
            return !clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        }'
    expect_status 1 traced a.cltrace ./careless
    expect_findings a.cltrace 'error api-error' CL_DEVICE_NOT_FOUND ''
}

test_a_function_that_the_loader_lacks_is_named_with_the_loader() {
    cc -o newer -xc - -L"$BIN" -Wl,--no-as-needed -lvendor -Wl,-rpath,"$BIN" \
        -Wl,-z,lazy,--warn-unresolved-symbols -shared -fPIC 2>/dev/null \
        <<<'int clRetainDevice(void *); void print_platform(void) { clRetainDevice(0); }'
    expect_status 127 traced a.cltrace loading plugins ./newer
    expect_findings a.cltrace 'error missing-function' 'clRetainDevice|libvendor.so|1.2' \
        unfinished-call
}

test_calling_what_dlsym_did_not_find_names_the_function() {
    cc -o careless -xc - -ldl <<<'#include <dlfcn.h>
        int main(int count, char **arguments) {
            void *library = dlopen(arguments[1], RTLD_LAZY);
            int (*list)(int, void *, int *) = dlsym(library, "clGetPlatformIDs");
            int (*retain)(void *) = dlsym(library, "clRetainDevice");
            return list(0, 0, &count) + retain(0);
        }'
    expect_status 139 traced a.cltrace ./careless "$BIN/libvendor.so"
    expect_findings a.cltrace 'error missing-function' 'up clRetainDevice,|libvendor.so' driver-crash
}

test_a_second_llvm_or_loader_is_a_clash() {
    local name
    use_drivers pocl
    for name in libLLVM-3.so libOpenCL-bundled.so; do
        cc -shared -o "$name" -xc /dev/null
        traced a.cltrace troubles load-library "./$name"
        expect_findings a.cltrace 'warning library-clash' "$name" error
    done
}

test_an_icd_file_with_windows_line_endings_is_named_as_such() {
    use_drivers empty
    printf '%s\r\n' "$BIN/libmock.so" >"$OCL_ICD_VENDORS/mock.icd"
    expect_status 2 traced a.cltrace twin_gcc Mock
    expect_findings a.cltrace 'error icd-load-failed' 'CRLF|mock.icd' no-platform
}

test_an_icd_file_that_gives_the_loader_no_name_is_the_cause() {
    use_drivers empty
    printf '\n%s\n' "$BIN/libmock.so" >"$OCL_ICD_VENDORS/other.icd"
    expect_status 2 traced a.cltrace twin_gcc Mock
    expect_findings a.cltrace 'error icd-load-failed' 'other.icd|blank line' no-platform
    printf '%s/libmock.so\n' '~' >"$OCL_ICD_VENDORS/other.icd"
    expect_status 2 traced a.cltrace twin_gcc Mock
    expect_findings a.cltrace 'error icd-load-failed' 'expand neither' no-platform
    use_drivers mock
    : >"$OCL_ICD_VENDORS/other.icd"
    expect_status 0 traced a.cltrace devices110
    expect_findings a.cltrace 'warning icd-load-failed' 'other.icd is empty' error
}

test_an_icd_file_that_cannot_be_read_is_named_with_the_reason() {
    use_drivers empty
    ln -s removed "$OCL_ICD_VENDORS/other.icd"
    expect_status 2 traced a.cltrace twin_gcc Mock
    expect_findings a.cltrace 'error icd-load-failed' 'other.icd cannot be read|No such' no-platform
    use_drivers mock
    ln -s removed "$OCL_ICD_VENDORS/other.icd"
    expect_status 0 traced a.cltrace devices110
    expect_findings a.cltrace 'warning icd-load-failed' 'other.icd cannot be read' error
}

test_an_empty_icd_file_is_why_the_khronos_loader_hangs() {
    [[ ${TEST_KHRONOS_LOADER-} ]] || skip "TEST_KHRONOS_LOADER is not set"
    use_drivers empty
    : >"$OCL_ICD_VENDORS/other.icd"
    LD_LIBRARY_PATH=$TEST_KHRONOS_LOADER capture cltrace run -q -o a.cltrace --timeout 1 -- devices110
    expect_findings a.cltrace 'error icd-load-failed' 'other.icd is empty' unfinished-call
}

test_an_injected_failure_is_not_blamed_on_an_argument() {
    use_drivers pocl
    expect_status 2 cltrace run -q -o a.cltrace \
        --inject clBuildProgram:error=CL_BUILD_PROGRAM_FAILURE -- twin_gcc Portable
    expect_findings a.cltrace 'error api-error' --inject build-failed
}

test_a_gap_withholds_the_leak() {
    use_drivers pocl
    traced whole.cltrace mistakes leak >/dev/null
    expect_findings whole.cltrace 'warning leak' 1000 incomplete-trace
    expect_status 0 cltrace run -q -o a.cltrace -- callstorm setarg 400000
    head -c "$(($(stat -c %s a.cltrace) / 2))" a.cltrace >cut.cltrace
    expect_findings cut.cltrace 'warning incomplete-trace' 'cut short' 'leak|error'
}

test_run_prints_the_top_finding_only_when_the_program_fails() {
    use_drivers mock
    MOCK_FAULT=abort expect_status 134 cltrace run -o a.cltrace --stderr -- twin_gcc Mock
    expect_contains stderr 'error [driver-crash]' 'libmock.so aborted' '  LLVM ERROR: Pointer'
    MOCK_FAULT=abort expect_status 134 cltrace run -q -o a.cltrace -- twin_gcc Mock
    expect_lacks stderr driver-crash
    use_drivers pocl
    expect_status 0 cltrace run -o a.cltrace -- mistakes narrow-query
    expect_lacks stderr size-mismatch
}

test_one_finding_in_several_traces_is_reported_once() {
    use_drivers empty
    mkdir traces
    expect_status 2 traced traces/a.cltrace twin_gcc
    expect_status 2 traced traces/b.cltrace twin_gcc
    expect_status 1 cltrace diagnose --json traces
    expect_json stdout '.findings | length == 1 and .[0].count == 2'
    echo text >traces/c.cltrace
    expect_status 2 cltrace diagnose traces
    expect_contains stderr c.cltrace
    expect_contains stdout 'a.cltrace and 1 other'
}

test_a_crash_of_the_programs_own_is_told_without_a_finding() {
    use_drivers pocl
    expect_status 139 traced a.cltrace troubles crash-in-program
    expect_status 0 cltrace diagnose a.cltrace
    expect_matches stdout 'SIGSEGV.*outside any call'
}

test_text_from_a_build_log_cannot_steer_the_terminal() {
    use_drivers pocl
    expect_status 3 traced a.cltrace build $'#error \e[2Jgone'
    expect_status 1 cltrace diagnose a.cltrace
    expect_contains stdout gone
    expect_lacks stdout $'\e'
}
