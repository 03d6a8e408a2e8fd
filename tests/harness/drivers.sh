# shellcheck shell=bash
# Chooses the OpenCL drivers that a scenario's programs see.

add_system_driver() {
    local file=/etc/OpenCL/vendors/$1.icd
    [[ -f $file ]] || skip "the $1 driver is not installed"
    cp "$file" "$OCL_ICD_VENDORS"
}

# use_drivers SET...: each is pocl, all, mock, empty, missing, elf32 or the path of a library.
use_drivers() {
    local set
    OCL_ICD_VENDORS=$(mktemp -d "$SCRATCH/vendors.XXXXXX")
    export OCL_ICD_VENDORS
    unset RUSTICL_ENABLE
    for set; do
        case $set in
        pocl) add_system_driver pocl ;;
        all)
            add_system_driver pocl
            add_system_driver mesa
            add_system_driver rusticl
            export RUSTICL_ENABLE=llvmpipe
            ;;
        mock) echo "$BIN/libmock.so" >"$OCL_ICD_VENDORS/mock.icd" ;;
        empty) ;;
        missing) echo libatiocl32.so >"$OCL_ICD_VENDORS/atiocl32.icd" ;;
        elf32)
            [[ -f $BIN/lib32.so ]] || skip "no 32-bit library can be built here"
            echo "$BIN/lib32.so" >"$OCL_ICD_VENDORS/elf32.icd"
            ;;
        */*) echo "$set" >"$OCL_ICD_VENDORS/${set##*/}.icd" ;;
        *) fail "there is no driver set named $set" ;;
        esac
    done
}

# All the real drivers, provided that they kill a Free Pascal program in its first call.
use_trapping_drivers() {
    use_drivers all
    require twin_fpc
    capture twin_fpc Portable
    if [[ $STATUS != 207 ]] || grep -q clGetPlatformIDs stdout; then
        skip "this system's drivers do not trap in clGetPlatformIDs"
    fi
}
