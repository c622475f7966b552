"""Defines the group, the only place where runs are averaged or compared: a cohort's part, or a pool."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from benchpub.method.comparing.breakdowns import Breakdown, breakdowns_of
from benchpub.method.comparing.comparisons import Comparison, compare, published_pairs
from benchpub.method.comparing.conditions import (
    crosses_rubrics,
    labels_without_hashes,
    mixed_versions,
    split_by_conditions,
)
from benchpub.method.comparing.findings import Findings, findings_of
from benchpub.method.comparing.parts import EARLIER, measurement_starts
from benchpub.method.comparing.repeats import Repeats
from benchpub.method.comparing.standings import Standings, standings_of
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.registry import cost_measure
from benchpub.method.measures.scores import score_measure
from benchpub.method.measures.summaries import Summary, noun_for
from benchpub.method.runs import Run
from benchpub.method.scoring.failures import Suspect, failures_by_cause, suspects_of
from benchpub.method.scoring.score import Scoring, scorings_of
from benchpub.study.experiment import Cohort, Experiment, Pool, Round
from benchpub.study.values import Cause


@dataclass(frozen=True, eq=False)
class Group:
    experiment: Experiment
    cohorts: tuple[Cohort, ...]
    pool: Pool | None
    unit: str
    runs: tuple[Run, ...]
    repeats: tuple[Repeats, ...]
    """All of the experiment's."""
    measures: Mapping[str, Measure]
    """By id, every measure but the rubrics' scores."""
    declared: tuple[str, ...]
    """The ids of the measures that the author asked to have ranked and charted."""
    round: Round | None = None
    round_number: int = 0
    """Its round's place in time among those of the experiment."""
    one_of_several: bool = False
    """Whether the experiment has other cohorts, parts or rounds, so that a claim must name this one."""
    conditions: tuple[str, ...] = ()
    """What sets these runs apart from the others of their cohort."""

    @property
    def declared_id(self) -> str:
        """The id of its cohort or pool."""
        return self.pool.id if self.pool else self.cohorts[0].id

    @property
    def id(self) -> str:
        """Its name in exports and calls. The rounds of a cohort share it."""
        return f"{self.declared_id} ({', '.join(self.conditions)})" if self.conditions else self.declared_id

    @property
    def key(self) -> str:
        """An id that no other cohort, or no other pool, of its experiment has."""
        return f"{self.id}, {self.round.id}" if self.round else self.id

    @property
    def distinction(self) -> str | None:
        """What tells it from the other parts and rounds of its cohort or pool."""
        return ", ".join([*self.conditions, *([f"round {self.round.id}"] if self.round else [])]) or None

    @property
    def superseded(self) -> bool:
        """Whether it holds results that their settings have since made again. They are not ranked."""
        return EARLIER in self.conditions

    @property
    def name(self) -> str:
        """Its name on pages. A pool's name says that it is one, so it is labelled wherever it appears."""
        if self._unnamed:
            own = self.distinction or self.experiment.name
            return own[0].upper() + own[1:] if self.distinction else own
        names = " + ".join(map(self.experiment.cohort_name, self.cohorts))
        if self.pool:
            names = f"Pool of {names}, selected settings" if self.pool.settings else f"Pool of {names}"
        return f"{names}, {self.distinction}" if self.distinction else names

    @property
    def name_in_a_sentence(self) -> str:
        """Its name without the capital that a heading gives to words such as "round"."""
        return (self._unnamed and self.distinction) or self.name

    @property
    def full_name(self) -> str:
        """Its name after its experiment's, for use away from that experiment's page."""
        alone = self._unnamed and not self.distinction
        return self.name if alone else f"{self.experiment.name}, {self.name_in_a_sentence}"

    @property
    def _unnamed(self) -> bool:
        """Whether it is of the experiment's only cohort, to which the author gave no name."""
        return not self.pool and not self.experiment.cohorts[1:] and self.cohorts[0].is_unnamed

    @property
    def cost_includes(self) -> str | None:
        """What its cohorts' costs include, as it is shown beside the mean."""
        return "; ".join(dict.fromkeys(c.cost_includes for c in self.cohorts if c.cost_includes)) or None

    @cached_property
    def scorings(self) -> tuple[Scoring, ...]:
        found: dict[str, Scoring] = {}
        for cohort in self.cohorts:
            for name, scoring in scorings_of(self.experiment, cohort).items():
                found[name] = replace(scoring, waivers=found.get(name, scoring).waivers | scoring.waivers)
        return tuple(found[rubric.id] for rubric in self.experiment.rubrics if rubric.id in found)

    @cached_property
    def gated(self) -> bool:
        return any(scoring.rubric.gate for scoring in self.scorings)

    @cached_property
    def has_costs(self) -> bool:
        return any(run.cost.number is not None for run in self.runs)

    @property
    def cost(self) -> Measure:
        return cost_measure(self.unit)

    @cached_property
    def scores(self) -> dict[str, Measure]:
        """By rubric, the measure of its score."""
        attempted = [run for run in self.runs if run.attempted]
        return {scoring.rubric.id: score_measure(scoring, attempted) for scoring in self.scorings}

    @cached_property
    def recorded(self) -> list[Measure]:
        """The measures, other than scores, that some run has a value for."""
        apart = any(run.spend is not run.cost for run in self.runs)
        measures = (measure for measure in self.measures.values() if apart or measure.id != "spend")
        filled = self.runs[0].facts if self.runs else {}
        possible = (m for m in measures if not m.column or m.column in filled)
        return [m for m in possible if any(m.of(run).number is not None for run in self.runs)]

    @cached_property
    def featured(self) -> list[Measure]:
        """The recorded measures that the author declared, in the author's order."""
        return [self.measures[name] for name in self.declared if self.measures[name] in self.recorded]

    @cached_property
    def settings(self) -> tuple[Summary, ...]:
        """Its settings: the cheapest first, then those with partly known costs, then the unknown."""
        by_setting: dict[str, list[Run]] = {}
        starts = measurement_starts(self.runs) if self.superseded else {}
        for run in self.runs:
            days = [day for day in starts.get(run.setting, ()) if day <= run.facts["date"]]
            by_setting.setdefault(f"{run.setting} ({days[-1]})" if days else run.setting, []).append(run)
        if not self.pool:
            parts = (split_by_conditions(setting, runs) for setting, runs in by_setting.items())
            by_setting = {name: runs for part in parts for name, runs in part.items()}
        labels = labels_without_hashes(by_setting, self.runs)
        summaries = [
            Summary(name, self.unit, tuple(runs), label=labels.get(name)) for name, runs in by_setting.items()
        ]
        return tuple(
            sorted(summaries, key=lambda s: (not s.cost.n, not s.cost.complete, s.cost.mean or 0, s.name))
        )

    @cached_property
    def noun(self) -> str:
        """What pages call one of its settings: "model" or "setting"."""
        return noun_for(self.settings)

    @cached_property
    def by_setting(self) -> dict[str, Summary]:
        """Each setting under its own name, and under the name that pages show."""
        return {s.name: s for s in self.settings} | {s.setting or "": s for s in self.settings}

    @cached_property
    def overall(self) -> Summary:
        """The mix of its settings."""
        return self.mix(self.runs)

    def mix(self, runs: Iterable[Run]) -> Summary:
        chosen = tuple(runs)
        return Summary(None, self.unit, chosen, self._why_no_mean(chosen))

    def _why_no_mean(self, runs: tuple[Run, ...]) -> str | None:
        if self._singles_beside_pairs:
            return f"Single runs and pairs are not mixed ({self._singles_beside_pairs[0].progress})"
        if self.pool:
            return None
        if self.superseded and len({run.setting for run in runs}) > 1:
            return "These results are of different times"
        if crosses_rubrics([run for run in runs if run.counted]):
            return "Its runs were scored on different rubrics, and no pool joins them"
        split = {
            summary.runs[0].setting
            for summary in self.settings
            if summary.setting != summary.runs[0].setting and not self.superseded
        }
        if split and any(run.setting in split for run in runs):
            return "A setting ran on different prompt or harness versions, and no pool joins them"
        return None

    @property
    def own_repeats(self) -> list[Repeats]:
        """The sets of repeats that have their originals or their repeats in this group."""
        ids = {cohort.id for cohort in self.cohorts}
        return [r for r in self.repeats if r.original_cohort in ids or r.repeat_cohort in ids]

    @cached_property
    def _singles_beside_pairs(self) -> list[Repeats]:
        """The sets of repeats that are not yet complete, and that share this group with their originals."""
        ids = {cohort.id for cohort in self.cohorts}
        return [
            r for r in self.repeats if r.waiting and r.pairs and {r.original_cohort, r.repeat_cohort} <= ids
        ]

    @property
    def provisional(self) -> str | None:
        """How many pairs are complete, for a cohort of repeats that lacks some. Its mean is no headline."""
        waiting = [
            r for r in self.repeats if r.waiting and r.original_cohort != r.repeat_cohort == self.declared_id
        ]
        return waiting[0].progress if waiting else None

    @cached_property
    def mixed_versions(self) -> dict[str, list[str]]:
        return mixed_versions(self.runs)

    def _is_single(self, summary: Summary) -> bool:
        """Tell whether a setting has an unpaired run, in a group where other runs are paired."""
        if not self._singles_beside_pairs:
            return False
        return 2 * sum(bool(run.facts["repeats"]) for run in summary.cost.runs) != summary.cost.n

    def comparable(self, one: Summary, other: Summary) -> bool:
        """Tell whether two settings may be compared. A single run is not set against a pair's mean."""
        return self._is_single(one) == self._is_single(other)

    @property
    def comparable_settings(self) -> list[Summary]:
        """The settings that can all be set against each other."""
        return [summary for summary in self.settings if not self._is_single(summary)]

    @property
    def cheapest(self) -> list[Summary]:
        """The comparable settings with the lowest fully known cost. Behind a gate, accepted runs count."""
        priced = [summary for summary in self.comparable_settings if summary.cost.complete]
        return [summary for summary in priced if summary.cost.mean == priced[0].cost.mean]

    def compare(self, measure: Measure, one: Summary, other: Summary) -> Comparison:
        """Compare two comparable settings that have means, given in either order."""
        return compare(measure, self.scorings, *_by_mean(measure, (one, other)))

    def comparisons(self, measure: Measure, *, neighbours: bool = False) -> list[Comparison]:
        """Compare the pairs of settings that are published, or only those next to each other."""
        pairs = (pairwise if neighbours else published_pairs)(_by_mean(measure, self.settings))
        return [compare(measure, self.scorings, *pair) for pair in pairs if self.comparable(*pair)]

    @cached_property
    def findings(self) -> Findings | None:
        """What the dearer settings changed. Where there are standings, their frontier says it better."""
        return findings_of(self.scorings, self.comparable_settings)

    @cached_property
    def standings(self) -> tuple[Standings, ...]:
        """The standings of each score and featured measure. By default there are none behind a gate."""
        wanted = not self.gated if self.experiment.frontier is None else self.experiment.frontier
        if not wanted:
            return ()
        measures = (*self.scores.values(), *self.featured)
        found = (standings_of(measure, self.settings, ranked=not self.superseded) for measure in measures)
        return tuple(filter(None, found))

    @cached_property
    def main_standings(self) -> Standings | None:
        """The standings that lead: as declared, else an overall score's, else the commonest score's."""
        if self.experiment.side_by_side and self.standings[1:]:
            return None
        declared = [found for found in self.standings if found.measure.id == self.experiment.main_measure]
        return max(declared or self.standings, key=_precedence, default=None)

    @cached_property
    def is_ranked(self) -> bool:
        """Whether its settings are set apart by their standings, and not by a gate."""
        return not self.gated and any(len(standings.rows) > 1 for standings in self.standings)

    def standings_on(self, measure: Measure) -> Standings | None:
        return next((standings for standings in self.standings if standings.measure is measure), None)

    def standings_like(self, measure: Measure) -> Standings | None:
        """Find its standings on a measure that may be another group's."""
        wanted = measure.id, bool(measure.scoring)
        return next((s for s in self.standings if (s.measure.id, bool(s.measure.scoring)) == wanted), None)

    @cached_property
    def breakdowns(self) -> list[Breakdown]:
        measures = dict.fromkeys((*self.scores.values(), *self.featured, self.measures["cost"]))
        return [found for m in measures for found in breakdowns_of(m, self.scorings, self.settings)]

    @cached_property
    def suspects(self) -> list[Suspect]:
        return suspects_of(self.runs)

    @cached_property
    def failures(self) -> Counter[Cause | None]:
        """Failed verdicts by their cause, or nothing where no cause is stated."""
        judged = (found for run in self.runs for card in run.cards for found in card.judgements.values())
        causes = (
            failures_by_cause(self.runs) if any(map(any, map(attrgetter("causes"), judged))) else Counter()
        )
        return causes if any(causes) else Counter()

    @cached_property
    def stage_names(self) -> list[str]:
        """Every run's stages in one order, for an axis."""
        names: list[str] = []
        for sequence in dict.fromkeys(tuple(stage.name for stage in run.stages) for run in self.runs):
            position = len(names)
            for name in reversed(sequence):
                if name in names:
                    position = names.index(name)
                else:
                    names.insert(position, name)
        return names


def _precedence(standings: Standings) -> tuple[bool, bool, int, int]:
    scoring = standings.measure.scoring
    return bool(scoring), bool(scoring and scoring.rubric.parts), len(standings.ranked), len(standings.rows)


def _by_mean(measure: Measure, settings: Sequence[Summary]) -> list[Summary]:
    return sorted((s for s in settings if s.of(measure).n), key=lambda s: (s.of(measure).mean, s.name))
