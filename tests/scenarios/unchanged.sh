# shellcheck shell=bash
# What a program can see of its own state is the same traced and untraced.

expect_unchanged() {
    expect_same_as_untraced a.cltrace observer "$1"
    expect_equal "$STATUS" "${2:-0}"
}

test_errno() {
    expect_unchanged errno
}

test_errno_when_the_trace_cannot_be_written() {
    expect_status 0 traced a.cltrace observer errno-without-a-trace a.cltrace
    expect_contains stderr "cannot grow"
}

test_no_call_becomes_a_cancellation_point() {
    expect_unchanged cancellation 5
}

test_dlerror() {
    use_drivers missing
    expect_unchanged dlerror
    expect_contains stdout libabsent.so
}

test_fp_controls_and_sticky_flags() {
    use_drivers mock
    expect_unchanged fp
}

test_signal_dispositions_masks_and_one_shot_handlers() {
    expect_unchanged dispositions 136
    expect_trace a.cltrace 'records("fault") | map(.signal) == ["SIGBUS", "SIGFPE", "SIGFPE"]'
}

test_dispositions_set_by_the_older_signal_functions() {
    expect_same_as_untraced a.cltrace observer older-signal sigset bsd_signal ssignal sysv_signal
    expect_equal "$STATUS" 135
    expect_trace a.cltrace 'records("fault") | map(.signal) == ["SIGBUS"]'
}

test_descriptor_numbers() {
    observer descriptors >untraced
    CLTRACE_OUTPUT=a.cltrace LD_PRELOAD=$SHIM observer descriptors >stdout
    expect_same_files untraced stdout
}

test_return_codes_for_null_and_wild_pointers() {
    expect_unchanged wild
    expect_trace a.cltrace '(calls | length == 26), records("fault") == []'
    expect_status 0 cltrace print a.cltrace
    expect_contains stdout unreadable
}

test_wild_pointers_while_signals_are_blocked_or_left_alone() {
    expect_unchanged wild-while-blocked
    CLTRACE_SIGNALS=0 expect_unchanged wild
}

test_the_environment() {
    CLTRACE_OUTPUT=a.cltrace env -u LD_PRELOAD env | grep -v '^_=' | sort >untraced
    CLTRACE_OUTPUT=a.cltrace LD_PRELOAD=$SHIM env -u LD_PRELOAD env | grep -v '^_=' | sort >stdout
    expect_same_files untraced stdout
    [[ ! -e a.cltrace ]] || fail "a process without OpenCL wrote a trace"
}

test_the_message_does_not_raise_sigpipe() {
    local pipe
    exec {pipe}> >(:)
    wait $!
    CLTRACE_OUTPUT=a.cltrace LD_PRELOAD=$SHIM env --default-signal=PIPE lifecycle once 1 2>&"$pipe"
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 1
}

test_no_message_goes_to_a_file_that_took_the_number_of_a_closed_stderr() {
    CLTRACE_OUTPUT=a.cltrace LD_PRELOAD=$SHIM observer own-file data 2>&-
    expect_empty data
    CLTRACE_OUTPUT=a.cltrace LD_PRELOAD=$SHIM observer own-file data
    expect_empty data
    expect_equal "$(call_count clSetKernelArg a.cltrace)" 1
}

exported_by() {
    nm -D --defined-only --without-symbol-versions "$1" | awk '$2 != "A" { print $3 }' | LC_ALL=C sort
}

test_the_shim_exports_only_what_it_must() {
    exported_by "$SHIM" >exports
    cltrace functions | LC_ALL=C sort >traced
    expect_equal "$(LC_ALL=C comm -23 exports traced | xargs)" "$(xargs <<<'_Exit __sysv_signal
        _exit bsd_signal clGetLayerInfo clInitLayer cltrace_annotate dlclose dlerror dlopen dlsym
        dlvsym exit pthread_create sigaction sigaltstack signal sigset ssignal sysv_signal')"
    exported_by "$(ldd "$BIN/twin_gcc" | awk '$1 == "libOpenCL.so.1" { print $3 }')" >loader
    expect_equal "$(LC_ALL=C comm -13 exports loader)" ""
    expect_at_most "$(grep -c '^cl' exports)" 140
}

test_the_shim_needs_only_the_c_library() {
    expect_equal "$(objdump -p "$SHIM" | awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print $2 }')" libc.so.6
}
