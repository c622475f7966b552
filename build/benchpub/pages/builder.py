"""Builds a page from blocks. What would make it too large goes to further pages; empty sections vanish."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Self

from markupsafe import Markup

from benchpub.pages.charts import Chart
from benchpub.pages.labels import Provenance
from benchpub.pages.page import Heading, Page, SearchEntry, data_file
from benchpub.pages.paths import slug
from benchpub.pages.tables.table import PageTable, table_parts
from benchpub.pages.templating import Macros, components, concatenated, pieces
from benchpub.study.output import Output

# In bytes. The rest of a page's 300 KB is for its shell and its sentences.
ROOM = 200_000
ROOM_FOR_A_TABLE = 50_000
WHOLE_UP_TO_ROWS = 80
EXCERPT_ROWS = 12
NEARBY_PAGES = 3
SCRIPTS = ("tables.js",)

_show = Macros("spilled.html")


class PageBuilder:
    """Collects the blocks, sections, tables and charts of one page, within its size budget."""

    def __init__(self, path: str, title: str, under: str | None = None, label: Markup | None = None) -> None:
        """Start a page. Its `label` is repeated on each page that this one spills into."""
        self.path, self.title, self.under, self.label = path, title, under, label
        self._headings: list[Heading] = []
        self.search: list[SearchEntry] = []
        self._files: list[Output] = []
        self._anchors: set[str] = set()
        self._parts: list[str] = []
        self._branches: list[PageBuilder] = []
        self._open: list[tuple[str, str, bool, int, int]] = []
        self._room = ROOM
        self._scripts: tuple[str, ...] = SCRIPTS

    @property
    def anchor(self) -> str | None:
        """Give the anchor of the section that is being written."""
        return self._open[-1][0] if self._open else None

    def add(self, *blocks: str | None) -> None:
        """Append the blocks that are not empty. A plain string is escaped."""
        for block in blocks:
            if block:
                self._parts.append(block)
                self._room -= len(block) if block.isascii() else _size(block)

    def section(self, title: str, name: str, *, folded: bool = False) -> Self:
        """Open a section or a fold, for `with`. It is left out if nothing is added to it."""
        self._open.append((self._unused(name, "--"), title, folded, len(self._parts), len(self._headings)))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        anchor, title, folded, start, position = self._open.pop()
        if len(self._parts) == start:
            return
        level = len(self._open) + 2
        opening, closing = _section_ends(anchor, title, level, folded)
        self._parts.insert(start, opening)
        self._parts.append(closing)
        if self.search:  # A page with no entry of its own, such as a run's, stays out of the index.
            self.search.append(SearchEntry(title, ", ".join(outer[1] for outer in self._open), anchor))
        if not folded:
            self._headings.insert(position, Heading(level, anchor, title))

    def table(
        self,
        table: PageTable | None,
        *after: Markup | None,
        main: bool = False,
        most_rows: int = WHOLE_UP_TO_ROWS,
        elsewhere: str | None = None,
    ) -> None:
        """Add a table and the blocks `after` it, or nothing for None. The `main` table may fill the page.

        A table that is too large gets pages of its own, unless `elsewhere` links to one that has its figures.
        """
        if table is None:
            return
        room = self._room if main else min(self._room, ROOM_FOR_A_TABLE)
        whole = whole_table(table, room, most_rows=len(table.rows) if main else most_rows)
        if whole and table.checks:
            self.search.append(SearchEntry(table.title, anchor=self.anchor, checks=table.checks))
        self.add(whole or excerpt(table, elsewhere or self.spill(table), room), *after)

    def chart(self, chart: Chart | None, name: str, provenance: Provenance) -> None:
        """Add a chart and its download, or nothing for None."""
        if chart is None:
            return
        stem = self._sibling(f"{name}-chart")
        drawn, files = provenance.offer(chart, f"{self._folder}{stem}.svg", f"{stem}.svg")
        self._files += files
        if _size(drawn) <= self._room:
            self.add(drawn)
        else:
            self._branch(f"{stem}.html", f"{chart.title}: {provenance.runs}").add(drawn)
            self.add(components.more(f"{stem}.html", f"Chart: {chart.title}"))

    def spill(self, table: PageTable) -> str:
        """Write the whole table on as many pages as it needs, and give the link to the first."""
        stem, spans = self._sibling("table"), list(_spans(table.rows, ROOM - _size(table.html(()))))
        names = [f"{stem}-{number}.html" for number in range(1, len(spans) + 1)]
        for at, (start, end) in enumerate(spans):
            title, html = table.title, table.html(table.rows[start:end])
            if len(spans) > 1:
                place = f"Rows {start + 1:,} to {end:,} of {len(table.rows):,}."
                title = f"{title}, page {at + 1}"
                html = _show.table_page(html, place, _nearby(names, at), at + 1, stem, len(spans))
            branch = self._branch(names[at], title)
            branch.add(html)
            branch.search += [SearchEntry(title, checks=table.checks[start:end])] if table.checks else []
        return names[0]

    def use_scripts(self, *names: str) -> None:
        """Have the page load these files of pages/static."""
        self._scripts = tuple(dict.fromkeys((*self._scripts, *names)))

    def data_script(self, name: str, data: object) -> Markup:
        """Publish data for the page's scripts, and give the tag that loads them as its own `benchpubData`."""
        file = f"{self._sibling(name)}.js"
        self._files.append(data_file(self._folder + file, data))
        return table_parts.data_script(file)

    def branch(self, title: str, name: str) -> "PageBuilder":
        """Start a further page, for the caller to write and to link to."""
        return self._branch(f"{self._sibling(name)}.html", title)

    def pages(self, description: str | None = None) -> list[Page]:
        """Return this page, and then those that it spilled into."""
        body, headings, search = concatenated(self._parts), tuple(self._headings), tuple(self.search)
        page = Page(self.path, self.title, body, description, headings, search, self._scripts, self.under)
        return [page, *[spilled for branch in self._branches for spilled in branch.pages()]]

    def files(self) -> list[Output]:
        """Return what all those pages offer for download."""
        return [*self._files, *(file for branch in self._branches for file in branch.files())]

    @property
    def _folder(self) -> str:
        return self.path[: self.path.rfind("/") + 1]

    def _unused(self, name: str, separator: str) -> str:
        anchor = slug(f"{self._open[-1][0]}{separator}{name}" if self._open else name)
        while anchor in self._anchors:
            anchor = slug(f"{anchor}-{len(self._anchors)}")
        self._anchors.add(anchor)
        return anchor

    def _sibling(self, name: str) -> str:
        """Name a file in this page's folder, so that the same links hold there. No slug has a tilde."""
        stem = self.path.removeprefix(self._folder).removesuffix(".html")
        return f"{stem}~{self._unused(name, '-')}"

    def _branch(self, name: str, title: str) -> "PageBuilder":
        back = self.path.removeprefix(self._folder) + (f"#{self.anchor}" if self.anchor else "")
        branch = PageBuilder(
            self._folder + name, f"{title} · {self.title}", self.under or self.path, self.label
        )
        branch.add(_show.opening(back, self.title, title), self.label)
        self._branches.append(branch)
        return branch


