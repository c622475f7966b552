"""Builds the front page: the leaderboards, each experiment's answer, corrections and how to cite it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from benchpub.export.citation import bibtex
from benchpub.method import display
from benchpub.method.report import Report
from benchpub.pages import labels, paths
from benchpub.pages.builder import PageBuilder
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.phrases import listed
from benchpub.pages.templating import Macros, components
from benchpub.pages.views.changes import corrections_table
from benchpub.pages.views.experiment.rankings import lead_chart
from benchpub.pages.views.leaderboard.section import write_leaderboards
from benchpub.pages.views.overview.cards import cards, experiments_table
from benchpub.pages.views.overview.citation import citation_line
from benchpub.study.config import StudyConfig
from benchpub.study.output import Output

PROSE = "<!--prose-->"
"""The mark that overview.html leaves at each place for the author's words."""
MOST_CARDS = 24

_show = Macros("overview.html")
_TITLE = re.compile(r"<h1(?P<attributes>[^>]*)>(?P<content>.*?)</h1>", re.DOTALL)
_BLOCK = re.compile(r'<(/?)(blockquote|ul|ol|div|section|figure|details)\b|<h2\b|<hr class="footnotes')


def overview_outputs(report: Report, intro: Page | None) -> Iterator[Page | Output]:
    config = report.study.config
    builder = PageBuilder(paths.OVERVIEW, config.title)
    builder.add(components.title(None, config.title, config.description))
    builder.add(_byline(config))
    # An author's heading may be called anything, so our anchors have the prefix of our classes.
    write_leaderboards(builder, report)
    builder.add(_show.prose(), _scope(report))
    with builder.section("Experiments" if len(report.experiments) > 1 else "Results", "bp-experiments"):
        _write_experiments(builder, report)
    builder.add(_show.prose())
    with builder.section("Corrections", "bp-corrections"):
        builder.table(corrections_table(report, paths.OVERVIEW))
    with builder.section("Check it, cite it", "bp-cite"):
        builder.add(_show.citation(citation_line(config), bibtex(config)))
    builder.search.append(
        SearchEntry(config.title, " ".join(filter(None, (config.description, config.scope))))
    )
    page, *further = builder.pages(config.description)
    yield _with_intro(page, intro) if intro else page
    yield from further
    yield from builder.files()


def _byline(config: StudyConfig) -> Markup:
    # A republished study's credit says what its authors did, where their bare names would claim this page.
    parts = [
        listed([name for name in config.authors if name not in (config.credit or "")], most=12),
        config.credit,
        config.date and str(config.date),
        config.version and f"Version {config.version}",
    ]
    return _show.byline(list(filter(None, parts)))


def _scope(report: Report) -> Markup | None:
    config, counts = report.study.config, None
    if report.counts.registered:
        runs = report.counts.describe(successes_only=config.successes_only)
        counts = f"{display.counted(len(report.measured), 'experiment')}, {runs}"
    caveat = labels.SUCCESSES_ONLY if config.successes_only else None
    return _show.scope(counts, caveat, config.scope) if counts or config.scope else None


def _write_experiments(builder: PageBuilder, report: Report) -> None:
    successes_only = report.study.config.successes_only
    experiments = sorted(report.experiments.values(), key=lambda experiment: experiment.spec.demonstration)
    if len(experiments) > MOST_CARDS:
        builder.add(cards(experiments[: MOST_CARDS // 2], successes_only=successes_only))
        with builder.section("Every experiment", "all"):
            builder.table(experiments_table(experiments, successes_only=successes_only), main=True)
    elif experiments:
        builder.add(cards(experiments, successes_only=successes_only))
    if len(report.measured) == 1 and (headline := report.measured[0].headline):
        group = headline.group
        builder.chart(lead_chart(group), "lead", labels.Provenance.of(report.study.config, group))


def _with_intro(page: Page, intro: Page) -> Page:
    """Put the author's opening after any leaderboard, and their sections after the experiments."""
    opening, sections = _split(_with_subtitle(intro, page.title))
    top, middle, bottom = page.body.split(PROSE)
    theirs = [heading for heading in intro.headings if heading.level > 1]
    ours = sum(heading.anchor not in ("bp-corrections", "bp-cite") for heading in page.headings)
    return replace(
        page,
        body=top + _show.prose(opening) + middle + _show.prose(sections) + bottom,
        description=page.description or intro.description,
        headings=(*page.headings[:ours], *theirs, *page.headings[ours:]),
        search=page.search + intro.search,
        scripts=tuple(dict.fromkeys(page.scripts + intro.scripts)),
        origins=intro.origins,
    )


def _with_subtitle(intro: Page, title: str) -> Markup:
    """Turn the author's title into a subtitle, since a page has one h1. Its words stay if they add any."""
    html = intro.body
    if not (found := _TITLE.search(html)):
        return html
    attributes, words = (html[found.start(part) : found.end(part)] for part in ("attributes", "content"))
    adds = attributes and intro.title.casefold() not in (title.casefold(), "overview", "home")
    return html[: found.start()] + _show.subtitle(attributes, words if adds else None) + html[found.end() :]


def _split(html: Markup) -> tuple[Markup, Markup]:
    """Split prose at the first section or footnote that is not inside another block."""
    depth = 0
    for found in _BLOCK.finditer(html):
        if found[2]:
            depth += -1 if found[1] else 1
        elif not depth:
            return html[: found.start()], html[found.start() :]
    return html, Markup()
