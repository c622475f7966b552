"""Tells whether a site's pages were made by the very code that is now checking them."""

from functools import cache
from pathlib import Path

from benchpub.hashing import digest_chunks


@cache
def renderer_fingerprint() -> str:
    package = Path(__file__).parent.parent
    found = (path for stage in ("study", "method", "pages") for path in (package / stage).rglob("*"))
    names = sorted(path.relative_to(package).as_posix() for path in found if path.suffix in (".py", ".html"))
    return digest_chunks((package / name).read_text(encoding="utf-8").encode() for name in names).blake3[:16]