def whole_table(
    table: PageTable, room: int = ROOM_FOR_A_TABLE, most_rows: int = WHOLE_UP_TO_ROWS
) -> Markup | None:
    """Show all of a table, or give None where it is too large to stand among other things."""
    may_fit = len(table.rows) <= most_rows and not table.unmade and sum(map(len, table.rows)) <= room
    html = table.html() if may_fit else None
    return html if html and _size(html) <= room else None


def excerpt(table: PageTable, whole: str, room: int = ROOM_FOR_A_TABLE) -> Markup:
    """Show the first rows, with a link to all. They do not sort: their cheapest need not be the table's."""
    shown = rows_that_fit(table, EXCERPT_ROWS, room)
    if not shown:
        return components.more(whole, table.title)
    rest = table_parts.see_all(whole, table.title, shown, f"{len(table.rows) + table.unmade:,}")
    return table.html(table.rows[:shown], sortable=False) + rest


def rows_that_fit(table: PageTable, most: int, room: int) -> int:
    """Count the table's first rows, up to `most`, that fit in so many bytes."""
    sizes = accumulate(map(_size, table.rows[:most]), initial=_size(table.html(())))
    return max(bisect_right(list(sizes), room) - 1, 0)


def _size(html: str) -> int:
    return len(html) if html.isascii() else len(html.encode())


def _spans(rows: Sequence[str], room: int) -> Iterable[tuple[int, int]]:
    ends, start = list(accumulate(map(len, map(str.encode, rows)), initial=0)), 0
    while start < len(rows):
        end = max(bisect_right(ends, ends[start] + room) - 1, start + 1)
        yield start, end
        start = end


def _nearby(names: Sequence[str], current: int) -> list[tuple[int, str, bool]]:
    """List the pages that a pager links to: the first, the last, and those near the current one."""
    near = range(max(current - NEARBY_PAGES, 0), min(current + NEARBY_PAGES + 1, len(names)))
    shown = sorted({0, *near, len(names) - 1})
    return [(at + 1, names[at], at > 0 and at - 1 not in shown) for at in shown]


@lru_cache(maxsize=1024, typed=True)
def _section_ends(anchor: str, title: str, level: int, folded: bool) -> list[Markup]:
    return pieces(components.section(anchor, title, level, folded))
