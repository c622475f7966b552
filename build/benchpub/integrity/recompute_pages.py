"""What a reader sees: pages and charts drawn again, and the figures that stand in the author's prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape, unescape
from itertools import zip_longest
from os.path import commonprefix

from benchpub.integrity.recompute_site import Difference, PublishedSite
from benchpub.method.calls import BoundFigure
from benchpub.method.report import Report
from benchpub.pages import paths
from benchpub.pages.embeds import EMBEDS, embed, group_key
from benchpub.pages.generated import generated_pages
from benchpub.pages.materials import material_path
from benchpub.pages.overview import PROSE
from benchpub.pages.page import Page
from benchpub.pages.prose import figure_html
from benchpub.pages.working import working_path
from benchpub.study.config import StudyConfig
from benchpub.study.loaded import Study, StudyFile
from benchpub.study.output import Output

_FIGURE = re.compile(r'<a class="bp-bound" href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_LINK_OR_IMAGE = re.compile(r'<a href=.*?</a>| alt="[^"]*"', re.DOTALL)
_EMBED = re.compile(r"<!--embed (\w+) (\w+) (\S+)-->")
_NUMBER = re.compile(r"[-−]?\d+(?:[,.]\d+)*")
_CONTEXT = 40


def published_materials(site: PublishedSite, config: StudyConfig) -> dict[str, StudyFile]:
    """The files that generated pages describe, each with the hash that study.yml gives it."""
    hashes = {m.file: m.sha256 or "" for experiment in config.experiments for m in experiment.materials}
    found = (
        (path, StudyFile(source, kind, b"", site.files[path]._replace(sha256=hashes[source])))
        for path, source in site.manifest.sources.items()
        if source in hashes
        for kind in ("image", "document")
    )
    return {file.source: file for path, file in found if material_path(file) == path}


def material_differences(site: PublishedSite, study: Study) -> Iterator[Difference]:
    for file in study.files.values():
        if site.files[path := material_path(file)] != file.digest:
            yield Difference(path, "It is not the material whose hash the study gives.")


class PageCheck:
    def __init__(self, site: PublishedSite, report: Report, figures: Sequence[BoundFigure]) -> None:
        self._site, self._report, self._figures = site, report, figures
        self._groups = {
            group_key(g): g for experiment in report.experiments.values() for g in experiment.groups
        }
        self._by_page: dict[str, list[BoundFigure]] = {}
        for bound in figures:
            self._by_page.setdefault(paths.markdown_page(bound.page), []).append(bound)
        self._without_prose: set[str] = set()
        self.compared: set[str] = set()

    def differences(self) -> Iterator[Difference]:
        yield from self._drawn(generated_pages(self._report, self._figures))
        for path in self._site.files:
            if path.endswith(".html") and path not in self._without_prose:
                html = self._text(path)
                yield from self._bound_figures(path, html)
                yield from self._embeds(path, html)

    def prose_numbers(self) -> Iterator[Difference]:
        """The words around a figure may change between versions. Its number may not."""
        for path in sorted(self._by_page.keys() & self._site.files.keys()):
            self.compared.add(path)
            by_link = self._by_link(path)
            for link, html in _FIGURE.findall(self._text(path)):
                bound, shown = by_link.get(link), unescape(html)
                if bound and bound.figure.unit and _number(shown) != _number(bound.figure.text):
                    yield Difference(path, _wrong_figure(shown, bound))

    def _by_link(self, path: str) -> dict[str, BoundFigure]:
        return {paths.root_of(path) + working_path(bound): bound for bound in self._by_page.get(path, ())}

    def _text(self, path: str) -> str:
        return self._site.read(path).decode(errors="replace")

    def _drawn(self, items: Iterable[Page | Output]) -> Iterator[Difference]:
        for item in items:
            self.compared.add(item.path)
            if item.path not in self._site.files:
                yield Difference(item.path, "The tables call for this file, and the site lacks it.")
            elif isinstance(item, Page):
                yield from self._page(item, self._text(item.path))
            elif self._site.read(item.path) != item.data:
                yield _departure(item.path, self._text(item.path), item.data.decode(errors="replace"))

    def _page(self, page: Page, html: str) -> Iterator[Difference]:
        if page.description and f'content="{escape(page.description)}"' not in html:
            yield Difference(
                page.path, f'Its description for link previews should read "{page.description}".'
            )
        body = _article(html)
        if body == page.body or page.path != paths.OVERVIEW:
            self._without_prose.add(page.path)
        expected = _with_prose_of(body, page.body)
        if body != expected:
            yield _departure(page.path, body, expected)

    def _bound_figures(self, path: str, html: str) -> Iterator[Difference]:
        by_link = self._by_link(path)
        expected = set(map(figure_html, by_link.values()))
        for shown in _FIGURE.finditer(html):
            if shown[0] not in expected:
                yield Difference(path, _wrong_figure(unescape(shown[2]), by_link.get(shown[1])))
        links = {shown[1] for shown in _FIGURE.finditer(html)}
        words = unescape(" ".join(_LINK_OR_IMAGE.findall(_FIGURE.sub("", html)))) if by_link else ""
        for link, bound in by_link.items():
            self.compared.add(path)
            # Within an author's own link or image, a figure stands as plain text.
            if link not in links and bound.figure.text not in words:
                yield Difference(path, f'It lacks {_call(bound)}, which is "{bound.figure.text}".')

    def _embeds(self, path: str, html: str) -> Iterator[Difference]:
        for mark in _EMBED.finditer(html):
            self.compared.add(path)
            kind, name, key = mark.groups()
            if name not in EMBEDS.get(kind, ()) or key not in self._groups:
                yield Difference(path, f"It shows a {kind} that the tables do not give: {name} of {key}.")
                continue
            block, outputs = embed(self._report, kind, name, self._groups[key], path)
            if not (block and html.startswith(block, mark.start())):
                yield _departure(path, html[mark.start() :], block)
            yield from self._drawn(outputs)


def _article(html: str) -> str:
    """A page without the theme's frame. Should there be several, all from the first to the last."""
    return html.partition("<article")[2].partition(">")[2].rpartition("</article>")[0]


