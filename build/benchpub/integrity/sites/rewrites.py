"""Recovers pages as they were built, from hosts that rewrite HTML as they serve it.

A static Hugging Face Space adds a script that sets `window.huggingface`. Netlify's Pretty URLs writes each
link to a page anew: from the server's root, without `.html`, in single quotes, its attributes reordered.

A page never passes for merely looking rewritten. Those changes are undone, and it must then have its hashes.
"""

import hashlib
import html
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice, product
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import quote, unquote

import markupsafe

from benchpub.hashing import Digest
from benchpub.integrity.sites.findings import FileError
from benchpub.integrity.sites.site import LARGEST_IN_MEMORY, UNKNOWN_SIZE, at_most, longer_than_stated
from benchpub.pages.paths import NOT_FOUND, is_external, root_of

if TYPE_CHECKING:
    from benchpub.integrity.sites.remote import RemoteSite

T = TypeVar("T")

HUGGING_FACE = "Hugging Face Spaces adds a script"
NETLIFY = "Netlify's Pretty URLs changes links"
MOST_GUESSES, MOST_BYTES_GUESSED = 2000, 32 << 20
_ROOM_FOR_A_SCRIPT = 16 << 10
# Only text values, and no `<`, so that it can neither run other code nor end the script early.
_STRING = r'"(?:[^"\\<\n]|\\["\\/bfnrtu])*+"'
_VARIABLES = rf"(?:{_STRING}:{_STRING}(?:,{_STRING}:{_STRING})*+)?"
_SCRIPT = re.compile(
    rf"(?:^|(?<=<head>))<script>window\.huggingface=\{{variables:\{{{_VARIABLES}\}}\}};?</script>"
)
_ATTRIBUTE = re.compile(r""" ([a-z-]+)(?:=("[^"<]*"|'[^'<]*'))?""")
_ANCHOR = re.compile(rf"<a(?:{_ATTRIBUTE.pattern})++>")
_ADDRESS = re.compile(r"([^?#]*)(.*)", re.DOTALL)


