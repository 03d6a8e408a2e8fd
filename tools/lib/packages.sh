# shellcheck shell=bash disable=SC2034
# The packages that each job needs on a bare system. Debian and Ubuntu name them all alike.

BUILD_PACKAGES=(
    build-essential cmake pkg-config
    libdw-dev libunwind-dev libxxhash-dev libyajl-dev libzstd-dev opencl-c-headers uthash-dev
)
# To configure the tests, and to build and run the programs that they trace.
PROGRAM_PACKAGES=(
    "${BUILD_PACKAGES[@]}"
    jq libcmocka-dev ocl-icd-opencl-dev opencl-clhpp-headers
)
DRIVER_PACKAGES=(pocl-opencl-icd mesa-opencl-icd)

DEMO_PACKAGES=("${PROGRAM_PACKAGES[@]}" "${DRIVER_PACKAGES[@]}" fp-compiler)
TEST_PACKAGES=("${DEMO_PACKAGES[@]}" clinfo file gfortran groff-base time zsh)
[[ $HOSTTYPE != x86_64 ]] || TEST_PACKAGES+=(libc6-i386)
THIRD_PARTY_PACKAGES=(
    clblast-tests clpeak default-jdk-headless openmpi-bin piglit python3-numpy python3-pyopencl
    valgrind
)
BROWSER_PACKAGES=(chromium fonts-dejavu-core nodejs)
BENCH_PACKAGES=("${PROGRAM_PACKAGES[@]}" pocl-opencl-icd time uftrace)
FUZZ_PACKAGES=("${PROGRAM_PACKAGES[@]}" clang clinfo libclang-rt-dev pocl-opencl-icd)
LINT_PACKAGES=("${PROGRAM_PACKAGES[@]}" clang-format clang-tidy eslint git shellcheck)
