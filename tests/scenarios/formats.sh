# shellcheck shell=bash
# Traces of each released format version, which are never recorded again, and a digest of the calls
# that each holds.

# One line for each call.
list_calls() {
    cltrace print --json "$1" | jq -c 'select(.type == "call") |
        [.index, .thread, .function, .args, .status, .result, .start_ns, .duration_ns, .fp_after]'
}

# expect_as_written FOLDER/NAME
expect_as_written() {
    local fixture=$SOURCE/tests/fixtures/$1
    gzip -dc "$fixture.cltrace.gz" >t.cltrace
    list_calls t.cltrace >calls 2>warnings
    expect_empty warnings
    expect_equal "$(sha256sum <calls)" "$(<"$fixture.sha256")"
    cltrace summary --json t.cltrace >summary.json
}

# callstorm launch 6000 2 kill, with device timing and not compacted.
test_version_1_of_a_killed_run_opens_whole() {
    expect_as_written format-1/killed
    expect_json summary.json '.complete and .kernels[0].timed == 2996 and .kernel_ns == 1693992'
}

# timed transfer, from cltrace run with every recording option.
test_version_1_with_captured_data_replays() {
    use_drivers pocl
    expect_as_written format-1/captured
    expect_status 0 cltrace replay t.cltrace
    expect_contains stdout "Replayed 21 calls" "compared 2 read-backs"
}

# callstorm profile 400 1, with device timing. The total is the one that the program printed.
test_version_1_with_packed_times_opens_whole() {
    expect_as_written format-1/packed
    expect_json summary.json '.kernels[0].timed == 101 and .kernel_ns == 143936'
}
