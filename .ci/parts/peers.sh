# shellcheck shell=bash
# `peer NAME PACKAGE…` installs packages of conda-forge once, and prints the folder of their programs.
peer() {
  local prefix=${PEERS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/chart-peers}/$1
  [[ -d $prefix/conda-meta ]] || micromamba create -q -y -p "$prefix" -c conda-forge "${@:2}" >&2
  echo "$prefix/bin"
}

# `expect WHAT FOUND WANTED`
expect() {
  [[ $2 == "$3" ]] || { printf 'FAILED: %s\n  found:  %s\n  wanted: %s\n' "$@" >&2; exit 1; }
  echo "ok: $1"
}
