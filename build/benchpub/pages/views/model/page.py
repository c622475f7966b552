"""Builds each model's page: its results everywhere, its categories, its history and the tasks it failed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.report import Report
from benchpub.method.runs import Run
from benchpub.pages import labels, paths
from benchpub.pages.builder import PageBuilder
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.phrases import capitalised, interval_name, joined
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.standings import places_of
from benchpub.pages.tables.table import Column, count, numeric, tabulate, text
from benchpub.pages.templating import components
from benchpub.pages.views.model import failures
from benchpub.pages.views.model.entries import Entry, entries_by_model
from benchpub.pages.views.model.facts import MODEL_FACTS, model_facts
from benchpub.pages.views.model.history import write_history
from benchpub.pages.views.model.results import (
    categories_table,
    measures_table,
    results_aside,
    results_table,
)
from benchpub.study.output import Output

MOST_FIGURES = 4
MOST_RUNS_LISTED = 50
ON_GATES = "Behind a gate, a score and a cost are those of the accepted runs."


class ModelPages:
    """Writes the pages of a report's models. What they share is gathered for the first."""

    def __init__(self, report: Report) -> None:
        self._report, self._failed = report, failures.FailedTasks()

    @cached_property
    def _entries(self) -> dict[str, list[Entry]]:
        return entries_by_model(self._report)

    @cached_property
    def _overall(self) -> dict[str | None, list[tuple[Standings, Standing, str | None]]]:
        """Each model's rows in the suites."""
        found: dict[str | None, list[tuple[Standings, Standing, str | None]]] = {}
        for suite in self._report.suites.values():
            for row in suite.standings.rows if suite.standings else ():
                assert suite.standings
                found.setdefault(row.summary.model, []).append((suite.standings, row, suite.distinction))
        return found

    def outputs(self, models: Sequence[str]) -> Iterator[Page | Output]:
        report = self._report
        for model in models:
            own, runs = self._entries.get(model, []), report.models[model]
            name, provider = runs[0].model_name, runs[0].model.provider if runs[0].model else None
            builder = PageBuilder(paths.model_page(model), name, paths.MODELS)
            about = joined(["Model", model * (model != name), provider], ", ")
            builder.add(
                components.title("Model", name),
                _figures(self._overall.get(model, []), own),
                labels.facts(model_facts(runs[0])),
                *labels.correction_notes(report.corrections_of(runs)),
            )
            _write_sections(builder, report, own, runs, self._failed)
            # Added last, so that the sections, which every model's page has, stay out of the search.
            builder.search.insert(0, SearchEntry(name, about))
            yield from builder.pages(f"The results of {name} in {report.study.config.title}.")
            yield from builder.files()


def _write_sections(
    builder: PageBuilder,
    report: Report,
    entries: Sequence[Entry],
    runs: Sequence[Run],
    failed: failures.FailedTasks,
) -> None:
    config, links = report.study.config, Links(builder.path)
    with builder.section("Results", "results"):
        gated = any(entry.group.gated and not entry.leading for entry in entries)
        caveats = (ON_GATES * gated, f"{labels.SUCCESSES_ONLY}." * config.successes_only)
        aside = results_aside([entry.leading for entry in entries if entry.leading], *caveats)
        builder.table(results_table(entries, links, successes_only=config.successes_only), aside, main=True)
    with builder.section(
        "Other measures" if any(entry.leading for entry in entries) else "Measures", "measures"
    ):
        aside = results_aside([result for entry in entries for result in entry.others])
        builder.table(measures_table(entries), aside, main=True)
    for tag in dict.fromkeys(found.tag for entry in entries for found in entry.group.breakdowns):
        with builder.section(f"By {tag}", f"by-{tag}"):
            builder.table(categories_table(entries, tag))
    with builder.section("History", "history"):
        write_history(builder, config, entries)
    with builder.section("Failed tasks", "failed"):
        builder.table(failed.table(entries, links), components.small_print(*failures.ABOUT))
    if not entries:
        # Its runs are demonstrations, or share their settings with other models.
        builder.add(components.paragraph("It has no measured result of its own."))
        named = (links.run(run) for run in runs[:MOST_RUNS_LISTED])
        builder.add(components.paragraph(joined(["Its runs:", joined(named, ", ")])))


def _figures(overall: Sequence[tuple[Standings, Standing, str | None]], entries: Sequence[Entry]) -> Markup:
    """Lead with its overall figures, and with its result in each experiment where all of those fit."""
    leading = [(e, e.leading) for e in entries if e.leading and e.current and not e.group.gated]
    figures = [
        _figure(found.measure.title, found, row, where, overall=True)
        for found, row, where in overall[:MOST_FIGURES]
    ]
    if len(figures) + len(leading) <= MOST_FIGURES:
        figures += [
            _figure(entry.place, result.standings, result.row, entry.when) for entry, result in leading
        ]
    return labels.key_figures(*figures)


def _figure(
    title: str, standings: Standings, row: Standing, where: str | None = None, *, overall: bool = False
) -> str:
    """Show a result with its rank. Only an overall one needs its interval, as the table has the others."""
    ranked, places = len(standings.ranked), places_of(standings, row)
    rank = (
        f"Rank {row.rank:,} of {display.counted(ranked, standings.noun)}" if row.rank and ranked > 1 else None
    )
    return labels.key_figure(
        title,
        str(row.value),
        None if row.summary.name == row.runs[0].model_name else row.summary.name,
        rank and joined([rank, places and f"the data allow {places}"], "; "),
        f"{interval_name([row.interval_kind])} {row.value.span}" if row.interval_kind and overall else None,
        capitalised(
            joined([standings.measure.direction * (standings.measure.better != "higher"), where], ", ")
        ),
        capitalised(row.left_out.note),
    )


def model_list_outputs(report: Report) -> list[Page | Output]:
    if not report.models:
        return []
    builder = PageBuilder(paths.MODELS, "Models")
    about = "Each model’s page has its results in every experiment."
    builder.add(components.title(None, "Models", about))
    measured = {experiment.spec.id for experiment in report.measured}

    def fact(name: str) -> Column[list[Run]]:
        return Column(MODEL_FACTS[name], lambda runs: cells.written_cell(getattr(runs[0].model, name, None)))

    table = tabulate(
        "Models",
        sorted(
            report.models.values(), key=lambda runs: (runs[0].model_name.casefold(), runs[0].facts["model"])
        ),
        Column("Model", lambda runs: text(runs[0].model_name, href=paths.model_page(runs[0].facts["model"]))),
        *(fact(name) for name in MODEL_FACTS if name != "name"),
        numeric("Experiments", lambda runs: count(len({run.experiment for run in runs} & measured))),
    )
    builder.table(table, main=True)
    return [*builder.pages(about)]
