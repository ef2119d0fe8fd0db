"""A loopback server that behaves like GitHub Pages: a sub-path, gzip, caching and open CORS."""

import gzip
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

# What is not listed is compressed already, and is sent as it is.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class PagesServer(ThreadingHTTPServer):
    """Serves `folder` at `url` from a thread, within a `with` block."""

    request_queue_size = 64

    def __init__(
        self, folder: Path, *, prefix: str = "/splitbench/", port: int = 0, max_age: int = 600
    ) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder = folder
        self.prefix = prefix
        self.url = f"http://127.0.0.1:{self.server_port}{prefix}"
        self.headers = {"Cache-Control": f"max-age={max_age}", "Access-Control-Allow-Origin": "*"}
        self.sent: list[tuple[str, int]] = []
        """The path and the bytes on the wire of each file that was served."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def read(self, name: str) -> bytes | None:
        """The content of the site's file `name`, if there is one."""
        path = (self.folder / name).resolve()
        found = path.is_relative_to(self.folder.resolve()) and path.is_file()
        return path.read_bytes() if found else None

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that leaves in the middle of a download is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            traceback.print_exc()


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Serve `folder` under a sub-path, and give its address."""
    with PagesServer(folder) as server:
        yield server.url


class _Handler(BaseHTTPRequestHandler):
    server: PagesServer

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        name = path.removeprefix(self.server.prefix) + ("index.html" if path.endswith("/") else "")
        body = self.server.read(name) if path.startswith(self.server.prefix) else None
        self.send_response(HTTPStatus.NOT_FOUND if body is None else HTTPStatus.OK)
        kind = _TYPES.get(Path(name).suffix)
        headers = {"Content-Type": kind or "application/octet-stream", **self.server.headers}
        if body is None:
            body = b"Not found\n"
            headers |= {"Content-Type": "text/plain", "Cache-Control": "no-store"}
        else:
            if kind and "gzip" in self.headers.get("Accept-Encoding", ""):
                body, headers["Content-Encoding"] = _compressed(body), "gzip"
            self.server.sent.append((name, len(body)))
        for field, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(field, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: a visit makes dozens of requests."""


@lru_cache(maxsize=64)
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=6)
