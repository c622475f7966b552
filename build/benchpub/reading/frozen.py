"""Compares the hashes that `benchpub freeze` recorded in data/frozen.json with what the study holds today."""

import datetime as dt
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError, model_validator

from benchpub.hashing import digest_bytes
from benchpub.reading import limits
from benchpub.reading.documents import read_document
from benchpub.reading.validate.directions import implies_lower
from benchpub.study.experiment import Amendment, Experiment, Protocol, Rubric
from benchpub.study.loaded import FrozenItem, FrozenKind, Study
from benchpub.study.problems import Place, StudyError
from benchpub.study.values import Id, Model, Sha256

FROZEN_FILE = "data/frozen.json"
Key = tuple[str, FrozenKind, str]


class _Entry(Model):
    experiment: Id
    kind: FrozenKind
    id: Id
    sha256: Sha256
    earlier_amendments: tuple[Amendment, ...] = ()
    date: dt.date | None = None
    protocol: Protocol | None = None

    @model_validator(mode="after")
    def _protocol_has_its_hash(self) -> Self:
        if self.kind == "protocol" and not (
            self.date and self.protocol and _content_hash(self.protocol) == self.sha256
        ):
            raise ValueError("a frozen protocol has a date, and the limits that its hash stands for")
        return self


class _Record(Model):
    format: Literal[1] = 1
    frozen: tuple[_Entry, ...]


def read_frozen(
    root: Path, study: Study, less_redacted: Callable[[], Sequence[Study]] = tuple
) -> list[FrozenItem]:
    """Read what was frozen, each entry beside the hash that followed it."""
    if not (root / FROZEN_FILE).exists():
        return []
    limits.check_inside(root, FROZEN_FILE)
    try:
        record = _Record.model_validate(read_document(root / FROZEN_FILE, FROZEN_FILE))
    except ValidationError:
        message = "This is not what `benchpub freeze` writes."
        raise StudyError.at(
            "frozen", Place(FROZEN_FILE), message, "Restore it from version control."
        ) from None
    next_hash, items = current_hashes(study), []
    undirected = _hashes_without_direction(study)
    for entry in reversed(record.frozen):
        key = (entry.experiment, entry.kind, entry.id)
        if undirected.pop(key, None) == entry.sha256:
            next_hash[key] = entry.sha256
        elif entry.kind == "rubric" and not entry.date and (now := next_hash.get(key)):
            # 0.1.0 redacted less, so its hash may be of this very rubric. Today's hash then replaces it.
            same = now != entry.sha256 and any(
                current_hashes(each).get(key) == entry.sha256 for each in less_redacted()
            )
            entry = entry.model_copy(update={"sha256": now}) if same else entry
        items.append(
            FrozenItem(
                *key, entry.sha256, next_hash.get(key), entry.earlier_amendments, entry.date, entry.protocol
            )
        )
        next_hash[key] = entry.sha256
    return items[::-1]


def frozen_json(items: Sequence[FrozenItem]) -> bytes:
    entries = tuple(
        _Entry(
            experiment=item.experiment,
            kind=item.kind,
            id=item.id,
            sha256=item.frozen_sha256,
            earlier_amendments=item.earlier_amendments,
            date=item.date,
            protocol=item.protocol,
        )
        for item in items
    )
    return (_Record(frozen=entries).model_dump_json(indent=1, exclude_none=True) + "\n").encode()


def current_hashes(study: Study) -> dict[Key, str]:
    return {
        (experiment.id, kind, name): sha256
        for experiment in study.config.experiments
        for kind, name, sha256 in _hashes(study, experiment)
    }


def _hashes_without_direction(study: Study) -> dict[Key, str]:
    """Hash rubrics as 0.1.0 did, which left out a `lower_is_better` that was false or follows from a name."""
    return {
        (experiment.id, "rubric", rubric.id): _content_hash(
            rubric.model_copy(update={"lower_is_better": None})
        )
        for experiment in study.config.experiments
        for rubric in experiment.rubrics
        if rubric.lower_is_better is False or (rubric.lower_is_better and implies_lower(rubric, experiment))
    }


def _hashes(study: Study, experiment: Experiment) -> Iterator[tuple[FrozenKind, str, str]]:
    for material in experiment.materials:
        file = study.files.get(material.file or "")
        if sha256 := file.digest.sha256 if file else material.sha256:
            yield "material", material.id, sha256
    for rubric in experiment.rubrics:
        yield "rubric", rubric.id, _content_hash(rubric)
    if experiment.protocol:
        yield "protocol", "protocol", _content_hash(experiment.protocol)
    if showcase := experiment.showcase:
        file = study.files.get(showcase.reference or "")
        if sha256 := file.digest.sha256 if file else showcase.reference_sha256:
            yield "reference", "reference", sha256


def _content_hash(part: Rubric | Protocol) -> str:
    """Hash what a rubric or protocol says, not how study.yml lays it out."""
    said = part.model_dump(exclude_defaults=True)
    text = json.dumps(said, sort_keys=True, default=lambda number: f"{number.normalize():f}")
    return digest_bytes(text.encode()).sha256
