# shellcheck shell=sh
# Installing and building, for the scripts that source this file once they have set $root to the checkout.
: "${root:?}"

say() {
    printf 'profkit: %s\n' "$*" >&2
}

die() {
    say "error: $*"
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# missing JOB...: prints the packages of packages.txt that these jobs lack, by Homebrew's names on macOS and by Debian's
# elsewhere.
missing() (
    modules=${PKG_CONFIG_PATH:-}
    if [ "$(uname)" = Darwin ] && have brew; then # the kegs in which the build also looks
        kegs=$(brew --prefix)/opt
        for keg in sqlite zlib libarchive libxml2; do modules=${modules:+$modules:}$kegs/$keg/lib/pkgconfig; done
    fi
    while read -r job kind name package formula; do
        case " $* " in *" $job "*) ;; *) continue ;; esac
        if [ "$(uname)" = Darwin ]; then package=$formula; fi
        case $package:$kind in
        -:*) ;;
        *:program) have "$name" || [ -x "/usr/sbin/$name" ] || echo "$package" ;;
        *:file) case $(cc -print-file-name="$name" 2>/dev/null) in /*) ;; *) echo "$package" ;; esac ;;
        *:path) [ -e "$name" ] || echo "$package" ;;
        *:library) env PKG_CONFIG_PATH="$modules" pkg-config --exists "$name" 2>/dev/null || echo "$package" ;;
        esac
    done <"$root/scripts/packages.txt" | sort -u | xargs
)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 "$@"
}

# unpack PACKAGE DIRECTORY: downloads a Debian package into the directory and unpacks it there, without installing it.
unpack() (
    mkdir -p "$2" && cd "$2" || exit
    apt-get -q download "$1" || { apt_get update && apt-get -q download "$1"; } || exit
    dpkg-deb --extract "$1"_*.deb .
)

# Installs the optional packages that apt has. It tries once for each checkout. Debian holds only one version of libc++abi
# at a time, so a package that would replace another is unpacked in build/optional, where the build in build/ finds it.
try_optional() {
    packages=$(missing optional)
    if [ -z "$packages" ] || [ -e "$root/build/optional.tried" ] || ! have apt-get; then return; fi
    mkdir -p "$root/build" && : >"$root/build/optional.tried"
    say "installing with apt (through sudo, unless you are root), for the names of Rust and of clang 18: $packages"
    apt_get update || :
    for package in $packages; do
        apt_get install --no-install-recommends --no-remove "$package" || unpack "$package" "$root/build/optional" ||
            say "warning: going on without $package"
    done
}

# need JOB...: installs what these jobs lack.
need() {
    install_required "$@"
    case " $* " in *" build "*) try_optional ;; esac
}

# install_required JOB...
# shellcheck disable=SC2086 # $packages is a list
install_required() {
    packages=$(missing "$@")
    if [ -z "$packages" ]; then
        return
    elif [ "$(uname)" = Darwin ]; then
        have brew || die "install Homebrew, which supplies: $packages"
        say "installing with Homebrew: $packages"
        brew install $packages
    elif have apt-get; then
        if [ "$(id -u)" != 0 ]; then
            have sudo || die "there is no sudo; as root, run: apt-get install $packages"
            say "using sudo, which may ask for your password, to install packages"
        fi
        say "installing with apt: $packages"
        apt_get update || say "warning: apt-get update failed; trying the package lists that are here"
        apt_get install --no-install-recommends $packages
    else
        die "install your system's packages for these, which are Debian's names, and try again: $packages"
    fi
}

# Waits until no other script is installing or building. The lock lasts until descriptor 9 is closed.
lock() {
    mkdir -p "$root/build"
    exec 9>"$root/build/scripts.lock"
    if have flock; then flock 9; else perl -e 'flock(STDOUT, 2) or die "flock: $!\n"' >&9; fi
}

# configure DIRECTORY [CMAKE-OPTION...]: a directory that is already configured keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S "$root" --log-level=WARNING -B "$@"
}

project_version() {
    sed -n 's/^project(profkit VERSION \([0-9.]*\) .*/\1/p' "$root/CMakeLists.txt"
}

cores() {
    getconf _NPROCESSORS_ONLN
}

# run_tests DIRECTORY [CTEST-OPTION...]
run_tests() {
    ctest --output-on-failure --no-tests=error --parallel "$(cores)" --test-dir "$@"
}
