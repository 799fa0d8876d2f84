#!/usr/bin/env bash
# Runs the scenarios with the real tools, which must be on PATH, and writes logs/ and labels.jsonl.
#
#   capture.sh [PATTERN]    only those that have no log yet, or whose name fits, such as 'pytest-*'
#
# A scenario starts with `=== tool-fault: NAME`, where NAME is what the headline must hold, or with
# `=== tool-case passes`. Its lines are a script, run by `bash -e` in an empty folder, with no network.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
wanted=${1:-*}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# put FILE LINE…
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

# Starts a server on loopback that answers with the status that the path names, and sets URL.
serve() {
  put .server.py 'import http.server as h' 'class H(h.BaseHTTPRequestHandler):' \
    '    def do_GET(s): s.send_error(int(s.path.split("/")[1]))' '    def log_message(*a): pass' \
    's = h.HTTPServer(("127.0.0.1", 0), H); print(s.server_port, flush=True); s.serve_forever()'
  read -r port < <(exec python3 .server.py)
  server=$!
  trap 'kill "$server"' EXIT
  export URL=http://127.0.0.1:$port no_proxy=127.0.0.1
}

repository() {
  git init -q -b main .
  git config user.name ci
  git config user.email ci@example.com
}
export -f put serve repository

# Where this machine keeps the project and its tools is no part of a capture.
anonymous() {
  local python node
  python=$(python3 -c 'import sys; print(sys.prefix, sys.base_prefix)')
  node=$(realpath "$(command -v mocha)")
  sed -e "s|$scratch/shop|/home/runner/work/shop/shop|g; s|$scratch|/home/runner|g" \
    -e "s|${python% *}|/opt/venv|g; s|${python#* }|/opt/python|g; s|${node%%/node_modules/*}|/opt/node|g" \
    -e "s|\.\./[^ ]*/node_modules/|/opt/node/node_modules/|g; s|$(rustc --print sysroot)|/opt/rust|g; s|$HOME/|/home/runner/|g"
}

# A failure is framed as a step of GitHub Actions. A pass stays bare, so that only its words can give a verdict.
capture() {
  local name=$1 fact=$2 status=0
  rm -rf "$scratch/shop"
  mkdir "$scratch/shop"
  (cd "$scratch/shop" && LC_ALL=C.UTF-8 NO_COLOR=1 npm_config_offline=true npm_config_cache=$scratch/.npm \
    PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1 UV_OFFLINE=1 UV_NO_CONFIG=1 CARGO_NET_OFFLINE=true \
    PRE_COMMIT_HOME=$scratch/.cache bash -e ../ci.sh) >"$scratch/output" 2>&1 </dev/null || status=$?
  if [[ -n $fact && $status == 0 || -z $fact && $status != 0 ]] || ! grep -qF -- "${fact:- }" "$scratch/output"; then
    echo "$name did not end as planned (status $status): $(tail -n 3 "$scratch/output")" >&2
    rm -f "logs/$name.log"
  elif [[ -z $fact ]]; then
    anonymous <"$scratch/output" >"logs/$name.log"
  else
    {
      printf '##[group]Run ./ci.sh\n./ci.sh\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n'
      anonymous <"$scratch/output" | awk 1
      echo "##[error]Process completed with exit code $status."
    } >"logs/$name.log"
  fi
}

awk -v folder="$scratch" '/^=== / { close(file); sub(/:$/, "", $2); file = folder "/" $2 ".sh"; next } { print >file }' scenarios/*.txt
grep -h '^=== ' scenarios/*.txt | while read -r _ name fact; do
  [[ $name == *: ]] || fact=
  name=${name%:}
  cp "$scratch/$name.sh" "$scratch/ci.sh"
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $name != $wanted && -f logs/$name.log ]] || capture "$name" "$fact"
  [[ ! -f logs/$name.log ]] || jq -cn --arg name "$name" --arg fact "$fact" \
    '{log: "logs/\($name).log", project: ($name | split("-")[0])}
     + if $fact == "" then {verdict: "passed"} else {verdict: "failed", says: [$fact]} end'
done >"$scratch/labels.jsonl"
mv "$scratch/labels.jsonl" .
