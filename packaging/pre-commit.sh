#!/usr/bin/env bash
# Runs `render` for pre-commit, and first downloads it into pre-commit's own clone of this repository.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
if [[ ! -x $clone/target/bin/render ]]; then
  origin=$(git config --file "$clone/.git/config" remote.origin.url)
  [[ $origin =~ ^git@([^:]+):(.*) ]] && origin=https://${BASH_REMATCH[1]}/${BASH_REMATCH[2]}
  "$clone/packaging/install.sh" "$origin" "$clone/target/bin"
fi
exec "$clone/target/bin/render" "$@"
