# shellcheck shell=bash
# cltrace/annotate.h.

test_regions_get_their_commands_and_a_pause_hides_the_rest() {
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_same_as_untraced t.cltrace timed annotate
    expect_status 0 cltrace summary --json t.cltrace
    expect_json stdout '(.kernels | map([.kernel, .launches])) == [["quick", 6]],
        (.regions | map([.region, .count])) == [["all", 1], ["step \u001b[1m", 3]],
        [.regions[].device_ns] == [.kernel_ns, .kernel_ns], .complete == false'
    expect_equal "$(call_count clEnqueueTask t.cltrace)" 6
    expect_status 0 cltrace summary t.cltrace
    expect_lacks stdout $'\033'
}

test_a_command_counts_once_for_a_region_that_lies_in_itself() {
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 0 traced t.cltrace timed recurse
    expect_status 0 cltrace summary --json --sort name t.cltrace
    expect_json stdout '(.regions | map([.region, .count, .device_ns]))
        == [["(unnamed)", 2, .kernel_ns], ["solve", 2, .kernel_ns]]'
}

test_a_pause_is_a_gap_to_print_diagnose_and_diff() {
    use_drivers pocl
    expect_status 0 traced t.cltrace timed annotate
    expect_trace t.cltrace 'records("gap") | map([.cause, .resumed])[:2]
        == [["paused", false], ["paused", true]]'
    expect_status 0 cltrace diagnose --json t.cltrace
    expect_json stdout '[.findings[].id] | index("incomplete-trace") and (index("leak") | not)'
    capture cltrace diff --json t.cltrace t.cltrace
    expect_json stdout '.complete == false'
}

test_the_header_needs_no_library_in_c_or_cpp() {
    require cc c++
    cat >main.c <<'SOURCE'
#include <cltrace/annotate.h>
int main(void)
{
    cltrace_region_end();
    cltrace_region_begin((const char *)8);
    cltrace_pause();
    cltrace_resume();
    return 0;
}
SOURCE
    local flags=(-I "$SOURCE/include" -Wall -Wextra -Wpedantic -Wconversion -Werror)
    cc -std=c99 -fno-pie -no-pie "${flags[@]}" main.c -o in_c
    c++ -x c++ -std=c++11 "${flags[@]}" main.c -o in_cpp
    for program in ./in_c ./in_cpp; do
        expect_status 0 "$program"
        expect_status 0 traced t.cltrace "$program"
    done
    [[ ! -e t.cltrace ]] || fail "a program without OpenCL calls left a trace"
}
