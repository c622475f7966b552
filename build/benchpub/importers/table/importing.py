"""Imports any table through a column mapping, which is kept in study.yml."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from benchpub.importers.merge.batch import Batch, Options
from benchpub.importers.merge.coded import CodedRows
from benchpub.importers.merge.target import TargetStudy
from benchpub.importers.table.answers import with_every_question
from benchpub.importers.table.header_meaning import find_header, names_role
from benchpub.importers.table.ids import with_public_ids
from benchpub.importers.table.notes import note_columns, saved_mapping
from benchpub.importers.table.repetitions import settle_differences
from benchpub.importers.table.results import ResultFinder
from benchpub.importers.table.role_finding import recognise_roles
from benchpub.importers.table.roles import ColumnRoles
from benchpub.importers.table.rows import make_batch
from benchpub.importers.table.shapes import reshape
from benchpub.importers.table.source import TableSource, load_source
from benchpub.privacy.text.learning import learn_columns, learn_terms
from benchpub.reading.formats.sheet import Sheet, as_arrow
from benchpub.reading.summary_rows import RunColumns, without_summary_rows
from benchpub.reading.tables import tables_in
from benchpub.reading.wording import complaint, quoted
from benchpub.study.config import CONFIG_FILE, ColumnMapping
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Place, Problems, StudyError, did_you_mean
from benchpub.study.question import QuestionError, ask, each_with

_ADDED_TO_SAVED = ("measures", "withhold", "higher_is_better", "shares", "as_written")


class ImportedTable(NamedTuple):
    """Holds what one table gives, before its ids are made public."""

    batch: Batch
    mapping: ColumnMapping
    """With what was recognised."""
    places: Mapping[str, Place]
    """Where each run starts, by its id before redaction."""
    withheld: Mapping[str, EncodedColumn]


def read_tables(paths: Sequence[Path], options: Options, target: TargetStudy, problems: Problems) -> Batch:
    """Read tables, and the tables in folders, into one batch with public ids."""
    files = [file for path in paths for file in (_tables_in(path) if path.is_dir() else [path])]
    return with_every_question(lambda given, found: _read_all(files, given, target, found), options, problems)


def _read_all(files: Sequence[Path], options: Options, target: TargetStudy, problems: Problems) -> Batch:
    tables = [_read_with_saved_mapping(file, options, target, problems) for file in dict.fromkeys(files)]
    batches = [(imported.batch, kept) for imported, kept in tables]
    names = dict.fromkeys(name for batch, _ in batches for name in batch.rows)
    joined = Batch(
        rows={name: CodedRows.joined(batch.rows.get(name, ()) for batch, _ in batches) for name in names},
        experiments=[experiment for batch, _ in batches for experiment in batch.experiments],
        setting=list(dict.fromkeys(name for batch, _ in batches for name in batch.setting)),
        columns={
            "runs": {name: kind for batch, _ in batches for name, kind in batch.columns["runs"].items()}
        },
        settings={"mappings": {name: keys for _, kept in batches for name, keys in kept.items()}},
        measures=[measure for batch, _ in batches for measure in batch.measures],
        tags=[tag for batch, _ in batches for tag in batch.tags],
        models={model: facts for batch, _ in batches for model, facts in batch.models.items()},
        terms={term for batch, _ in batches for term in batch.terms},
    )
    return made_public(joined, [imported for imported, _ in tables], target, problems)[0]


def made_public(
    batch: Batch, tables: Sequence[ImportedTable], target: TargetStudy, problems: Problems
) -> tuple[Batch, dict[str, Place]]:
    """Give a batch its public ids. The identities under --withhold are redacted even in models' names."""

    def terms(table: ImportedTable, header: str) -> set[str]:
        return learn_columns(as_arrow({header: table.withheld[header]}))

    places = {run: place for table in tables for run, place in table.places.items()}
    named = [(table, h) for table in tables for h in table.withheld if h in table.mapping.withhold]
    try:
        return with_public_ids(batch, places, target, problems, {t for each in named for t in terms(*each)})
    except QuestionError as error:
        models = " ".join({str(run["model"]) for run in batch.rows["runs"]}).casefold()
        holders = {
            header: None
            for table in tables
            for header in table.withheld
            if header not in table.mapping.withhold
            and any(t.casefold() in models for t in terms(table, header))
        }
        if not holders:
            raise
        text = (
            "A model's name holds a value from a withheld column, such as its owner. --withhold redacts that "
            "part, and --publish shows the name and the column. To show only the name, list it under "
            f"privacy.public in {CONFIG_FILE}."
        )
        question = ask(text, [each_with("--withhold", holders), each_with("--publish", holders)])
        raise QuestionError(question.scrubbed(target.redactor(batch.terms).scrub)) from error


def _tables_in(folder: Path) -> list[Path]:
    if not (found := tables_in(folder)):
        raise StudyError.at("import-empty", Place(folder.name), "This folder holds no table.")
    return found


