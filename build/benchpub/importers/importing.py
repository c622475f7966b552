"""Runs one import, from finding the files to writing the study."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from benchpub.importers.formats import LOG_FORMATS, LogFormat
from benchpub.importers.logs.arranging import LOGGED_UNIT, arrange
from benchpub.importers.logs.logged import LoggedRun
from benchpub.importers.logs.models import BY_FILE, with_models
from benchpub.importers.logs.run_rows import has_cost
from benchpub.importers.logs.source import OtherFormat, find_sources
from benchpub.importers.merge.batch import Options
from benchpub.importers.merge.merging import ImportResult, merge
from benchpub.importers.merge.rounds import BY_DATE, with_rounds
from benchpub.importers.merge.target import open_target
from benchpub.importers.routing import format_of_tables
from benchpub.importers.table.importing import read_tables
from benchpub.reading.garbage import without_garbage_collection
from benchpub.reading.redact.terms import require_terms
from benchpub.reading.wording import likely_fix
from benchpub.study.problems import Place, Problem, Problems, StudyError, first_few
from benchpub.study.question import QuestionError

_FILES_SHOWN = 5


@without_garbage_collection()
def import_files(
    form: str,
    paths: Sequence[Path],
    root: Path,
    options: Options,
    progress: Callable[[int, int], None],
) -> tuple[ImportResult, list[Problem]]:
    """Import the files, and return what changed with the notes on it. Messages hold no private value."""
    problems = Problems()
    terms: set[str] = set()
    with open_target(root, problems) as target:
        try:
            # Without them, the import would write private values into a folder that git tracks.
            require_terms(root, target.config, problems)
            problems.raise_errors()
            form = format_of_tables(paths, options, target, problems) if form == "table" else form
            if form == "table":
                named = replace(options, round=None) if options.round == BY_DATE else options
                batch = read_tables(paths, named, target, problems)
            else:
                runs = _read_logs(LOG_FORMATS[form], paths, terms, options, problems, progress)
                runs = with_models(runs, options)
                batch = arrange(runs, terms, _applicable(options, runs, problems), target, problems)
            if options.publish_failed_outputs and not batch.outputs:
                message = "--publish-failed-outputs is not used, since no failed task has an output here."
                problems.warn("import-option", Place(paths[0].as_posix()), message)
            batch = with_rounds(batch, options, target, is_settled=form == "table")
            if options.replace:
                batch = replace(batch, replaces={str(row["run"]) for row in batch.rows["runs"]})
            outcome = merge(target, batch, problems)
        except StudyError as error:
            raise error.scrubbed(target.redactor(terms).scrub) from None
    scrub = target.redactor(terms).scrub
    return outcome, [problem.scrubbed(scrub) for problem in problems]


def _read_logs(
    form: LogFormat,
    paths: Sequence[Path],
    terms: set[str],
    options: Options,
    problems: Problems,
    progress: Callable[[int, int], None],
) -> Sequence[LoggedRun]:
    """Return every run in the files and folders. `terms` grows by the private terms in them."""
    reader = import_module(f"benchpub.importers.logs.{form.module}")
    sources = find_sources(paths, form.patterns, terms, problems)
    found: list[Any] = []
    others: list[str] = []
    for done, source in enumerate(sources, 1):
        try:
            found += reader.read(replace(source, options=options, problems=problems))
        except OtherFormat:
            if source.is_named:
                problems.error("import-format", Place(source.file), f"This is not {form.noun}.")
            others.append(source.path.name)
        except StudyError as error:
            problems.extend(error.problems)
        except OSError as error:
            message = f"It cannot be read: {error.strerror}."
            problems.error("unreadable", Place(source.file), message, likely_fix(error))
        progress(done, len(sources))
    problems.raise_errors()
    runs: Sequence[LoggedRun] = getattr(reader, "combine", list)(found)
    if runs and others:
        message = f"Passed over what is not {form.noun}: {first_few(others, _FILES_SHOWN)}."
        problems.note("import-other-files", Place(paths[0].as_posix()), message)
    if runs:
        return runs
    raise StudyError.at(
        "import-empty", Place(paths[0].as_posix()), f"Nothing here is {form.noun} with results."
    )


def _applicable(options: Options, runs: Sequence[LoggedRun], problems: Problems) -> Options:
    """Return the options that fill a gap in the files, and ask about any that do not fit them."""
    place = Place(runs[0].file)
    costless = [run for run in runs if not has_cost(run)]
    if options.run and len({(run.model, *run.name) if run.revision else id(run) for run in runs}) > 1:
        raise QuestionError(f"--run names one run, but the files hold {len(runs):,}.")
    if options.cost is not None and len(costless) > 1:
        raise QuestionError(
            f"--cost is one run's cost, but {len(costless):,} runs lack one. Import each apart."
        )
    if options.model not in (None, BY_FILE) and all(run.model not in (None, options.model) for run in runs):
        problems.warn("import-option", place, "--model is not used, since the files name their models.")
    if options.cost is not None and not costless:
        problems.warn("import-option", place, "--cost is not used, since the files give their costs.")
    if len(costless) < len(runs) or any(run.columns.get("grader_cost") for run in runs):
        if options.unit not in (None, LOGGED_UNIT):
            raise QuestionError(f"--unit cannot change the files' own costs, which are in {LOGGED_UNIT}.")
        return replace(options, unit=LOGGED_UNIT)
    return options if options.cost is not None else replace(options, unit=None)
