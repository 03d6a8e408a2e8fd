# shellcheck shell=bash
# --checksums, first-nan and diff's data differences.

readonly NAN=0x7FC00000 INFINITY=0x7F800000 ONE=0x3F800000

# checked TRACE MODE...: of tests/programs/numerics.c
checked() {
    CLTRACE_CHECKSUMS=1 expect_status 0 traced "$1" numerics "${@:2}"
}

# expect_checksums FILTER: of those in a.cltrace.
expect_checksums() {
    expect_trace a.cltrace "records(\"checksum\") | $1"
}

# expect_first_nans FILTER
expect_first_nans() {
    expect_status 0 cltrace diagnose --json a.cltrace
    expect_json stdout ".findings | map(select(.id == \"first-nan\")) | $1"
}

expect_differences() {
    expect_status 1 cltrace diff --json a.cltrace b.cltrace
    expect_json stdout ".differences | $1" "${@:2}"
}

# launch_number N: the index of the Nth launch in a.cltrace.
launch_number() {
    cltrace print --json -e clEnqueueNDRangeKernel a.cltrace | jq -s ".[$1 - 1].index"
}

use_rusticl() {
    use_drivers empty
    add_system_driver rusticl
    export RUSTICL_ENABLE=llvmpipe
}

test_the_kernel_that_writes_nan_is_named() {
    use_drivers pocl
    expect_status 0 cltrace run --checksums -o a.cltrace -- mistakes nan-kernel
    expect_first_nans "map([.severity, .calls]) == [[\"warning\", [$(launch_number 1)]]]"
    expect_contains stdout 'Kernel \"k\" was the first to write NaN, in argument 0 (a)'
    expect_status 0 cltrace run --checksums -o a.cltrace -- mistakes none
    expect_checksums 'length == 1'
    expect_first_nans 'length == 0'
}

test_diff_finds_the_one_changed_kernel_in_a_chain() {
    use_drivers pocl
    checked a.cltrace chain 0
    checked b.cltrace chain 0
    expect_status 0 cltrace diff a.cltrace b.cltrace
    checked b.cltrace chain 57
    expect_differences "map([.kind, .a, .kernel, .argument, .count]) ==
        [[\"data\", $(launch_number 57), \"advance\", 3, 44]]"
    expect_status 1 cltrace diff a.cltrace b.cltrace
    expect_contains stdout 'the output of kernel "advance" differs in argument 3 (out)'
    # The const and the __constant argument are left out.
    expect_checksums 'length == 200 and (map(.name) | unique) == ["count", "out"]'
}

test_diff_compares_only_the_hashes_that_both_traces_have() {
    use_drivers pocl
    CLTRACE_CAPTURE=1 checked a.cltrace chain 0
    expect_status 0 traced b.cltrace numerics chain 57
    expect_status 0 cltrace diff a.cltrace b.cltrace
    CLTRACE_CAPTURE=1 expect_status 0 traced b.cltrace numerics chain 57
    # The first read is seen to be complete only inside the second, whose data is the same.
    expect_differences "map([.kind, .a, .count]) == [[\"data\", $(launch_number 100) + 2, 2]]"
    CLTRACE_CAPTURE=1 checked b.cltrace chain 57
    expect_differences 'map(.function) == ["clEnqueueNDRangeKernel", "clEnqueueReadBuffer"]'
}

test_memory_that_no_kernel_touched_is_neither_nan_nor_a_difference() {
    use_drivers pocl
    checked a.cltrace put put_float 0xff 0 0 1 "$ONE"
    checked b.cltrace put put_float 0 0 0 1 "$ONE"
    expect_first_nans 'length == 0'
    expect_status 0 cltrace diff a.cltrace b.cltrace
    checked b.cltrace put put_float 0 0 0 1 "$NAN"
    expect_differences 'map(select(.kind == "data").in_b.text) | .[0] | test("already.*1 NaN")'
}

test_a_new_nan_is_found_among_old_ones() {
    use_drivers pocl
    checked a.cltrace put put_float 0xff 9 "$ONE" 9 "$NAN"
    expect_checksums 'map([.nans, .first]) == [[0, 0], [1, 9]]'
}

test_an_input_that_already_held_nan_is_named() {
    use_drivers pocl
    checked a.cltrace passes-on
    expect_first_nans 'length == 1'
    expect_contains stdout 'argument 3 (out)' 'argument 0 (in) already held 64 NaNs'
}

test_the_first_infinity_does_not_hide_the_first_nan() {
    use_drivers pocl
    checked a.cltrace put put_float 0 0 "$INFINITY" 1 "$INFINITY" 2 "$NAN" 3 "$NAN"
    expect_first_nans "map(.calls[0]) == [$(launch_number 1), $(launch_number 3)]"
}

# expect_scan KERNEL AT BITS '[TYPE, NANS, INFINITIES, FIRST]'
expect_scan() {
    checked a.cltrace put "$1" 0 "$2" "$3"
    expect_checksums "map([.scanned_as, .nans, .infinities, .first]) == [$4]"
}

test_each_argument_is_scanned_as_its_type() {
    use_drivers pocl
    expect_scan put_half 2 0xFC007E00 '["half", 1, 1, 4]'
    expect_scan put_float4 7 0xFF800000 '["float", 0, 1, 7]'
    expect_scan put_float 7 0x7F7FFFFF '["float", 0, 0, 0]'
    expect_scan put_float3 6 "$NAN" '["float", 1, 0, 6]'
    expect_scan put_float3 7 "$NAN" '["float", 0, 0, 0]'
    expect_scan put_uint 7 "$NAN" '["", 0, 0, 0]'
}

test_a_typedef_is_scanned_as_what_it_stands_for() {
    use_drivers pocl
    expect_scan put_real 7 0x7FF80000 '["", 0, 0, 0]'
    expect_scan put_record 7 0x7FF80000 '["", 0, 0, 0]'
    OPTIONS=-DPRECISE expect_scan put_real 7 0x7FF80000 '["double", 1, 0, 3]'
}

expect_every_kind_of_object() {
    checked a.cltrace objects
    expect_checksums 'map([.size, .nans, .first]) == [[256, 1, 1], [256, 1, 2], [256, 1, 3],
        [4800000, 1, 1000021], [4800000, 1, 1000021]]'
}

test_hidden_buffers_sub_buffers_and_images_are_covered() {
    use_drivers pocl
    expect_every_kind_of_object
}

test_shared_virtual_memory_is_covered() {
    use_drivers pocl
    for capture in 0 1; do
        CLTRACE_CAPTURE=$capture checked a.cltrace shared
        expect_checksums 'map([.size, .nans, .first]) == [[240, 1, 3]]'
    done
}

test_rusticl_is_checked_too() {
    use_rusticl
    expect_every_kind_of_object
    checked a.cltrace two-queues 0
    expect_checksums 'map([.nans, .first]) == [[1, 1]]'
}

test_a_large_buffer_takes_bounded_memory() {
    use_drivers pocl
    checked a.cltrace large
    expect_at_most "$(<stdout)" 64
    expect_checksums '.[1] | .infinities == 1 and .first == 67108862'
}

test_a_kernel_behind_a_user_event_is_not_waited_for() {
    use_drivers pocl
    checked a.cltrace gated
    expect_trace a.cltrace 'map(.type | select(. == "checksum" or . == "unchecked")) ==
        ["checksum", "unchecked", "unchecked", "checksum"]'
    expect_first_nans 'length == 0'
    expect_contains stdout 'not checked for NaN: 2' 'waiting for a user event'
}

test_a_callback_that_wants_the_launchers_lock_is_not_waited_for() {
    use_drivers pocl
    checked a.cltrace locked
    expect_trace a.cltrace 'records("unchecked") | map(.reason) == ["a callback did not return"]'
}

test_an_out_of_order_queue_is_read_at_the_right_moments() {
    use_drivers pocl
    checked a.cltrace two-queues 1
    expect_checksums 'map([.nans, .first]) == [[1, 1]]'
}

test_the_program_sees_its_own_options_and_errors() {
    use_drivers pocl
    CLTRACE_CHECKSUMS=1 expect_same_as_untraced a.cltrace numerics looks
    expect_checksums 'map(.scanned_as) == ["float"]'
}

test_device_timing_sees_only_the_programs_commands() {
    use_drivers pocl
    CLTRACE_DEVICE_TIMING=1 CLTRACE_CAPTURE=1 checked a.cltrace chain 0
    expect_checksums 'length == 200'
    expect_trace a.cltrace 'records("command_times") | length == 203'
}
