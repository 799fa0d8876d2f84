# shellcheck shell=bash
# Finds or installs what ./x needs. Nothing that is already there is touched.

readonly RUST_VERSION=1.96.0
readonly OLDEST_RUST_MINOR=95
readonly WASM=wasm32-unknown-unknown
readonly ARM=aarch64-unknown-linux-gnu
# The newest that was found on conda-forge with that target. It is enough for scan/.
readonly ARM_RUST_VERSION=1.94.0
readonly TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/whyred

step() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

rust_is_recent() {
  has rustc && (($(rustc --version | cut -d. -f2) >= OLDEST_RUST_MINOR))
}

rust_is_usable() {
  rust_is_recent && [[ -d $(rustc --print target-libdir --target "$WASM") ]]
}

# Your own toolchain if it has the wasm32 target; else a private one from conda-forge; else rustup adds the target.
need_rust() {
  local private=$TOOLS/rust-$RUST_VERSION
  has cc || install_packages "a C compiler, which Rust links with" build-essential
  if rust_is_usable; then return; fi
  if [[ ! -x $private/bin/rustc ]] && has micromamba; then
    step "Installing Rust $RUST_VERSION with the $WASM target from conda-forge, in $private"
    micromamba create --yes --quiet --prefix "$private" --channel conda-forge \
      "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION"
  fi
  if [[ -x $private/bin/rustc ]]; then
    export PATH=$private/bin:$PATH
  elif has rustup && rust_is_recent; then
    step "Adding the $WASM target with rustup"
    rustup target add "$WASM"
  elif has rustup; then
    step "Installing Rust $RUST_VERSION with rustup, beside your default toolchain"
    rustup toolchain install "$RUST_VERSION" --profile default --target "$WASM" --no-self-update
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
  fi
  rust_is_usable || fail "whyred needs Rust 1.$OLDEST_RUST_MINOR or later with the $WASM target. Install rustup or micromamba, and run this again."
}

# install_packages WHAT DEBIAN_PACKAGE…
install_packages() {
  local what=$1 as_root=()
  shift
  has apt-get || fail "Install $what, and run this again."
  ((EUID == 0)) || as_root=(sudo)
  step "Installing $what with apt: $*"
  "${as_root[@]}" apt-get update --quiet=2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "$@" >/dev/null
}

# The tests find the browsers through CHROMIUM and FIREFOX, which you may set yourself.
need_chromium() {
  local names=(chromium chromium-browser google-chrome)
  [[ -n ${CHROMIUM:-} ]] || command -v "${names[@]}" >/dev/null || install_packages "Chromium (or set CHROMIUM)" chromium fonts-dejavu-core
  export CHROMIUM=${CHROMIUM:-$(command -v "${names[@]}" | sed -n 1p)}
}

need_firefox() {
  local names=(firefox-esr firefox)
  [[ -n ${FIREFOX:-} ]] || command -v "${names[@]}" >/dev/null || install_packages "Firefox (or set FIREFOX)" firefox-esr
  export FIREFOX=${FIREFOX:-$(command -v "${names[@]}" | sed -n 1p)}
}

need_webkit() {
  [[ $(uname) != Linux ]] || { has WebKitWebDriver && has xvfb-run; } ||
    install_packages "WebKit's driver and a virtual screen" webkit2gtk-driver xvfb xauth
}

# A toolchain for 64-bit ARM Linux, and an emulator to run what it builds.
need_arm() {
  local private=$TOOLS/rust-$ARM_RUST_VERSION-arm
  { has aarch64-linux-gnu-gcc && has qemu-aarch64; } ||
    install_packages "a linker and an emulator for ARM" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
  if [[ ! -x $private/bin/rustc ]] && has micromamba; then
    step "Installing Rust $ARM_RUST_VERSION with the $ARM target from conda-forge, in $private"
    micromamba create --yes --quiet --prefix "$private" --channel conda-forge \
      "rust=$ARM_RUST_VERSION" "rust-std-$ARM=$ARM_RUST_VERSION"
  fi
  if [[ -x $private/bin/rustc ]]; then export PATH=$private/bin:$PATH; else rustup target add "$ARM"; fi
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
}

# need_node_packages FOLDER
need_node_packages() {
  has npm || install_packages "Node.js 20 or later" nodejs npm
  if [[ ! $1/node_modules/.package-lock.json -nt $1/package-lock.json ]]; then
    step "Installing npm packages in $1/node_modules"
    (cd "$1" && npm ci --no-audit --no-fund --loglevel error)
  fi
}

need_actionlint() {
  local private=$TOOLS/actionlint
  if has actionlint; then return; fi
  if [[ ! -x $private/bin/actionlint ]]; then
    has micromamba || fail "Install actionlint, or micromamba to fetch it, and run this again."
    step "Installing actionlint from conda-forge, in $private"
    micromamba create --yes --quiet --prefix "$private" --channel conda-forge actionlint
  fi
  export PATH=$PATH:$private/bin
}

need_lint_tools() {
  has shellcheck || install_packages "ShellCheck" shellcheck
  need_actionlint
  need_node_packages .
  need_node_packages bench
}

need_browsers() {
  need_chromium
  need_firefox
  need_webkit
}

need_bench_tools() {
  has lnav || install_packages "lnav" lnav
  [[ -x /usr/bin/time ]] || install_packages "GNU time" time
  need_chromium
  need_node_packages .
  need_node_packages bench
}
