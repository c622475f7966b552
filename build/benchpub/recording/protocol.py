"""Refuses a change that would breach an experiment's protocol, by the rules that a build applies."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchpub.method.protocol import Breach, Conduct, limit_breaches
from benchpub.recording.open_study import OpenStudy
from benchpub.recording.table_text import RowValues
from benchpub.study.config import CONFIG_FILE
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place, Problem, StudyError


class BreachError(StudyError):
    """Reports that a call would breach the protocol. Each problem's fix is the amendment that allows it."""


@contextmanager
def within_protocol(study: OpenStudy, experiment: Experiment, run: str) -> Iterator[None]:
    """Raise `BreachError` if the block adds a breach of the run's limits that no amendment explains."""

    def breaches() -> list[Breach]:
        if not experiment.protocol:
            return []
        row = study.run_row(run)
        return _breaches(experiment, [conduct_of(row, study.cohort_of(row), study.rows_of("turns", run))])

    before = breaches()
    yield
    _refuse_unamended(experiment, [breach for breach in breaches() if breach not in before])


def require_its_turn(study: OpenStudy, experiment: Experiment, run: str, *, prompting: bool) -> None:
    """Raise `BreachError` if the run would go ahead of one that the protocol orders before it.

    Runs are ordered by their first prompts. So when `prompting`, an earlier run that has started but has no
    prompt yet counts as pending.
    """
    if not experiment.protocol or run not in (order := experiment.protocol.order):
        return
    completed = {
        name for name, status in study.table("runs").text_pairs("run", "status") if status == "completed"
    }
    earlier = [name for name in order[: order.index(run)] if name not in completed]
    rows = study.by_run("runs", {*earlier})
    statuses = {name: rows[name][0]["status"] if name in rows else "pending" for name in earlier}
    if prompting:
        running = {name for name in earlier if statuses[name] == "running"}
        statuses |= dict.fromkeys(running - study.by_run("turns", running).keys(), "pending")
    runs = [Conduct(name, "", status, None, (), None, None, None) for name, status in statuses.items()]
    runs.append(Conduct(run, "", "running", None, (), None, None, None))
    _refuse_unamended(experiment, [breach for breach in _breaches(experiment, runs) if breach.run == run])


def conduct_of(row: RowValues, cohort: str, turns: Sequence[RowValues]) -> Conduct:
    """Return what the protocol's rules need to know of a run."""
    kinds = Counter(turn["kind"] for turn in turns)
    counted = kinds["planned"], kinds["correction"], kinds["clarification"]
    counts = counted if turns else (row["planned"], row["corrections"], row["clarifications"])
    return Conduct(row["run"], cohort, row["status"], row["date"], turns, *counts)


def _breaches(experiment: Experiment, runs: Sequence[Conduct]) -> list[Breach]:
    """Judge these runs, in this order, as if the experiment had no others."""
    assert experiment.protocol
    protocol = experiment.protocol.model_copy(update={"order": tuple(run.id for run in runs)})
    return limit_breaches(experiment.model_copy(update={"protocol": protocol}), runs)


def _refuse_unamended(experiment: Experiment, breaches: Sequence[Breach]) -> None:
    if refusals := [_refusal(experiment, breach) for breach in breaches if not breach.amendment]:
        raise BreachError(refusals)


def _refusal(experiment: Experiment, breach: Breach) -> Problem:
    amendment = f"{{date: {dt.datetime.now(dt.UTC).date()}, text: YOUR REASON, covers: [{breach.limit}]}}"
    message = f"Nothing was recorded, as the report would have to say: {breach.text}"
    fix = f"To allow this breach of the protocol, add to the experiment's `amendments`:\n  - {amendment}"
    return Problem("error", "breach", Place(CONFIG_FILE, key=f"experiment {experiment.id}"), message, fix)
