"""Merges a batch into a study, all of it or none. Doing so a second time changes nothing."""

import tempfile
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path

from benchpub.importers.ids.register import KEY_PREFIX
from benchpub.importers.merge.batch import Batch
from benchpub.importers.merge.comparing import conflicts
from benchpub.importers.merge.declaring import declared_text
from benchpub.importers.merge.history import HISTORY_FILE, history_text
from benchpub.importers.merge.outputs import evidence_table
from benchpub.importers.merge.replacing import replaced_rows
from benchpub.importers.merge.stated import with_revisions
from benchpub.importers.merge.storable import redacted_batch, report_repeated_rows
from benchpub.importers.merge.stored import Cells, StoredTable, as_cells, read_stored
from benchpub.importers.merge.target import TargetStudy
from benchpub.reading.changes import apply_change, back_up, prepare_change
from benchpub.reading.config import read_config
from benchpub.reading.new_evidence import NewEvidence
from benchpub.reading.redact.terms import add_terms
from benchpub.reading.wording import likely_fix
from benchpub.study.config import CONFIG_FILE
from benchpub.study.problems import Place, Problems, StudyError


@dataclass(frozen=True)
class ImportResult:
    """Holds the ids of the imported runs, by what happened to each."""

    added: Set[object]
    replaced: Set[object]
    unchanged: Set[object]


def merge(target: TargetStudy, batch: Batch, problems: Problems) -> ImportResult:
    """Redact the batch and write it into the study. On any error, raise with nothing written."""
    batch = _without_commented_runs(target, redacted_batch(target, batch), problems)
    batch = with_revisions(target, batch)
    report_repeated_rows(target, batch, problems)
    outcome = _compare(target, batch, problems)
    problems.raise_errors()
    is_change = (
        outcome.added or outcome.replaced or batch.amended or batch.history.keys() - target.history.keys()
    )
    files = _new_files(target, batch, outcome, problems) if is_change else {}
    evidence = NewEvidence(target.root, lambda: bool(target.tables["evidence"].rows))
    if batch.outputs or outcome.replaced:
        files |= evidence_table(target, batch, outcome.replaced, evidence, problems)
    # A new key is of no use without the numbers that study.yml would have gained.
    terms = {term for term in batch.terms if files or not term.startswith(KEY_PREFIX)}
    try:
        check_readable(target, files)
        _prepare(target, files, terms, evidence, outcome, problems)
    except OSError as error:
        message = f"The results could not be written: {error.strerror}. No table was changed."
        raise StudyError.at("import-write", Place(str(target.root)), message, likely_fix(error)) from None
    if files:
        apply_change(target.root)
    return outcome


def commented_runs(target: TargetStudy, runs: Iterable[object], problems: Problems) -> set[str]:
    """Return the runs that the author took out, and say so. Importing them again must not publish them."""
    stored = target.tables["runs"]
    if left_out := stored.commented_runs.intersection(runs):
        message = (
            f"{len(left_out):,} of the imported runs stay out, since they are hidden or commented out here."
        )
        problems.note(
            "import-commented", Place(stored.file), message, "Delete a run's row to import it again."
        )
    return left_out


def _without_commented_runs(target: TargetStudy, batch: Batch, problems: Problems) -> Batch:
    if not (left_out := commented_runs(target, (row["run"] for row in batch.rows.get("runs", ())), problems)):
        return batch
    rows = {name: [row for row in rows if row["run"] not in left_out] for name, rows in batch.rows.items()}
    return replace(batch, rows=rows)


def _compare(target: TargetStudy, batch: Batch, problems: Problems) -> ImportResult:
    runs = {row["run"] for rows in batch.rows.values() for row in rows}
    added, differing = runs - target.tables["runs"].positions.keys(), conflicts(target, batch)
    refused = conflicts(target, batch, fills=batch.fills) if differing and batch.fills else differing
    for run, (place, what) in refused.items():
        if run not in batch.replaces:
            fix = (
                "Pass --replace to overwrite it, --round if it is a new measurement, or --run to give it "
                "another id. If these are further tasks of that run, import all its files with --replace."
            )
            problems.error("import-conflict", place, f"Run {run} is already in the study, with {what}.", fix)
    # A run that 0.1.0 imported may differ only by cells that are now left empty, such as partial credit.
    earlier = {run for run in batch.history if run in batch.replaces and run not in target.history}
    replaced = differing.keys() | (earlier & runs) - added
    return ImportResult(added, replaced, (runs | batch.already_there) - added - replaced)


