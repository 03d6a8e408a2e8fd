# shellcheck shell=bash
# Sets up the other targets from Debian's packages. Compilers and emulators are installed. Foreign
# libraries are only unpacked, under build/cross, since installing them can remove native ones.

# shellcheck source=tools/lib/wine.sh
. "$ROOT/tools/lib/wine.sh"

CROSS=$BUILD/cross
ALL_TARGETS=(windows-x86_64 windows-i386 linux-i386 linux-aarch64 portable)
FOREIGN_LIBRARIES=(
    libbz2-1.0 libdw1 libdw-dev libelf1 libelf-dev liblzma5 liblzma-dev libstdc++6 libunwind8
    libunwind-dev libyajl2 libyajl-dev libzstd1 libzstd-dev zlib1g zlib1g-dev
)
# The preloader reserves Windows' shared page at 0x7ffe0000. Without it, Linux now and then puts
# the heap there, and that process does not start.
WINE_PACKAGES=(wine64 wine64-preloader)

# once FOLDER COMMAND...: fills the folder by running the command in it, unless that has been done.
once() {
    [[ ! -e $1/.complete ]] || return 0
    rm -rf "$1"
    mkdir -p "$1"
    (
        cd "$1" || exit
        "${@:2}"
    )
    touch "$1/.complete"
}

