#!/usr/bin/env bash
# cargo, with z3 installed first if it is missing.
#
#   ./x run ARGUMENTS   build lexsym quickly and run it, or run the optimised build if there is one
#   ./x test            run the tests
#   ./x install         install the command, optimised
#   ./x OTHER ...       any other cargo command
#
# z3 comes from the system's package manager if that needs no password, and otherwise from PyPI,
# into .z3/. LEXSYM_Z3=pypi goes straight to PyPI, and leaves the system alone.
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
wheel_version=4.15.4
wheel_library="$root/.z3/z3/lib"

has() { command -v "$1" >/dev/null; }

system_has_z3() {
    pkg-config --exists z3 2>/dev/null ||
        echo 'int main(void) { return 0; }' | cc -x c - -lz3 -o /dev/null 2>/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@" 2>/dev/null; fi
}

install_package() {
    if has apt-get; then
        as_root apt-get update -qq && as_root apt-get install -y -qq libz3-dev
    elif has dnf; then
        as_root dnf install -y -q z3-devel
    elif has pacman; then
        as_root pacman -S --needed --noconfirm z3
    elif has brew; then
        brew install z3 pkgconf
    fi
}

install_wheel() {
    python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: --no-deps \
        --upgrade --target "$root/.z3" "z3-solver==$wheel_version"
}

provide_z3() {
    if [ -n "${Z3_LIBRARY_PATH_OVERRIDE:-}" ]; then return; fi
    if [ ! -d "$wheel_library" ]; then
        if [ "${LEXSYM_Z3:-}" != pypi ]; then
            if system_has_z3; then return; fi
            echo "z3 is missing: installing it" >&2
            if install_package >&2 && system_has_z3; then return; fi
        fi
        if ! install_wheel >&2; then
            echo "cannot get z3: install it (Debian: libz3-dev), or install Python with pip," >&2
            echo "or go without: cargo build --release --no-default-features" >&2
            exit 2
        fi
    fi
    export Z3_NO_PKG_CONFIG=1 Z3_LIBRARY_PATH_OVERRIDE="$wheel_library" Z3_SYS_Z3_VERSION="$wheel_version"
}

case "${1:---help}" in -h | --help)
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0"
    exit
    ;;
esac
if ! has cargo; then
    echo "cargo is missing: install Rust first" >&2
    exit 2
fi
provide_z3

job="$1"
shift
case "$job" in
run)
    profile=quick
    if [ -e "${CARGO_TARGET_DIR:-$root/target}/release/lexsym" ]; then profile=release; fi
    exec cargo run --profile "$profile" --manifest-path "$root/Cargo.toml" -- "$@"
    ;;
test)
    cd "$root"
    if [ $# -gt 0 ]; then exec cargo test "$@"; fi
    # The unit tests are a second build of the whole crate, and too quick to need optimising.
    cargo test --lib --config profile.dev.package.lexsym.opt-level=0
    cargo test --test '*'
    exec cargo test --doc
    ;;
install) exec cargo install --locked --path "$root" "$@" ;;
*) cd "$root" && exec cargo "$job" "$@" ;;
esac
