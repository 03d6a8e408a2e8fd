# shellcheck shell=bash
# What scenarios are written with. Any other command that fails also fails the test.

readonly SKIPPED=77

fail() {
    local frame file
    {
        printf 'FAILED: %s\n' "$*"
        for ((frame = 1; frame < ${#FUNCNAME[@]} - 1; frame++)); do
            echo "  at ${BASH_SOURCE[frame]#"$SOURCE"/}:${BASH_LINENO[frame - 1]}"
        done
        for file in stdout stderr; do
            if [[ -s $file ]]; then
                echo "--- the end of $file"
                tail -n 40 "$file" | cut -c -400
            fi
        done
    } >&"$REPORT"
    exit 1
}

skip() {
    echo "SKIPPED: $*" >&"$REPORT"
    exit "$SKIPPED"
}

# require COMMAND...: skips the test where one is not installed or was not built.
require() {
    local name
    for name; do
        command -v "$name" >/dev/null || skip "$name is not available"
    done
}

require_x86() {
    [[ $(uname -m) == x86_64 ]] || skip "this is not an x86-64 machine"
}

# wait_until COMMAND...: for something that a background process will bring about.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.02
    done
}

# capture COMMAND...: leaves its exit status in STATUS, and its output in ./stdout and ./stderr.
capture() {
    STATUS=0
    # The subshell keeps bash's own "Segmentation fault" out of the command's stderr.
    { ("$@") >stdout 2>stderr {REPORT}>&- || STATUS=$?; } 2>/dev/null
}

# expect_status STATUS COMMAND...: captures too.
expect_status() {
    capture "${@:2}"
    [[ $STATUS == "$1" ]] || fail "status $STATUS, not $1, from: ${*:2}"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

# expect_at_most ACTUAL LIMIT
expect_at_most() {
    [[ $1 =~ ^-?[0-9]+$ && $1 -le $2 ]] || fail "'$1' is not a number up to $2"
}

expect_same_files() {
    diff -u "$1" "$2" >&"$REPORT" || fail "$1 and $2 differ"
}

expect_empty() {
    [[ -f $1 && ! -s $1 ]] || fail "$1 is not an empty file"
}

# expect_contains FILE TEXT...
expect_contains() {
    local text
    for text in "${@:2}"; do
        grep -qaF -e "$text" "$1" || fail "$1 lacks '$text'"
    done
}

# expect_lacks FILE TEXT...
expect_lacks() {
    local text
    [[ -f $1 ]] || fail "there is no file $1"
    for text in "${@:2}"; do
        ! grep -qaF -e "$text" "$1" || fail "$1 has '$text'"
    done
}

# expect_matches FILE EXTENDED-REGEX
expect_matches() {
    grep -qaE -e "$2" "$1" || fail "no line of $1 matches '$2'"
}

# expect_json FILE FILTER [JQ-OPTION...]: the filter gives at least one result, and only true ones.
expect_json() {
    local verdict
    verdict=$(jq "${@:3}" "[$2] | length > 0 and all" "$1") || fail "jq cannot check $1"
    [[ $verdict == true ]] || fail "not true of $1: $2"
}

# expect_trace TRACE FILTER [JQ-OPTION...]: as expect_json, on the array of `print --json` records.
# The filter can use calls, calls("clName") and records("type"), which are arrays too.
expect_trace() {
    local -r definitions='
        def records(wanted): map(select(.type == wanted));
        def calls: records("call");
        def calls(name): calls | map(select(.function == name));'
    cltrace print --json "$1" >"$1.json" || fail "cltrace cannot print $1"
    expect_json "$1.json" "$definitions $2" --slurp "${@:3}"
}

# call_count FUNCTION TRACE...: prints how often it was called.
call_count() {
    cltrace summary --json "${@:2}" |
        jq --arg name "$1" '[.functions[] | select(.function == $name).calls] | add // 0'
}

# traced TRACE COMMAND...: runs it quietly under plain LD_PRELOAD.
traced() {
    # As in capture, the shell must not add to the command's stderr.
    { (CLTRACE_OUTPUT=$1 CLTRACE_QUIET=1 LD_PRELOAD=$SHIM exec "${@:2}" 2>&3 3>&-) || return; } \
        3>&2 2>/dev/null
}

# expect_same_as_untraced TRACE COMMAND...: the same status and output, and a trace. Captures too.
expect_same_as_untraced() {
    capture "${@:2}"
    mv stdout untraced.stdout
    mv stderr untraced.stderr
    expect_status "$STATUS" traced "$@"
    expect_same_files untraced.stdout stdout
    expect_same_files untraced.stderr stderr
    [[ -s $1 ]] || fail "$1 was not written"
}
