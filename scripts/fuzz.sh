#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [CPU seconds for each target] [target]...
# Fuzzes one target after another, and stops at the first finding. The corpus stays in build-fuzz for the next run.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(map shader bsp portals project rad wad pak wal material)

install_packages "${build_packages[@]}" clang-19 libclang-rt-19-dev llvm-19 time
cmake -B build-fuzz --log-level=ERROR -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_CXX_COMPILER=clang++-19 -DQ3KILN_FUZZ=ON -DQ3KILN_TESTS=OFF
cmake --build build-fuzz --parallel "$(cores)" --target fuzzer

# Every key, keyword and directive that the code knows.
grep -rhoE '"[_a-zA-Z$][_a-zA-Z0-9/]{2,30}"' --include='*.cpp' bsp |
    sort -u >build-fuzz/words.dict

for target in "${targets[@]}"; do
    corpus=build-fuzz/corpus/$target
    mkdir -p "$corpus" "fuzz/damaged/$target"
    # libFuzzer's own limit is on the wall clock. This one ends it, with its statistics, after that much CPU time.
    (
        ulimit -S -t "$seconds"
        /usr/bin/time -f "$target: %U s user, %S s system" -a -o build-fuzz/times.txt \
            build-fuzz/bin/fuzzer --target="$target" --seed="$corpus" "$corpus" -dict=build-fuzz/words.dict \
            -artifact_prefix="fuzz/damaged/$target/" -max_len=32768 -timeout=60 -rss_limit_mb=3072 \
            -report_slow_units=600 -print_final_stats=1
    )
done
