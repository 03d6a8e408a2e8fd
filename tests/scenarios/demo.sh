# shellcheck shell=bash
# The story that tools/demo plays once it has built everything.

# shellcheck source=tools/lib/story.sh
. "$SOURCE/tools/lib/story.sh"

# Leaves the story's last command and its output in ./ending.
play_to_the_diff() {
    expect_status 0 play_story "$BIN/libmock.so"
    sed -n '/^\$ cltrace diff/,$p' stdout | tr '[:upper:]' '[:lower:]' >ending
    expect_contains ending clgetplatformids 037f 1f80 1372 1900 cl_success sigfpe
}

test_demo_ends_with_the_cause_on_the_real_drivers() {
    use_trapping_drivers
    play_to_the_diff
    expect_contains ending invalid overflow fpe_fltinv librusticlopencl
    expect_contains stdout "(exit status 0)" "(exit status 207)"
    expect_lacks stdout "mock driver"
}

test_demo_says_when_it_needs_the_mock() {
    require_x86
    use_drivers pocl
    play_to_the_diff
    expect_contains stdout "do not trap" "(exit status 0)"
    expect_contains ending fpe_fltdiv libmock
}
