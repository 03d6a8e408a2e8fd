# shellcheck shell=bash
# The installed tree, the packages, the man page and the completions.

install_to() {
    ! grep -qE '^CMAKE_INSTALL_[A-Z]+DIR:PATH=/' <(grep -v OLDINCLUDE "$BUILD/CMakeCache.txt") ||
        skip "this build installs to absolute paths"
    cmake --install "$BUILD" --prefix "$PWD/$1" >/dev/null
}

# pack GENERATOR
pack() {
    expect_status 0 cpack --config "$BUILD/CPackConfig.cmake" -G "$1" -B "$PWD"
}

expect_main_job_from() {
    local library
    library=$(find "$PWD/$1" -name libcltrace.so)
    use_drivers pocl
    expect_status 0 "$1/bin/cltrace" run -o a.cltrace -- callstorm info 100
    expect_status 0 "$1/bin/cltrace" summary --json a.cltrace
    expect_json stdout '.functions[] | select(.function == "clGetDeviceInfo").calls == 100'
    expect_status 0 "$1/bin/cltrace" run cat /proc/self/maps
    expect_contains stdout "$library"
}

command_names() {
    sed -n 's/^COMMAND(\(.*\))/\1/p' "$SOURCE/tools/cltrace/commands.def"
}

# Prints a command's short and long options, as its help has them.
options_of() {
    cltrace "$1" --help | sed -nE 's/^  ((-.),|   ) (--[a-z0-9-]+).*/\2 \3/p' | grep -oe '-[^ ]*'
}

# bash_offers WORD...: what bash offers for the last word.
bash_offers() {
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _cltrace; echo "${COMPREPLY[*]}"' \
        prefix/share/bash-completion/completions/cltrace cltrace "$@"
}

# zsh_offers LINE: what an interactive zsh lists for the end of the line.
zsh_offers() {
    timeout 60 zsh -f "$SOURCE/tests/programs/complete.zsh" "$PWD/prefix/share/zsh/site-functions" "$1"
}

test_the_chosen_opencl_headers_reach_every_source() {
    mkdir -p sdk/include/CL
    touch sdk/include/CL/cl.h
    expect_status 0 cmake -S "$SOURCE" -B build -DBUILD_TESTING=OFF -DCMAKE_PREFIX_PATH="$PWD/sdk"
    expect_json build/compile_commands.json 'length > 0 and all(.command | contains("sdk/include"))'
}

test_a_moved_installation_finds_its_own_library() {
    install_to prefix
    mv prefix moved
    ln -s moved/bin/cltrace link
    expect_main_job_from moved
    expect_status 0 ./link run cat /proc/self/maps
    expect_contains stdout "$PWD/moved/"
}

test_only_the_public_files_are_installed() {
    install_to prefix
    expect_equal "$(find prefix -type f ! -path '*/doc/cltrace/*' -printf '%f\n' | sort | xargs)" \
        "_cltrace annotate.h cltrace cltrace cltrace.1 libcltrace.so"
}

test_the_notices_of_built_in_libraries_are_installed() {
    [[ -e /usr/share/doc/libzstd-dev/copyright ]] || skip "this system keeps no copyright files"
    install_to prefix
    for library in zstd xxhash uthash; do
        expect_matches "prefix/share/doc/cltrace/notices/$library.txt" '[Cc]opyright'
    done
}

test_the_tarball_runs_the_main_job() {
    pack TGZ
    mkdir unpacked
    tar -xf cltrace-*.tar.gz -C unpacked --strip-components=1
    expect_main_job_from unpacked
}

test_the_deb_runs_the_main_job_and_names_what_it_needs() {
    require dpkg-deb dpkg-shlibdeps file
    pack DEB
    dpkg-deb --raw-extract cltrace_*.deb unpacked
    expect_main_job_from unpacked/usr
    grep ^Depends: unpacked/DEBIAN/control >depends
    expect_contains depends libc6 libdw1 libunwind8 libyajl2 libzstd1
    expect_contains unpacked/DEBIAN/triggers ldconfig
    expect_contains unpacked/usr/share/zsh/vendor-completions/_cltrace '#compdef cltrace'
}

test_the_man_page_has_every_command_option_and_setting() {
    local name words
    require groff
    install_to prefix
    expect_status 0 groff -man -ww -Tutf8 -P-cbou prefix/share/man/man1/cltrace.1
    expect_empty stderr
    for name in $(command_names); do
        sed -n "/^   cltrace $name\b/,/^ \{0,3\}[^ ]/p" stdout >section
        mapfile -t words < <(options_of "$name" | grep -vxe -h -e --help)
        expect_contains section "cltrace $name" "${words[@]}"
    done
    mapfile -t words < <(grep -o 'CLTRACE_[A-Z_]*' "$SOURCE/include/cltrace/settings.def")
    expect_contains stdout "$(cltrace --version)" "${words[@]}"
}

test_bash_completes_every_command_and_option() {
    local name
    install_to prefix
    expect_equal "$(bash_offers '')" "$(command_names | xargs) --help --version"
    for name in $(command_names); do
        expect_equal "$(bash_offers "$name" - | grep -oe '-[^ ]*' | sort)" \
            "$(options_of "$name" | grep -vxe -h | sort)"
    done
}

test_bash_tells_the_program_from_options_and_their_values() {
    install_to prefix
    expect_equal "$(bash_offers run -o x --inject = a : error = b callsto)" callstorm
    expect_equal "$(bash_offers run -o callsto)" ''
    expect_equal "$(bash_offers run callstorm --qu)" ''
}

test_zsh_completes_every_command_and_option() {
    local name words
    require zsh
    install_to prefix
    zsh_offers 'cltrace ' >offers
    mapfile -t words < <(command_names)
    expect_contains offers "${words[@]}"
    for name in $(command_names); do
        zsh_offers "cltrace $name -" >offers
        mapfile -t words < <(options_of "$name")
        expect_contains offers "${words[@]}"
    done
    zsh_offers 'cltrace run -o x -- callsto' >offers
    expect_contains offers callstorm
}
