# shellcheck shell=sh
# For the checks in this directory: moves to a scratch directory away from the checkout.
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/scripts/common.sh"
need build test install
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# expect TEXT COMMAND...: the command succeeds, and its output holds the text.
expect() {
    text=$1
    shift
    output=$("$@") || die "failed: $*"
    case $output in *"$text"*) echo "ok: $*" ;; *) die "$* gave no '$text' in: $output" ;; esac
}

# expect_gate PROGRAM: a build of samples/embed/gate.c finds Linker 50% slower, and trips only on a gate below that.
expect_gate() {
    expect 'name=Linker old=100 new=150 change_percent=50' "$1" 'old > 0 AND change_percent > 60'
    status=0
    "$1" 'old > 0 AND change_percent > 40' >/dev/null 2>tripped.txt || status=$?
    [ $status = 3 ] || die "$1 exited with $status on a gate that should trip"
    expect Linker cat tripped.txt
}

# expect_reading PROFKIT: it reads copies of a perf.data and of a Ninja build directory.
expect_reading() {
    cp -R "$root/samples/perf" "$root/samples/ninja" .
    expect 'Photo::decode(unsigned int),0.095,' "$1" flat perf/perf.data --csv
    expect 'weight,0.046,' "$1" flat perf/perf.data --csv # inlined, so it is only in the DWARF
    expect 'text/wrap.c.o,0,3187,' "$1" timeline ninja --csv
    expect 'ExecuteCompiler' "$1" ninja
}

build_all() {
    configure "$root/build"
    cmake --build "$root/build" --parallel "$(cores)"
}

# Installs, and then moves the tree to $prefix, so that nothing may depend on where it was put.
install_tree() {
    build_all
    cmake --install "$root/build" --prefix "$scratch/first" >/dev/null
    prefix=$scratch/prefix
    mv "$scratch/first" "$prefix"
}
