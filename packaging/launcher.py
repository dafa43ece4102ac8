"""Runs `render` under the package's own name, which is the one that `uvx` and `pipx run` look for."""

import os
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    program = next(str(file.locate()) for file in files("chartwright") or [] if file.stem == "render")
    if os.name == "nt":
        sys.exit(subprocess.call([program, *sys.argv[1:]]))
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
