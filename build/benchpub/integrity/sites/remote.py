"""Reads a site behind a URL. The server is not trusted to answer, to answer in time, or to stop."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar
from urllib.parse import quote

import httpx

from benchpub import __version__
from benchpub.integrity.manifest import MANIFEST, parse_manifest
from benchpub.integrity.sites.findings import FileError
from benchpub.integrity.sites.site import read_site_file
from benchpub.pages.paths import NOT_FOUND
from benchpub.study.problems import Place, StudyError

T = TypeVar("T")

TIMEOUT_SECONDS = 10.0
SLOWEST_BYTES_PER_SECOND = 4096
PAUSES = (0.25, 1.0)
"""In seconds, before the second and third attempts."""
LONGEST_PAUSE = 300
"""In seconds, the longest `Retry-After` that is waited out."""
MOST_FOLDERS_UP = 16
MOST_REDIRECTS = 10
MOST_FAILURES_IN_A_ROW = 16
_TEMPORARY_STATUSES = {408, 425, 429, 500, 502, 503, 504}


class _TryAgainError(Exception):
    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


class RemoteSite:
    """Reads the files of a site over HTTP. Several threads may use it at once."""

    def __init__(self, url: str) -> None:
        headers = {"User-Agent": f"benchpub/{__version__}", "Accept-Encoding": "gzip"}
        headers["Cache-Control"] = "no-cache"  # A proxy may hold files of an earlier release.
        try:
            self._client = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS)
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            # The error's own text may quote a proxy's password.
            message = "The proxy or the certificates that these variables name cannot be used."
            place = Place("HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE")
            raise StudyError.at(
                "network", place, message, "A SOCKS proxy needs the socksio package."
            ) from None
        self._base = _folder_of(httpx.URL(url))
        self._failures = 0
        self._paused_until = 0.0
        self._first_manifest: bytes | FileError | None = None
        """The manifest that was fetched in finding the site's folder. It answers the first request for it."""
        self._locate(httpx.URL(url))

    @property
    def folder(self) -> str:
        """Return the path of the site's folder on its server, with a slash at each end."""
        return self._base.path

    def close(self) -> None:
        self._client.close()

    def stream(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        """Download a file and hand its chunks to `consume`, which starts afresh on each attempt."""
        if path == MANIFEST and self._first_manifest is not None:
            manifest, self._first_manifest = self._first_manifest, None
            if isinstance(manifest, FileError):
                raise manifest
            return consume(iter([manifest]))
        if self._failures >= MOST_FAILURES_IN_A_ROW:
            raise FileError("unreadable", path, "not asked for, since the server keeps failing")
        for pause in (*PAUSES, None):
            self._wait_as_asked(path)
            try:
                return self._attempt(path, consume)
            except _TryAgainError as error:
                cause = str(error)
                self._paused_until = max(self._paused_until, time.monotonic() + error.pause)
                time.sleep(pause or 0)
        self._failures += 1
        raise FileError("unreadable", path, f"{cause}, in {len(PAUSES) + 1} attempts")

    def _wait_as_asked(self, path: str) -> None:
        """Hold every thread back for as long as the server asked any of them to wait."""
        while (left := self._paused_until - time.monotonic()) > 0 and not self._client.is_closed:
            if left > LONGEST_PAUSE:
                cause = f"the server asks for a pause of over {LONGEST_PAUSE // 60} minutes: try again later"
                raise FileError("unreadable", path, cause)
            time.sleep(min(left, 0.2))  # In short steps, so that Ctrl+C need not wait.
        if self._client.is_closed:
            raise FileError("unreadable", path, "the check was stopped")

    def _attempt(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        try:
            with closing(self._follow(self._base.join(quote(path)), path)) as response:
                _check(response, path)
                result = consume(_body(response))
        except httpx.TimeoutException:
            raise _TryAgainError(f"no answer within {TIMEOUT_SECONDS:g} seconds") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise _TryAgainError(str(error).rstrip(".") or type(error).__name__) from None
        self._failures = 0
        return result

    def _follow(self, url: httpx.URL, path: str) -> httpx.Response:
        """Send a request and follow its redirects, refusing any from HTTPS to HTTP."""
        # httpx would read the body of each redirect, however long.
        request = self._client.build_request("GET", url)
        for _ in range(MOST_REDIRECTS):
            response = self._client.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            request = response.next_request
            if request.url.scheme not in ("https", response.url.scheme) or not is_well_formed(
                str(request.url)
            ):
                raise FileError("refused", path, "it redirects to an address that is insecure or invalid")
        raise FileError("unreadable", path, "it redirects in a loop")

    def _locate(self, url: httpx.URL) -> None:
        """Find the site's folder from the address of any of its files, or from a link that leads to one."""
        if self._enter_site_at(url):
            return
        with (
            suppress(httpx.HTTPError, httpx.InvalidURL, UnicodeError, FileError),
            closing(self._follow(url, MANIFEST)) as response,
        ):
            if _folder_of(response.url) != _folder_of(url):
                self._enter_site_at(response.url)

    def _enter_site_at(self, url: httpx.URL) -> bool:
        """Move to the site that holds `url`, or else to its own folder. Return whether the search is over."""
        own = _folder_of(url)
        manifest = self._enter(own)
        # Some hosts answer a request for any absent file with the front page.
        if (isinstance(manifest, bytes) and manifest.startswith(b"{")) or self._is_down:
            return True
        for _ in range(min(own.raw_path.count(b"/") - 1, MOST_FOLDERS_UP)):
            above = self._enter(self._base.join(".."))
            # A site higher up counts only if it lists this address. Otherwise it could mask a broken site.
            if self._is_down or _lists(above, url.path.removeprefix(self.folder)):
                return True
        self._base, self._first_manifest = own, manifest
        return False

    def _enter(self, folder: httpx.URL) -> bytes | FileError:
        """Take a folder as the site's, and return its manifest or the error in reading that."""
        self._base, self._first_manifest = folder, None
        try:
            self._first_manifest = read_site_file(self, MANIFEST)
        except FileError as error:
            self._first_manifest = error
        return self._first_manifest

    @property
    def _is_down(self) -> bool:
        return self._failures > 0 or self._paused_until > time.monotonic()


def _lists(manifest: bytes | FileError, address: str) -> bool:
    """Return whether the address names a listed file, a folder of such, or a page without its `.html`."""
    try:
        files = parse_manifest(manifest).files if isinstance(manifest, bytes) else {}
    except StudyError:
        return False
    name = address.rstrip("/")
    return name in files or f"{name}.html" in files or any(path.startswith(f"{name}/") for path in files)


def is_well_formed(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
        return bool(parsed.host) and 0 <= (parsed.port or 0) < 1 << 16
    except (httpx.InvalidURL, UnicodeError):
        return False


def _folder_of(url: httpx.URL) -> httpx.URL:
    path = url.raw_path.partition(b"?")[0]
    if path.endswith((b".html", f"/{MANIFEST}".encode())):
        path = path.rpartition(b"/")[0]
    return url.copy_with(raw_path=path.rstrip(b"/") + b"/", fragment=None)


def _check(response: httpx.Response, path: str) -> None:
    status = f"HTTP {response.status_code}"
    if response.status_code in _TEMPORARY_STATUSES:
        raise _TryAgainError(status, _seconds_asked(response.headers))
    # Some hosts serve 404.html with status 404, even when it is asked for by name.
    if response.status_code != 200 and (path, response.status_code) != (NOT_FOUND, 404):
        raise FileError("missing" if response.status_code in (404, 410) else "unreadable", path, status)
    # One layer of compression expands a chunk a thousandfold at most. Two could fill the memory.
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
        raise FileError("refused", path, "it came in an encoding that was not asked for")


def _seconds_asked(headers: httpx.Headers) -> float:
    """Read `Retry-After`, which is a number of seconds or a date on the server's clock."""
    asked = headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    then, now = parsedate_tz(asked), parsedate_tz(headers.get("Date", ""))
    try:
        return mktime_tz(then) - (mktime_tz(now) if now else time.time()) if then else 0
    except (OverflowError, ValueError):
        return 0


def _body(response: httpx.Response) -> Iterator[bytes]:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    for chunk in response.iter_bytes():
        deadline += len(chunk) / SLOWEST_BYTES_PER_SECOND
        if time.monotonic() > deadline:
            raise _TryAgainError("it came too slowly")
        yield chunk
