"""Points out a number typed in prose that equals a computed figure: it would not move with the data."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.report import Report
from benchpub.pages.markdown.tokens import with_lines
from benchpub.reading.markdown_parser import parse_markdown
from benchpub.study.loaded import SourcePage
from benchpub.study.problems import Place, Problems

# Matches a number that is no part of a word, a version or a date. Single digits match too much by chance.
_NUMBER = re.compile(r"(?<![\w.,/:-])(?!\d(?![\d.,]?\d))\d+(?:,\d{3})*(?:\.\d+)?%?(?![\w/:-]|[.,]\d)")


def warn_of_typed_figures(report: Report, source: SourcePage, problems: Problems) -> None:
    for line, text in _lines_of_text(source.markdown):
        for typed in _NUMBER.findall(text):
            calls, names = _computed(report)
            call = calls.get(_plain(typed))
            if call and not any(typed in name and name in text for name in names):
                message = f"{typed} is typed, and equals a computed figure."
                fix = f"If it is that figure, write {{{{ {call} }}}}."
                problems.warn("typed-figure", Place(source.file, line), message, fix)


def _lines_of_text(markdown: str) -> Iterator[tuple[int, str]]:
    if _NUMBER.search(markdown):
        tokens = with_lines(parse_markdown(markdown))
        yield from ((line, token.content) for token, line in tokens if token.type == "text")


def _plain(number: str) -> str:
    """Drop a number's commas and trailing zeros, so that 1,200.50 equals 1200.5."""
    return re.sub(r"(\.\d*?)0+\b", r"\1", number.replace(",", "")).replace(".%", "%").removesuffix(".")


@lru_cache(maxsize=1)
def _computed(report: Report) -> tuple[dict[str, str], set[str]]:
    """Find the call for each displayed figure, and the names in which a number is only a name."""
    counts = report.counts
    by_kind = {"accepted": counts.accepted, "finished": counts.finished, "registered": counts.registered}
    found = [(display.number(count), ("count_runs", kind)) for kind, count in by_kind.items()]
    groups = [group for experiment in report.measured for group in experiment.groups if not group.distinction]
    figures: dict[str, str] = {}
    for text, (call, *arguments) in [*found, *(item for group in groups for item in _of_group(group))]:
        if (plain := _plain(text)) not in figures:
            figures[plain] = f"{call}({json.dumps(arguments, ensure_ascii=False)[1:-1]})"
    return figures, {run.facts["model"] for run in report.runs.values()} | {g.experiment.name for g in groups}


def _of_group(group: Group) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each figure of a group as it is displayed, with the name and arguments of its call."""
    place = (group.experiment.id, group.id)
    digits = group.cost.unit.digits
    yield digits(group.overall.cost.mean), ("mean_cost", *place)
    for summary in group.settings:
        yield digits(summary.cost.mean), ("mean_cost", *place, summary.name)
        for measure in group.featured:
            yield measure.unit.digits(summary.of(measure).mean), ("mean", measure.id, *place, summary.name)
    for standings in (found for found in group.standings if found.measure.scoring):
        rubric = (standings.measure.id,) if len(group.scores) > 1 else ()
        yield from (
            (str(row.value), ("score", *place, row.summary.name, *rubric)) for row in standings.ranked
        )
    for comparison in group.comparisons(group.cost):
        sides = (*place, comparison.lower.name, comparison.higher.name)
        yield digits(comparison.difference), ("difference", *sides)
        yield display.percent(comparison.share_less), ("percent_less", *sides)
