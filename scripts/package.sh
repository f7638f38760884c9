#!/usr/bin/env bash
# Makes the files that a release gives out. Arguments after the system go to CMake.
#
#     scripts/package.sh                                the Debian packages, in build/deb/, and the archive for linux
#     scripts/package.sh debian                         only those packages
#     scripts/package.sh windows|linux|linux-aarch64    an archive that needs nothing installed, in build-SYSTEM/archive/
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
*)
    configure_archive "$@"
    build q3kiln
    cpack --config "$build_folder/CPackConfig.cmake"
    ;;
esac
