"""Gathers what each model did in every experiment, for its page."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from benchpub.method.comparing.changes import SettingResult
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.summaries import Summary
from benchpub.method.report import ExperimentReport, Report
from benchpub.pages.views.experiment.layout import group_paths


@dataclass(frozen=True, eq=False)
class Entry:
    """Holds one of a model's settings, in the last round of a cohort that has it."""

    experiment: ExperimentReport
    group: Group
    summary: Summary
    place: str
    """The experiment's name, with the cohort's where that is needed to tell it from others."""
    href: str
    """The path of the page that shows the group."""
    current: bool
    """Whether no later round or measurement has taken its group's place. Only then is it ranked."""

    @cached_property
    def leading(self) -> SettingResult | None:
        """Its row in the standings that lead, if its group has such."""
        main = self.group.main_standings
        return (
            SettingResult(self.group, main, row)
            if main and (row := main.row_of(self.summary.setting))
            else None
        )

    @cached_property
    def others(self) -> list[SettingResult]:
        """Its rows in the other standings."""
        group, setting = self.group, self.summary.setting
        rest = [found for found in group.standings if found is not group.main_standings]
        return [SettingResult(group, found, row) for found in rest if (row := found.row_of(setting))]

    @property
    def when(self) -> str | None:
        """Its round, unless its place already names that."""
        found = self.group.round
        return f"round {found.id}" if found and self.place == self.experiment.spec.name else None

    @property
    def label(self) -> str:
        """Its place, with its setting where that is more than the model."""
        alone = self.summary.name == self.summary.runs[0].model_name
        return self.place if alone else f"{self.place}: {self.summary.name}"


def entries_by_model(report: Report) -> dict[str, list[Entry]]:
    found: defaultdict[str, list[Entry]] = defaultdict(list)
    for experiment in report.measured:
        lead = experiment.headline and experiment.headline.group
        # A pool only repeats its cohorts' runs, unless it is what the experiment leads with.
        groups = sorted(
            (g for g in experiment.groups if g is lead or not g.pool), key=lambda g: g is not lead
        )
        latest: dict[str, int] = {}
        for group in groups:
            latest[group.declared_id] = max(latest.get(group.declared_id, 0), group.round_number)
        several = len({group.id for group in groups}) > 1
        hrefs, seen, shown = group_paths(experiment), set(), set()
        for group in groups:
            current = group.round_number == latest[group.declared_id] and not group.superseded
            place = group.full_name if several or not current else experiment.spec.name
            for summary in group.settings:
                # A pool and its cohort may hold just the same runs of a setting.
                runs = (summary.runs[0].id, len(summary.runs))
                if (model := summary.model) and (group.id, summary.setting) not in seen:
                    if runs not in shown:
                        found[model].append(Entry(experiment, group, summary, place, hrefs[group], current))
                    shown.add(runs)
                    # A slot that is only registered does not hide the result before it.
                    seen.update([(group.id, summary.setting)] if summary.attempted else [])
    return found
