# shellcheck shell=bash

# use_wine TARGET: exports what runs that target's programs through $WINELOADER.
use_wine() {
    export WINEPREFIX=$BUILD/cross/prefixes/$1 WINESERVER=/usr/lib/wine/wineserver64
    export WINEARCH=win64 WINELOADER=/usr/lib/wine/wine64
    if [[ $1 == windows-i386 ]]; then
        WINEARCH=win32 WINELOADER=$BUILD/cross/wine32/usr/lib/wine/wine
    fi
    # Without the first override Wine takes its own OpenCL.dll over one beside the program.
    export WINEDEBUG=-all WINEDLLOVERRIDES='opencl=n,b;mscoree,mshtml,winemenubuilder.exe='
    unset DISPLAY
}
