name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/test.sh -DQ3KILN_WERROR=ON
      - run: scripts/lint.sh
      - run: scripts/package.sh linux
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/archive/q3kiln-*

  # These are built on Debian, from its source packages.
  cross:
    strategy:
      fail-fast: false
      matrix:
        system: [windows, linux-aarch64]
    runs-on: ubuntu-latest
    container: debian:12
    env:
      Q3KILN_CACHE: /var/cache/q3kiln
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/q3kiln
          key: ${{ matrix.system }}-${{ hashFiles('scripts/libraries.sh', 'cmake/toolchains/*') }}
      - run: scripts/test_cross.sh "$SYSTEM"
      - run: scripts/package.sh "$SYSTEM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: build-${{ matrix.system }}/archive/q3kiln-*

  zip-on-windows:
    needs: cross
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - run: python tests/package/archive_test.py q3kiln-*.zip
        shell: bash

  vcpkg:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, preset: msvc }
          - { os: windows-latest, preset: clang-cl }
          - { os: macos-latest, preset: vcpkg }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PRESET: ${{ matrix.preset }}
      VCPKG_ROOT: ${{ github.workspace }}/build-tools/vcpkg
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/build-tools/cache,readwrite
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-tools/vcpkg
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: build-tools/cache
          key: ${{ matrix.os }}-${{ hashFiles('vcpkg.json') }}
      - uses: ilammy/msvc-dev-cmd@v1
      - run: npm ci
      - run: cmake --preset "$PRESET"
      - run: cmake --build --preset "$PRESET"
      - run: ctest --preset "$PRESET" --parallel 4
      - if: runner.os == 'macOS'
        run: cpack --config "build-$PRESET/CPackConfig.cmake"
      - if: runner.os == 'macOS'
        uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build-${{ matrix.preset }}/archive/q3kiln-*

  release:
    if: github.ref_type == 'tag'
    needs: [debian, zip-on-windows, vcpkg]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes q3kiln-*
        env:
          GH_TOKEN: ${{ github.token }}
