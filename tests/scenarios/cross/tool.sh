# shellcheck shell=bash
# The tool as built for each target, on traces from all of them.
# shellcheck source=tests/cross/target.sh
. "$SOURCE/tests/cross/target.sh"

# expect_as_native ARGUMENT...: the same status and output as this machine's cltrace gives.
expect_as_native() {
    capture cltrace "$@"
    mv stdout native
    [[ -s native ]] || fail "no output from: $*"
    expect_status "$STATUS" target_cltrace "$@"
    expect_same_files native stdout
}

test_every_targets_trace_reads_as_it_does_here() {
    cp "$SOURCE"/tests/fixtures/targets/*.cltrace .
    # Not the trap, whose backtrace each system names as far as it has the files.
    for trace in linux-{x86_64,i386,aarch64} windows-{x86_64,i386,pascal}; do
        expect_as_native print "$trace.cltrace"
    done
    expect_as_native summary .
    expect_as_native info --json linux-aarch64.cltrace
    expect_as_native diff windows-pascal.cltrace linux-i386.cltrace
    expect_as_native diagnose --json linux-i386.cltrace
    expect_status 0 target_cltrace extract windows-i386.cltrace -o sources
    grep -rq __kernel sources || fail "no source was extracted"
}
