#!/usr/bin/env bash
# Makes the files of a release. The release workflow calls it, and so can you. See docs/releasing.md.
set -euo pipefail

usage() {
  cat >&2 <<'END'
scripts/package.sh binary TARGET VIEWER OUT [OPTION…]   a wheel and an archive, around a built whyred.js; options are maturin's
scripts/package.sh finish ADDRESS OUT                   the installer for a release at ADDRESS, and the checksums
END
  exit 2
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# The archive holds the very binary that the wheel does.
binary() {
  local target=$1 viewer out work python
  # Git's shell on Windows has paths that other programs do not know.
  viewer=$(cd "$(dirname "$2")" && { pwd -W 2>/dev/null || pwd; })/$(basename "$2")
  mkdir -p "$3"
  out=$(cd "$3" && pwd)
  work=$(mktemp -d)
  python=$(command -v python3 || command -v python)
  (cd "$root" && WHYRED_VIEWER=$viewer maturin build --locked --no-default-features --out "$work" "${@:4}")
  "$python" -m zipfile --extract "$work"/*.whl "$work/wheel"
  mkdir "$work/archive"
  cp "$work"/wheel/*.data/scripts/whyred* "$root/README.md" "$root"/LICENSE-* "$work/archive"
  chmod +x "$work"/archive/whyred*
  (cd "$work/archive" && tar -czf - -- *) >"$out/whyred-$target.tar.gz"
  mv "$work"/*.whl "$out"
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
  "finish 3") finish "${@:2}" ;;
  *) usage ;;
esac
