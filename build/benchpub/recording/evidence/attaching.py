"""Seals a file as evidence for a run, and appends its row to the evidence table."""

import datetime as dt
import os
import re
from pathlib import Path
from typing import NamedTuple

from benchpub.reading import limits
from benchpub.reading.redact.terms import PRIVATE_FOLDER, TERMS_FILE
from benchpub.reading.seals import KEY_FILE, Seal
from benchpub.recording.evidence.salts import is_hard_to_guess, published_materials, withdraw_salts
from benchpub.recording.open_study import OpenStudy, tidy_id
from benchpub.recording.runs import started_run
from benchpub.recording.table_text import RowValues
from benchpub.study.problems import Place, StudyError, did_you_mean
from benchpub.study.values import EvidenceKind

FileOrBytes = str | os.PathLike[str] | bytes
"""A file's path, or the bytes themselves. A `str` is always a path."""


class GivenFile(NamedTuple):
    """Holds the content of a prompt or an attachment."""

    data: bytes
    suffix: str
    """The suffix of its private copy."""
    path: Path | None = None
    """None if the caller gave bytes."""


def read_given_file(file: FileOrBytes, suffix_of_bytes: str = "") -> GivenFile:
    if isinstance(file, bytes):
        return GivenFile(file, suffix_of_bytes)
    path = Path(file)
    suffix = path.suffix.lower() if re.fullmatch(r"\.\w{1,10}", path.suffix) else ""
    return GivenFile(limits.read_bytes(path, os.fspath(file)), suffix, path)


def attach_file(
    study: OpenStudy, run: str, file: GivenFile, *, check: str | None, kind: EvidenceKind, public: bool
) -> RowValues:
    """Seal a file, make its public copy if one is asked for, and return its row of evidence."""
    row = started_run(study, run)
    rubrics = study.experiment(row["experiment"]).rubrics
    checks = [each.id for rubric in rubrics for each in rubric.checks]
    if check and rubrics and all(rubric.checks for rubric in rubrics) and tidy_id(check) not in checks:
        raise study.refusal(f"Unknown check {check}.", did_you_mean(check, checks))
    if public and file.path:
        _require_publishable(study, file.path)
    seal, public_file = study.evidence.seal(file.data, file.suffix), None
    if public:
        # The redactor loads Arrow, which other calls must not wait for.
        from benchpub.recording.evidence.public_copies import public_copy

        place = Place(file.path.name if file.path else "attachment")
        kind, copy, suffix = public_copy(study, file.data, file.suffix, kind, place)
        public_file = study.evidence.publish(seal.digest, copy, suffix)
    return append_evidence(study, row, seal, file, kind=kind, check=check, public_file=public_file)


def append_evidence(
    study: OpenStudy, row: RowValues, seal: Seal, file: GivenFile, **values: object
) -> RowValues:
    """Append a sealed file's row for the run of `row`, with its salt if that is safe, and return it."""
    salt = None
    # Bytes come from a program, which may have put only a few words into a known template.
    if file.path and not values.get("public_file"):
        published = published_materials(study, study.experiment(row["experiment"]))
        salt = seal.salt if file.data in published or is_hard_to_guess(file.data, published) else None
    today = dt.datetime.now(dt.UTC).date()
    study.append_next("evidence", row["run"], seal=seal.digest, date=today, salt=salt, **values)
    withdraw_salts(study)
    return study.rows_of("evidence", row["run"])[-1]


def _require_publishable(study: OpenStudy, path: Path) -> None:
    """Refuse the private folder's key, terms and settings. Its transcripts and other files may go out."""
    settings = (study.root / PRIVATE_FOLDER).glob("*.yml")
    for secret in (study.root / KEY_FILE, study.root / TERMS_FILE, *settings):
        if secret.exists() and path.samefile(secret):
            place = Place(f"{PRIVATE_FOLDER}/{secret.name}")
            raise StudyError.at("file", place, "This file is never published.")
