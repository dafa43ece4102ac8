#!/usr/bin/env python3
"""Packs a built `render` in each form that is distributed: an archive, a wheel and Helm plugins."""

import argparse
import base64
import gzip
import hashlib
import io
import tarfile
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
SUMMARY = "Renders, checks and tests Helm charts"

# For x86-64 Linux the program is static. For Arm it needs the C library of the machine that builds it.
WHEEL_PLATFORMS = {
    "x86_64-unknown-linux-gnu": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "aarch64-unknown-linux-gnu": "manylinux_2_35_aarch64",
    "x86_64-apple-darwin": "macosx_10_12_x86_64",
    "aarch64-apple-darwin": "macosx_11_0_arm64",
    "x86_64-pc-windows-msvc": "win_amd64",
}

Files = dict[str, bytes]


def mode(name: str) -> int:
    return 0o100755 if Path(name).stem == "render" else 0o100644


def tar_gz(files: Files) -> bytes:
    """The same files give the same bytes."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), mode(name)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), compresslevel=6, mtime=0)


def wheel(program: Files, licences: Files, platforms: str) -> bytes:
    info = f"chartwright-{VERSION}.dist-info"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms.split("."))
    metadata = [
        "Metadata-Version: 2.4",
        "Name: chartwright",
        f"Version: {VERSION}",
        f"Summary: {SUMMARY}",
        "License-Expression: MIT OR Apache-2.0",
        *(f"License-File: {name}" for name in licences),
        "Requires-Python: >=3.8",
        "Description-Content-Type: text/markdown",
    ]
    files = {f"chartwright-{VERSION}.data/scripts/{name}": content for name, content in program.items()}
    files["chartwright.py"] = (HERE / "launcher.py").read_bytes()
    files |= {f"{info}/licenses/{name}": content for name, content in licences.items()}
    files[f"{info}/METADATA"] = "\n".join([*metadata, "", ""]).encode() + (ROOT / "README.md").read_bytes()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: chartwright\nRoot-Is-Purelib: false\n{tags}".encode()
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nchartwright = chartwright:main\n"
    record = [f"{name},sha256={wheel_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, mode(name) << 16  # Unix, so that the mode counts
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def wheel_digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def packages(binary: Path, target: str) -> Files:
    program = {"render.exe" if "windows" in target else "render": binary.read_bytes()}
    licences = {name: (ROOT / name).read_bytes() for name in ("LICENSE-APACHE", "LICENSE-MIT")}
    platforms = WHEEL_PLATFORMS[target]
    made = {
        f"chartwright-{VERSION}-{target}.tar.gz": tar_gz(program | licences | {"README.md": (ROOT / "README.md").read_bytes()}),
        f"chartwright-{VERSION}-py3-none-{platforms}.whl": wheel(program, licences, platforms),
    }
    manifest = (HERE / "plugin.yaml").read_text().replace("VERSION", VERSION)
    for helm, arguments in (("helm3", '[--helm-version, "3"]'), ("helm4", "[]")):
        plugin = {"plugin.yaml": manifest.replace("ARGUMENTS", arguments).encode()} | program | licences
        files = {f"render/{name}": content for name, content in plugin.items()}
        made[f"render-{VERSION}-{helm}-{target}.tgz"] = tar_gz(files)
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="such as target/dist/render")
    parser.add_argument("target", choices=WHEEL_PLATFORMS, help="what it was built for")
    parser.add_argument("folder", type=Path, help="where the packages and their SHA256SUMS go")
    options = parser.parse_args()

    made = packages(options.binary, options.target)
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in made.items())
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, content in (made | {"SHA256SUMS": sums.encode()}).items():
        partial = options.folder / f".{name}.partial"
        partial.write_bytes(content)
        partial.replace(options.folder / name)


if __name__ == "__main__":
    main()
