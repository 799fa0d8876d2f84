#!/usr/bin/env bash
# whyred's one script. Each command first sets up what it needs, and says so.
set -euo pipefail

caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

usage() {
  cat <<'END'
./x run [FILE…]   build, and open the viewer
./x check         run the lints, the type check and the native tests
./x test          run those, build, and run the browser tests
./x test-arm      run the SIMD tests for 64-bit ARM, in an emulator (Linux)
./x build         write the binary, the static viewer and a release archive to dist/
./x eval [DIR…]   score the causes on labelled logs (see docs/accuracy.md)
./x train DIR…    fit the weights that rank causes
./x bench         measure whyred beside its peers (Linux; see docs/performance.md)
END
}

build() {
  need_rust
  step "Building (the first time takes several minutes)"
  cargo build --locked --release --package whyred
  rm -rf dist
  mkdir dist
  cp "${CARGO_TARGET_DIR:-target}/release/whyred" dist/
  # The rules and weights are read when a log first needs them. A fault in them must stop the build.
  dist/whyred report accuracy/corpus/logs/gcc-undeclared.log >/dev/null
  dist/whyred unpack dist
}

archive() {
  local name
  name="$(dist/whyred --version | tr ' ' -)-$(rustc --print host-tuple)"
  mkdir "dist/$name"
  cp -R dist/whyred dist/whyred.html dist/site README.md LICENSE-* "dist/$name"
  tar -C dist -czf "dist/$name.tar.gz" "$name"
  rm -r "dist/${name:?}"
  step "Wrote dist/whyred, dist/site/, dist/whyred.html and dist/$name.tar.gz"
}

lint() {
  step "Linting"
  cargo fmt --all --check
  # In the profiles of the release, so that both use one build of the macros and build scripts.
  cargo clippy --locked --release --workspace --all-targets -- --deny warnings
  CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+simd128 cargo clippy --locked --package whyred-app --profile viewer \
    --target "$WASM" --target-dir "${CARGO_TARGET_DIR:-target}/viewer" -- --deny warnings
  shellcheck --external-sources x .ci/run scripts/*.sh accuracy/corpus/capture.sh
  actionlint .github/workflows/*.yml
  npx eslint --max-warnings 0 .
  npx tsc
  npx tsc --project bench
}

check() {
  need_rust
  need_lint_tools
  # Nothing here runs the page, so any script will do in its place, and the viewer is not compiled.
  local -x WHYRED_VIEWER=$PWD/static/boot.js
  lint
  step "Running the Rust tests"
  cargo test --locked --workspace --no-default-features
}

test_arm() {
  need_arm
  step "Running the SIMD tests for ARM"
  cargo test --locked --package whyred-scan --lib --target "$ARM" --ignore-rust-version \
    --target-dir "${CARGO_TARGET_DIR:-target}/arm"
}

test_all() {
  check
  need_browsers
  build
  archive
  step "Running the browser tests"
  npx playwright test
}

case "${1:-}" in
  run)
    build
    whyred=$PWD/dist/whyred
    cd "$caller"
    exec "$whyred" "${@:2}"
    ;;
  check) check ;;
  test) test_all ;;
  test-arm) test_arm ;;
  build)
    build
    archive
    ;;
  eval | train)
    need_rust
    cargo build --locked --release --package whyred-accuracy
    accuracy=$(cd "${CARGO_TARGET_DIR:-target}/release" && pwd)/whyred-accuracy
    cd "$caller"
    exec "$accuracy" "$@"
    ;;
  bench)
    need_bench_tools
    build
    WHYRED_CALLER=$caller exec node bench/main.js "${@:2}"
    ;;
  help | --help | -h) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
