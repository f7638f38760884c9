#!/usr/bin/env bash
# Checks formatting, then runs the linters and the type checker. Arguments narrow it to those files or folders.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# clang-tidy cannot read g++'s precompiled headers. Without them, it also finds the includes that are missing.
export build_folder='build-lint'
scope=("$@")
files_per_batch=8

# The project's files in scope whose names match a regular expression.
files() {
    local file
    git ls-files --cached --others --exclude-standard -- "${scope[@]}" | sort | while read -r file; do
        if [[ $file =~ $1 && -f $file ]]; then echo "$file"; fi
    done
}

# Much of clang-tidy's time goes on library headers, so files of one folder are checked as one translation unit.
# A batch that does not parse, because two files have the same private name, is halved. One check is the fewest
# that clang-tidy runs with.
tidy() {
    local file output status=0 command=(clang-tidy-19 -p "$build_folder" --quiet "$1")
    for file in "${@:2}"; do
        command+=(--extra-arg=-include "--extra-arg=$PWD/$file")
    done
    if (($# > 1)) && ! "${command[@]}" '--checks=-*,modernize-use-override' &>/dev/null; then
        tidy "${@:1:$#/2}" || status=1
        tidy "${@:$#/2+1}" || status=1
    elif ! output=$("${command[@]}" --checks=-bugprone-suspicious-include 2>&1); then
        echo "$output"
        status=1
    fi
    return $status
}
export -f tidy

# A line for each batch. Files of one folder share their compiler flags.
batches() {
    local folder
    files '\.cpp$' | xargs -r dirname | sort -u | sed '\,^core/platform/windows$,d' | while read -r folder; do
        files "^$folder/[^/]+\\.cpp\$" | xargs -n "$files_per_batch"
    done
}

install_packages git python3 clang-format-19 clang-tidy-19 shellcheck flake8 mypy libbenchmark-dev
install_packages libopenmpi-dev g++-mingw-w64-x86-64-posix
git rev-parse --git-dir >/dev/null
configure -DQ3KILN_TESTS=ON -DQ3KILN_BENCH=ON -DQ3KILN_PCH=OFF
# Clang does not know this option of g++'s.
sed -i 's/ -fstack-reuse=none//' "$build_folder/compile_commands.json"

echo "includes"
scripts/check_includes.py
echo "clang-format"
files '\.(cpp|h)$' | xargs -r clang-format-19 --dry-run --Werror
echo "shellcheck"
files '\.sh$|^\.ci/run$' | xargs -r shellcheck --external-sources
echo "flake8 and mypy"
files '\.py$' | xargs -r flake8 --max-line-length 120
# A folder at a time, since the engines' scripts share a name.
files '\.py$' | sed '/^tests\//d' | xargs -r dirname | sort -u | xargs -r -L 1 mypy --cache-dir "$build_folder/mypy"
echo "ESLint and tsc"
files '\.js$' | xargs -r node_modules/.bin/eslint --max-warnings 0
[[ -z $(files '\.js$') ]] || printf '%s\n' . bench | xargs -L 1 node_modules/.bin/tsc --project
echo "clang-tidy"
batches | xargs -r -L 1 -P "$(cores)" bash -c 'tidy "$@"' tidy
# What only Windows compiles is read with MinGW's headers, and with this system's for our libraries.
files '^core/platform/(windows/.*|connection)\.cpp$' | xargs -r -P "$(cores)" -I FILE clang-tidy-19 --quiet FILE -- \
    --target=x86_64-w64-mingw32 -std=c++20 -I . -I core/include -idirafter /usr/include
echo "No findings"
