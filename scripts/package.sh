#!/usr/bin/env bash
# Builds the Debian packages q3kiln, q3kiln-mpi and libq3kiln-dev into build/deb/. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages dpkg-dev file libopenmpi-dev
configure "$@"
build q3kiln q3kiln-mpi
cpack --config build/CPackConfig.cmake
