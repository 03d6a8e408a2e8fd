# shellcheck shell=bash
# `cltrace report`. What is checked in the browser is in tests/page/checks.mjs.

readonly HOSTILE='</script><img src=x onerror=alert(1)><!--<script>"'\''`'

need_browser() {
    [[ ${TEST_ALL:-} ]] || skip "this is left to tools/test --all"
    require chromium node
}

# in_browser CHECK: on page.html
in_browser() {
    expect_status 0 node "$SOURCE/tests/page/checks.mjs" "$1" page.html "$HOSTILE"
}

# expect_data FILTER
expect_data() {
    sed -n 's/^<script type="application\/json" id="data">//p' page.html >data.json
    expect_json data.json "$1"
}

# No compiler takes such a name, so it is put into the trace, whose last block has no checksum.
record_hostile_kernel() {
    local name=${HOSTILE//?/K}
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 0 traced a.cltrace \
        build "kernel void $name(global int *a) { a[0] = 1; } // $HOSTILE" "$name"
    LC_ALL=C sed -i "s|$name|$HOSTILE|g" a.cltrace
    expect_status 0 cltrace report a.cltrace -o page.html
}

test_findings_and_tables_are_those_of_the_commands() {
    use_drivers pocl
    expect_status 3 traced a.cltrace build 'not a kernel'
    expect_status 0 cltrace report a.cltrace -o page.html
    expect_status 1 cltrace diagnose --json a.cltrace
    expect_data ".findings == $(jq .findings stdout)"
    expect_data ".summary.functions == $(cltrace summary --json a.cltrace | jq .functions)"
    expect_data '.runs[0].sources[0] | .text == "not a kernel" and .failed and
        (.log | contains("error"))'
}

test_the_file_has_no_markup_from_the_trace_and_no_address() {
    record_hostile_kernel
    expect_data '.summary.kernels[0].kernel | startswith("</script>")'
    expect_lacks page.html '<img' '<!--' '://' ' src="'
}

test_past_the_limit_calls_are_aggregated() {
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm setarg 100000
    expect_status 0 cltrace report a.cltrace --limit 1000 -o page.html
    expect_data '.summary.calls == (.runs[0] | .call_count + .summed_calls)'
    expect_data '.runs[0].call_count | 1000 <= . and . < 1500'
    expect_at_most "$(stat -c %s page.html)" 200000
    expect_status 2 cltrace report a.cltrace --limit 0 -o page.html
    expect_status 2 cltrace report a.cltrace a.cltrace --against a.cltrace -o page.html
    expect_contains stderr 'compares one trace'
}

test_browser_shows_a_hostile_kernel_name_as_text() {
    need_browser
    record_hostile_kernel
    in_browser hostile
}

test_browser_zooms_searches_and_scrolls_a_million_calls() {
    need_browser
    use_drivers pocl
    expect_status 0 traced a.cltrace callstorm setarg 1000000
    expect_status 0 cltrace report a.cltrace -o page.html
    in_browser million
}

test_browser_says_what_is_aggregated_and_keeps_the_crash() {
    need_browser
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 139 traced a.cltrace callstorm launch 8000 1 segv
    expect_status 0 cltrace report a.cltrace --limit 100 -o page.html
    in_browser aggregated
}

test_browser_finds_the_kernel_that_never_finished() {
    need_browser
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 expect_status 137 traced a.cltrace timed overtake
    expect_status 0 cltrace report a.cltrace -o page.html
    in_browser stuck
}

test_browser_opens_many_ranks_at_the_one_that_died() {
    need_browser
    use_drivers pocl
    expect_status 0 traced 1.cltrace callstorm setarg 10
    expect_status 139 traced 10.cltrace callstorm setarg 10 1 segv
    for rank in {2..9}; do
        cp 1.cltrace "$rank.cltrace"
    done
    expect_status 0 cltrace report . -o page.html
    in_browser ranks
}

test_browser_shows_the_twins_side_by_side() {
    need_browser
    use_trapping_drivers
    expect_status 207 traced a.cltrace twin_fpc Portable
    expect_status 0 traced b.cltrace twin_gcc Portable
    expect_status 0 cltrace report a.cltrace --against b.cltrace -o page.html
    in_browser against
}