# An apt with lists of its own, so the system's architectures and sources stay as they are.
private_apt() {
    apt-get -qq -o Dir::State::Lists="$CROSS/apt/lists" -o Dir::Cache="$CROSS/apt" \
        -o Dir::Etc::SourceList="$CROSS/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o APT::Architectures::=i386 -o APT::Architectures::=arm64 -o Acquire::Languages=none \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# Sources come from the release itself: a mirror can list an update whose files it lacks.
list_foreign_packages() {
    local codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E " $codename(-updates|-security)? main$" | sort -u |
        sed -E "h; s/^/deb [arch=i386,arm64] /p; g; / $codename main$/!d; s/^/deb-src /" >sources.list
    mkdir -p {lists,archives}/partial
    private_apt update
}

# unpack PACKAGE:ARCHITECTURE...
unpack() {
    local file
    once "$CROSS/apt" list_foreign_packages
    private_apt download "$@"
    for file in *.deb; do
        dpkg-deb --extract "$file" .
        rm "$file"
    done
}

unpack_sources() {
    local name
    once "$CROSS/apt" list_foreign_packages
    private_apt source --download-only libzstd yajl
    for name in libzstd yajl; do
        dpkg-source --no-check --extract "$name"_*.dsc "$name" >/dev/null
    done
}

# build_archive TRIPLET NAME SOURCE...
build_archive() {
    printf '%s\0' "${@:3}" | xargs -0 -n 1 -P "$JOBS" "$1-gcc" -c -w -O2 -Iinclude \
        -ffunction-sections -DYAJL_BUILD -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0
    "$1-ar" rcs "lib/lib$2.a" ./*.o
    rm ./*.o
}

# Debian has no Windows builds of these libraries.
build_windows_libraries() {
    local sources=$CROSS/sources
    once "$sources" unpack_sources
    mkdir -p include/yajl lib
    cp -r /usr/include/{CL,xxhash.h,ut{array,hash,list,string}.h} "$sources"/libzstd/lib/zstd*.h include
    cp "$sources"/yajl/src/api/*.h include/yajl
    build_archive "$1" zstd "$sources"/libzstd/lib/{common,compress,decompress}/*.c
    build_archive "$1" yajl "$sources"/yajl/src/yajl{,_alloc,_buf,_encode,_gen,_lex,_parser,_tree}.c
}

# Free Pascal's compiler can target Windows as it is, but Debian has the run-time library for Linux.
build_pascal_runtime() {
    local rtl unit
    rtl=/usr/share/fpcsrc/$(fpc -iV)/rtl
    for unit in "-Us -Sg $rtl/win64/system.pp" "$rtl"/{inc/fpintres.pp,objpas/objpas.pp} \
        "$rtl"/{inc/ctypes.pp,win64/sysinit.pp}; do
        # shellcheck disable=SC2086 # the first has options
        fpc -n -l- -v0e -vw- -Twin64 -FU. -Fu. -Fi"$rtl"/{inc,x86_64,win,win64} $unit
    done
}

# The package's own script would add zlib, as that of the installed 64-bit Wine has.
unpack_wine32() {
    unpack wine32:i386 libwine:i386
    cp /usr/lib/x86_64-linux-gnu/wine/i386-windows/zlib1.dll usr/lib/i386-linux-gnu/wine/i386-windows
}

make_wine_prefix() {
    use_wine "$1"
    "$WINELOADER" wineboot --init >wineboot.log 2>&1 || die "Wine does not start; see $PWD/wineboot.log"
    # A crash must end the program, not wait for someone to close a window.
    "$WINELOADER" reg delete 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug' /f \
        >>wineboot.log 2>&1
    "$WINESERVER" --wait
    # With these, 64-bit Wine starts 32-bit programs too, once that target has been set up.
    if [[ $1 == windows-x86_64 ]]; then
        rm -rf drive_c/windows/syswow64
        ln -s ../../../../wine32/usr/lib/i386-linux-gnu/wine/i386-windows drive_c/windows/syswow64
    fi
}

set_up_building() {
    local sysroot=$CROSS/sysroots/$1
    case $1 in
    windows-x86_64)
        install_packages dpkg-dev gcc-mingw-w64-x86-64-win32
        once "$sysroot" build_windows_libraries x86_64-w64-mingw32
        ;;
    windows-i386)
        install_packages dpkg-dev gcc-mingw-w64-i686-win32
        once "$sysroot" build_windows_libraries i686-w64-mingw32
        ;;
    linux-i386)
        install_packages gcc-i686-linux-gnu libc6-dev-i386-cross
        once "$sysroot" unpack "${FOREIGN_LIBRARIES[@]/%/:i386}"
        ;;
    linux-aarch64)
        install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        once "$sysroot" unpack "${FOREIGN_LIBRARIES[@]/%/:arm64}"
        ;;
    esac
}

set_up_running() {
    case $1 in
    windows-x86_64)
        install_packages fpc-source "${WINE_PACKAGES[@]}"
        once "$CROSS/pascal" build_pascal_runtime
        once "$CROSS/prefixes/$1" make_wine_prefix "$1"
        ;;
    windows-i386)
        install_packages lib32gcc-s1 libc6-i386 "${WINE_PACKAGES[@]}"
        once "$CROSS/wine32" unpack_wine32
        once "$CROSS/prefixes/$1" make_wine_prefix "$1"
        ;;
    linux-i386)
        install_packages lib32gcc-s1 libc6-i386
        /lib/ld-linux.so.2 --version >/dev/null
        ;;
    linux-aarch64) install_packages qemu-user ;;
    esac
}

# configure_target TARGET [CMAKE-OPTION...]
configure_target() {
    configure "$CROSS/$1" --preset "$1" "${@:2}"
}

# Sets CROSS_TARGETS to those that are ready, and SKIPPED_TARGETS to the others.
set_up_targets() {
    local target
    export CROSS_TARGETS='' SKIPPED_TARGETS=''
    for target in "${ALL_TARGETS[@]}"; do
        heading "Setting up $target"
        # In the background, since `set -e` does not hold inside a condition.
        (
            [[ $target == portable || $(uname -m) == x86_64 ]] || die "$target needs an x86-64 host"
            set_up_building "$target"
            set_up_running "$target"
        ) &
        if wait $!; then CROSS_TARGETS+=" $target"; else SKIPPED_TARGETS+=" $target"; fi
    done
}

build_targets() {
    local target
    for target in $CROSS_TARGETS; do
        heading "Building for $target"
        configure_target "$target"
        build "$CROSS/$target" cltrace_shim cross_programs
        [[ $target == portable ]] || build "$CROSS/$target" cltrace_tool
    done
}

# Otherwise each test would wait for Wine to start, and CTest for it to stop.
keep_wine_running() {
    local target
    for target in $CROSS_TARGETS; do
        [[ $target != windows-* ]] ||
            (use_wine "$target" && "$WINESERVER" --persistent=600 && "$WINELOADER" wineboot) \
                </dev/null >/dev/null 2>&1 || true
    done
}

stop_wine() {
    local target
    for target in $CROSS_TARGETS; do
        [[ $target != windows-* ]] || (use_wine "$target" && "$WINESERVER" --kill) || true
    done
}
