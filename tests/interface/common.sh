# shellcheck shell=sh
# Writes the interface of the source as it stands to $current/library.abi and $current/commands.txt.
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$root/scripts/common.sh"
need build interface
current=$root/build/interface

configure "$current" -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Debug -DPROFKIT_TESTS=OFF -DPROFKIT_INSTALL=OFF \
    -DCMAKE_C_FLAGS="'-ffile-prefix-map=$root=.'"
cmake --build "$current" --parallel "$(cores)"

# What is behind a handle is no part of the interface, and neither is where or for which processor it was built.
abidw --headers-dir "$root/include/profkit" --drop-private-types --exported-interfaces-only --drop-undefined-syms \
    --no-architecture --no-comp-dir-path --no-corpus-path --no-elf-needed --no-show-locs --short-locs \
    --type-id-style hash --out-file "$current/library.abi" "$current/libprofkit.so"
"$root/tests/interface/list" "$current/profkit" >"$current/commands.txt"
gcc -I"$root/include" "$root/tests/interface/options.c" -L"$current" -lprofkit -o "$current/options"
LD_LIBRARY_PATH=$current "$current/options" >>"$current/commands.txt"
