"""Makes a site's pages, charts, scripts and styles again, and compares each file as a whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from urllib.parse import unquote

import orjson
import pyarrow as pa
from markupsafe import Markup

from benchpub.export import layout
from benchpub.export.files import export_files
from benchpub.hashing import Digest
from benchpub.integrity.manifest import MANIFEST
from benchpub.integrity.recipe import IMAGE_LIBRARY, SCHEMA_LIBRARY, THEME_LIBRARY
from benchpub.integrity.recompute import copies
from benchpub.integrity.recompute.look import LookCheck
from benchpub.integrity.recompute.prose import ProseCheck
from benchpub.integrity.recompute.site import Difference, PublishedSite, article_of, first_difference
from benchpub.method.calls import BoundFigure
from benchpub.method.report import Report
from benchpub.pages import paths
from benchpub.pages.generated import result_jobs, unshared_jobs
from benchpub.pages.materials import material_outputs
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.views.downloads import downloads_page
from benchpub.pages.views.overview.page import PROSE, overview_outputs
from benchpub.pages.views.working import working_pages
from benchpub.study.output import Output
from benchpub.study.problems import Place, StudyError
from benchpub.theme.appearance import site_menu
from benchpub.theme.closing import closing_outputs
from benchpub.theme.search import INDEX
from benchpub.theme.site import Shell

_MADE_BY_A_LIBRARY = {"assets/site.css": THEME_LIBRARY, layout.schema_path("study"): SCHEMA_LIBRARY}


class PageCheck:
    """Makes each file of a site again, and reports any that differs, is missing or should not be there."""

    def __init__(
        self,
        site: PublishedSite,
        report: Report,
        figures: Sequence[BoundFigure],
        tables: Mapping[str, pa.Table],
    ) -> None:
        self._site, self._report, self._figures, self._tables = site, report, figures, tables
        self._prose = ProseCheck(report, figures)
        recipe = site.recipe
        menu = site_menu(report, recipe.appearance.nav, {page.path: page.title for page in recipe.prose})
        self._shell = Shell(report.study.config, menu, recipe.accent, recipe.appearance)
        self.look = LookCheck(site)
        self._search: dict[str, tuple[SearchEntry, ...]] = {}
        self._scripts: set[str] = set()
        self.compared: dict[str, Digest] = {}
        self.by_other_library: dict[str, list[str]] = {}
        """By library, the files that differ in a way that another version of it could explain."""

    def differences(self) -> Iterator[Difference]:
        report, site = self._report, self._site
        if site.recipe.title != report.study.config.title:
            yield Difference(MANIFEST, "Its title is not the study's.")
        yield from self._downloads()
        yield from self._authors_pages()
        yield from self._compare_outputs(self._prose.outputs)
        yield from self._compare_outputs(working_pages(report, self._figures))
        yield from self._compare_outputs(material_outputs(report.study))
        yield from self.look.differences()
        self.compared |= {path: site.files[path] for path in self.look.files}
        for job in (*result_jobs(report), *unshared_jobs(report)):
            yield from self._compare_outputs(job())
        yield from self._compare_outputs(
            closing_outputs(self._shell, self._search, self.compared.copy, self._scripts)
        )
        for path in sorted(site.files.keys() - self.compared.keys()):
            yield Difference(path, "The study does not call for this file.")

    def _downloads(self) -> Iterator[Difference]:
        """Compare the downloads' descriptions, and make the downloads page again.

        The rows are compared elsewhere, by value, so empty tables are enough to make the descriptions.
        """
        study, site = self._report.study, self._site
        outputs = list(export_files(study, {name: table[:0] for name, table in self._tables.items()}))
        yield from _lacking(site, outputs)
        files = {output.path: site.files[output.path] for output in outputs if output.path in site.files}
        self.compared |= files
        if len(files) == len(outputs):
            for difference in copies.description_differences(site, study, outputs):
                yield from self._unless_library_differs(difference, _MADE_BY_A_LIBRARY.get(difference.path))
            yield from copies.catalogue_differences(site, study, self._tables)
            yield from self._compare_outputs([downloads_page(study, self._tables, files)])

    def _authors_pages(self) -> Iterator[Difference]:
        """Check the author's pages, and the overview, which may include one of them."""
        index, intro = _search_entries(self._site), None
        for outline in self._site.recipe.prose:
            body, search = article_of(self._site.text(outline.path)), tuple(index.get(outline.path, ()))
            page = Page(body=Markup(body), search=search, **dict(outline))
            if page.path == paths.OVERVIEW:
                intro = page
            else:
                yield from self._prose.differences(page, [body])
                yield from self._compare_outputs([page])
        overview, *others = overview_outputs(self._report, intro and replace(intro, body=Markup(), search=()))
        assert isinstance(overview, Page)
        if intro:
            intro = replace(intro, search=_without(intro.search, overview.search))
            words, body = _with_words_of(str(intro.body), str(overview.body))
            if body == intro.body:
                yield from self._prose.differences(intro, words)
            overview = replace(overview, body=Markup(body), search=overview.search + intro.search)
        yield from self._compare_outputs([overview, *others])

    def _compare_outputs(self, items: Iterable[Page | Output]) -> Iterator[Difference]:
        """Compare pages and files that were made again with the site's own."""
        for item in items:
            if isinstance(item, Page):
                self._scripts.update(item.scripts)
                self._search[item.path] = item.search
            yield from _lacking(self._site, [item])
            if item.path in self._site.files:
                self.compared[item.path] = self._site.files[item.path]
                yield from self._page(item) if isinstance(item, Page) else self._file(item)

    def _page(self, page: Page) -> Iterator[Difference]:
        if self._site.read(page.path) == (expected := self._shell.wrap(page)):
            return
        html = self._site.text(page.path)
        if article_of(html) != page.body:
            yield first_difference(page.path, article_of(html), page.body)
        else:
            yield from self._unless_library_differs(
                first_difference(page.path, html, expected.decode()), THEME_LIBRARY
            )

    def _file(self, file: Output) -> Iterator[Difference]:
        details = file.details or {}
        if self._site.details[file.path] != details:
            yield Difference(MANIFEST, f"What it says of {file.path} is not what the study gives.")
        if self._site.read(file.path) == file.data:
            return
        if "thumbnail_of" in details:
            # One version of Pillow may encode an image differently on another machine.
            self.by_other_library.setdefault(IMAGE_LIBRARY, []).append(file.path)
        else:
            difference = first_difference(
                file.path, self._site.text(file.path), file.data.decode(errors="replace")
            )
            yield from self._unless_library_differs(difference, _MADE_BY_A_LIBRARY.get(file.path))

    def _unless_library_differs(self, difference: Difference, library: str | None) -> Iterator[Difference]:
        """Yield a difference, or set it aside if the site was built with another version of the library."""
        if library and self._site.recipe.libraries.get(library) != version(library):
            self.by_other_library.setdefault(library, []).append(difference.path)
        else:
            yield difference


