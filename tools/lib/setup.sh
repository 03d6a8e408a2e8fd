# shellcheck shell=bash disable=SC2034
# What tools/test, demo, bench and lint share: installing packages and building.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$ROOT/build
JOBS=$(getconf _NPROCESSORS_ONLN)

# shellcheck source=tools/lib/packages.sh
. "$ROOT/tools/lib/packages.sh"

heading() {
    printf '\n== %s\n' "$*"
}

die() {
    echo "$0: $*" >&2
    exit 2
}

# Prints the comment that opens the running script.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

install_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed for you. You need the equals of:"
        echo "  $*"
        return
    fi
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    heading "Installing with apt-get: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "sudo is missing; as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends --no-remove \
        "${missing[@]}" || die "apt-get could not install: ${missing[*]}"
}

# configure FOLDER [CMAKE-OPTION...]: where CI is set, warnings are errors.
configure() {
    cmake -S "$ROOT" -B "$1" --no-warn-unused-cli -DBUILD_TESTING=ON \
        -DCMAKE_TARGET_MESSAGES=OFF ${CI:+-DCLTRACE_WERROR=ON} "${@:2}" >/dev/null
}

# build FOLDER TARGET...
build() {
    cmake --build "$1" --parallel "$JOBS" --target "${@:2}"
}

# in_background COMMAND...: one at a time. finish_background gives its output and its status.
in_background() {
    background_log=$(mktemp)
    "$@" >"$background_log" 2>&1 &
    background_job=$!
}

finish_background() {
    local outcome=0
    wait "$background_job" || outcome=$?
    cat "$background_log"
    rm "$background_log"
    return "$outcome"
}

# help_if_asked ARGUMENT...
help_if_asked() {
    if [[ ${1-} == -h || ${1-} == --help ]]; then
        usage
        exit
    fi
}
