# shellcheck shell=bash
# cltrace run: to signals and terminals it is as if the program ran alone.

# Sets PROGRAM and RUN to the two processes' ids.
await_signal_log() {
    wait_until grep -qs ready log
    read -r _ PROGRAM RUN <log
}

# start_on_terminal COMMAND...: what is written to $KEYS is typed, and closing it hangs up.
start_on_terminal() {
    [[ -c /dev/pts/ptmx ]] || skip "there are no pseudo-terminals here"
    exec {KEYS}> >(on_terminal "$@" >log)
    await_signal_log
}

# process_is PID STATE: the state is as in /proc, where a process that is gone counts as Z.
process_is() {
    [[ $(cut -d' ' -f3 "/proc/$1/stat" 2>/dev/null || echo Z) == "$2" ]]
}

# SIGTERM has the highest number here, so it is passed on after any signal that is pending.
expect_signals_then_term() {
    kill -TERM "$RUN"
    wait_until grep -q TERM log
    expect_equal "$(tail -n +2 log | xargs)" "$* TERM"
}

test_signals_sent_to_run_reach_the_program() {
    cltrace run signal_log >log &
    await_signal_log
    kill -HUP "$RUN" && kill -INT "$RUN" && kill -USR1 "$RUN"
    expect_signals_then_term HUP INT USR1
    wait "$RUN"
}

test_a_hung_program_ended_through_run_has_a_finished_trace() {
    local status=0
    use_drivers mock
    MOCK_FAULT=hang cltrace run -o a.cltrace twin_gcc Mock 2>log &
    wait_until grep -qs "LLVM ERROR" log
    kill -TERM $!
    wait $! || status=$?
    expect_equal "$status" 143
    expect_trace a.cltrace 'calls[-1].returned == false, records("run_end")[0].signal == "SIGTERM"'
}

test_killing_run_kills_the_program() {
    cltrace run signal_log >log &
    await_signal_log
    kill -KILL "$RUN"
    wait_until process_is "$PROGRAM" Z
}

test_control_c_arrives_once() {
    start_on_terminal cltrace run signal_log
    # Holding run back keeps a second SIGINT from merging with the first.
    kill -STOP "$RUN"
    wait_until process_is "$RUN" T
    printf '\003' >&"$KEYS"
    wait_until grep -q INT log
    kill -CONT "$RUN"
    expect_signals_then_term INT
}

test_control_c_reaches_a_program_that_left_the_group() {
    start_on_terminal cltrace run setsid signal_log
    printf '\003' >&"$KEYS"
    wait_until grep -q INT log
    expect_signals_then_term INT
}

test_a_hangup_reaches_the_program_when_run_leads_the_session() {
    start_on_terminal cltrace run signal_log
    exec {KEYS}>&-
    wait_until grep -q HUP log
    expect_signals_then_term HUP
}

test_program_inherits_dispositions_mask_and_descriptors() {
    local odd_start=(env '--ignore-signal=CHLD,HUP' --block-signal=USR1)
    "${odd_start[@]}" sed -n '/^Sig\(Blk\|Ign\)/p' /proc/self/status >untraced
    expect_status 7 "${odd_start[@]}" cltrace run sed -n '/^Sig\(Blk\|Ign\)/p; /^SigCgt/q7' /proc/self/status
    expect_same_files untraced stdout

    expect_status 0 ls /proc/self/fd
    mv stdout untraced
    expect_status 0 cltrace run ls /proc/self/fd
    expect_same_files untraced stdout
}
