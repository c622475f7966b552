"""Resolves where the links and images of a Markdown page lead in the site."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import escape

from benchpub.pages.markdown.tokens import plain_text, with_lines
from benchpub.pages.materials import download_name, material_path
from benchpub.pages.paths import is_external, markdown_page, root_of
from benchpub.pages.templating import Macros
from benchpub.study.loaded import STUDY_SCHEME, StudyFile
from benchpub.study.problems import Place, Problems

_show = Macros("prose.html")
_TARGETS = {"link_open": "href", "image": "src"}
_QUERY_OR_FRAGMENT = re.compile(r"[?#]")
_REDACTED = re.compile(r"\[redacted[^\]]*\]")


@dataclass(frozen=True)
class LinkResolver:
    page: str
    files: Mapping[str, StudyFile]
    problems: Problems

    def resolve(self, tokens: Sequence[Token], file: str) -> dict[str, Place]:
        """Point each link and image at its published file, and say where each was written."""
        origins: dict[str, Place] = {}
        for token, line in with_lines(tokens):
            if attribute := _TARGETS.get(token.type):
                place = Place(file, line)
                if link := self._target(token, str(token.attrs.pop(attribute)), place):
                    token.attrSet(attribute, link)
                    origins.setdefault(link, place)
        return origins

    def _target(self, token: Token, link: str, place: Place) -> str | None:
        """Give the address to publish, or None where the link must lead nowhere."""
        address = _QUERY_OR_FRAGMENT.split(link)[0]
        rest = link.removeprefix(address)
        if marker := _REDACTED.search(unquote(link)):
            token.attrs = {"class": "bp-redacted", "title": marker[0]}
            _show_as_link(token)
            return None
        source = unquote(address.removeprefix(STUDY_SCHEME))
        if address.startswith(STUDY_SCHEME) and source in self.files:
            self._add_attributes(token, self.files[source], place)
            return f"{root_of(self.page)}{material_path(self.files[source])}{rest}"
        if link.lower().startswith((STUDY_SCHEME, "data:")):
            message = "This link or image is not a file of the study, so it could not be checked."
            self.problems.error("unchecked-file", place, message, "Save it in assets/ and link to it there.")
            return None
        if not is_external(link):
            return _local_file(address) + rest
        if token.type == "image":
            message = "No page loads an image from another site, so this one is shown as a link."
            self.problems.warn("remote-image", place, message, "Save it in assets/ to show it.")
            _show_as_link(token)
        return link

    def _add_attributes(self, token: Token, file: StudyFile, place: Place) -> None:
        """Add a file's download name or size in pixels to the link or image that leads to it."""
        if file.kind == "document":
            token.attrSet("download", download_name(file))
        if token.type == "image" and file.pixels:
            token.attrs |= {"width": file.pixels[0], "height": file.pixels[1], "loading": "lazy"}
        elif token.type == "image":
            message = f"{file.source} is offered as a download: only PNG, JPEG, WebP and GIF are shown."
            self.problems.warn("unshown-image", place, message, "Export it as PNG to show it.")
            _show_as_link(token)


def render_unshown_image(_renderer: RendererHTML, tokens: Sequence[Token], index: int, *_: object) -> str:
    """Write a link in the image's place or, within another link, its description alone."""
    image = tokens[index]
    text = escape(plain_text(image) or "Image")
    links = [token.type for token in tokens[:index] if token.tag == "a"]
    if links[-1:] == ["link_open"]:
        return str(text)
    attributes = {name.replace("src", "href"): value for name, value in image.attrs.items() if name != "alt"}
    return str(_show.unshown_image(attributes, text))


def _show_as_link(token: Token) -> None:
    if token.type == "image":
        token.type = "unshown_image"


def _local_file(address: str) -> str:
    """Make a link name a file, so that it also works from disk."""
    if address.lower().endswith(".md"):
        return markdown_page(address)
    if address.rpartition("/")[2] in (".", ".."):
        return f"{address}/index.html"
    return f"{address}index.html" if address.endswith("/") else address
