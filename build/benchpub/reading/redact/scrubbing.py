"""Strips identifiers from the tables and from study.yml, so that ids still match and none merge."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, count, filterfalse
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.privacy.text.redactor import Finding, Redactor
from benchpub.privacy.text.terms import Terms
from benchpub.reading.redact.config_texts import ID_SPACES, map_texts
from benchpub.reading.redact.model_names import LOCAL_MODEL, LocalModels
from benchpub.reading.redact.report import PrivacyReport
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.loaded import Table
from benchpub.study.problems import Place
from benchpub.study.tables import INPUT_TABLES, input_specs
from benchpub.study.values import Id, TableName, Text

_KEPT_AS_WRITTEN = {"url": "The site's address", "doi": "The DOI", "column": "The column's name"}
# A suite may have hundreds of tests that differ only in a term, and nobody could rename them all.
_NEVER_REFUSED = ("check", "subcase")
_SCREENED_TOGETHER = 64


class TextColumn(NamedTuple):
    table: TableName
    name: str
    space: str | None
    """The kind of id that it holds, such as run or model. Free text has None."""
    values: pa.Array
    """Each distinct value once."""


def text_columns(config: StudyConfig, tables: Mapping[TableName, Table]) -> Iterator[TextColumn]:
    """Yield each column that holds text of the author's, and not only words from a fixed list."""
    specs = input_specs(config)
    for table_name, table in tables.items():
        for name, column in specs[table_name].columns.items():
            is_id = column.annotation == Id or (table_name == "runs" and name in config.setting)
            if column.annotation in (Id, Text) and table.has(name):
                space = ID_SPACES.get(name, name) if is_id else None
                yield TextColumn(table_name, name, space, table.encoded(name).distinct)


def ids_by_space(config: StudyConfig, columns: Iterable[TextColumn]) -> list[tuple[str, pa.Array]]:
    """List the ids in study.yml and in the tables, each array of them with its space."""
    declared: defaultdict[str | None, list[str]] = defaultdict(list)

    def note(text: str, space: str | None, _key: str) -> str:
        declared[space].append(text)
        return text

    map_texts(config, note)
    ids = [(space, pa.array(names, pa.string())) for space, names in declared.items() if space]
    return ids + [(column.space, column.values) for column in columns if column.space]


def with_public_models(
    config: StudyConfig, tables: Mapping[TableName, Table], local: LocalModels, report: PrivacyReport
) -> tuple[StudyConfig, Mapping[TableName, Table]]:
    """Give local models their public names, wherever the tables and study.yml mention them."""
    if not local.names:
        return config, tables

    def renamed(text: str, place: Place, times: int = 1) -> str:
        if (new := local.renamed(text)) != text:
            report.redacted(place, [Finding(0, len(text), LOCAL_MODEL, text)], times)
        return new

    clean = dict(tables)
    for column in text_columns(config, tables):
        changing = [text for text in column.values.to_pylist() if local.renamed(text) != text]
        clean[column.table] = _rewritten(clean[column.table], column.name, changing, renamed)
    return map_texts(config, lambda text, _, key: renamed(text, Place(CONFIG_FILE, key=key))), clean


def _rewritten(table: Table, name: str, texts: list[str], change: Callable[[str, Place, int], str]) -> Table:
    """Pass some of a column's texts through `change`, each with its first place and its count."""
    if not texts:
        return table
    cells = table.data[name]
    which = pc.index_in(cells, pa.array(texts, pa.string()))
    _, firsts, counts = np.unique(
        which.fill_null(len(texts)).to_numpy(), return_index=True, return_counts=True
    )
    changed = [
        change(text, table.place(row, name), times)
        for text, row, times in zip(texts, firsts.tolist(), counts.tolist(), strict=False)
    ]
    return table.with_column(name, pc.coalesce(pa.array(changed, pa.string()).take(which), cells))


def texts_with_identifiers(texts: Iterable[str], redactor: Redactor) -> list[str]:
    """Select the distinct texts in which the redactor finds something, screening many at a time."""
    listed = list(dict.fromkeys(texts))
    found: list[str] = []
    for start in range(0, len(listed), _SCREENED_TOGETHER):
        some = listed[start : start + _SCREENED_TOGETHER]
        if redactor.screen.next_candidate("\n".join(some).encode(errors="surrogatepass")) is not None:
            found += filter(redactor.find, some)
    return found


