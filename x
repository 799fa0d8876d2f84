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
./x test          run the lints, the type check and every test
./x build         write the binary, the static viewer and a release archive to dist/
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
  cargo clippy --locked --workspace --all-targets -- --deny warnings
  CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+simd128 cargo clippy --locked --package whyred-app --package whyred-parser \
    --package whyred-scan --target wasm32-unknown-unknown --profile viewer-dev --target-dir "${CARGO_TARGET_DIR:-target}/viewer" -- --deny warnings
  shellcheck --external-sources x .ci/run scripts/*.sh
  npx eslint --max-warnings 0 .
  npx tsc
  npx tsc --project bench
}

test_all() {
  need_rust
  need_test_tools
  lint
  step "Running the Rust tests"
  cargo test --locked --workspace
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
  test) test_all ;;
  build)
    build
    archive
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
