# shellcheck shell=bash
# Traces that were recorded on each target. tests/fixtures/targets/remake makes them.

TRACES=$SOURCE/tests/fixtures/targets

test_each_opens_with_every_call() {
    for target in linux-{x86_64,i386,aarch64} windows-{x86_64,i386,pascal}; do
        cp "$TRACES/$target.cltrace" .
        expect_trace "$target.cltrace" 'calls | length == 18 and all(.status == "CL_SUCCESS")'
        expect_status 0 cltrace diagnose "$target.cltrace"
    done
}

test_the_same_calls_differ_only_in_their_surroundings() {
    for target in linux-{i386,aarch64} windows-{x86_64,i386,pascal}; do
        capture cltrace diff --json "$TRACES/linux-x86_64.cltrace" "$TRACES/$target.cltrace"
        expect_json stdout '.differences | length < 8 and
            all(.kind == "environment" or .kind == "fp-state")'
    done
}

test_a_trap_on_windows_is_diagnosed() {
    expect_status 1 cltrace diagnose --json "$TRACES/windows-pascal-trap.cltrace"
    expect_json stdout '.findings[0] | .id == "fp-trap" and (.message | test("driver.dll")) and
        (.fix | test("SetExceptionMask"))'
}
