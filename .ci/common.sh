# shellcheck shell=bash
# What the project's scripts share. Sourcing it moves to the top of the checkout.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PYTHONDONTWRITEBYTECODE=1

# CI's steps build in folders of their own under this one.
work=$PWD/build-ci

fail() {
    echo "$0: $*" >&2
    exit 1
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "there is no sudo; run this as root, then try again: $*"
    fi
}

# need PACKAGE...: installs the Debian packages that are missing. On other systems, names them if
# the script goes on to fail.
need() {
    if ! has_apt; then
        needed="${needed:-} $*"
        trap '(($? == 0)) || echo "$0 needs what Debian packages as:$needed" >&2' EXIT
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing with apt: ${missing[*]}" >&2
    local apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
    # One broken third-party source fails the update, and need not stop the installation.
    as_root "${apt[@]}" update >&2 || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --yes \
        --no-install-recommends "${missing[@]}" </dev/null
}

# conda_python NAME PACKAGE...: prints the path of a Python that has these packages from
# conda-forge. It is created once, in the user's cache.
conda_python() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/basecast/$1 package
    for package in "${@:2}"; do
        ! compgen -G "$prefix/conda-meta/${package%%[=<]*}-[0-9]*.json" >/dev/null || continue
        command -v micromamba >/dev/null ||
            fail "install micromamba (https://mamba.readthedocs.io), then run this again"
        echo "Creating $prefix from conda-forge" >&2
        micromamba create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "${@:2}" >&2 || return
        break
    done
    echo "$prefix/bin/python"
}

need_test_tools() {
    need gcc g++ libc6-dev meson pkg-config libcsv-dev libutf8proc-dev libcmocka-dev python3-pytest python3-numpy
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure FOLDER [MESON OPTION]...
configure() {
    local again=()
    [[ ! -f $1/build.ninja ]] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@"
}

project_version() {
    sed -n "s/^  version: '\(.*\)',/\1/p" meson.build
}

# CI's options: warnings are errors, and the tests get the data that lies beside the checkout.
strict=(-Dwerror=true -Dshared_dir="$(dirname "$PWD")/shared")

# The optimised build that several steps examine. It has debug information for abidiff.
release=$work/release
release_options() {
    local python
    python=$(.ci/peers)
    options=("${strict[@]}" -Ddebug=true -Dtool=enabled -Dtests=enabled -Dpython="$python"
        -Dlibdir=lib)
}
configure_release() {
    need_test_tools
    release_options
    configure "$release" "${options[@]}"
}

# variant NAME [MESON OPTION]...: configures a build that is quick to compile, as $build.
variant() {
    need_test_tools
    build=$work/$1
    configure "$build" "${strict[@]}" -Doptimization=1 -Dtests=enabled "${@:2}"
}

sanitized_variant() {
    need clang libclang-rt-dev
    CC=clang CXX=clang++ variant "$@" -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args='-fno-sanitize-recover=all -gline-tables-only' -Dtool=enabled \
        -Dpython=/usr/bin/python3
}

# run_tests FOLDER [ARGUMENT OF MESON TEST]...: keeps its log apart, for the final count.
run_tests() {
    local log=ci-${0##*/}
    meson test -C "$1" --logbase "$log" --print-errorlogs "${@:2}" | without_progress
    # Programs under wine end their lines with CR LF.
    sed -i 's/\\r\\n/\\n/g' "$1/meson-logs/$log"*.json
    python3 tests/count.py --no-skips "$1/meson-logs/$log"*.json
}

without_progress() {
    grep --line-buffered -vE '^(\[[0-9]+/[0-9]+\] |ninja: (Entering|no work))' || true
}
