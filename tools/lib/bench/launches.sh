# shellcheck shell=bash disable=SC2034,SC2154
# What a recorder adds to a kernel launch, with and without device timing.

# measure_pairs MODE RECORDER
measure_pairs() {
    local line seen unseen
    line=$(record "$2" "$pairedlaunch" "$1" $(((calls + 3999) / 4000)))
    seen=$(field seen_ns "$line")
    unseen=$(field unseen_ns "$line")
    sample "$2" seen "$seen" unseen "$unseen"
}

bench_paired() {
    local names="untraced floor cltrace${intercept:+ intercept}"
    heading "Launches, in turns with unrecorded ones in the same process"
    interleave "$rounds" "$names" measure_pairs plain >samples
    tabulate pair_costs "$names"
}

# The untraced program times its own launches, and the recorders those of one that does not.
measure_timed_storm() {
    if [[ $1 == untraced ]]; then
        measure_storm profile 1 "$1"
    else
        measure_storm launch 1 "$1"
    fi
}

bench_timing() {
    local names="cltrace${intercept:+ intercept}" times_the_device=1
    heading "callstorm launch with device timing; untraced is callstorm profile"
    interleave "$rounds" "untraced $names" measure_timed_storm >samples
    tabulate call_costs "untraced $names"
    heading "Timed launches, in turns with unrecorded ones that the process times itself"
    interleave "$rounds" "$names" measure_pairs profile >samples
    tabulate pair_costs "$names"
}
