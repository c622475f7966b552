"""Serves HTTP on the loopback address. Answers come from the site in memory; no request opens a file."""

import mimetypes
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from socketserver import TCPServer
from urllib.parse import parse_qsl, unquote

from benchpub.serve import overlay
from benchpub.serve.rebuilding import Preview, Rebuilder

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost")
LONGEST_WAIT = 1.0
"""Seconds. A browser has six connections for all its tabs, so none may be held for long."""
# Python's own table: on Windows, the system's may call a script plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int, rebuilder: Rebuilder) -> None:
        self.rebuilder = rebuilder
        super().__init__((LOOPBACK, port), _Handler)

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look this machine's name up.

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        # Another site could point its own name at this address, and then read the unpublished site.
        if self.headers.get("Host", "").partition(":")[0].lower() not in LOCAL_NAMES:
            return self.send_error(HTTPStatus.FORBIDDEN, "Open the preview as 127.0.0.1 or localhost")
        address, _, query = self.path.partition("?")
        path = unquote(address).removeprefix("/") + "index.html" * address.endswith("/")
        if path == overlay.VERSION_PATH:
            asked = dict(parse_qsl(query))
            return self._send(path, self._next_version(asked.get("page", ""), asked.get("version")).encode())
        if path in overlay.FILES:
            return self._send(path, overlay.FILES[path])
        return self._send_from_site(path)

    do_HEAD = do_GET

    def _wait_for_preview(self) -> Preview:
        rebuilder = self.server.rebuilder
        with rebuilder.changed:
            while rebuilder.shown is None:
                rebuilder.changed.wait()
            return rebuilder.shown

    def _next_version(self, page: str, seen: str | None) -> str:
        """Return a page's version as soon as it differs from `seen`, or else after `LONGEST_WAIT`."""
        changed = self.server.rebuilder.changed
        with changed:
            changed.wait_for(
                lambda: overlay.page_version(self._wait_for_preview(), page) != seen, LONGEST_WAIT
            )
            return overlay.page_version(self._wait_for_preview(), page)

    def _send_from_site(self, path: str) -> None:
        shown = self._wait_for_preview()
        data = shown.memory_site.read(path) if shown.memory_site else None
        if data is None:
            is_failed_page = shown.has_errors and path.endswith(".html")
            status = HTTPStatus.OK if is_failed_page else HTTPStatus.NOT_FOUND
            return self._send("missing.html", overlay.with_overlay(overlay.BLANK_PAGE, shown, path), status)
        # Only a browser that opens a page gets more than its bytes, so `benchpub verify` works here too.
        if path.endswith(".html") and (shown.has_errors or "text/html" in self.headers.get("Accept", "")):
            data = overlay.with_overlay(data, shown, path)
        return self._send(path, data)

    def _send(self, name: str, data: bytes, status: HTTPStatus = HTTPStatus.OK) -> None:
        kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        self.send_response(status)
        self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    def handle(self) -> None:
        """Answer a connection. A browser that reloads hangs up on it, which is no error."""
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass
