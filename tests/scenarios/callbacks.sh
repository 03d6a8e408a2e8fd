# shellcheck shell=bash
# Calls from a real driver into the program.

trace_callbacks() {
    use_drivers pocl
    expect_same_as_untraced trace.cltrace callbacks
    expect_equal "$STATUS $(xargs <stdout)" "0 built complete freed destroyed"
}

test_each_is_recorded_with_its_arguments() {
    trace_callbacks
    expect_trace trace.cltrace 'records("callback") |
        map(.function) == ["program_notify", "event_notify", "svm_free", "mem_destructor"],
        all(.returned), .[0].args.program == "program#1",
        .[1].args.event_command_status == "CL_COMPLETE", .[3].args.memobj == "mem#2"'
    expect_trace trace.cltrace \
        'records("callback")[2].args.svm_pointers == [calls("clSVMAlloc")[0].result]'
}

test_a_call_inside_one_nests_in_it_and_in_the_call_around_it() {
    trace_callbacks
    expect_trace trace.cltrace '[calls("clGetProgramInfo")[0] | .depth, .inside] ==
        [2, {callback: records("callback")[0].index, call: calls("clBuildProgram")[0].index}]'
}

test_one_on_a_drivers_thread_has_that_thread_and_its_fp_state() {
    trace_callbacks
    expect_trace trace.cltrace '[records("callback")[1], calls("clRetainEvent")[0], calls[0]] |
        .[0].thread != .[2].thread, .[1].thread == .[0].thread, .[0].depth == 0,
        .[1].inside.callback == .[0].index, .[0].fp_before != null,
        .[1].fp_before != .[0].fp_before'
}
