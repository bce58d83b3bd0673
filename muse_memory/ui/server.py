"""HTTP on loopback. Any program or web page on the machine can reach the port, so all is checked."""

from __future__ import annotations

import json
import os
import secrets
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from muse_memory.errors import UserError
from muse_memory.record import parse_json
from muse_memory.ui import calls
from muse_memory.workspace import diagnostics

LARGEST_REQUEST = 8 * 1024 * 1024  # the largest topic, even if JSON escapes every character
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


# Not http.server's own server, which looks up the machine's name as it starts.
class Server(socketserver.ThreadingTCPServer):
    """Serves the memory that `start` can see."""

    allow_reuse_address = os.name != "nt"  # on Windows it lets another program take the port
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, start: str, port: int) -> None:
        self.start = start
        self.token = secrets.token_urlsafe(32)
        self.tickets: set[str] = set()
        # Read once, so that no request ever leads to a file.
        self.pages = {
            f"/{path.name}": (_TYPES[path.suffix], path.read_bytes())
            for path in Path(__file__).with_name("static").iterdir()
            if path.suffix in _TYPES
        }
        self.pages["/"] = self.pages.pop("/index.html")
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            problem = f"cannot listen on port {port}: {error.strerror}"
            raise UserError(problem, "leave --port out to get a free one") from None
        port = self.server_address[1]
        self.origin = f"http://127.0.0.1:{port}"
        self.url = f"{self.origin}/#token={self.token}"
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    def single_use_url(self) -> str:
        """For a browser's command line, which other accounts can read for as long as it runs."""
        path = f"/open/{secrets.token_urlsafe(32)}"
        self.tickets.add(path)
        return self.origin + path

    def handle_error(self, request: Any, client_address: Any) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, Exception) and not isinstance(error, OSError):  # else the page left
            diagnostics.report("ui", error)


class _Refusal(Exception):
    """Its arguments are the status and the reason."""


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30
    default_request_version = "HTTP/1.0"  # so that even a broken request line gets a status

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        try:
            body = self._body()  # first: closing with it unread could cut off the answer
            self._check_sender()
            if path.startswith("/api/"):
                self._call(path.removeprefix("/api/"), query, body)
            else:
                self._page(path)
        except _Refusal as refusal:
            self.send_error(*refusal.args)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_HEAD = do_GET

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not (length.isascii() and length.isdigit()):
            raise _Refusal(411, "send the body with a Content-Length")
        if len(length) > 9 or int(length) > LARGEST_REQUEST:
            raise _Refusal(413, "the request is over 8 MiB; a topic may have at most 1 MiB")
        return self.rfile.read(int(length))

    def _check_sender(self) -> None:
        """A site can point its own name at 127.0.0.1, or post here from its own page."""
        host = ", ".join(self.headers.get_all("Host", [])).lower()
        if host not in self.server.hosts:
            raise _Refusal(403, f"this server answers only at {self.server.origin}")
        if self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise _Refusal(403, "this server answers only its own page")

    def _page(self, path: str) -> None:
        if self.command not in ("GET", "HEAD"):
            raise _Refusal(405, "pages take only GET")
        if path.startswith("/open/"):
            try:
                self.server.tickets.remove(path)
            except KeyError:
                return self._send(303, "text/plain", b"", Location="/")
            return self._send(303, "text/plain", b"", Location=self.server.url)
        if path not in self.server.pages:
            raise _Refusal(404, "there is no such page")
        return self._send(200, *self.server.pages[path])

    def _call(self, name: str, query: str, body: bytes) -> None:
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        is_ours = secrets.compare_digest(token.encode(), self.server.token.encode())
        if scheme.lower() != "bearer" or not is_ours:
            raise _Refusal(401, "the token is missing or wrong; open the URL that `ui` printed")
        given: dict[str, Any] = dict(parse_qsl(query, keep_blank_values=True))
        if self.command == "POST":
            if self.headers.get_content_type() != "application/json":
                raise _Refusal(415, "send the body as application/json")
            if not (fields := parse_json(body)):
                raise _Refusal(400, "the body must be a JSON object with the call's arguments")
            given.update(fields)
        self._send_json(*calls.answer(self.server.start, self.command, name, given))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Also for what the base class refuses, in the place of its HTML."""
        self._send_json(code, {"error": (message or HTTPStatus(code).phrase)[:200]})

    def _send_json(self, status: int, data: object) -> None:
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        self._send(status, "application/json", json.dumps(data).encode(), **challenge)

    def _send(self, status: int, kind: str, body: bytes, **headers: str) -> None:
        self.send_response_only(status)
        headers.update({"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))})
        for name, value in {**_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A request's line may hold what was searched for."""
