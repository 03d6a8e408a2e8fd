# shellcheck shell=bash
# cltrace run: finding its library and getting it into the program.

copy_cltrace_to() {
    mkdir -p "$1"
    cp "$BUILD/cltrace" "$BUILD/libcltrace.so" "$1"
}

expect_twin_is_traced_by() {
    rm -f a.cltrace
    expect_status 2 "$1" run -q -o a.cltrace -- "${2:-twin_gcc}"
    expect_empty stderr
    expect_equal "$(call_count clGetPlatformIDs a.cltrace)" 1
}

test_works_from_a_path_with_spaces_or_colons() {
    local folder
    export TMPDIR=$SCRATCH
    for folder in 'my tools' 'a:b' "\$LIB" 'my tools'; do
        copy_cltrace_to "$folder"
        expect_twin_is_traced_by "$folder/cltrace"
    done
}

test_a_link_folder_that_others_can_write_is_refused() {
    copy_cltrace_to 'my tools'
    mkdir -m 777 "$SCRATCH/cltrace-$EUID"
    TMPDIR=$SCRATCH expect_status 125 'my tools/cltrace' run twin_gcc
    expect_contains stderr "$SCRATCH/cltrace-$EUID" TMPDIR
}

test_a_missing_library_is_named() {
    cp "$BUILD/cltrace" .
    expect_status 125 ./cltrace run twin_gcc
    expect_contains stderr "cannot find libcltrace.so in $PWD"
}

test_an_existing_preload_is_kept() {
    cp "$BIN/libmock.so" .
    LD_PRELOAD=./libmock.so expect_status 0 cltrace run cat /proc/self/maps
    expect_contains stdout libmock.so libcltrace.so
}

test_an_asan_build_is_traced_and_keeps_its_options() {
    require gcc
    gcc -fsanitize=address -I"$SOURCE" "$SOURCE/tests/programs/twin.c" -o twin_asan -lOpenCL
    ASAN_OPTIONS=detect_leaks=0 expect_twin_is_traced_by cltrace ./twin_asan
    ASAN_OPTIONS=detect_leaks=0:help=1 expect_status 2 cltrace run ./twin_asan
    expect_contains stderr "Available flags for AddressSanitizer"
}
