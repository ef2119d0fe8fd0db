"""A server on the loopback address that answers file requests as the Hugging Face Hub does."""

import hashlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

TOKEN = "hf_stand_in"


@dataclass
class Repository:
    revisions: dict[str, dict[str, bytes]]
    gated: bool = False
    claimed_size: int | None = None
    failures: list[int] = field(default_factory=list)
    """Statuses to answer, one for each request, before behaving."""


class StandInHub(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories: dict[str, Repository] = {}
        self.requests: list[str] = []

    def add(self, hub_id: str, files: dict[str, bytes], **options) -> Repository:
        self.repositories[hub_id] = Repository({"main": files}, **options)
        return self.repositories[hub_id]

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandInHub

    def do_HEAD(self) -> None:
        self._answer()

    def do_GET(self) -> None:
        self.wfile.write(self._answer())

    def log_message(self, *_: object) -> None:
        pass

    def _answer(self) -> bytes:
        self.server.requests.append(f"{self.command} {self.path}")
        status, headers, body = self._look_up()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        return body

    def _look_up(self) -> tuple[int, dict[str, object], bytes]:
        hub_id, _, rest = self.path.removeprefix("/").partition("/resolve/")
        revision, _, filename = map(unquote, rest.partition("/"))
        repository = self.server.repositories.get(hub_id)
        if repository is None:
            return 401, {"X-Error-Message": "Invalid username or password."}, b""
        if repository.failures:
            return repository.failures.pop(), {}, b""
        authorization = self.headers["Authorization"]
        if repository.gated and authorization != f"Bearer {TOKEN}":
            return 403 if authorization else 401, {"X-Error-Code": "GatedRepo"}, b""
        if revision not in repository.revisions:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        files = repository.revisions[revision]
        commit = {"X-Repo-Commit": hashlib.sha1(repr(files).encode()).hexdigest()}
        if filename not in files:
            return 404, {"X-Error-Code": "EntryNotFound", **commit}, b""
        body = files[filename]
        size = repository.claimed_size or len(body)
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        return 200, {"ETag": etag, "Content-Length": size, **commit}, body
