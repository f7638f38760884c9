#!/usr/bin/env bash
# Makes the archive for windows, linux or linux-aarch64, and tests it and the libraries that it was built from: under
# Wine or QEMU, if it is for another system. Further arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3
configure_archive "$@" -DQ3KILN_TESTS=ON
build all
# Otherwise each test would wait for Wine to start.
[[ $1 != windows ]] || { wineserver --persistent=60 || true; wineboot; } &>/dev/null
ctest --test-dir "$build_folder" --parallel "$(cores)" --output-on-failure --no-tests=error
