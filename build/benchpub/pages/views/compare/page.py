"""Builds the page that compares any two settings or runs of a cohort or pool."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote_plus, urlencode

import orjson

from benchpub.method import display
from benchpub.method.comparing.comparisons import Comparison
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.summaries import Summary
from benchpub.method.report import ExperimentReport
from benchpub.pages import paths
from benchpub.pages.page import Page
from benchpub.pages.templating import render
from benchpub.pages.views.compare.data import compare_data
from benchpub.pages.views.compare.sides import Sides
from benchpub.study.output import Output

LISTED = 10
SCRIPTS = ("compare_numbers.js", "compare_checks.js", "compare.js")
"""Each needs those before it."""


def compare_link(group: Group, a: str | None = None, b: str | None = None) -> str | None:
    """Give the page's path from the site's root. `a` and `b` each name a setting, or else a run."""
    if (len(group.runs) < 2 and not group.own_repeats) or group.experiment.demonstration:
        return None
    state = _state(a, b)
    return f"{_stem(group)}.html#{state}" if state else f"{_stem(group)}.html"


def run_state(run: str) -> str:
    """Give the fragment that opens the page on a run, beside its repeat or original if it has one."""
    return f"#a-run={quote_plus(run, safe='/')}"


def compare_outputs(experiment: ExperimentReport) -> Iterator[Page | Output]:
    for group in experiment.groups:
        if path := compare_link(group):
            sides = Sides(group, experiment.runs)
            # A page opened from disk may load a script, but fetch nothing.
            data = orjson.dumps(compare_data(sides)).replace(b"<", rb"\u003c")
            yield Output(f"{_stem(group)}.js", b"window.benchpubCompare = %b;\n" % data)
            yield _page(sides, path)


def _stem(group: Group) -> str:
    kind = "pool" if group.pool else "cohort"
    return f"{paths.experiment_folder(group.experiment.id)}/compare-{kind}-{paths.slug(group.key)}"


def _state(a: str | None, b: str | None) -> str:
    return urlencode({key: name for key, name in (("a", a), ("b", b)) if name is not None}, safe="/")


def _page(sides: Sides, path: str) -> Page:
    group, listed = sides.group, list(islice(_ready_made(sides), LISTED + 1))
    body = render(
        "compare.html",
        group=group,
        tries=sides.tries,
        rebased=sides.rebased,
        script=f"{_stem(group).rpartition('/')[2]}.js",
        comparisons=listed[:LISTED],
        cut=len(listed) > LISTED,
        display=display,
        state=_state,
    )
    title = f"Compare: {group.full_name}"
    description = (
        f"Any two {group.noun}s or runs: their scores, their costs, and their verdicts on each check."
    )
    under = paths.experiment_page(group.experiment.id)
    return Page(path, title, body, description, scripts=SCRIPTS, under=under)


def _ready_made(offered: Sides) -> Iterator[Comparison]:
    """Compare the cheapest setting with each other one or, where there is only one setting, its runs."""
    group, sides = offered.group, offered.settings
    if len(sides) == 1:
        sides = [Summary(run.id, group.unit, (run,)) for run in sides[0].cost.runs]
    costed = sorted((s for s in sides if s.cost.n), key=lambda s: (not s.cost.complete, s.cost.mean, s.name))
    return (group.compare(group.cost, costed[0], s) for s in costed[1:] if group.comparable(costed[0], s))
