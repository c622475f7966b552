"""Loads an imported file as one flat sheet. Nested records get dotted headers and their parents' values."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from benchpub.importers.merge.batch import Row
from benchpub.importers.table.header_meaning import is_known, names_role
from benchpub.importers.table.pairs import with_pairs_split
from benchpub.reading.cells.marks import bare_names
from benchpub.reading.cells.number_column import parse_cell
from benchpub.reading.formats import records
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.formats.sheet import Sheet, TableHints
from benchpub.reading.tables import read_sheet
from benchpub.reading.wording import quoted
from benchpub.study.config import ColumnMapping
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.question import QuestionError, ask

EVERY_KEY = "*"
MARKDOWN_SUFFIXES = (".md", ".markdown")
_ID_ROLES = ("run", "check")
_RESULTS = ("models", "systems", "results", "leaderboard", "scores", "data")
Record = dict[str, object]
Lists = dict[str, list[object]]


@dataclass(frozen=True)
class TableSource:
    sheet: Sheet
    lists: Mapping[str, list[object]] = field(default_factory=dict)
    """The lists beside the records, by dotted path. They are never read, but may name identities."""


def load_source(
    path: Path, mapping: ColumnMapping, problems: Problems, stored: Sequence[Row] = ()
) -> TableSource:
    """Load a file. Names in the study's `stored` runs keep their marks, so that no run is added twice."""
    given = {header for header in (*mapping.columns.values(), *mapping.scores) if header}
    keys = set(map(header_key, given))
    hints = TableHints(lambda h: header_key(h) in keys or is_known(h), mapping.sheet, is_choice=True)
    if path.suffix.lower() in records.SUFFIXES:
        source = _flattened(path, mapping.records, given, problems)
    elif path.suffix.lower() in MARKDOWN_SUFFIXES:
        from benchpub.reading.formats.markdown import read_markdown

        source = TableSource(read_markdown(path, path.name, hints, problems))
    else:
        source = TableSource(read_sheet(path, path.name, hints, problems))
    problems.raise_errors()
    if not len(source.sheet.lines):
        raise StudyError.at("empty", Place(path.name), "The table has no rows.")
    names = {value for run in stored for value in run.values() if isinstance(value, str)}
    return replace(source, sheet=with_pairs_split(_without_marks(source.sheet, mapping, given | names)))


def _without_marks(sheet: Sheet, mapping: ColumnMapping, kept: Set[str]) -> Sheet:
    """Remove emphasis, links, medals and footnote marks. The id of a run or a check stays as written."""
    written = list(sheet.columns)
    bare = bare_names(pa.array(written, pa.string()), kept).to_pylist()
    headers = bare if all(bare) and len(set(bare)) == len(bare) else written
    ids = {header_key(header) for role in _ID_ROLES if (header := mapping.columns.get(role))}
    columns = {}
    for header, cells in zip(headers, sheet.columns.values(), strict=True):
        is_id = header_key(header) in ids or any(names_role(header, role) for role in _ID_ROLES)
        columns[header] = cells if is_id else cells.mapped(lambda names: bare_names(names, kept))
    captions = {new: sheet.captions.get(old, ()) for new, old in zip(headers, written, strict=True)}
    return replace(sheet, columns=columns, captions=captions)


def _flattened(path: Path, where: str | None, given: Set[str], problems: Problems) -> TableSource:
    document, lines = records.load_records(path, path.name, problems)
    document = document if where else _from_columns(document)
    steps = [step for step in (where or _find_records(document, given)).split(".") if step]
    lists: Lists = defaultdict(list)
    rows, numbers = [], []
    for index, item in enumerate(document if isinstance(document, list) else [document]):
        for row in _rows(item, steps, "", {}, lists):
            rows.append(row)
            numbers.append(lines.get((index,), len(rows)))
    if where and not any(key.startswith(".".join(steps)) for row in rows for key in row):
        raise QuestionError(f"{path.name} has no records at {quoted(where)}. Correct --records.")
    sheet = records.sheet_of_records(rows, numbers, path.name)
    return TableSource(_without_prefix(sheet, _wrapping(document, steps)), dict(lists))


