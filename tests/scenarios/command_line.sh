# shellcheck shell=bash
# What all commands share.

test_every_command_has_help() {
    local command
    expect_status 0 cltrace --help
    expect_contains stdout "  print " "  summary " "  info " "  functions "
    sed -n 's/^  \([a-z]*\) .*/\1/p' stdout >commands
    while read -r command; do
        expect_status 0 cltrace "$command" --help
        expect_contains stdout "Usage: cltrace $command"
    done <commands
    expect_status 0 cltrace --version
    expect_matches stdout '^cltrace [0-9]+\.[0-9]+\.[0-9]+$'
}

test_every_option_is_in_the_reference() {
    local command option
    for command in $(cltrace --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        for option in $(cltrace "$command" --help | sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p'); do
            grep -qrF -e "$option" "$SOURCE/docs" || fail "docs/ lacks $command $option"
        done
    done
    expect_equal "${option:+some}" some
}

test_mistyped_words_name_the_nearest_right_one() {
    expect_status 2 cltrace sumary
    expect_contains stderr "did you mean 'summary'"
    expect_status 2 cltrace print --jsno trace
    expect_contains stderr "did you mean '--json'"
    expect_status 2 cltrace print -e clFinsh trace
    expect_contains stderr "did you mean 'clFinish'"
    expect_status 2 cltrace print -e %enque trace
    expect_contains stderr "did you mean '%enqueue'"
}

test_wrong_usage_says_what_is_wrong() {
    expect_status 2 cltrace
    expect_contains stderr "Usage:"
    expect_status 2 cltrace ./app
    expect_contains stderr "'cltrace run ./app'"
    expect_status 2 cltrace ./app.cltrace
    expect_contains stderr "'cltrace diagnose ./app.cltrace'"
    expect_status 2 cltrace print
    expect_contains stderr "expected TRACE"
    expect_status 2 cltrace info one two
    expect_contains stderr "'two' is one argument too many"
    expect_status 2 cltrace print trace -e
    expect_contains stderr "needs LIST"
    expect_status 2 cltrace print --range 9-3 trace
    expect_contains stderr "'9-3' is no range"
    expect_status 2 cltrace print --object buffer trace
    expect_contains stderr "such as mem#1"
    expect_status 2 cltrace print --thread 0 trace
    expect_contains stderr "numbered from 1"
}

test_a_file_that_is_no_trace_is_named() {
    local command
    echo "some text" >notes.txt
    for command in print summary info; do
        expect_status 2 cltrace "$command" notes.txt
        expect_contains stderr notes.txt
        expect_empty stdout
    done
}

test_a_failed_write_is_trouble() {
    expect_status 2 sh -c 'cltrace functions >/dev/full'
    expect_contains stderr "No space left"
}

test_functions_lists_each_function_once() {
    expect_status 0 cltrace functions
    expect_at_most 245 "$(wc -l <stdout)"
    expect_equal "$(grep -E '^cl[A-Za-z0-9_]+$' stdout | sort -u | wc -l)" "$(wc -l <stdout)"
}
