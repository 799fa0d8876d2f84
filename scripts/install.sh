#!/bin/sh
# Installs the whyred command from a release, once its checksum has been checked.
#
#   WHYRED_RELEASE      the address of the release's files; a release's own copy of this script knows it
#   WHYRED_INSTALL_DIR  where to put the command; ~/.local/bin by default
set -eu

release=${WHYRED_RELEASE:-}
folder=${WHYRED_INSTALL_DIR:-$HOME/.local/bin}

fail() {
  echo "whyred was not installed. $*" >&2
  exit 1
}

fetch() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --max-time 300 --output "$work/$1" "$release/$1"
  else
    wget -q -T 20 -O "$work/$1" "$release/$1"
  fi || fail "$release/$1 could not be downloaded."
}

[ -n "$release" ] || fail "Set WHYRED_RELEASE to the address of a release's files."
binary=whyred
case "$(uname -s) $(uname -m)" in
  "Linux x86_64") target=x86_64-unknown-linux-musl ;;
  "Linux aarch64" | "Linux arm64") target=aarch64-unknown-linux-musl ;;
  "Darwin x86_64") target=x86_64-apple-darwin ;;
  "Darwin arm64") target=aarch64-apple-darwin ;;
  MINGW* | MSYS* | CYGWIN*) target=x86_64-pc-windows-msvc binary=whyred.exe ;;
  *) fail "There is no binary for $(uname -s) on $(uname -m). Build it with cargo install." ;;
esac
archive=whyred-$target.tar.gz

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fetch SHA256SUMS
fetch "$archive"
expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/SHA256SUMS")
actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$work/$archive")
[ "${actual%% *}" = "$expected" ] || fail "$archive does not have the checksum that SHA256SUMS lists."

tar -xzf "$work/$archive" -C "$work" "$binary"
mkdir -p "$folder"
# A copy that is running cannot be written to, but it can be replaced.
cp "$work/$binary" "$folder/.$binary.$$"
mv -f "$folder/.$binary.$$" "$folder/$binary"
echo "Installed $("$folder/$binary" --version) in $folder."
case ":$PATH:" in
  *":$folder:"*) ;;
  *) echo "That folder is not on your PATH." ;;
esac