def _read_with_saved_mapping(
    path: Path, options: Options, target: TargetStudy, problems: Problems
) -> tuple[ImportedTable, dict[str, object]]:
    """Read a table by its mapping in study.yml, if it has one. Also return the mapping to save, by name."""
    given: dict[str, Any] = dict(options.table)
    kept = target.config.mappings
    name = given.pop("mapping", None) or path.stem
    if "mapping" in options.table and name not in kept and kept and not given:
        raise QuestionError(f"study.yml has no mapping {quoted(name)}. {did_you_mean(name, kept) or ''}")
    before = kept.get(name, ColumnMapping())
    given |= {key: (*getattr(before, key), *given[key]) for key in _ADDED_TO_SAVED if key in given}
    mapping = mapping_of(before.model_dump() | given | {"columns": before.columns | given.get("columns", {})})
    # Two files may be two benchmarks, whose scores must not be ranked together.
    options = replace(options, experiment=options.experiment or path.stem)
    try:
        imported = read_table_file(path, mapping, options, target, problems, is_saved=name in kept)
    except QuestionError as error:
        first, *rest = error.questions
        others = [("--mapping", other) for other in kept if other != name and "mapping" not in options.table]
        raise QuestionError(
            ask(first.text, [*first.answers, *others]) if first.answers else first, *rest
        ) from None
    return imported, {name: imported.mapping.model_dump(exclude_defaults=True)}


def mapping_of(keys: Mapping[str, object]) -> ColumnMapping:
    """Make a mapping from options, and name the option at fault if that fails."""
    try:
        return ColumnMapping.model_validate(keys)
    except ValidationError as failure:
        error = failure.errors()[0]
        option = str(error["loc"][0]).replace("_", "-")
        raise QuestionError(f"--{option}: {complaint(error, error['input'])[0]}") from None


def read_table_file(
    path: Path,
    mapping: ColumnMapping,
    options: Options,
    target: TargetStudy,
    problems: Problems,
    *,
    is_saved: bool = False,
) -> ImportedTable:
    """Read one table into a batch. Messages about it are redacted, also with the terms that it teaches."""
    found, source = Problems(), None
    try:
        source = load_source(path, mapping, found, target.tables["runs"].rows)
        imported = _convert(source, mapping, options, found, is_saved=is_saved)
    except (StudyError, QuestionError) as error:
        # It is not yet known which columns are used, so any of them may hold an identity.
        scrub = target.redactor(_terms(source, source.sheet.columns) if source else ()).scrub
        if isinstance(error, QuestionError):
            raise QuestionError(*(each.scrubbed(scrub) for each in error.questions)) from None
        raise error.scrubbed(scrub, found) from None
    scrub = target.redactor(imported.batch.terms).scrub
    problems.extend(problem.scrubbed(scrub) for problem in found)
    return imported


def _convert(
    source: TableSource, mapping: ColumnMapping, options: Options, problems: Problems, *, is_saved: bool
) -> ImportedTable:
    columns = _run_columns(source.sheet, mapping)
    sheet = without_summary_rows(source.sheet, columns, mapping.scores.__contains__, problems)
    reshaped = reshape(sheet, mapping, problems)
    plan = ColumnRoles(reshaped, is_saved=is_saved)
    recognise_roles(plan, options)
    finder = ResultFinder(plan, reshaped)
    settle_differences(plan, finder.headers)
    has_cost = options.cost is not None or bool(plan.headers_of("cost", "run_cost"))
    results = finder.decide(has_cost=has_cost, lists=list(source.lists))
    try:
        batch, places = make_batch(reshaped, plan, results, options, problems)
    except ValidationError as failure:
        what = f"{failure.title.lower()}'s {failure.errors()[0]['loc'][0]}"
        raise QuestionError(f"The {what} must be one line of 1 to 1,000 characters.") from None
    used = {*plan.used, *results.headers, *reshaped.consumed}
    headers = dict.fromkeys([*source.sheet.columns, *reshaped.sheet.columns, *source.lists])
    note_columns(reshaped, plan, results, [header for header in headers if header not in used], problems)
    withheld = {header: cells for header, cells in source.sheet.columns.items() if header not in used}
    return ImportedTable(
        replace(batch, terms=_terms(source, withheld)),
        saved_mapping(mapping, plan, results, source.sheet),
        places,
        withheld,
    )


def _run_columns(sheet: Sheet, mapping: ColumnMapping) -> RunColumns:
    """Find the columns of the model and the run. This comes before reshaping, which a summary would upset."""

    def header_for(role: str, *other_names: str) -> str | None:
        if role in mapping.columns:
            return (given := mapping.columns[role]) and find_header(given, sheet.columns)
        return next((h for name in (role, *other_names) for h in sheet.columns if names_role(h, name)), None)

    model = None if mapping.model_columns else header_for("model", "system", "agent", "name", "provider")
    return RunColumns(model, header_for("run"), [model] if model else [])


def _terms(source: TableSource, withheld: Mapping[str, EncodedColumn]) -> set[str]:
    return learn_terms(source.lists) | learn_columns(as_arrow({**withheld, **source.sheet.hidden}))
