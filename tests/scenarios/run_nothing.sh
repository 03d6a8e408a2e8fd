# shellcheck shell=bash
# cltrace run: what it says when nothing was recorded.

# expect_reason STATUS TEXT COMMAND...
expect_reason() {
    expect_status "$1" cltrace run -o a.cltrace -- "${@:3}"
    expect_matches stderr "nothing was recorded: .*$2"
    [[ ! -e a.cltrace ]]
}

build_static_program() {
    echo 'int main(void) { return 5; }' | cc -static -xc - -o static
}

write_script() {
    echo "#!$1" >script
    chmod +x script
}

test_a_program_that_made_no_call() {
    expect_reason 1 "false made no OpenCL call.*OPENCL_LAYERS" false
}

test_a_loader_too_old_for_the_program_to_start() {
    echo 'OPENCL_1.0 { clGetPlatformIDs; };' >versions
    cc -shared -fPIC -xc - -Wl,--version-script=versions -o libOpenCL.so.1 \
        <<<'void clGetPlatformIDs(void) {}'
    cc -xc - -lOpenCL -o new <<<'int clRetainDevice(void *); int main(void) { clRetainDevice(0); }'
    LD_LIBRARY_PATH=$PWD expect_reason 1 "imports clRetainDevice, which its loader $PWD/" ./new
}

test_a_static_program_found_on_path() {
    build_static_program
    PATH=$PATH:$PWD expect_reason 5 "static is statically linked" static
}

test_a_script_that_made_no_call() {
    write_script /bin/sh
    expect_reason 0 "is a script, and neither its interpreter" ./script
}

test_a_script_with_a_static_interpreter() {
    build_static_program
    write_script "$PWD/static"
    expect_reason 5 "interpreter, $PWD/static, is statically linked" ./script
    write_script "/usr/bin/env static"
    PATH=$PATH:$PWD expect_reason 5 "interpreter, static, is statically linked" ./script
}

test_a_setuid_program() {
    ((EUID == 0)) || skip "only root can give a program to another user"
    cp /bin/true setuid
    chown nobody setuid
    chmod u+s setuid
    expect_reason 0 "is setuid" ./setuid
}

test_a_32_bit_program() {
    require_x86
    [[ -e /lib/ld-linux.so.2 ]] || skip "there is no 32-bit C library"
    cc -m32 -nostdlib -pie -xassembler - -o narrow <<'ASM'
        .globl _start
_start: mov $1, %eax
        mov $4, %ebx
        int $0x80
ASM
    capture ./narrow
    ((STATUS == 4)) || skip "this kernel does not run 32-bit programs"
    expect_reason 4 "is a 32-bit program" ./narrow
}

test_no_loader() {
    touch libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD expect_reason 2 "no OpenCL loader was found" twin_gcc_dyn
    LD_LIBRARY_PATH=$PWD expect_reason 127 "no OpenCL loader was found" twin_gcc
}

test_a_place_where_no_trace_can_be_created() {
    expect_status 2 cltrace run -o '%p-absent/a.cltrace' twin_gcc
    expect_contains stderr "nothing was recorded: no folder matches $PWD/%p-absent/"
    (ulimit -f 0 && ! cltrace run twin_gcc 2>&1) | cat >messages
    expect_contains messages "nothing was recorded: the file size limit"
}

test_an_earlier_trace_under_the_name_does_not_stay() {
    expect_status 2 cltrace run -o a.cltrace twin_gcc
    expect_reason 0 "no OpenCL call" true
    expect_contains stderr "removed $PWD/a.cltrace"
}

test_a_trace_that_another_run_made_meanwhile_stays() {
    expect_status 0 cltrace run -o a.cltrace env -u LD_PRELOAD cltrace run lifecycle once 1
    expect_contains stderr "nothing was recorded" "are from other runs"
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 1
}

test_earlier_traces_under_a_pattern_stay_and_are_disowned() {
    expect_status 2 cltrace run -o %n.cltrace twin_gcc
    expect_status 0 cltrace run -o %n.cltrace true
    expect_contains stderr "are from other runs"
    [[ -s twin_gcc.cltrace ]]
}
