#!/usr/bin/env bash
# Builds everything with Clang and its address and undefined-behaviour sanitizers in build-sanitize/, and runs CTest's
# tests, but for those of the packages. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build_folder='build-sanitize'
flags=(-O1 -g1 '-fsanitize=address,undefined' -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

install_packages clang-19 libclang-rt-19-dev llvm-19
CC=clang-19 CXX=clang++-19 configure -DQ3KILN_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="${flags[*]}" "$@"
build all
export LSAN_OPTIONS="suppressions='$PWD/tests/leaks.supp'"
ctest --test-dir "$build_folder" --parallel "$(cores)" --output-on-failure --no-tests=error --label-exclude package
