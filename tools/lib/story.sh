# shellcheck shell=bash
# The story that tools/demo plays in the current folder, with cltrace and the twins on PATH.

say() {
    echo
    echo "$*" | fmt -w 80
}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

record() {
    local status=0
    show cltrace run -o "$1" -- "${@:2}" || status=$?
    echo "(exit status $status)"
}

dies_in_first_call() {
    local output
    output=$("$@" 2>&1) && return 1
    [[ $output != *clGetPlatformIDs* ]]
}

# Puts the mock beside the installed drivers, so that the gcc twin still has a device.
add_mock_driver() {
    local file
    mkdir -p vendors
    for file in "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd; do
        [[ ! -f $file ]] || cp "$file" vendors
    done
    echo "$1" >vendors/mock.icd
    export OCL_ICD_VENDORS=$PWD/vendors
}

# play_story MOCK-DRIVER: fails unless the diff finds a difference.
play_story() {
    local failing=(twin_fpc Portable) status=0
    export RUSTICL_ENABLE=llvmpipe
    say "A gcc program and its Free Pascal twin make the same OpenCL calls. One of them dies."
    if ! command -v twin_fpc >/dev/null; then
        say "There is no Free Pascal build here, so the gcc twin takes on Pascal's" \
            "floating-point settings and plays its part."
        failing=(twin_gcc Portable add unmask)
    fi
    if ! dies_in_first_call "${failing[@]}"; then
        say "This system's drivers do not trap in clGetPlatformIDs, so the project's mock driver" \
            "joins them. It divides by zero while it starts."
        add_mock_driver "$1"
        export MOCK_FAULT=init-sse
    fi
    if ! dies_in_first_call "${failing[@]}"; then
        say "This processor does not trap at all, so the mock aborts the second run instead."
        failing=(env MOCK_FAULT=load-abort "${failing[@]}")
    fi

    record works.cltrace twin_gcc Portable
    record dies.cltrace "${failing[@]}"
    say "Its own output does not say why. The traces, which stay in $PWD, do."
    show cltrace diff works.cltrace dies.cltrace || status=$?
    ((status == 1))
}