def redacted_ids(ids: pa.Array, redactor: Redactor) -> dict[str, str]:
    """Return the public form of each id that holds an identifier. Forms that read alike are numbered."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(texts_with_identifiers(ids.drop_null().to_pylist(), redactor)):
        alike[redactor.scrub(name)].append(name)
    # An import may have redacted an id already, and no other may turn into that one.
    taken = set(ids.filter(pc.match_substring(ids, "[redacted")).to_pylist()) if alike else set()
    public = {}
    for label, names in sorted(alike.items()):
        forms = chain([label] * (len(names) == 1), (f"{label} ({number})" for number in count(1)))
        for name, form in zip(names, filterfalse(taken.__contains__, forms), strict=False):
            public[name] = form
            taken.add(form)
    return public


class Scrubber:
    """Redacts a study's texts, and gives an id the same public form wherever it stands."""

    def __init__(
        self,
        redactor: Redactor,
        for_data: Redactor,
        listed: Terms,
        report: PrivacyReport,
        ids: Iterable[tuple[str, pa.Array]],
    ) -> None:
        """Prepare to strip identifiers from one study.

        `listed` has the terms that the study's own list holds.
        """
        self._for_prose, self._redactor, self._report = redactor, for_data, report
        self._listed = listed
        self._refused: set[str] = set()
        spaces: defaultdict[str, list[pa.Array]] = defaultdict(list)
        for space, values in ids:
            spaces[space].append(values.cast(pa.string()))
        self._public = {
            space: redacted_ids(pa.concat_arrays(arrays), self._redactor) for space, arrays in spaces.items()
        }

    def public_ids(self) -> dict[str, str]:
        """Return what each redacted id has become, unless that differs between its spaces."""
        pairs = {pair for public in self._public.values() for pair in public.items()}
        forms = Counter(name for name, _ in pairs)
        return {name: public for name, public in pairs if forms[name] == 1}

    def config(self, config: StudyConfig) -> StudyConfig:
        for table, columns in config.columns.items():
            for name in sorted(columns.keys() - INPUT_TABLES[table].columns.keys()):
                self._text(name, "column", Place(CONFIG_FILE, key=f"columns.{table}"))

        def change(text: str, space: str | None, key: str) -> str:
            return self._text(text, space, Place(CONFIG_FILE, key=key)) if self._redactor.find(text) else text

        return map_texts(config, change)

    def column(self, table: Table, column: TextColumn) -> Table:
        private = texts_with_identifiers(column.values.to_pylist(), self._redactor)
        return _rewritten(
            table,
            column.name,
            private,
            lambda text, place, times: self._text(text, column.space, place, times),
        )

    def _text(self, text: str, space: str | None, place: Place, times: int = 1) -> str:
        """Return the public form of one text.

        A refused id stays as it is, so that it does not also look like a duplicate.
        """
        # The author's own sentences and address may link to any site. An id must change as in the tables.
        is_prose = place.file == CONFIG_FILE and space in (None, "url")
        redactor = self._for_prose if is_prose else self._redactor
        if not (found := redactor.find(text)):
            return text
        label = redactor.scrub(text)
        public = self._public.get(space or "", {}).get(text, label)
        # Whoever lists a term can also keep it out of the names that they give, which reads better.
        can_rename = space not in (None, *_NEVER_REFUSED) and any(self._listed.spans(text))
        if space in _KEPT_AS_WRITTEN:
            subject, way_out = _KEPT_AS_WRITTEN[space], "Change it"
        elif can_rename and space == "run":
            subject, way_out = "The run id", "Change it"
        elif can_rename and public != label:
            subject = f"Redacted, two {space} ids would be the same: this one"
            way_out = "Give them public names that differ"
        else:
            self._report.redacted(place, found, times)
            return public
        if text not in self._refused:
            self._refused.add(text)
            self._report.refuse(place, subject, found, way_out)
        return text