def _wrapping(value: object, steps: Sequence[str]) -> str:
    """Return the path down to the outermost records, which says nothing about their fields."""
    if not steps or not isinstance(value, dict):
        return ""
    return f"{steps[0]}.{'' if steps[0] == EVERY_KEY else _wrapping(value.get(steps[0]), steps[1:])}"


def _without_prefix(sheet: Sheet, prefix: str) -> Sheet:
    short = {header: header.removeprefix(prefix) for header in sheet.columns}
    columns = {header if short[header] in short else short[header]: c for header, c in sheet.columns.items()}
    return replace(sheet, columns=columns)


def _from_columns(document: object) -> object:
    """Return as records a table that is stored column by column, as pandas writes JSON by default."""
    if not isinstance(document, dict) or not any(names_role(key, "model") for key in document):
        return document
    first, *others = columns = list(document.values())
    if not others or not all(isinstance(each, dict) and each.keys() == first.keys() for each in columns):
        return document
    if not all(map(str.isdigit, first)):
        return document
    return [{header: column[row] for header, column in document.items()} for row in first]


def _find_records(document: object, given: Set[str]) -> str:
    """Return the dotted path to the records, in which `*` stands for every key."""
    if not isinstance(document, dict):
        return next(_lists_of_records(document, ""), "")
    if _are_alike(document.values()) or _is_scores_by_name(document, given):
        return EVERY_KEY
    found = list(_lists_of_records(document, ""))
    if len(found) > 1:
        found += [EVERY_KEY] * (found == list(document))
        raise QuestionError(ask("Which list holds the results?", [("--records", where) for where in found]))
    beside = {key: value for key, value in document.items() if header_key(key) not in _RESULTS}
    if found or any(names_role(key, "model") for key, _ in _fields(beside, "", defaultdict(list))):
        return found[0] if found else ""
    keyed = [
        key
        for key, value in document.items()
        if header_key(key) in _RESULTS and isinstance(value, dict) and _may_be_names(value, given)
        if _are_alike(value.values()) or _is_scores_by_name(value, given)
    ]
    return _join(keyed[0], EVERY_KEY) if len(keyed) == 1 else ""


def _are_alike(values: Collection[object]) -> bool:
    """Tell whether these are several records with a key in common."""
    shapes = [set(value) for value in values if isinstance(value, dict)]
    return len(shapes) == len(values) > 1 and bool(set.intersection(*shapes))


def _is_scores_by_name(record: Record, given: Set[str]) -> bool:
    are_numbers = all(isinstance(value, str) and parse_cell(value) for value in record.values())
    return len(record) > 1 and are_numbers and _may_be_names(record, given)


def _may_be_names(keys: Collection[str], given: Set[str]) -> bool:
    """Tell whether the keys could name models, and not the fields of one record."""
    return not any(is_known(key) or any(f".{key}." in f".{header}." for header in given) for key in keys)


def _lists_of_records(value: object, where: str) -> Iterator[str]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield _join(where, EVERY_KEY) if all(map(_only_names_records, value)) else where
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _lists_of_records(item, _join(where, key))


def _only_names_records(item: object) -> bool:
    """Tell whether an item is like `{"Group A": [{...}, {...}]}`, and so is no record itself."""
    return isinstance(item, dict) and all(
        isinstance(each, list) and each and isinstance(each[0], dict) for each in item.values()
    )


def _rows(value: object, steps: Sequence[str], where: str, above: Record, lists: Lists) -> Iterator[Record]:
    if isinstance(value, list) and value:
        for item in value:
            yield from _rows(item, steps, where, above, lists)
    elif not isinstance(value, dict):
        yield above if value in (None, []) else above | {_join(where, "value"): value}
    elif not steps:
        yield above | dict(_fields(value, where, lists))
    elif steps[0] == EVERY_KEY:
        inner = _join(where, EVERY_KEY)
        for key, item in value.items():
            yield from _rows(item, steps[1:], inner, above | {inner: key}, lists)
    else:
        beside = dict(_fields({key: item for key, item in value.items() if key != steps[0]}, where, lists))
        yield from _rows(value.get(steps[0]), steps[1:], _join(where, steps[0]), above | beside, lists)


def _fields(record: Mapping[str, object], where: str, lists: Lists) -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, _join(where, key), lists)
        elif isinstance(value, list):
            lists[_join(where, key)].append(value)
        else:
            yield _join(where, key), value


def _join(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key
