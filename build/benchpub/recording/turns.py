"""Records a run's turns, each from a prompt until the agent is idle, and the steps that they belong to."""

import datetime as dt
import hashlib
from collections.abc import Sequence

from benchpub.recording.evidence.attaching import GivenFile, append_evidence
from benchpub.recording.evidence.salts import published_materials
from benchpub.recording.open_study import OpenStudy, tidy_id
from benchpub.recording.protocol import require_its_turn, within_protocol
from benchpub.recording.runs import running_run
from benchpub.recording.table_text import RowValues
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place, StudyError, did_you_mean
from benchpub.study.values import TurnKind


def begin_turn(
    study: OpenStudy,
    run: str,
    kind: TurnKind,
    prompt: GivenFile,
    *,
    step: str | None,
    issues: int | None,
    at: dt.datetime | None,
) -> RowValues:
    """Append a turn for a prompt, seal the prompt, and return the turn."""
    words = _count_words(prompt)
    row, turns = running_run(study, run), study.rows_of("turns", run)
    if kind != "build" and not turns:
        raise study.refusal(f"Run {run} has no build prompt yet.", "Record that first.")
    if kind == "build" and turns:
        fix = "A later prompt is planned, a correction, a clarification or a self-review."
        raise study.refusal(f"Run {run} already has its build prompt.", fix)
    experiment = study.experiment(row["experiment"])
    step = checked_step(study, experiment, step) or _default_step(experiment, turns, kind)
    seal = study.evidence.seal(prompt.data, prompt.suffix)
    if not turns:
        require_its_turn(study, experiment, run, prompting=True)
    with within_protocol(study, experiment, run):
        sent = {"submitted_at": _not_before_last_turn(turns, at), "words": words, "issue_groups": issues}
        turn = study.append_next("turns", run, kind=kind, step=step, **sent)
    append_evidence(study, row, seal, prompt, kind="prompt", turn=turn["seq"])
    if not turns:
        prompt_hash = _published_hash(study, row, hashlib.sha256(prompt.data).hexdigest(), seal.digest)
        study.table("runs").update([run], {"prompt_sha256": prompt_hash})
    return turn


def end_turn(
    study: OpenStudy, run: str, at: dt.datetime | None, last_busy_at: dt.datetime | None
) -> RowValues:
    """Write when the run's latest turn ended, and return that turn."""
    running_run(study, run)
    turns = study.rows_of("turns", run)
    if not turns or turns[-1]["idle_at"]:
        raise study.refusal(f"Run {run} has no open turn.", "Record a prompt first.")
    given = {"last_busy_at": last_busy_at, "idle_at": at or _not_before_last_turn(turns)}
    times = {name: time.astimezone(dt.UTC) for name, time in given.items() if time}
    in_order = list(filter(None, (turns[-1]["submitted_at"], *times.values())))
    if in_order != sorted(in_order):
        raise study.refusal("A turn is sent, then last busy, then idle. These times are out of order.")
    study.table("turns").update([run], times, seq=turns[-1]["seq"])
    return turns[-1] | times


def checked_step(study: OpenStudy, experiment: Experiment, step: str | None) -> str | None:
    """Return the step that a call names, if any. Refuse one that is not among the experiment's steps."""
    if step and experiment.steps and tidy_id(step) not in experiment.steps:
        raise study.refusal(f"Unknown step {step}.", did_you_mean(step, experiment.steps))
    return step and tidy_id(step)


def current_step(turns: Sequence[RowValues]) -> str | None:
    """Return the step of the latest turn that has one."""
    return next((turn["step"] for turn in reversed(turns) if turn["step"]), None)


def _default_step(experiment: Experiment, turns: Sequence[RowValues], kind: TurnKind) -> str | None:
    steps, current = experiment.steps, current_step(turns)
    if kind == "build":
        return steps[0] if steps else None
    if kind == "planned" and current in steps[:-1]:
        return steps[steps.index(current) + 1]
    return current


def _not_before_last_turn(turns: Sequence[RowValues], at: dt.datetime | None = None) -> dt.datetime:
    """Return `at` or the present time, but none before the latest turn's, in case the clock was set back."""
    times = (turn[name] for turn in turns[-1:] for name in ("submitted_at", "last_busy_at", "idle_at"))
    return max([at.astimezone(dt.UTC) if at else dt.datetime.now(dt.UTC), *filter(None, times)])


def _count_words(prompt: GivenFile) -> int:
    place = Place(str(prompt.path or "prompt"))
    try:
        words = len(prompt.data.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        raise StudyError.at("encoding", place, "This is not UTF-8 text.", "Save it as UTF-8.") from None
    if not words:
        raise StudyError.at("empty", place, "The prompt is empty.")
    return words


def _published_hash(study: OpenStudy, row: RowValues, plain: str, seal: str) -> str:
    """Return the run's `prompt_sha256`: the prompt's seal, unless its plain hash is public already."""
    if stated := row["prompt_sha256"]:
        if stated not in (plain, seal):
            raise study.refusal(f"This is not the prompt whose hash run {row['run']} was registered with.")
        return str(stated)
    runs, experiment = study.table("runs"), study.experiment(row["experiment"])
    if runs.mentions(seal):
        return seal
    public = {hashlib.sha256(data).hexdigest() for data in published_materials(study, experiment)}
    declared = {material.sha256 for material in experiment.materials}
    return plain if plain in public | declared or runs.mentions(plain) else seal
