# shellcheck shell=bash
# Installs what the checks need. Whatever does not come from Debian goes in the build folder.

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/tools")
PATH=$PATH:$tools/bin

# need COMMAND PACKAGE...: installs Debian's packages, unless the command is there.
need() {
    command -v "$1" >/dev/null && return
    local as_root
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${@:2}"
}

# conda FOLDER PACKAGE...: installs packages from conda-forge in a folder of the tools.
conda() {
    [ -d "$tools/$1/bin" ] || micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "${@:2}" >&2
}

# conda_rust VERSION [PACKAGE...]: prints the folder of a Rust from conda-forge, for where rustup can fetch none.
conda_rust() {
    conda "rust-$1" --no-deps rust="$1" rust-std-x86_64-unknown-linux-gnu="$1" "${@:2}"
    echo "$tools/rust-$1/bin"
}