def _with_prose_of(found: str, generated: str) -> str:
    """The generated body, with the author's words of `found` after each mark that makes room for them."""
    first, *others = generated.split(PROSE)
    parts = [first]
    for theirs, ours in zip_longest(found.split(PROSE)[1:][: len(others)], others, fillvalue=""):
        start = theirs.rfind(ours[:_CONTEXT])
        parts.append(theirs if theirs.endswith(ours) else theirs[: max(start, 0)] + ours)
    return PROSE.join(parts)


def _number(text: str) -> list[str]:
    return _NUMBER.findall(text)[:1]


def _call(bound: BoundFigure) -> str:
    return f"{bound.call} {bound.arguments}"


def _wrong_figure(shown: str, bound: BoundFigure | None) -> str:
    if bound is None:
        return f'It shows "{shown}" as derived, and the figures table has no such call.'
    if shown == bound.figure.text:
        return f"Its n or its description of {_call(bound)} is not what the measurements give."
    return f'{_call(bound)} reads "{shown}", but the measurements give "{bound.figure.text}".'


def _departure(path: str, found: str, expected: str) -> Difference:
    """Quote the first place where the two part."""
    at = len(commonprefix([found, expected]))  # noqa: RUF071 (these are texts, not paths)
    start = max(at - _CONTEXT, expected.rfind(">", 0, at) + 1)
    theirs, ours = (unescape(text[start : at + _CONTEXT]) for text in (found, expected))
    if not ours:
        return Difference(path, f'It goes on with "{theirs}…", which the measurements do not give.')
    return Difference(path, f'It reads "{theirs}…", but the measurements give "{ours}…".')
