#!/usr/bin/env bash
# Builds the static libraries that an archive's program holds, from Debian's source packages:
#
#     scripts/libraries.sh windows|linux-aarch64
#
# They go into a folder outside the repository, and each is built once.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

system=${1:-}
install_toolchain "$system"
root=$(libraries_folder "$system")
work=$root/work
prefix=$root/usr
mkdir -p "$work/lists/partial" "$work/sources.d" "$prefix/include"

# apt, with lists of its own: the machine's sources, and the source packages of each.
apt_get() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/sources.d" -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= "$@"
}

update_lists() {
    local file
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        [[ ! -f $file ]] || sed -E 's/^Types:.*/Types: deb deb-src/; s/^deb (.*)/&\ndeb-src \1/' "$file" >"$work/sources.d/${file##*/}"
    done
    # One unreachable source fails the update, although the others may have all that is needed.
    apt_get update || true
}

# Unpacks a source package into source/, with Debian's patches. Some mirrors lack the sources of security updates.
unpack() {
    apt_get source --download-only "$1" || apt_get source --download-only "$1/$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)"
    dpkg-source --no-check --extract ./*.dsc source
    keep_licence "$1" source/debian/copyright
}

# Installs a package that has only headers, which are the same for every system.
take_headers() {
    apt_get download "$1"
    dpkg-deb --extract ./*.deb "$root"
}

# The archive takes the licences from there. Arguments are a name, and the files that make up its text.
keep_licence() {
    mkdir -p "$prefix/share/doc/$1"
    cat "${@:2}" >"$prefix/share/doc/$1/copyright"
}

build_with_cmake() {
    cmake -S source -B build -G Ninja --log-level=WARNING -Wno-dev --toolchain "$repository/cmake/toolchains/$system.cmake" \
        -DQ3KILN_LIBRARIES="$root" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
        --no-warn-unused-cli "$@"
    cmake --build build --parallel "$(cores)" --target install
}

# For a library without a usable CMakeLists.txt: its name, then its sources and its public headers.
build_plainly() {
    cat >source/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project($1 C)
add_library($1 $2)
target_include_directories($1 PRIVATE . $prefix/include)
install(TARGETS $1)
install(FILES $3 TYPE INCLUDE)
END
    build_with_cmake
}

make_zlib() {
    unpack zlib
    build_plainly z "$(cd source && echo ./*.c contrib/minizip/{ioapi,unzip}.c)" "zlib.h zconf.h contrib/minizip/ioapi.h contrib/minizip/unzip.h"
}

make_libdeflate() {
    unpack libdeflate
    build_plainly deflate "$(cd source && echo lib/*.c lib/*/*.c)" libdeflate.h
}

make_libwebp() {
    unpack libwebp
    build_with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
}

make_libsquish() {
    unpack libsquish
    build_with_cmake -DBUILD_SQUISH_WITH_{OPENMP,SSE2}=OFF
}

make_libzip() {
    unpack libzip
    build_with_cmake -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA}=OFF \
        -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF
}

make_fmt() {
    unpack fmtlib
    build_with_cmake -DFMT_{DOC,TEST}=OFF
}

make_meshoptimizer() {
    unpack meshoptimizer
    build_with_cmake
}

make_tinyexr() {
    unpack tinyexr
    sed -i 's/tinyexr SHARED/tinyexr/' source/CMakeLists.txt
    build_with_cmake
}

make_cpp-httplib() {
    unpack cpp-httplib
    build_with_cmake -DHTTPLIB_USE_{OPENSSL,ZLIB,BROTLI}_IF_AVAILABLE=OFF
}

make_googletest() {
    unpack googletest
    build_with_cmake -DCMAKE_CXX_FLAGS_RELEASE=
}

make_onetbb() {
    unpack onetbb
    build_with_cmake -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
    sed -i '1i find_package(Threads REQUIRED)' "$prefix/lib/cmake/TBB/TBBConfig.cmake"
}

make_assimp() {
    unpack assimp
    # Debian's patch asks for Draco, which only compressed glTF needs. minizip is in our zlib.
    sed -i '/draco *CONFIG REQUIRED/d' source/code/CMakeLists.txt source/cmake-modules/assimp-plain-config.cmake.in
    sed -i '/use_pkgconfig(UNZIP/c set(UNZIP_FOUND TRUE)' source/CMakeLists.txt
    build_with_cmake -DCMAKE_CXX_FLAGS="-I$prefix/include" -DASSIMP_NO_EXPORT=ON \
        -DASSIMP_{BUILD_ZLIB,BUILD_TESTS,BUILD_ASSIMP_TOOLS,WARNINGS_AS_ERRORS,BUILD_ALL_IMPORTERS_BY_DEFAULT}=OFF \
        -DASSIMP_BUILD_{3DS,ASE,COLLADA,FBX,GLTF,IQM,LWO,MD2,MD3,MD5,MDC,MDL,MS3D,OBJ,PLY,SMD,STL}_IMPORTER=ON
}

# Runs a command in a folder of its own, unless it has been run as it now stands.
# Its output is shown only if it fails.
once() {
    local name=$1 recipe
    shift
    recipe=$(declare -f "$1" | cksum)
    [[ $(cat "$work/$name.done" 2>/dev/null) != "$recipe" ]] || return 0
    echo "Building $name for $system"
    [[ -n ${listed:-} ]] || update_lists >"$work/lists.log" 2>&1
    listed=yes
    rm -rf "${work:?}/$name/source"
    mkdir -p "$work/$name"
    log=$work/$name.log
    trap 'tail -n 40 "$log" >&2' EXIT
    (
        cd "$work/$name"
        "$@"
    ) >"$log" 2>&1
    trap - EXIT
    rm -rf "${work:?}/$name"
    echo "$recipe" >"$work/$name.done"
}

repository=$PWD
for package in libcli11-dev libeigen3-dev libfast-float-dev libglm-dev libstb-dev libtinygltf-dev libtomlplusplus-dev \
    libutfcpp-dev nlohmann-json3-dev; do
    once "$package" take_headers "$package"
done
for library in zlib libdeflate libwebp libsquish libzip fmt meshoptimizer tinyexr cpp-httplib googletest onetbb assimp; do
    once "$library" "make_$library"
done

# What the compiler links, and the texts that Debian's files only name.
keep_licence gcc-runtime "/usr/share/doc/gcc-$(gcc -dumpversion)-base/copyright"
if [[ $system == windows ]]; then
    keep_licence mingw-w64 /usr/share/doc/mingw-w64-common/copyright
else
    keep_licence glibc /usr/share/doc/libc6/copyright
fi
for licence in Apache-2.0 GPL-3 LGPL-2.1 MPL-2.0; do
    keep_licence "$licence" "/usr/share/common-licenses/$licence"
done
