#!/usr/bin/env bash
# Builds for windows or linux-aarch64, and runs the C++ tests and the archive's under Wine or QEMU. Further arguments go
# to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3
configure_archive "$@" -DQ3KILN_TESTS=ON
build all
# Otherwise each test would wait for Wine to start.
[[ $1 != windows ]] || { wineserver --persistent=60 || true; wineboot; } &>/dev/null
ctest --test-dir "$build_folder" --parallel "$(cores)" --output-on-failure --no-tests=error --timeout 900
