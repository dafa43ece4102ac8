"""Serves a chart repository on loopback: repository.py PORT FOLDER.

Below /private/ it wants the login ci:hunter2. Below /cut/, /swapped/, /denied/ and /gone/ it
serves the index well and the archives badly. Below /to-oci/ it serves that subfolder.
"""

import base64
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

LOGIN: str = "Basic " + base64.b64encode(b"ci:hunter2").decode()
FOLDER: Path = Path(sys.argv[2]).resolve()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = PurePosixPath(unquote(self.path))
        file = FOLDER / ("to-oci" if path.parent.name == "to-oci" else "") / path.name
        fault = path.parent.name if path.suffix == ".tgz" else ""
        is_locked_out = path.parent.name == "private" and self.headers["Authorization"] != LOGIN
        if is_locked_out or fault == "denied":
            return self.send_error(401)
        if not file.is_file() or fault == "gone":
            return self.send_error(404)
        body = (FOLDER / "web-0.1.0.tgz" if fault == "swapped" else file).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, format: str, *args: object) -> None:
        pass


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
