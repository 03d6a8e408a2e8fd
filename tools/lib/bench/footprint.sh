# shellcheck shell=bash disable=SC2154
# What a recorder costs a process and a thread, however few calls they make.

# measure_start RECORDER: of the command in `program`.
measure_start() {
    clear_record
    local start=${EPOCHREALTIME/./}
    "under_$1" "${program[@]}" >/dev/null 2>errors || die "${program[*]} failed: $(cat errors)"
    sample "$1" us $((${EPOCHREALTIME/./} - start))
}

bench_startup() {
    local names="untraced cltrace${intercept:+ intercept}" program=(/bin/true)
    heading "A whole process that never calls OpenCL"
    interleave $((rounds * 20)) "$names" measure_start >samples
    tabulate start_costs "$names"

    program=("$callstorm" device)
    heading "A whole process that asks for the device's name"
    interleave $((rounds * 20)) "$names" measure_start >samples
    tabulate start_costs "$names"
}

# The threads run long enough to overlap, and to fill their buffers.
measure_memory() {
    local count line kb
    for count in 1 33; do
        line=$(record "$1" "$callstorm" info $(((calls + 3) / 4)) "$count")
        kb=$(field rss_kb "$line")
        sample "$1" threads "$count" kb "$kb"
    done
}

bench_memory() {
    heading "Peak resident memory of callstorm info on 1 and 33 threads"
    interleave "$rounds" "untraced cltrace" measure_memory >samples
    tabulate memory_costs "untraced cltrace"
}
