#!/usr/bin/env bash
# The Action's first step. It takes a whyred that is installed, else this version's release, else builds one.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml" | tr -d '\r')
folder=${RUNNER_TEMP:?}/whyred-bin

found() {
  echo "binary=$1" >>"$GITHUB_OUTPUT"
  exit 0
}

for binary in "$(command -v whyred || true)" "$folder/whyred"; do
  if [[ -n $binary ]] && "$binary" github-action report --help >/dev/null 2>&1; then found "$binary"; fi
done

if [[ -n ${WHYRED_REPOSITORY:-} ]] &&
  WHYRED_RELEASE="$GITHUB_SERVER_URL/$WHYRED_REPOSITORY/releases/download/v$version" WHYRED_INSTALL_DIR=$folder \
    sh "$root/scripts/install.sh"; then
  found "$folder/whyred"
fi

echo "::notice title=whyred::No release $version could be had for this runner, so whyred is built. That takes minutes."
if bash "$root/x" build; then found "$root/dist/whyred"; fi
echo "::warning title=whyred::whyred could be neither downloaded nor built, so this run has no report."
