#!/usr/bin/env bash
# Builds q3kiln, then compiles, lights, exports and renders the demo level into build/demo/.
# Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

configure "$@"
build q3kiln
build/bin/q3kiln build maps/demo.map -o build/demo
build/bin/q3kiln render build/demo/demo.bsp --assets maps -o build/demo/demo.png
