#!/usr/bin/env bash
# Makes the files that a release gives out. Arguments after the system go to CMake.
#
#     scripts/package.sh                          Debian packages in build/deb/, and a tarball in build/archive/
#     scripts/package.sh debian|linux             only one of those
#     scripts/package.sh windows|linux-aarch64    a cross build's archive, in build-SYSTEM/archive/
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

case ${1:--} in
-*)
    scripts/package.sh debian "$@"
    scripts/package.sh linux
    ;;
debian)
    install_packages dpkg-dev file libopenmpi-dev
    configure "${@:2}"
    build q3kiln q3kiln-mpi
    cpack --config build/CPackConfig.cmake
    ;;
linux)
    install_packages patchelf
    configure "${@:2}"
    build q3kiln
    scripts/linux_archive.sh build build/archive
    ;;
*)
    configure_archive "$@"
    build q3kiln
    cpack --config "$build_folder/CPackConfig.cmake"
    ;;
esac
