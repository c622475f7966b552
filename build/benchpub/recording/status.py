"""Says of each run what is recorded, what it lacks and what is left of its limits, and which is next."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from benchpub.recording.open_study import OpenStudy
from benchpub.recording.protocol import conduct_of
from benchpub.recording.table_text import RowValues
from benchpub.study.experiment import Experiment, Protocol
from benchpub.study.problems import first_few
from benchpub.study.values import Status, TableName

FINISHED: tuple[Status, ...] = ("completed", "failed", "unfinished", "no-response", "omitted")
_DETAILS: tuple[TableName, ...] = ("turns", "readings", "verdicts", "scores", "evidence")


@dataclass(frozen=True)
class RecordedRun:
    """Holds a run's rows as dicts, with None for an empty cell. Rows with a `seq` are in its order."""

    row: RowValues
    experiment: Experiment
    cohort: str
    turns: Sequence[RowValues]
    readings: Sequence[RowValues]
    verdicts: Sequence[RowValues]
    scores: Sequence[RowValues]
    evidence: Sequence[RowValues]

    @property
    def id(self) -> str:
        return str(self.row["run"])

    @property
    def status(self) -> str:
        return str(self.row["status"])

    @property
    def cost(self) -> float | None:
        """The last reading, or else the stated cost."""
        cost: float | None = self.readings[-1]["cumulative_cost"] if self.readings else self.row["cost"]
        return cost

    @property
    def protocol(self) -> Protocol | None:
        """The protocol, if its limits bind this run."""
        protocol = self.experiment.protocol
        return protocol if protocol and self.cohort in (protocol.cohorts or [self.cohort]) else None

    @property
    def left(self) -> dict[str, int]:
        """How many more prompts the protocol allows, by kind. A kind without a limit is absent."""
        if not (protocol := self.protocol):
            return {}
        used = conduct_of(self.row, self.cohort, self.turns)
        counts = {
            "planned": (protocol.planned, used.planned),
            "correction": (protocol.max_corrections, used.corrections),
            "clarification": (protocol.max_clarifications, used.clarifications),
        }
        return {kind: max(0, most - (n or 0)) for kind, (most, n) in counts.items() if most is not None}

    @property
    def lacks(self) -> list[str]:
        """What a run that is running or completed still needs for a whole result, in words."""
        return list(self._lacks()) if self.status in ("running", "completed") else []

    def _lacks(self) -> Iterator[str]:
        """Yield each missing part, worded to follow "It lacks"."""
        if self.status == "running" and not self.turns:
            yield "a build prompt"
        if open_turns := [str(t["seq"]) for t in self.turns if t["submitted_at"] and not t["idle_at"]]:
            yield f"the end of turn {first_few(open_turns, 3)}"
        if unjudged := self._unjudged():
            yield f"a verdict on {first_few(unjudged, 3)}"
        elif not (self.verdicts or self.scores):
            yield "verdicts"
        elif any(turn["kind"] == "correction" for turn in self.turns) and all(
            row["assessment"] == "first" for row in (*self.verdicts, *self.scores)
        ):
            yield "a final assessment"
        costed = self.row["input_tokens"] or any(verdict["cost"] is not None for verdict in self.verdicts)
        if self.cost is None and not costed and not self.experiment.demonstration:
            yield "a cost"

    def _unjudged(self) -> list[str]:
        """List the declared checks that lack a verdict, in whole or part, at the step that is scored."""
        experiment, unjudged = self.experiment, []
        cohort = next((each for each in experiment.cohorts if each.id == self.cohort), None)
        for rubric in experiment.rubrics_of(cohort) if cohort else experiment.rubrics:
            if any(score["rubric"] in (None, rubric.id) for score in self.scores):
                continue
            steps, waived = (None, experiment.last_step(rubric)), experiment.waived(self.cohort, rubric)
            judged = {
                (verdict["check"], verdict["subcase"])
                for verdict in self.verdicts
                if verdict["rubric"] in (None, rubric.id) and (verdict["step"] in steps or not steps[1])
            }
            unjudged += [
                check.id
                for at, check in enumerate(rubric.checks)
                if at not in waived
                and (check.id, None) not in judged
                and not (check.subcases and {(check.id, part) for part in check.subcases} <= judged)
                and (check.subcases or all(name != check.id for name, _ in judged))
            ]
        return unjudged


@dataclass(frozen=True)
class StudyStatus:
    runs: Sequence[RecordedRun]
    """By experiment: those in its protocol's order, and then the others as the runs table lists them."""
    unregistered: Sequence[str]
    """The runs that a protocol's order names, and the runs table lacks."""

    @property
    def next(self) -> RecordedRun | None:
        """The first run that is pending."""
        return next((run for run in self.runs if run.status == "pending"), None)


def recorded_run(study: OpenStudy, run: str) -> RecordedRun:
    return _recorded(study, [study.run_row(run)], [run])[0]


def study_status(study: OpenStudy) -> StudyStatus:
    runs = _recorded(study, study.rows("runs"), None)
    experiments = study.config.experiments
    position = {experiment.id: at for at, experiment in enumerate(experiments)}
    order = {run: at for e in experiments if e.protocol for at, run in enumerate(e.protocol.order)}
    runs.sort(key=lambda run: (position.get(run.experiment.id, 0), run.id not in order, order.get(run.id, 0)))
    known = {run.id for run in runs}
    return StudyStatus(runs, [run for run in order if run not in known])


def _recorded(study: OpenStudy, rows: Sequence[RowValues], runs: Collection[str] | None) -> list[RecordedRun]:
    details = [study.by_run(name, runs) for name in _DETAILS]
    return [
        RecordedRun(
            row,
            study.experiment(row["experiment"]),
            study.cohort_of(row),
            *(table.get(row["run"], []) for table in details),
        )
        for row in rows
    ]
