# shellcheck shell=bash
# Sanitizers and Valgrind say the same of a program traced and untraced.

# build_for_tsan COMPILER NAME: as ./NAME. Skips where the kernel's address layout defeats TSan.
build_for_tsan() {
    require "$1"
    { "$1" -fsanitize=thread -xc - -o empty <<<'int main(void) { return 0; }' && ./empty; } ||
        skip "$1's ThreadSanitizer does not work here"
    "$1" -w -fsanitize=thread -D_GNU_SOURCE -I"$SOURCE" "$SOURCE/tests/programs/$2.c" -o "$2" -lOpenCL
}

test_thread_sanitizer_finds_no_race_in_the_recorder() {
    build_for_tsan gcc lifecycle
    expect_same_as_untraced a.cltrace ./lifecycle crowd 1 16 20000
    expect_equal "$STATUS $(call_count clSetKernelArg a.cltrace)" "0 320000"
}

test_a_static_thread_sanitizer_survives_a_drivers_threads() {
    use_drivers pocl
    build_for_tsan clang twin
    TSAN_OPTIONS=report_bugs=0 expect_same_as_untraced a.cltrace ./twin Portable
    expect_equal "$STATUS" 0
}

test_valgrind_is_silent_even_on_wild_pointers() {
    require valgrind
    expect_same_as_untraced a.cltrace valgrind -q --error-exitcode=9 "$BIN/observer" wild
    expect_equal "$STATUS" 0
}
