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
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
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
      - run: scripts/package.sh binary "$TARGET" viewer/site/whyred.js release --release
      - run: scripts/package.sh try "$TARGET" release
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
          WHYRED_RELEASE=file://$PWD/release sh release/install.sh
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
