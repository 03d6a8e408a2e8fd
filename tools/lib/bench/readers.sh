# shellcheck shell=bash disable=SC2154
# The commands that read a trace, beside uftrace's.

# keep RECORDER MODE CALLS FOLDER
keep() {
    record "$1" "$callstorm" "$2" "$3" >/dev/null
    rm -rf "$4"
    mv record "$4"
}

# measure_reader CALLS NAME
measure_reader() {
    local command expected=0 status=0
    case $2 in
    replay | report) command=(uftrace "$2" --no-pager --data peer/uftrace) ;;
    diff) command=("$cltrace" diff {first,second}/trace.cltrace) ;;
    diff-unlike) command=("$cltrace" diff {first,unlike}/trace.cltrace) expected=1 ;;
    *) command=("$cltrace" "$2" first/trace.cltrace) ;;
    esac
    local start=${EPOCHREALTIME/./}
    /usr/bin/time --quiet --format=%M --output=peak "${command[@]}" >/dev/null 2>errors || status=$?
    local us=$((${EPOCHREALTIME/./} - start))
    ((status == expected)) || die "${command[*]} ended with status $status: $(cat errors)"
    sample "$2" us "$us" kb "$(<peak)" calls "$1"
}

# compare_readers CALLS 'NAME...'
compare_readers() {
    heading "Reading $1 calls of callstorm setarg"
    keep cltrace setarg "$1" first
    if [[ $2 == *diff* ]]; then
        keep cltrace setarg "$1" second
        keep cltrace info "$1" unlike
    fi
    [[ $2 != *replay* ]] || keep uftrace setarg "$1" peer
    interleave "$rounds" "$2" measure_reader "$1" >samples
    tabulate reading_costs "$2"
}

bench_readers() {
    compare_readers "$calls" "replay report print summary diagnose diff diff-unlike"
    if ((long)); then
        compare_readers 10000000 "print summary diagnose diff diff-unlike"
        compare_readers 100000000 "print summary diagnose"
    fi
}
