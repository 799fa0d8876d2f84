# A tag such as v0.2.0 makes a release. Run by hand, it builds the same files and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The viewer is the same on every platform, so it is built once.
  viewer:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: ./x build
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(dist/whyred --version)" = "whyred ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: viewer
          path: |
            dist/site/whyred.js
            dist/whyred.html

  binary:
    needs: viewer
    strategy:
      fail-fast: false
      matrix:
        include:
          # A static binary runs on any Linux, so its wheel is tagged for both C libraries.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, options: --compatibility manylinux_2_17 musllinux_1_1 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, options: --compatibility manylinux_2_17 musllinux_1_1 }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      OPTIONS: ${{ matrix.options }}
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v7
        with: { name: viewer, path: viewer }
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Install Rust and maturin
        run: |
          source scripts/setup.sh
          rustup toolchain install "$RUST_VERSION" --profile minimal --target "$TARGET" --no-self-update
          rustup default "$RUST_VERSION"
          pipx install 'maturin>=1.9,<2'
      - name: Build
        run: |
          read -ra options <<<"$OPTIONS"
          scripts/package.sh binary "$TARGET" viewer/site/whyred.js release --release --target "$TARGET" ${options[@]+"${options[@]}"}
      - name: Try the wheel
        run: |
          pipx install release/*.whl
          whyred report --json static/sample.log | grep '"verdict":"failed"' >/dev/null
          whyred html static/sample.log -o "$RUNNER_TEMP/sample.html"
      - uses: actions/upload-artifact@v7
        with: { name: "binary-${{ matrix.target }}", path: release }

  release:
    if: github.ref_type == 'tag'
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v7
        with: { pattern: binary-*, merge-multiple: true, path: release }
      - uses: actions/download-artifact@v7
        with: { name: viewer, path: viewer }
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cp viewer/whyred.html release/
          scripts/package.sh finish "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" release
          gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes

  # It needs a trusted publisher on PyPI, and then the repository variable PUBLISH_WHEELS set to true.
  wheels:
    if: vars.PUBLISH_WHEELS == 'true'
    needs: release
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with: { pattern: binary-*, merge-multiple: true, path: dist }
      - run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