def _new_files(
    target: TargetStudy, batch: Batch, outcome: ImportResult, problems: Problems
) -> dict[str, bytes]:
    text = declared_text(target, batch, outcome.replaced)
    files = {CONFIG_FILE: text.encode()} if text else {}
    if (history := {**target.history, **{str(k): v for k, v in batch.history.items()}}) != target.history:
        files[HISTORY_FILE] = history_text(history).encode()
    for name, rows in batch.rows.items():
        stored = target.tables[name]
        new = [row for row in rows if row["run"] in outcome.added]
        if outcome.replaced:
            new += replaced_rows(target, name, batch, outcome.replaced, problems)
        if new or outcome.replaced & stored.positions.keys() or (name == "runs" and batch.amended):
            cells = stored.merged(new, outcome.replaced)
            if name == "runs":
                cells = _with_cohorts_named(target, [_amended(run, batch, stored) for run in cells])
            files[stored.file] = stored.render(cells)
    return files


def _amended(run: Cells, batch: Batch, stored: StoredTable) -> Cells:
    new = batch.amended.get(run["run"], {})
    return {name: cell for name, cell in run.items() if name not in new} | as_cells(new, stored.spec)


def _with_cohorts_named(target: TargetStudy, runs: list[Cells]) -> list[Cells]:
    """Write out the cohort of runs that name none, which they would leave once any other run names one."""
    before = {row["experiment"] for row in target.tables["runs"].rows if row["cohort"]}
    naming = {run["experiment"] for run in runs if run.get("cohort")} - before
    implied = {
        e.id: e.implied_cohort for e in target.config.experiments if e.implied_cohort and e.id in naming
    }
    return [
        {"cohort": implied[run["experiment"]]} | run if run["experiment"] in implied else run for run in runs
    ]


def check_readable(target: TargetStudy, files: Mapping[str, bytes]) -> None:
    """Read the new files as a build will, so that an import cannot leave a study that is broken."""
    problems = Problems()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "data").mkdir()
        for file, data in files.items():
            (root / file).write_bytes(data)
        config = (read_config(root, problems) if CONFIG_FILE in files else None) or target.config
        for name, stored in target.tables.items():
            if stored.file in files:
                read_stored(root, name, config, problems)
    problems.raise_errors()


def _prepare(
    target: TargetStudy,
    files: Mapping[str, bytes],
    terms: Set[str],
    evidence: NewEvidence,
    outcome: ImportResult,
    problems: Problems,
) -> None:
    """Take every step that needs space. Terms, evidence and backups come first, as they do no harm alone."""
    root = target.root
    (root / "data").mkdir(parents=True, exist_ok=True)
    if terms:
        add_terms(root, terms)
    if target.tables["evidence"].file in files:
        evidence.write()
    if outcome.replaced and CONFIG_FILE in files and (root / CONFIG_FILE).exists():
        message = f"The file as it was is {back_up(root, root / CONFIG_FILE)}."
        problems.note("import-backup", Place(CONFIG_FILE), message)
    removed = []
    for stored in target.tables.values():
        if stored.path and stored.file in files:
            _keep_original(root, stored, stored.path, outcome, problems)
            if (file := f"data/{stored.path.name}") != stored.file:
                removed.append(file)
    if files:
        prepare_change(root, files, removed)


def _keep_original(
    root: Path, stored: StoredTable, path: Path, outcome: ImportResult, problems: Problems
) -> None:
    place = Place(f"data/{path.name}")
    if not stored.is_rewritable:
        now = f"Its rows and columns are now in {stored.file}, in plain form."
        problems.note("import-rewritten", place, f"{now} The original is {back_up(root, path)}.")
    elif outcome.replaced & stored.positions.keys():
        problems.note("import-backup", place, f"The file as it was is {back_up(root, path)}.")
