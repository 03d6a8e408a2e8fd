# shellcheck shell=bash

test_every_form_of_program_is_saved_under_a_made_up_name() {
    use_drivers pocl
    expect_status 0 traced a.cltrace sources
    expect_status 0 cltrace extract a.cltrace -o out
    expect_equal "$(<out/program-2.cl)" 'kernel void k(global int *x) { *x = VALUE; }'
    expect_equal "$(<out/program-2.build-6.options)" -DVALUE=unknown
    expect_contains out/program-2.build-6.device-1.log "undeclared identifier 'unknown'"
    expect_equal "$(grep -c build-6.device-1.log stdout)" 1
    expect_equal "$(<out/program-2.build-8.options)" -DVALUE=1
    expect_equal "$(<out/program-3.build-9.inputs)" program-2
    printf '\3\2\43\7\0\r\n\377' >bytes
    expect_same_files bytes out/call-10.spv
    expect_same_files bytes out/call-11.binary-1.bin
    expect_equal "$(<out/call-12.headers)" $'program-1.cl\t../one.h'
    expect_equal "$(find . -name one.h)" ''
}

test_a_log_is_saved_whoever_asked_for_it() {
    use_drivers pocl
    expect_status 3 traced shim.cltrace build nonsense
    CLTRACE_QUERIES=0 expect_status 0 traced program.cltrace sources
    for asker in shim program; do
        expect_status 0 cltrace extract $asker.cltrace -o $asker
        expect_contains $asker/*.build-6.device-1.log error
    done
}

test_the_build_that_killed_the_process_is_saved() {
    use_drivers mock
    MOCK_FAULT='kill' expect_status 137 cltrace run --stderr -o a.cltrace -- build deadly
    expect_status 0 cltrace extract a.cltrace -o out
    expect_equal "$(<out/program-1.cl)" deadly
    expect_matches stdout 'program-1.build-6.options .*never returned'
    expect_contains out/program-1.build-6.stderr 'LLVM ERROR'
}

test_other_files_and_links_are_left_alone() {
    use_drivers mock
    expect_status 3 traced a.cltrace build kernel
    expect_status 0 cltrace extract a.cltrace -o out
    expect_status 0 cltrace extract a.cltrace -o out
    echo edited >out/program-1.cl
    expect_status 2 cltrace extract a.cltrace -o out
    expect_contains stderr 'out/program-1.cl exists'
    expect_equal "$(<out/program-1.cl)" edited
    ln -sf ../elsewhere out/program-1.cl
    expect_status 2 cltrace extract a.cltrace -o out
    [[ ! -e elsewhere ]] || fail "the link was followed"
}

test_a_trace_without_programs_says_so() {
    use_drivers mock
    expect_status 0 traced a.cltrace devices110
    expect_status 0 cltrace extract a.cltrace -o out
    expect_contains stdout 'no program'
    expect_status 2 cltrace extract a.cltrace
    expect_contains stderr '-o'
}
