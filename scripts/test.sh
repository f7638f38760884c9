#!/usr/bin/env bash
# Builds q3kiln and its tests, and runs them. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

command -v chromium >/dev/null || install_packages chromium
install_packages libopenmpi-dev openmpi-bin
install_packages locales
install_packages python3 python3-numpy blender
install_packages bash-completion dpkg-dev file fish git patchelf zsh
configure -DQ3KILN_TESTS=ON "$@"
build all
ctest --test-dir build --parallel "$(cores)" --output-on-failure --no-tests=error
node --test tests/web/*.test.js
