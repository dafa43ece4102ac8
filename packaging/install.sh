#!/usr/bin/env bash
# install.sh REPOSITORY_URL FOLDER
# Puts the released `render` of this checkout's version into FOLDER, once its checksum is verified.
# CHARTWRIGHT_DOWNLOADS names a mirror: a URL under which the files of that release are.
set -euo pipefail
folder=$2
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$(dirname "$0")/../Cargo.toml")
downloads=${CHARTWRIGHT_DOWNLOADS:-${1%.git}/releases/download/v$version}

program=render
case "$(uname -s) $(uname -m)" in
  "Linux x86_64") target=x86_64-unknown-linux-gnu ;;
  "Linux aarch64") target=aarch64-unknown-linux-gnu ;;
  "Darwin x86_64") target=x86_64-apple-darwin ;;
  "Darwin arm64") target=aarch64-apple-darwin ;;
  MINGW*x86_64 | MSYS*x86_64) target=x86_64-pc-windows-msvc program=render.exe ;;
  *) echo "chartwright has no program for $(uname -sm): build one with cargo install" >&2; exit 1 ;;
esac
archive=chartwright-$version-$target.tar.gz

mkdir -p "$folder"
cd "$folder"
work=$(mktemp -d .download.XXXXXX)
trap 'rm -rf "$work"' EXIT
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$work/$file" --url "$downloads/$file" ||
    { echo "cannot download $file: is v$version released?" >&2; exit 1; }
done

if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
digest=$("${sum[@]}" <"$work/$archive")
grep -qxF "${digest%% *}  $archive" "$work/SHA256SUMS" ||
  { echo "$archive does not have the checksum that SHA256SUMS gives" >&2; exit 1; }
tar -xzf "$work/$archive" -C "$work" "$program"
mv "$work/$program" "$program"
