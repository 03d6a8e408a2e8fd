# shellcheck shell=bash disable=SC2154
# The recorders that are compared, and the rounds that interleave them.

# Each recorder runs its arguments, and leaves its record in ./record. Where
# `times_the_device` is 1, those that can also time each command.
under_untraced() {
    "$@"
}

under_floor() {
    LD_PRELOAD=$scratch/libfloor.so "$@"
}

# Not through `cltrace run`, so the size is that of a trace that nothing has compacted.
under_cltrace() {
    CLTRACE_OUTPUT=record/trace.cltrace CLTRACE_QUIET=1 CLTRACE_DEVICE_TIMING=$times_the_device \
        LD_PRELOAD=$scratch/libcltrace.so "$@"
}

under_uftrace() {
    uftrace record --force --no-event --data record/uftrace --retval '^cl[A-Z]@retval/i32' \
        --argument "clSetKernelArg@$(seq -s, -f arg%g 4)" \
        --argument "clGetDeviceInfo@$(seq -s, -f arg%g 5)" \
        --argument "clEnqueueNDRangeKernel@$(seq -s, -f arg%g 9)" \
        --argument clFinish@arg1 "$@"
}

# Its cheapest mode, which keeps only totals.
under_intercept() {
    CLI_HostPerformanceTiming=$((!times_the_device)) CLI_DevicePerformanceTiming=$times_the_device \
        CLI_DumpDir=$scratch/record LD_PRELOAD=$scratch/intercept.so "$@"
}

clear_record() {
    rm -rf record
    mkdir record
}

record_size() {
    find record -type f -exec cat {} + | wc -c
}

# record RECORDER COMMAND...: prints the command's output.
record() {
    clear_record
    "under_$1" "${@:2}" 2>errors || die "${*:2} failed under $1: $(cat errors)"
}

# A recorder can bring its own loader, and so another device.
check_devices() {
    local recorder device seen
    device=$(record untraced "$callstorm" device)
    for recorder in "${recorders[@]}"; do
        seen=$(record "$recorder" "$callstorm" device)
        [[ $seen == "$device" ]] || die "under $recorder the device is $seen, not $device"
    done
    echo "device: $device"
}

# interleave ROUNDS 'NAME...' COMMAND...: runs the command with each name added, in each round.
interleave() {
    local round position names
    read -ra names <<<"$2"
    for ((round = 0; round < $1; round++)); do
        # The order turns, so that each runs early as often as late.
        for position in "${!names[@]}"; do
            "${@:3}" "${names[(position + round) % ${#names[@]}]}"
        done
    done
}

# sample NAME KEY NUMBER [KEY NUMBER]...
sample() {
    printf '{"name":"%s"' "$1"
    printf ',"%s":%s' "${@:2}"
    echo '}'
}

# field KEY LINE: the number in a line of KEY=NUMBER words.
field() {
    [[ " $2" =~ \ $1=([0-9.]+) ]] || die "expected $1 in: $2"
    echo "${BASH_REMATCH[1]}"
}

# tabulate TABLE 'NAME...': makes one of tables.jq from ./samples, with the names in this order.
tabulate() {
    jq --raw-output --slurp -L "$ROOT/tools/lib/bench" --arg names "$2" \
        "include \"tables\"; $1(\$names | split(\" \")) | aligned" samples
}
