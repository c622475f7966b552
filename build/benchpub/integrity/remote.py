"""A site behind a URL. The server is not trusted to answer, to answer in time, or to stop."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TypeVar
from urllib.parse import quote

import httpx

from benchpub import __version__
from benchpub.integrity.findings import FileError
from benchpub.integrity.manifest import MANIFEST
from benchpub.study.problems import Place, StudyError

T = TypeVar("T")

TIMEOUT_SECONDS = 10.0
SLOWEST_BYTES_PER_SECOND = 4096
PAUSES = (0.25, 1.0)
"""In seconds, before the second and third attempts."""
LONGEST_PAUSE = 10
MOST_REDIRECTS = 10
MOST_FAILURES_IN_A_ROW = 16
_PASSING_TROUBLE = {408, 425, 429, 500, 502, 503, 504}


class _TryAgainError(Exception):
    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


class Remote:
    def __init__(self, url: str) -> None:
        headers = {"User-Agent": f"benchpub/{__version__}", "Accept-Encoding": "gzip"}
        try:
            self._client = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS)
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            # The error's own text may quote a proxy's password.
            message = "The proxy or the certificates that these variables name cannot be used."
            place = Place("HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE")
            raise StudyError.at(
                "network", place, message, "A SOCKS proxy needs the socksio package."
            ) from None
        self._failures = 0
        self._base = self._locate(httpx.URL(url))

    def close(self) -> None:
        self._client.close()

    def stream(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        """`consume` starts afresh on each attempt."""
        if self._failures >= MOST_FAILURES_IN_A_ROW:
            raise FileError("unreadable", path, "not asked for, since the server keeps failing")
        for pause in (*PAUSES, None):
            try:
                return self._attempt(path, consume)
            except _TryAgainError as error:
                cause = str(error)
                if pause is not None:
                    time.sleep(max(pause, error.pause))
        self._failures += 1
        raise FileError("unreadable", path, f"{cause}, in {len(PAUSES) + 1} attempts")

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

    def _locate(self, url: httpx.URL) -> httpx.URL:
        """The site's folder. A short link may redirect to it, and have no files under itself."""
        try:
            with closing(self._follow(_folder_of(url).join(MANIFEST), MANIFEST)) as response:
                if response.status_code != 404:
                    return _folder_of(url)
            with closing(self._follow(url, MANIFEST)) as response:
                return _folder_of(response.url)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, FileError):
            return _folder_of(url)  # Asking for the manifest will report the cause.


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
    if response.status_code in _PASSING_TROUBLE:
        asked = response.headers.get("Retry-After", "")[:6]
        raise _TryAgainError(status, min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0)
    if response.status_code != 200:
        raise FileError("missing" if response.status_code in (404, 410) else "unreadable", path, status)
    # One layer expands a chunk a thousandfold at most. Two could fill the memory before we count.
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
        raise FileError("refused", path, "it came in an encoding that was not asked for")


def _body(response: httpx.Response) -> Iterator[bytes]:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    for chunk in response.iter_bytes():
        deadline += len(chunk) / SLOWEST_BYTES_PER_SECOND
        if time.monotonic() > deadline:
            raise _TryAgainError("it came too slowly")
        yield chunk
