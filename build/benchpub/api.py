"""Provides the Python interface, whose names are imported from `benchpub` itself."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from benchpub.importers.formats import IMPORT_FORMATS
from benchpub.integrity.verify.verification import Verification, verify
from benchpub.method.calls import CallError, Figure, evaluate
from benchpub.method.report import Report
from benchpub.publish import building
from benchpub.publish.building import Built
from benchpub.publish.prepared import prepare_study
from benchpub.reading.formats.frames import ArrowSource, as_file
from benchpub.recording.recorder import Recorder
from benchpub.study.problems import Place, Problem, Problems, StudyError
from benchpub.study.question import QuestionError

__all__ = [
    "Built",
    "Imported",
    "Problem",
    "QuestionError",
    "Recorder",
    "Results",
    "StudyError",
    "Verification",
    "build",
    "check",
    "import_results",
    "load",
    "verify",
]

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Results:
    """Holds a study with the method applied."""

    tables: Mapping[str, pa.Table]
    """Every table that a build would publish, by name."""
    problems: list[Problem]
    """Warnings and notes."""
    _report: Report

    def figure(self, call: str, **arguments: object) -> Figure:
        """Evaluate one of the calls that prose can make, under the same rules."""
        try:
            return evaluate(self._report, call, arguments)
        except CallError as error:
            raise StudyError.at("call", Place(call), error.message, error.fix) from None


@dataclass(frozen=True)
class Imported:
    """Holds the ids of the runs in the imported files, by what the import did with them."""

    added: Sequence[str]
    replaced: Sequence[str]
    unchanged: Sequence[str]
    problems: list[Problem]
    """Warnings and notes."""


def load(study: PathLike = ".") -> Results:
    """Read a study or a download from a folder, from a site's URL, or from its data.zip on disk or at a URL.

    Raises `StudyError` with every problem, or if a fetched or unpacked file does not match its hash.
    """
    from benchpub.integrity.download import study_folder

    with study_folder(os.fspath(study)) as folder, prepare_study(folder, Problems()) as prepared:
        return Results(prepared.tables(), prepared.messages, prepared.report)


def check(study: PathLike = ".") -> list[Problem]:
    """Return every problem that a build would meet. Nothing is written."""
    return building.check(Path(study))


def build(
    source: PathLike | ArrowSource = ".",
    out: PathLike = "site",
    *,
    sign: PathLike | None = None,
    previous: PathLike | None = None,
    table_options: Mapping[str, Any] | None = None,
) -> Built:
    """Write the site of a study or of one table, which may be a pandas, Polars or Arrow table.

    Raises `StudyError` or `QuestionError`, and then `out` is as it was.
    """
    from benchpub.importers.merge.batch import Options
    from benchpub.importers.table.answers import answering_in_python
    from benchpub.integrity.signing import load_signer

    signer = load_signer(Path(sign)) if sign else None
    release = os.fspath(previous) if previous else None
    with (
        as_file(source, "results") if isinstance(source, ArrowSource) else nullcontext(Path(source)) as path,
        answering_in_python(Options(table=table_options or {}), takes_model=False),
    ):
        return building.build(path, Path(out), signer=signer, previous=release, table_options=table_options)


def import_results(
    form: str,
    source: PathLike | Iterable[PathLike] | ArrowSource,
    into: PathLike,
    *,
    table_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> Imported:
    """Add tables or a tool's logs to a study, as `benchpub import` does with the same options.

    Raises `QuestionError` where the command would ask, and `StudyError` for faulty input.
    """
    from benchpub.importers.importing import import_files
    from benchpub.importers.merge.batch import Options
    from benchpub.importers.table.answers import answering_in_python, option_words

    if form not in IMPORT_FORMATS:
        raise ValueError(f"The format must be one of {', '.join(IMPORT_FORMATS)}.")
    if form != "table" and (table_options or isinstance(source, ArrowSource)):
        raise ValueError("A table in memory, and table_options, need the format table.")
    if isinstance(source, ArrowSource):
        if not (experiment := options.get("experiment")):
            raise QuestionError("A table in memory has no name for its experiment. Pass `experiment`.")
        with as_file(source, experiment) as path:
            return import_results(form, path, into, table_options=table_options, **options)
    paths = [Path(source)] if isinstance(source, str | os.PathLike) else list(map(Path, source))
    if not paths:
        raise ValueError("Name at least one file or folder to import.")
    if missing := [path for path in paths if not path.exists()]:
        raise StudyError.at("unreadable", Place(missing[0].as_posix()), "There is no such file or folder.")
    if isinstance(options.get("tags"), str):
        options["tags"] = [options["tags"]]
    command = ["import", form, *map(str, paths), "--into", os.fspath(into)]
    command += option_words({**options, **(table_options or {})})
    given = Options(**options, table=table_options or {}, command=command)
    with answering_in_python(given, takes_model=True):
        outcome, notes = import_files(form, paths, Path(into), given, building.no_progress)
    added, replaced, unchanged = (
        sorted(map(str, runs)) for runs in (outcome.added, outcome.replaced, outcome.unchanged)
    )
    return Imported(added, replaced, unchanged, notes)
