# shellcheck shell=sh
# For the scripts in this directory, which keep all that they fetch and build in $ports.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/scripts/common.sh"
ports=$root/build/ports
mkdir -p "$ports"

# conda_prefix NAME PACKAGE...: puts conda-forge's packages in $ports/NAME, unless it was made from the same list.
conda_prefix() (
    prefix=$ports/$1
    shift
    [ "$(cat "$prefix/asked.txt" 2>/dev/null)" != "$*" ] || exit 0
    have micromamba ||
        die "this needs micromamba on the PATH; the Mamba project's manual says how to install it, and Homebrew has it"
    say "installing from conda-forge into $prefix: $*"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/asked.txt"
)

# Makes $ports/libraries, and $ports/libdwarf, which is apart because elfutils has a dwarf.h too.
conda_libraries() {
    conda_prefix libraries libsqlite graphviz elfutils liblzma-devel zlib zstd libarchive libxml2-devel yajl libcxxabi cmocka
    conda_prefix libdwarf libdwarf-dev
}
