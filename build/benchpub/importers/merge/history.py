"""Keeps what later imports need to know of each logged run, in a file that is never published."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import Field, TypeAdapter, ValidationError

from benchpub.reading.documents import read_text
from benchpub.study.problems import Place, StudyError
from benchpub.study.values import Model

HISTORY_FILE = "data/imports.json"
HEADLINE = "main_measure"


class EntryListing(Model):
    """Holds what is needed to put a leaderboard's entry on another set of tasks."""

    title: str
    former_title: str | None = None
    rate: float | None = None
    """Its published score, as a share."""
    resolved: int | None = None
    """It is None if no task has a result. Such an entry gets no verdicts."""
    task_set: str | None = None
    """Names the tasks that it lists, if they give that score by themselves."""
    cohort: str | None = None
    """The --cohort of its import."""
    added: tuple[str, ...] = ()
    """The tasks that it has a verdict of only because others list them."""
    results: dict[str, tuple[float | None, float | None]] = Field({})
    """Each listed task's score and cost, while the study has only its total."""


class ImportedRun(Model):
    """Holds the facts about a run that its rows do not. None of them is private."""

    revision: tuple[float, ...] = ()
    shown: dict[str, bool | int | float | str] = Field({})
    """The values of its configuration that may be published."""
    variant: int = 1
    """Numbers the rest of its configuration, among those of its model."""
    withheld: str | None = None
    """Names that rest, by its place in the register of private names."""
    own_label: str | None = None
    """The `variant` that its file gives."""
    label: str | None = None
    """The `variant` that an import last wrote. Any other is the author's."""
    developer: str | None = None
    """Who made its model, in a format where several may use one name. It is empty if the log does not say."""
    stated: dict[str, bool | str] = Field({})
    """What its log gives for study.yml: its model's facts, and its `main_measure`."""
    declared: tuple[str, ...] = ()
    """The keys of `stated` whose values an import wrote there."""
    listing: EntryListing | None = None


def read_history(root: Path) -> dict[str, ImportedRun]:
    if not (root / HISTORY_FILE).exists():
        return {}
    try:
        return TypeAdapter(dict[str, ImportedRun]).validate_json(read_text(root / HISTORY_FILE, HISTORY_FILE))
    except ValidationError:
        fix = "Restore it, or delete it and import all the logs again with --replace."
        raise StudyError.at("import-history", Place(HISTORY_FILE), "This file is damaged.", fix) from None


def history_text(runs: Mapping[str, ImportedRun]) -> str:
    """Write a line for each run, so that the file merges well in git."""
    lines = (f"{json.dumps(run)}: {runs[run].model_dump_json(exclude_defaults=True)}" for run in sorted(runs))
    return "{\n" + ",\n".join(lines) + "\n}\n"
