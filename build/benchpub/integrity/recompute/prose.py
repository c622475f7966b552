"""Checks an author's pages. Their words are taken as published, and all else in them is derived again."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from benchpub.integrity.recompute.site import Difference, PublishedSite, article_of, first_difference
from benchpub.method.calls import BoundFigure
from benchpub.method.report import Report
from benchpub.pages import paths
from benchpub.pages.markdown.code import KINDS
from benchpub.pages.markdown.embeds import EMBEDS, embed, subjects_of
from benchpub.pages.markdown.prose import figure_html
from benchpub.pages.page import Page
from benchpub.pages.views.working import working_path
from benchpub.study.output import Output

_FIGURE = re.compile(r'<a class="bp-bound" href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_LINK_OR_IMAGE = re.compile(r'<a [^>]*>.*?</a>| alt="[^"]*"', re.DOTALL)
_EMBED = re.compile(r"<!--embed (\w+) (\w+) (\S+)-->")
_NUMBER = re.compile(r"[-−]?\d+(?:[,.]\d+)*")
_DIGITS = re.compile(r"\d+")

# All that pages/markdown/ can write. Anything else could hide a figure, or pass for a derived one.
_CLASS = (
    r"bp-(?:scroll bp-prose-table|table|num|center|redacted|subtitle)|headerlink|footnote[a-z-]*"
    r'|markdown-alert(?:-title| markdown-alert-\w+)|language-[^\s"<>]*'
    rf"|bp-code-(?:title|{'|'.join(sorted(set(KINDS.values())))})"
)
_ATTRIBUTE = (
    r'(?:id|href|src|alt|title|width|height|loading|download|start|open|role|aria-label|tabindex)="[^"<>]*"'
    rf'|class="(?:{_CLASS})"'
)
_EMPTY = ("br", "hr", "img")
_ELEMENT = (
    "h[1-6]|p|a|em|strong|s|code|pre|blockquote|[uo]l|li|table|thead|tbody|t[rhd]|div|section|sup|span"
    "|details|summary"
)
_TAG = re.compile(rf"<(/?)({_ELEMENT}|{'|'.join(_EMPTY)})(?: (?:{_ATTRIBUTE}))*>|<")
_CHECKED = "<br>"
"""Stands for a figure or an embed while the markup around it is read."""


class ProseCheck:
    """Checks the figures, embedded charts and tables, and markup in an author's pages."""

    def __init__(self, report: Report, figures: Sequence[BoundFigure]) -> None:
        self._report = report
        groups = (group for experiment in report.experiments.values() for group in experiment.groups)
        self._subjects = {subject.key: subject for group in groups for subject in subjects_of(group)}
        self._by_page: dict[str, dict[str, BoundFigure]] = {}
        for bound in figures:
            path = paths.markdown_page(bound.page)
            self._by_page.setdefault(path, {})[paths.root_of(path) + working_path(bound)] = bound
        self.outputs: list[Output] = []
        """The files that the embeds met so far link to."""

    def differences(self, page: Page, parts: Sequence[str]) -> Iterator[Difference]:
        """Check the parts of a page that its author wrote."""
        words = []
        for part in parts:
            rest, faults = self._without_embeds(page.path, part)
            yield from faults or foreign_markup(page.path, _FIGURE.sub(_CHECKED, rest))
            words.append(rest)
        yield from self._bound_figures(page.path, "".join(words))
        yield from _numbers_not_on_page(page, "".join(words))

    def numbers(self, site: PublishedSite) -> Iterator[Difference]:
        """Check another renderer's figures: their words may differ from ours, but not their numbers."""
        for path in sorted(self._by_page.keys() & site.files.keys()):
            for link, html in _FIGURE.findall(article_of(site.text(path))):
                bound, shown = self._by_page[path].get(link), unescape(html)
                if bound and bound.figure.unit and _number(shown) != _number(bound.figure.text):
                    yield Difference(path, _wrong_figure(shown, bound))

    def _without_embeds(self, path: str, html: str) -> tuple[str, list[Difference]]:
        kept, faults, done = [], [], 0
        while mark := _EMBED.search(html, done):
            kind, name, key = mark.groups()
            kept.append(html[done : mark.start()])
            done = mark.end()
            if name not in EMBEDS.get(kind, ()) or key not in self._subjects:
                detail = f"It shows a {kind} that the tables do not give: {name} of {key}."
                faults.append(Difference(path, detail))
                continue
            block, outputs = embed(self._report, kind, name, self._subjects[key], path)
            self.outputs += outputs
            if block and html.startswith(block, mark.start()):
                done = mark.start() + len(block)
            else:
                faults.append(first_difference(path, html[mark.start() :], block))
        return _CHECKED.join([*kept, html[done:]]), faults

    def _bound_figures(self, path: str, html: str) -> Iterator[Difference]:
        by_link = self._by_page.get(path, {})
        expected = set(map(figure_html, by_link.values()))
        for shown in _FIGURE.finditer(html):
            if shown[0] not in expected:
                yield Difference(path, _wrong_figure(unescape(shown[2]), by_link.get(shown[1])))
        links = {shown[1] for shown in _FIGURE.finditer(html)}
        words = unescape(" ".join(_LINK_OR_IMAGE.findall(_FIGURE.sub("", html))))
        for link, bound in by_link.items():
            # Within an author's own link or image, a figure stands as plain text.
            if link not in links and bound.figure.text not in words:
                yield Difference(path, f'It lacks {_call(bound)}, which is "{bound.figure.text}".')


def foreign_markup(path: str, html: str) -> Iterator[Difference]:
    """Find markup that no Markdown gives."""
    opened: list[str] = []
    for tag in _TAG.finditer(html):
        closes, name = tag.groups()
        if name is None or (closes and opened[-1:] != [name]):
            quote = html[tag.start() : tag.start() + 60]
            yield Difference(path, f'Its prose holds markup that Markdown does not give: "{quote}…".')
            return
        if closes:
            opened.pop()
        elif name not in _EMPTY:
            opened.append(name)
    if opened:
        yield Difference(path, f"Its prose leaves a <{opened[-1]}> open, which Markdown never does.")


def _numbers_not_on_page(page: Page, html: str) -> Iterator[Difference]:
    """Find numbers in a page's title, description, contents or search text that its body lacks.

    Those only quote the body, so a number of their own was put there afterwards.
    """
    plain = re.sub(r"<sup .*?</sup>|<[^>]*>", "", html)
    known = set(_DIGITS.findall(unescape(f"{plain} {re.sub(r'<[^>]*>', ' ', html)}")))
    description = re.sub(r"\d+…$", "", page.description or "")  # It may be cut within a number.
    quotes = [page.title, description, *(heading.text for heading in page.headings)]
    quotes += [f"{entry.title} {entry.text}" for entry in page.search]
    if foreign := sorted(set(_DIGITS.findall(" ".join(quotes))) - known):
        detail = f"Its title, description, contents or search text has {foreign[0]}, and its words do not."
        yield Difference(page.path, detail)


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
