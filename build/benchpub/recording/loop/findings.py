"""Reads what the check command wrote, and tells from it whether a step has met its gate."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchpub.importers.logs.junit import failure_messages
from benchpub.method.scoring.acceptance import meets_gate
from benchpub.method.scoring.outcomes import Outcome
from benchpub.method.scoring.score import scorings_of
from benchpub.method.scoring.scorecards import score_verdicts
from benchpub.recording.loop.processes import CommandExit
from benchpub.recording.recorder import Recorder
from benchpub.recording.status import RecordedRun
from benchpub.recording.table_text import RowValues
from benchpub.recording.verdicts.junit import checks_of_test
from benchpub.study.experiment import Check, Cohort
from benchpub.study.problems import Place, StudyError, first_few

FINDING_COLUMNS = ("symptom", "location", "solution")
_SET_BY_THE_LOOP = ("run", "step", "attempt", "assessment", "hint", "label")


@dataclass(frozen=True)
class CheckResult:
    """Holds what the check command reported about one declared check."""

    key: str
    """Its rubric and its id, as "rubric/check"."""
    check: Check
    verdicts: Sequence[RowValues]
    findings: Mapping[str, str]
    """By hint level, what may be told to the model. It is never published."""
    failed: bool
    """Whether it counts at this step and did not pass."""

    @property
    def is_the_models_fault(self) -> bool:
        return self.failed and any(map(_blames_model, self.verdicts))


@dataclass(frozen=True)
class StepResult:
    """Holds what the check command reported after one turn."""

    checks: Sequence[CheckResult]
    meets_gate: bool | None
    """None where no gate applies to the step."""
    is_within_reach: bool
    """Whether the gate would be met if the model corrected all that is its own fault."""


def read_findings(recorder: Recorder, run: RecordedRun, step: str | None, path: Path) -> StepResult:
    """Read a check's verdicts. Raise `StudyError` unless they are valid, and judge all that counts."""
    verdicts, findings = _read(recorder, run, step, path)
    experiment = run.experiment
    cohort = next((each for each in experiment.cohorts if each.id == run.cohort), Cohort(id=run.cohort))
    results, gates, within_reach, unjudged = [], [], [], []
    for name, scoring in scorings_of(experiment, cohort).items():
        checks, counts = scoring.rubric.checks, scoring.rubric.step in (None, step)
        own = [at for at, row in enumerate(verdicts) if row.get("rubric") in (None, name)]
        found = [[at for at in own if verdicts[at]["check"] == check.id] for check in checks]
        detail = {position: [verdicts[at] for at in rows] for position, rows in enumerate(found) if rows}
        score = score_verdicts(scoring, detail)
        if counts and scoring.rubric.gate:
            gates.append(meets_gate(scoring, score))
            corrected = {position: list(map(_as_if_corrected, rows)) for position, rows in detail.items()}
            within_reach.append(meets_gate(scoring, score_verdicts(scoring, corrected)))
        for position, (check, outcome) in enumerate(zip(checks, score.outcomes or b"", strict=True)):
            failed = counts and outcome not in (Outcome.PASS, Outcome.WAIVED)
            if failed and not _is_fully_judged(check, detail.get(position, [])):
                unjudged.append(check.id)
            elif position in detail:
                said = _joined_findings(
                    [findings[at] for at in found[position] if _blames_model(verdicts[at])]
                )
                results.append(CheckResult(f"{name}/{check.id}", check, detail[position], said, failed))
    if unjudged or not results:
        raise _fault(f"It gave no verdict on {first_few(unjudged, 5) or 'any declared check'}.")
    return StepResult(results, all(gates) if gates else None, all(within_reach))


def check_faults(ending: CommandExit, result: StepResult | None) -> Iterator[str]:
    """Yield each sign that the check command is broken. `result` is None if its verdicts are unusable."""
    all_pass = result and all(row["verdict"] == "pass" for check in result.checks for row in check.verdicts)
    if ending.code is None:
        yield "It ran out of time."
    # Test runners exit with 1 when a test fails.
    elif ending.code not in (0, 1) or (ending.code and all_pass):
        yield f"It ended with exit code {ending.code}."
    if result and not result.is_within_reach:
        blamed = [check.check.id for check in result.checks if check.failed and not check.is_the_models_fault]
        causes = f" It blames the harness, a test or the platform for {first_few(blamed, 5)}."
        yield "No correction could meet the gate." + (causes if blamed else "")


def _blames_model(verdict: RowValues) -> bool:
    """Tell whether a verdict is a failure that names no cause other than the model."""
    return verdict["verdict"] != "pass" and verdict.get("cause") in (None, "model")


def _as_if_corrected(verdict: RowValues) -> RowValues:
    return verdict | {"verdict": "pass"} if _blames_model(verdict) else verdict


def _is_fully_judged(check: Check, verdicts: Sequence[RowValues]) -> bool:
    judged = {row.get("subcase") for row in verdicts}
    return bool(judged) and (None in judged or judged >= set(check.subcases))


def _joined_findings(findings: Sequence[RowValues]) -> dict[str, str]:
    texts = {name: dict.fromkeys(f[name] for f in findings if f.get(name)) for name in FINDING_COLUMNS}
    return {name: "\n".join(parts) for name, parts in texts.items() if parts}


def _read(
    recorder: Recorder, run: RecordedRun, step: str | None, path: Path
) -> tuple[list[RowValues], list[RowValues]]:
    """Return the verdicts as `record` would take them, and the findings of each."""
    if not path.is_file() or not (data := path.read_bytes()).strip():
        raise _fault("It wrote nothing to the file that $BENCHPUB_VERDICTS names.")
    if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<"):
        (report := path.with_suffix(".xml")).write_bytes(data)
        with recorder.rehearsal():
            verdicts = recorder.verdicts(run.id, report, step=step)
        checks, messages = [row["check"] for row in verdicts], defaultdict(list)
        for test, message in failure_messages(data).items():
            for check in set(checks_of_test(test, checks)):
                messages[check].append(message)
        findings = [{"symptom": "\n".join(messages[check])} for check in checks]
    else:
        findings = list(_csv_rows(data))
        given = [{k: v for k, v in row.items() if k not in FINDING_COLUMNS} for row in findings]
        with recorder.rehearsal():
            verdicts = recorder.verdicts(run.id, given, step=step)
    return [{k: v for k, v in row.items() if k not in _SET_BY_THE_LOOP} for row in verdicts], findings


def _csv_rows(data: bytes) -> Iterator[RowValues]:
    reader = csv.DictReader(io.StringIO(data.decode("utf-8-sig", errors="replace"), newline=""))
    try:
        for row in reader:
            if None in row:
                raise _fault(f"Line {reader.line_num} of its verdicts has more cells than the header.")
            cells = {name.strip().lower(): (cell or "").strip() for name, cell in row.items()}
            yield {name: cell for name, cell in cells.items() if cell and name not in _SET_BY_THE_LOOP}
    except csv.Error as error:
        raise _fault(f"Its verdicts are not valid CSV: {error}.") from None


def _fault(message: str) -> StudyError:
    return StudyError.at("check", Place("verdicts"), message)
