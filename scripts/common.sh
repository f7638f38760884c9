# shellcheck shell=bash
# Shared by the other scripts: installs what is missing, and builds. Source it; it changes to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

build_folder=build
build_packages=(
    g++ cmake ninja-build
    libcli11-dev libdeflate-dev libfast-float-dev libfmt-dev libglm-dev libstb-dev libtbb-dev
    libassimp-dev libmeshoptimizer-dev libtinyexr-dev libtinygltf-dev libzip-dev nlohmann-json3-dev
    libcpp-httplib-dev libeigen3-dev libtomlplusplus-dev pkgconf
    libgmock-dev libgtest-dev libsquish-dev libwebp-dev
)

# Installs those of the named packages that are missing. Where there is no apt, CMake names what it cannot find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "error: there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, although the others may have all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Installs the npm packages of package-lock.json, unless they are there. Without npm, q3kiln is built with no viewer.
install_npm_packages() {
    command -v npm >/dev/null || install_packages nodejs npm
    if command -v npm >/dev/null && [[ package-lock.json -nt node_modules/.package-lock.json ]]; then
        npm ci --no-audit --no-fund
    fi
}

# Configures $build_folder, passing its arguments to CMake. A build folder that exists keeps its generator.
configure() {
    install_packages "${build_packages[@]}"
    run_cmake "$@"
}

# Configures build-SYSTEM, for the archive of the system that is its first argument.
configure_archive() {
    scripts/libraries.sh "$1"
    build_folder=build-$1
    export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
    WINEPREFIX=$(libraries_folder windows)/wine
    run_cmake --toolchain "$PWD/cmake/toolchains/$1.cmake" -DQ3KILN_LIBRARIES="$(libraries_folder "$1")" -DQ3KILN_ARCHIVE=ON \
        "${@:2}"
}

run_cmake() {
    install_npm_packages
    local generator=()
    if [[ ! -f $build_folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -B "$build_folder" --log-level=WARNING "${generator[@]}" -DQ3KILN_PCH=ON "$@"
}

cores() {
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
}

build() {
    cmake --build "$build_folder" --parallel "$(cores)" --target "$@"
}

# Where scripts/libraries.sh builds the libraries for a system.
libraries_folder() {
    echo "${Q3KILN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/q3kiln}/$1"
}

# Installs what cmake/toolchains/SYSTEM.cmake names.
install_toolchain() {
    case $1 in
    windows) install_packages g++-mingw-w64-x86-64-posix wine wine64 ;;
    linux-aarch64) install_packages g++-aarch64-linux-gnu qemu-user ;;
    *)
        echo "error: the system is windows or linux-aarch64" >&2
        return 2
        ;;
    esac
    install_packages g++ cmake ninja-build dpkg-dev
}