def _lacking(site: PublishedSite, items: Iterable[Page | Output]) -> Iterator[Difference]:
    for item in items:
        if item.path not in site.files:
            yield Difference(item.path, "The tables call for this file, and the site lacks it.")


def _search_entries(site: PublishedSite) -> dict[str, list[SearchEntry]]:
    found: dict[str, list[SearchEntry]] = {}
    try:
        for entry in orjson.loads(site.read(INDEX).partition(b"=")[2].rstrip(b";\n"))["docs"]:
            path, _, anchor = str(entry["location"]).partition("#")
            entry = SearchEntry(str(entry["title"]), str(entry["text"]), anchor or None)
            found.setdefault(unquote(path), []).append(entry)
    except (ValueError, KeyError, TypeError):
        raise StudyError.at("site", Place(INDEX), "It is not a search index.") from None
    return found


def _without(entries: Sequence[SearchEntry], ours: Sequence[SearchEntry]) -> tuple[SearchEntry, ...]:
    theirs = list(entries)
    for entry in ours:
        if entry in theirs:
            theirs.remove(entry)
    return tuple(theirs)


def _with_words_of(found: str, generated: str) -> tuple[list[str], str]:
    """Return the author's words in `found`, and the generated body with them after each mark."""
    first, *others = generated.split(PROSE)
    theirs = [*found.split(PROSE)[1:], *[""] * len(others)]
    words = [
        # Where our part was edited, its opening still shows where their words end.
        part.removesuffix(ours) if part.endswith(ours) else part[: max(part.rfind(ours[:40]), 0)]
        for part, ours in zip(theirs, others, strict=False)
    ]
    return words, PROSE.join([first, *(part + ours for part, ours in zip(words, others, strict=True))])
