"""Writes blank scorecards, and reads filled ones."""

import csv
import io
from dataclasses import replace
from pathlib import Path
from typing import get_args

from benchpub.reading.documents import read_text
from benchpub.recording.verdicts.appending import GivenVerdicts
from benchpub.study.config import StudyConfig
from benchpub.study.experiment import Experiment
from benchpub.study.formulas import inert_cell, restored_cell
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.values import Verdict

_HEADER = ("rubric", "check", "subcase", "label", "verdict", "note")


def blank_scorecard(experiment: Experiment) -> str:
    """Return a CSV with a row for each check or subcase that the experiment's one cohort is judged on."""
    (cohort,) = experiment.cohorts
    lines = [_HEADER]
    for rubric in experiment.rubrics_of(cohort):
        waived = experiment.waived(cohort.id, rubric)
        lines += [
            (rubric.id, check.id, subcase, check.label or "", "", "")
            for at, check in enumerate(rubric.checks)
            if at not in waived
            for subcase in check.subcases or [""]
        ]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(inert_cell, line) for line in lines)
    return text.getvalue()


def read_scorecard(path: Path, config: StudyConfig) -> GivenVerdicts:
    """Return the rows that have a verdict."""
    rows = _plain_rows(path) if path.suffix.lower() == ".csv" else None
    return [
        (place, {name: restored_cell(cell) if isinstance(cell, str) else cell for name, cell in row.items()})
        for place, row in (_any_rows(path, config) if rows is None else rows)
        if row.get("verdict")
    ]


def _plain_rows(path: Path) -> GivenVerdicts | None:
    """Read a scorecard as it was handed out, without loading Arrow. Return None for any other."""
    text = read_text(path, path.name)
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        header, *rows = [(reader.line_num, fields) for fields in reader] or [(0, [])]
    except csv.Error:
        return None
    names, found = header[1], GivenVerdicts()
    if not {"check", "verdict"} <= {*names} <= {*_HEADER} or len({*names}) < len(names):
        return None
    for line, fields in rows:
        row = {
            name: cell.strip() or None for name, cell in zip(names, fields, strict=False) if name != "label"
        }
        is_whole = len(fields) == len(names) and not fields[0].lstrip().startswith("#")
        if not is_whole or row["verdict"] not in (None, *get_args(Verdict)):
            return None
        found.append((Place(path.name, line), row))
    return found


def _any_rows(path: Path, config: StudyConfig) -> GivenVerdicts:
    """Read a scorecard in any format and spelling that a verdicts table may have."""
    from benchpub.reading.tables import read_table
    from benchpub.study.tables import input_specs

    spec, problems = input_specs(config)["verdicts"], Problems()
    optional = (
        replace(spec.columns[name], required=False, default=None) for name in ("run", "verdict", "assessment")
    )
    found = read_table(
        path, path.name, replace(spec, declared=(*spec.declared, *optional)), problems, units=config.units
    )
    if not found or problems.has_errors:
        raise StudyError(problems)
    return [(found.table.place(at), row) for at, row in enumerate(found.table.records())]
