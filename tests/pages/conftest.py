from html.parser import HTMLParser

import pytest

from report_studies import varied_study
from support import build

BREAKING = {"p", "div", "dd", "dt", "td", "th", "h1", "h2", "h3", "summary", "li", "br"}


class Shown(HTMLParser):
    """A page's article as a reader meets it: its words, its headings, and its tables by name."""

    def __init__(self, path):
        super().__init__()
        self.path, self.html = path, path.read_text(encoding="utf-8")
        self.tags, self.links, self.headings, self._grids = set(), [], [], {}
        self._words, self._starts, self._in_chart = [], [], 0
        self.feed(self.html[self.html.index("<article") : self.html.index("</article>")])
        self.text = self._since(0)

    def table(self, name):
        """By the first cell of each row, its cells by their headings."""
        head, *body = self._grids[name]
        return {row[0]: dict(zip(head, row, strict=False)) for row in body}

    @property
    def tables(self):
        return list(self._grids)

    def _since(self, start):
        return " ".join("".join(self._words[start:]).split())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.add(tag)
        self._in_chart += tag == "figure"
        self._words += [" "] if tag in BREAKING else []
        if tag == "a":
            self.links.append(attributes["href"])
        elif attributes.get("class") == "bp-scroll":
            self._grid = self._grids[attributes.get("aria-label")] = []
        elif tag == "tr":
            self._grid.append([])
        elif tag in ("td", "th", "h2", "h3", "summary"):
            self._starts.append(len(self._words))

    def handle_endtag(self, tag):
        self._in_chart -= tag == "figure"
        if tag in ("td", "th"):
            self._grid[-1].append(self._since(self._starts.pop()))
        elif tag in ("h2", "h3", "summary"):
            self.headings.append(self._since(self._starts.pop()))

    def handle_data(self, data):
        self._words += [] if self._in_chart else [data]


@pytest.fixture
def shown():
    return Shown


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Open a page of the varied study's site, by its path."""
    site = build(varied_study(tmp_path_factory.mktemp("varied")))
    return lambda path: Shown(site / path)
