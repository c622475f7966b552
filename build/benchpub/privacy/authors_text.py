"""Collects all text that a site takes from its author, so that the scan can tell it from benchpub's own.

Somebody may be called Max, and a project Summary. Such a term is stripped from what the author wrote. If it
then stands in a page, and nowhere in what the page was made from, it is one of our headings and gives nothing
away. If the author's text still holds it, stripping failed, and the scan stops the build.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from typing import Literal, get_args, get_origin

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.privacy.text.redactor import TERM, Redactor
from benchpub.privacy.text.terms import term_key
from benchpub.study.config import StudyConfig
from benchpub.study.evidence import public_evidence
from benchpub.study.loaded import STUDY_SCHEME, FrozenItem, SourcePage, Study, Table
from benchpub.study.look import NavEntry, every_entry
from benchpub.study.tables import input_specs
from benchpub.study.values import Id, Model, TableName, Text

_OURS_IN_MARKDOWN = re.compile(rf"\{{\{{.*?\}}\}}|{STUDY_SCHEME}", re.DOTALL)
_UNSEEN_IN_MARKDOWN = re.compile(r"\]\([^()]*\)|\]\[[^\[\]]*\]|<[^<>]*>|[\[\]]")


class AuthorsText:
    """Searches the author's text. It does so only once the scan has found something, which is rare."""

    def __init__(
        self,
        config: StudyConfig,
        tables: Mapping[TableName, Table],
        pages: Iterable[SourcePage],
        study: Study,
        nav: Iterable[NavEntry] = (),
    ) -> None:
        """Take the config, tables and pages as redaction left them, before benchpub added ids of its own."""
        self._config, self._pages, self._frozen = config, pages, tuple(study.frozen)
        self._menu = [text for entry in every_entry(nav) for text in (entry.title, entry.target) if text]
        self._evidence = [file.data for _, file in public_evidence(study) if file.kind == "document"]
        # Keeping only the distinct cells lets a large study's unsorted tables be freed.
        self._ids, self._free_texts = (_cells(config, tables, kind) for kind in (Id, Text))
        self._sources: dict[str, bool] = {}

    def with_pages(self, pages: Iterable[SourcePage]) -> "AuthorsText":
        other = copy(self)
        other._pages, other._sources = pages, {}
        vars(other).pop("_texts", None)
        return other

    def is_source_of(self, term: str) -> bool:
        """Return whether the author's text holds the term, or ids that a page could join into it."""
        if (key := term_key(term)) not in self._sources:
            words = key.split()
            self._sources[key] = self._holds(key, self._texts) or (
                len(words) > 1 and all(self._holds(word, self._ids) for word in words)
            )
        return self._sources[key]

    def contains(self, value: str) -> bool:
        """Return whether the author's text holds exactly these characters."""
        return bool(self.texts_with(value))

    def texts_with(self, value: str) -> list[str]:
        """Return each of the author's texts that holds exactly these characters."""
        texts: list[str] = self._texts.filter(pc.match_substring(self._texts, value)).to_pylist()
        return texts

    def _holds(self, term: str, texts: pa.Array) -> bool:
        redactor = Redactor([term], (*self._config.privacy.public, *self._config.authors))
        return any(each.kind == TERM for found in redactor.find_among(texts).values() for each in found)

    @cached_property
    def _texts(self) -> pa.Array:
        texts = [*_written((self._config, self._frozen)), *(text.removesuffix(".md") for text in self._menu)]
        texts += [data.decode(errors="replace") for data in self._evidence]
        for page in self._pages:
            prose = _OURS_IN_MARKDOWN.sub("|", page.markdown)
            texts += [page.path.removesuffix(".md"), prose, _UNSEEN_IN_MARKDOWN.sub("", prose)]
        return pa.concat_arrays([pa.array(texts, pa.string()), self._ids, self._free_texts])


def _cells(config: StudyConfig, tables: Mapping[TableName, Table], kind: object) -> pa.Array:
    """Return the distinct cells of each column of one kind."""
    specs = input_specs(config)
    distinct = [
        table.encoded(name).distinct
        for table_name, table in tables.items()
        for name, column in specs[table_name].columns.items()
        if column.annotation == kind and table.has(name)
    ]
    return pa.concat_arrays([pa.array([], pa.string()), *distinct])


def _written(value: object, choices: frozenset[object] = frozenset()) -> Iterator[str]:
    """Yield the texts that the author wrote, without defaults and without the choices that we offer."""
    if isinstance(value, str) and value not in choices:
        yield value
    elif isinstance(value, Model):
        for name in value.model_fields_set:
            annotation = type(value).model_fields[name].annotation
            yield from _written(getattr(value, name), frozenset(_choices(annotation)))
    elif isinstance(value, FrozenItem):
        yield from _written((value.experiment, value.id, value.earlier_amendments))
    elif isinstance(value, dict | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _written(each, choices)


def _choices(annotation: object) -> Iterator[object]:
    for argument in get_args(annotation):
        yield from [argument] if get_origin(annotation) is Literal else _choices(argument)
