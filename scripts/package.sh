#!/usr/bin/env bash
# Makes the files of a release. The release workflow calls it, and so can you. See docs/releasing.md.
set -euo pipefail

usage() {
  cat >&2 <<'END'
scripts/package.sh binary TARGET VIEWER OUT [OPTION…]   a wheel and an archive, around a built whyred.js; options are maturin's
scripts/package.sh try TARGET OUT                       installs those two in a temporary folder, and runs them
scripts/package.sh finish ADDRESS OUT                   the installer for a release at ADDRESS, and the checksums
END
  exit 2
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$(command -v python3 || command -v python || true)

# The archive holds the very binary that the wheel does.
binary() {
  local target=$1 viewer out work options=(--target "$1" "${@:4}")
  # Git's shell on Windows has paths that other programs do not know.
  viewer=$(cd "$(dirname "$2")" && { pwd -W 2>/dev/null || pwd; })/$(basename "$2")
  mkdir -p "$3"
  out=$(cd "$3" && pwd)
  work=$(mktemp -d)
  case $target in
    *-musl)
      local compiler=CC_${target//-/_}
      export "$compiler=${!compiler:-musl-gcc}"
      # A static binary runs on any Linux, so its wheel is tagged for both C libraries.
      options+=(--compatibility manylinux_2_17 musllinux_1_1)
      ;;
    *-msvc) export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=-Ctarget-feature=+crt-static ;;
  esac
  (cd "$root" && WHYRED_VIEWER=$viewer maturin build --locked --no-default-features --out "$work" "${options[@]}")
  "$python" -m zipfile --extract "$work"/*.whl "$work/wheel"
  mkdir "$work/archive"
  cp "$work"/wheel/*.data/scripts/whyred* "$root/README.md" "$root"/LICENSE-* "$work/archive"
  chmod +x "$work"/archive/whyred*
  (cd "$work/archive" && tar -czf - -- *) >"$out/whyred-$target.tar.gz"
  mv "$work"/*.whl "$out"
  rm -r "$work"
}

try() {
  local work command
  work=$(mktemp -d)
  tar -xzf - -C "$work" <"$2/whyred-$1.tar.gz"
  if [[ $1 == *-linux-* ]]; then file "$work/whyred" | grep 'static.* linked'; fi
  "$python" -m pip install --quiet --no-index --find-links "$2" --target "$work/wheel" whyred
  for command in "$work/whyred" "$work/wheel/bin/whyred"; do
    "$command" report "$root/static/sample.log" | grep '^Failed'
    "$command" html "$root/static/sample.log" --mask-secrets -o "$work/sample.html"
  done
  rm -r "$work"
}

finish() {
  [[ $1 =~ ^https?://[A-Za-z0-9._:/+-]+$ ]] || usage
  sed "s|^release=.*|release=\${WHYRED_RELEASE:-$1}|" "$root/scripts/install.sh" >"$2/install.sh"
  cd "$2"
  rm -f SHA256SUMS
  local sums
  sums=$(sha256sum -- *)
  echo "$sums" >SHA256SUMS
}

case "${1:-} $#" in
  "binary "[4-9] | "binary "??) binary "${@:2}" ;;
  "try 3") try "${@:2}" ;;
  "finish 3") finish "${@:2}" ;;
  *) usage ;;
esac
