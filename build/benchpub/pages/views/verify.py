"""Builds the page that checks files in the reader's browser.

It takes its hashes from the manifest. A page opened from disk may load scripts but fetch nothing, so for a
file that is dropped on such a page the hashes also come as scripts, which load only then.
"""

import json
from collections.abc import Iterator, Mapping

from benchpub.hashing import Digest
from benchpub.pages import paths
from benchpub.pages.page import Heading, Page, SearchEntry
from benchpub.pages.templating import render
from benchpub.study.output import Output

TITLE = "Verify"
DESCRIPTION = "Check this report's files against their hashes, and its figures against its data."
HEADINGS = (
    Heading(2, "a-download", "Check a download"),
    Heading(2, "this-site", "Check this site's files"),
    Heading(2, "everything", "Check the figures too"),
)


def verify_outputs(entries: Mapping[str, Digest]) -> Iterator[Page | Output]:
    pages = {path: digest for path, digest in entries.items() if path.endswith(".html")}
    files = {path: digest for path, digest in entries.items() if path not in pages}
    yield _hash_script("files", files)
    yield _hash_script("pages", pages)
    megabytes = f"{max(sum(digest.size for digest in entries.values()) / 1e6, 0.1):,.1f}"
    body = render("verify.html", headings=HEADINGS, count=f"{len(entries):,}", megabytes=megabytes)
    search = (SearchEntry(TITLE, DESCRIPTION),)
    yield Page(paths.VERIFY, TITLE, body, DESCRIPTION, HEADINGS, search, ("sha256.js", "verify.js"))


def _hash_script(name: str, digests: Mapping[str, Digest]) -> Output:
    hashes = json.dumps({path: digests[path].sha256 for path in sorted(digests)}, separators=(",\n", ": "))
    return Output(f"verify/{name}.js", f"window.benchpubHashes.{name} = {hashes};\n".encode())
