# shellcheck shell=bash disable=SC2154
# What a recorder adds to a call, in time and in bytes.

# measure_storm MODE THREADS RECORDER
measure_storm() {
    local count=$calls line bytes made ns
    [[ $1 != launch && $1 != profile ]] || count=$(((calls + 19) / 20))
    line=$(record "$3" "$callstorm" "$1" "$count" "$2")
    bytes=$(record_size)
    [[ $3 == untraced || $3 == floor ]] || ((bytes)) || die "$3 recorded nothing: $(cat errors)"
    made=$(field calls "$line")
    ns=$(field wall_ns "$line")
    sample "$3" threads "$2" ns "$ns" bytes "$bytes" calls "$made"
}

# bench_storm MODE
bench_storm() {
    heading "callstorm $1; threads: $threads"
    interleave "$rounds" "${recorders[*]}" measure_storm "$1" "$threads" >samples
    tabulate call_costs "${recorders[*]}"
}

measure_thread_counts() {
    local count
    for count in "${thread_counts[@]}"; do
        measure_storm setarg "$count" "$1"
    done
}

bench_threads() {
    local thread_counts=(1 2)
    ((JOBS < 16)) || thread_counts+=(16)
    heading "callstorm setarg on ${thread_counts[*]} threads"
    interleave "$rounds" "${recorders[*]}" measure_thread_counts >samples
    tabulate thread_costs "${recorders[*]}"
}

recorded_calls() {
    "$cltrace" summary --json record | jq .calls
}

measure_real() {
    local line ns bytes=0
    line=$(record "$1" "${real_stream[@]}" "$steps")
    ns=$(field total_ns "$line")
    [[ $1 != cltrace ]] || bytes=$(($(record_size) - setup_bytes))
    sample "$1" ns $((ns / made)) bytes "$bytes" calls "$made"
}

# A run without steps gives the calls and bytes of the set-up, kernel sources included. The floor
# and uftrace are left out, since they see only callstorm's functions and the executable's calls.
bench_real() {
    local real_stream=(/usr/bin/python3 "$ROOT/tests/programs/pyopencl_mix.py")
    local steps=$(((calls + 99) / 100)) names="untraced cltrace${intercept:+ intercept}"
    local setup_calls setup_bytes made
    record untraced "${real_stream[@]}" 0 >/dev/null # fills the kernel caches
    record cltrace "${real_stream[@]}" 0 >/dev/null
    setup_calls=$(recorded_calls)
    setup_bytes=$(record_size)
    record cltrace "${real_stream[@]}" "$steps" >/dev/null
    made=$(($(recorded_calls) - setup_calls))
    heading "PyOpenCL, $made irregular calls, less the set-up's $setup_calls in $setup_bytes bytes"
    interleave "$rounds" "$names" measure_real >samples
    tabulate call_costs "$names"
}
