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
