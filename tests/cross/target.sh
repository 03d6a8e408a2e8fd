# shellcheck shell=bash
# Runs the programs of tests/cross, and the tool, as built for $TARGET.

TARGET_BUILD=$BUILD/cross/$TARGET
TARGET_BIN=$TARGET_BUILD/tests/cross/bin
[[ $TARGET != linux-x86_64 ]] || TARGET_BUILD=$BUILD TARGET_BIN=$BUILD/tests/cross/bin
# shellcheck source=tools/lib/wine.sh
. "$SOURCE/tools/lib/wine.sh"

# on_target [NAME=VALUE...] PROGRAM ARGUMENT...: the variables reach the program, not its emulator.
on_target() {
    local variables=() libraries=$BUILD/cross/sysroots/$TARGET
    while [[ $1 =~ ^[A-Z_]+= ]]; do
        variables+=("$1")
        shift
    done
    case $TARGET in
    windows-*) (use_wine "$TARGET" && exec env "${variables[@]}" "$WINELOADER" "$1.exe" "${@:2}") ;;
    linux-aarch64)
        variables+=("LD_LIBRARY_PATH=$libraries/usr/lib/aarch64-linux-gnu:$libraries/lib/aarch64-linux-gnu")
        QEMU_SET_ENV=$(IFS=, && echo "${variables[*]}") qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"
        ;;
    linux-i386)
        env "LD_LIBRARY_PATH=$libraries/usr/lib/i386-linux-gnu:$libraries/lib/i386-linux-gnu" \
            "${variables[@]}" "$@"
        ;;
    *) env "${variables[@]}" "$@" ;;
    esac
}

# install_programs FOLDER: the programs, the driver and the shim, side by side.
install_programs() {
    mkdir -p "$1"
    cp -a "$TARGET_BIN"/. "$1"
    if [[ $TARGET == windows-* ]]; then
        cp "$TARGET_BUILD/OpenCL.dll" "$1"
    else
        cp "$TARGET_BUILD/libcltrace.so" "$1"
    fi
}

# traced_on_target TRACE PROGRAM ARGUMENT...: with the driver of tests/cross, from the folder app.
traced_on_target() {
    local variables=("CLTRACE_OUTPUT=$1" CLTRACE_QUIET=1)
    [[ -d app ]] || install_programs app
    if [[ $TARGET == windows-* ]]; then
        variables+=("CLTRACE_OPENCL=${CLTRACE_OPENCL-app/driver.dll}")
    else
        variables+=("LD_PRELOAD=$PWD/app/libcltrace.so" "TWIN_LIBRARY=$PWD/app/libOpenCL.so.1")
    fi
    on_target "${variables[@]}" "app/$2" "${@:3}"
}

target_cltrace() {
    on_target "$TARGET_BUILD/cltrace" "$@"
}

# expect_ending TRACE FILTER: as expect_json, on how the run ended.
expect_ending() {
    cltrace info --json "$1" >"$1.info" || fail "cltrace cannot read $1"
    expect_json "$1.info" ".ending | $2"
}

expect_every_call_of_twin() {
    expect_trace "$1" 'calls | length == 18 and all(.status == "CL_SUCCESS")'
    expect_trace "$1" 'calls("clEnqueueNDRangeKernel")[0].args |
        .kernel == "kernel#1" and .global_work_size == [4]'
}
