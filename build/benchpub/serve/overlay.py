"""Adds the preview's problems to a page, and a script that reloads it.

Both load from the page's own origin, so its content security policy stays as it is published.
"""

from pathlib import Path

from benchpub.hashing import digest_chunks
from benchpub.method.display import counted
from benchpub.pages.templating import render
from benchpub.serve.rebuilding import Preview
from benchpub.theme.site import POLICY

# No published path starts with an underscore.
VERSION_PATH = "_preview/version.txt"
FILES = {
    f"_preview/{name}": Path(__file__).with_name(name).read_bytes() for name in ("reload.js", "overlay.css")
}
BLANK_PAGE = render("preview/missing.html", policy=POLICY).encode()


def page_version(shown: Preview, path: str) -> str:
    """Return a digest that changes whenever the page would look different."""
    page = shown.memory_site.stored.get(path, b"") if shown.memory_site else b""
    return digest_chunks([page, repr((shown.inputs, shown.problems)).encode()]).blake3[:16]


def with_overlay(page: bytes, shown: Preview, path: str) -> bytes:
    """Return the page with the preview's additions. The showcase's sandbox is left alone."""
    before, end, after = page.rpartition(b"</body>")
    if POLICY.encode() not in page or not end:
        return page
    overlay = render(
        "preview/overlay.html",
        path=path,
        version=page_version(shown, path),
        shown=shown,
        problems=sorted(shown.problems, key=lambda problem: problem.severity != "error"),
        count=counted(len(shown.problems), "message"),
    )
    return before + overlay.encode() + end + after
