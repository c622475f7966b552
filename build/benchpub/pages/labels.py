"""Makes the caveats of an experiment, cohort or pool, and the large figures that lead a page."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from markupsafe import Markup

from benchpub.hashing import digest_bytes
from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.summaries import Summary
from benchpub.method.runs import noun_of
from benchpub.pages.charts import Chart
from benchpub.pages.page import data_file
from benchpub.pages.phrases import clipped, listed, sample, sentence
from benchpub.pages.templating import components, concatenated, single_quoted, stencil
from benchpub.study.config import Correction, StudyConfig
from benchpub.study.experiment import Experiment
from benchpub.study.output import Output

SUCCESSES_ONLY = "Failed runs were not all published"
MOST_CORRECTIONS = 5
LONGEST_IN_A_NAME = 24
_BEFORE_TEXT = re.compile("(?=<text )")
_key_figures, _fact, _facts = (stencil(components, name) for name in ("key_figures", "fact", "facts"))
_NUMBER = re.compile(r"(-?[$€£]?\d[\d,.]*%?(?: (?:h|min)(?: \d+ (?:min|s))+)?)")


def experiment_title(experiment: Experiment) -> str:
    labelled = experiment.demonstration and "demonstration" not in experiment.name.lower()
    return f"{experiment.name} (demonstration)" if labelled else experiment.name


def demonstration_note(experiment: Experiment) -> Markup:
    if not experiment.demonstration:
        return Markup()
    return components.note(
        "This is not a measurement. It has no costs and is in no count.", lead="Demonstration."
    )


def correction_notes(corrections: Sequence[Correction]) -> list[Markup]:
    """Show the latest corrections. The page of changes lists them all."""
    rest = len(corrections) - MOST_CORRECTIONS
    notes = [
        components.note(sentence(clipped(c.text)), lead=f"Correction of {c.date}.")
        for c in corrections[:MOST_CORRECTIONS]
    ]
    more = f"The page “What changed” lists {display.counted(rest, 'earlier correction')} too."
    return [*notes, components.small_print(more)] if rest > 0 else notes


def pool_reason(group: Group) -> str | None:
    return sentence(group.pool.reason) if group.pool else None


def pool_note(group: Group) -> Markup:
    if not group.pool:
        return Markup()
    only = f"Only {listed(group.pool.settings)}." if group.pool.settings else None
    return components.note(pool_reason(group), only, lead="Declared pool.")


def versions_note(group: Group) -> Markup:
    mixed = [
        f"{len(versions):,} different prompts" if name == "prompt hash" else f"{name} {listed(versions)}"
        for name, versions in group.mixed_versions.items()
        if name != "prompt hash" or "prompt" not in group.mixed_versions
    ]
    if not mixed:
        return Markup()
    effect = (
        "The pool averages across them." if group.pool else f"Each {group.noun}’s mean keeps to one of them."
    )
    return components.note(f"These runs used {'; '.join(mixed)}.", effect, lead="Mixed versions.")


def key_figure(label: str, value: str, *details: str | None) -> Markup:
    """Show a term and its value, with the value's number set large. It goes in `key_figures`."""
    return concatenated([_key_term(label), _key_value(value, *details)])


# Each half is kept apart, since many runs and rubrics share a term or a value where few share both.
@lru_cache(maxsize=1024, typed=True)
def _key_term(label: str) -> Markup:
    return components.key_term(label)


@lru_cache(maxsize=1 << 14, typed=True)
def _key_value(value: str, *details: str | None) -> Markup:
    before, number, after, *_ = *_NUMBER.split(value, maxsplit=1), "", ""
    return components.key_value(before, number, after, details)


def key_figures(*figures: str | None) -> Markup:
    shown = list(filter(None, figures))
    return _key_figures(concatenated(shown)) if shown else Markup()


def facts(pairs: Iterable[tuple[str, object]]) -> Markup:
    """List terms with their values, or give nothing if there are none."""
    return _facts(concatenated(list(starmap(_fact, pairs))))


def mean_text(summary: Summary) -> str:
    return "not given" if summary.withheld else str(summary.cost)


def mean_figure(summary: Summary, *details: str | None) -> str:
    label = "Cost" if len(summary.counted) == 1 else "Mean cost"
    return key_figure(label, mean_text(summary), *details)


def mean_basis(summary: Summary) -> str:
    """Say which settings and how many runs a cohort's mean covers."""
    settings = {run.name for run in summary.cost.runs}
    mix = f"Mix of {len(settings):,} {noun_of(summary.cost.runs)}s" if len(settings) > 1 else settings.pop()
    return f"{mix}, {sample(summary.cost)}"


def cost_includes(group: Group) -> str | None:
    return group.cost_includes and f"Includes: {group.cost_includes}"


class Provenance(NamedTuple):
    """Holds what a chart's download must say, since it travels without its page."""

    config: StudyConfig
    experiment: Experiment
    runs: str
    """Whose runs it shows, for a chart that does not know."""
    caveats: tuple[str | None, ...] = ()
    """Those of its cohort or pool."""

    @classmethod
    def of(cls, config: StudyConfig, group: Group) -> "Provenance":
        provisional = group.provisional and f"Provisional: {group.provisional}"
        notes = (note.striptags() for note in (pool_note(group), versions_note(group)))
        return cls(config, group.experiment, group.name, (*notes, provisional))

    def offer(self, chart: Chart, path: str, href: str) -> tuple[Markup, list[Output]]:
        """Give a chart's figure, and its files at `path`. The script is for theme/static/save_chart.js."""
        data = (svg := chart.download(*self._paragraphs(chart))).encode()
        # The hash tells apart charts with the same words, such as those of two rubrics or two releases.
        parts = (self.experiment.id, self.runs, chart.title)
        words = (re.sub(r"\W+", "-", part.lower())[:LONGEST_IN_A_NAME].strip("-") for part in parts)
        name = "-".join(filter(None, (*words, digest_bytes(data).blake3[:6])))
        # The leak scan decodes each string that may hold an identifier, and few of these short ones do.
        script = data_file(f"{path}.js", _BEFORE_TEXT.split(single_quoted(svg)))
        return chart.figure(href, f"{name}.svg"), [Output(path, data), script]

    def _paragraphs(self, chart: Chart) -> list[str]:
        config, demonstration = self.config, demonstration_note(self.experiment).striptags()
        caveats = (demonstration, *self.caveats, SUCCESSES_ONLY * config.successes_only, config.scope)
        whose = "" if self.runs == self.experiment.name else f", {self.runs}"
        scope = None if chart.scope else experiment_title(self.experiment) + whose
        release = (
            config.version and f"Release {config.version}",
            f"Published {config.date}" if config.date else None,
        )
        source = (scope, config.title, *release, config.credit)
        return [" ".join(map(sentence, filter(None, parts))) for parts in (caveats, source)]