@dataclass
class RestoredSite:
    """Reads a site behind a URL, and undoes any known rewrite of its pages."""

    remote: "RemoteSite"
    files: Mapping[str, Digest]
    causes: dict[str, str] = field(default_factory=dict)
    """For each page that has its hash only once it is restored, what the host did."""

    def stream(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        if not path.endswith(".html"):
            return self.remote.stream(path, consume)
        served = self._read(path, path)
        if self._is_intact(path, served):
            return consume(iter([served]))
        page, cause = self._restored(path, served)
        if cause == NETLIFY:
            self._check_short_address(path, served)
        if cause:
            self.causes[path] = cause
        return consume(iter([page]))

    def _read(self, path: str, address: str) -> bytes:
        size = self.files[path].size
        limit = LARGEST_IN_MEMORY if size == UNKNOWN_SIZE else 2 * size + _ROOM_FOR_A_SCRIPT
        limit, too_long = min(limit, LARGEST_IN_MEMORY), longer_than_stated(path)
        return self.remote.stream(address, lambda chunks: b"".join(at_most(chunks, limit, too_long)))

    def _is_intact(self, path: str, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.files[path].sha256

    def _check_short_address(self, path: str, served: bytes) -> None:
        """Refuse a page that differs where the rewritten links lead, since that is what readers get."""
        short, there = re.sub(r"(?:(?<![^/])index)?\.html$", "", path), served
        with suppress(FileError):  # A link that fails shows no figures.
            there = self._read(path, short)
        if there != served:
            raise FileError("changed", path, "the host serves another page at its address without .html")

    def _restored(self, path: str, served: bytes) -> tuple[bytes, str | None]:
        """Return the page as built and the cause, or else the likeliest guess and no cause."""
        text = served.decode(errors="surrogateescape")
        if (plain := _SCRIPT.sub("", text, count=1)) != text:
            guesses, cause = iter([plain]), HUGGING_FACE
        else:
            guesses, cause = _NetlifyLinks(path, self.remote.folder, self.files).guesses(text), NETLIFY
        likeliest = None
        for guess in islice(guesses, min(MOST_GUESSES, 1 + MOST_BYTES_GUESSED // (len(served) + 1))):
            page = guess.encode(errors="surrogateescape")
            if self._is_intact(path, page):
                return page, cause
            likeliest = likeliest or page
        return likeliest or served, None


class _Choice(NamedTuple):
    """Holds the ways in which a part of a page may have been written.

    Parts of one kind were written alike.
    """

    kind: object
    forms: tuple[str, ...]


@dataclass(frozen=True)
class _NetlifyLinks:
    """Undoes Netlify's rewriting of the links in one page."""

    page: str
    folder: str
    files: Mapping[str, Digest]

    def guesses(self, text: str) -> Iterator[str]:
        """Yield each page that Pretty URLs could have turned into `text`, the likeliest first."""
        parts = list(self._parts(text))
        kinds = {part.kind: len(part.forms) for part in parts if len(set(part.forms)) > 1}
        # An author may write one link unlike the others of its kind.
        choices = kinds | {at: len(part.forms) for at, part in enumerate(parts) if part.kind in kinds}
        for count in range(len(choices) + 1):
            for unusual in combinations(choices, count):
                for picks in product(*(range(1, choices[choice]) for choice in unusual)):
                    pick = dict(zip(unusual, picks, strict=True)).get
                    yield "".join([one.forms[pick(at, pick(one.kind, 0))] for at, one in enumerate(parts)])

    def _parts(self, text: str) -> Iterator[_Choice]:
        done, body = 0, range(text.find("<article"), text.rfind("</article>"))
        for anchor in _ANCHOR.finditer(text):
            attributes = {
                name: html.unescape(value[1:-1]) if value else None
                for name, value in _ATTRIBUTE.findall(anchor[0])
            }
            links = self._links(attributes.get("href") or "")
            # Of two attributes with one name a browser takes the first, and the dict would keep the last.
            if links and len(attributes) == len(_ATTRIBUTE.findall(anchor[0])):
                yield _Choice(None, (text[done : anchor.start()],))
                yield self._anchor(attributes, links, in_body=anchor.start() in body)
                done = anchor.end()
        yield _Choice(None, (text[done:],))

    def _links(self, href: str) -> tuple[str, ...]:
        """Return the links that this one may stand for: the shortest, and that by way of the root."""
        address, rest = _ADDRESS.findall(href)[0]
        if not address or is_external(href) or address.endswith(".html"):
            return ()
        whole = address + ("index.html" if address.endswith("/") else ".html")
        here = posixpath.dirname(self.folder + self.page)
        target = posixpath.normpath(posixpath.join(here, unquote(whole)))
        if not target.startswith(self.folder) or (path := target.removeprefix(self.folder)) not in self.files:
            return ()
        if self.page == NOT_FOUND:  # Its links alone start at the server's root.
            return (whole + rest,)
        return quote(posixpath.relpath(target, here)) + rest, root_of(self.page) + quote(path) + rest

    def _anchor(self, attributes: Mapping[str, str | None], links: tuple[str, ...], in_body: bool) -> _Choice:
        usual = sorted(
            attributes, key=lambda name: (name != "class", name != "href", name.startswith("aria"))
        )
        others = [name for name in usual if name != "href"]
        orders = (usual, ["href", *others], [*others, "href"])
        forms = [
            _start_tag({name: link if name == "href" else attributes[name] for name in order}, escape)
            for link in (links if in_body else links[::-1])
            for order in orders
            for escape in (html.escape, markupsafe.escape, _escape_as_markdown)
        ]
        distinct = tuple(dict.fromkeys(forms))
        return _Choice((in_body, *usual, attributes.get("class"), *map(distinct.index, forms)), distinct)


def _escape_as_markdown(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def _start_tag(attributes: Mapping[str, str | None], escape: Callable[[str], str]) -> str:
    written = (name if value is None else f'{name}="{escape(value)}"' for name, value in attributes.items())
    return f"<a {' '.join(written)}>"
