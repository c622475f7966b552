"""Respells an earlier release's texts where a later one only redacts them differently.

The rules of redaction change between versions. A value that they respell is the same measurement.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Set
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.privacy.text.local_models import MODEL_COLUMNS
from benchpub.privacy.text.markers import could_hide, has_marker
from benchpub.privacy.text.redactor import Redactor
from benchpub.reading.redact.model_names import LocalModels
from benchpub.reading.redact.scrubbing import redacted_ids
from benchpub.reading.unpublished_conditions import VARIANT
from benchpub.study.config import is_condition
from benchpub.study.values import Model

_NUMBER = re.compile(r" \(\d+\)$")

Settings = TypeVar("Settings", bound=Model)
Spellings = Mapping[str, Mapping[str, str]]
"""For each column, the later spelling of each text that has another."""


def later_spellings(
    old: Mapping[str, pa.Table], new: Mapping[str, pa.Table], public: tuple[str, ...]
) -> Spellings:
    """Find the texts that two releases redact differently. `public` has those that the later may show."""
    before, after = _texts(old), _texts(new)
    models = (model for name in MODEL_COLUMNS for model in before[name])
    local, redactor = LocalModels(models, public), Redactor(public=public).for_data
    spellings = {}
    for column, texts in before.items():
        gone, come = texts.keys() - after[column].keys(), after[column].keys() - texts.keys()
        if gone and come:
            renamed = {text: local.renamed(text) for text in texts}
            redacted = redacted_ids(pa.array(renamed.values(), pa.string()), redactor)
            found = {text: redacted.get(renamed[text], renamed[text]) for text in gone}
            found = {text: later for text, later in found.items() if later in come}
            spellings[column] = found | _revealed(gone - found.keys(), come - set(found.values()))
    return spellings


def respelt(table: pa.Table, spellings: Spellings) -> pa.Table:
    """Return an earlier release's table with the later spellings."""
    for at, name in enumerate(table.column_names):
        if (later := spellings.get(name)) and table[name].type == pa.string():
            which = pc.index_in(table[name], pa.array(later.keys(), pa.string()))
            cells = pc.coalesce(pa.array(later.values(), pa.string()).take(which), table[name])
            table = table.set_column(at, name, cells)
    return table


def respelt_ids(settings: Settings, spellings: Spellings, **columns: str) -> Settings:
    """Return a part of an earlier study.yml with the later spellings of the ids that it lists.

    Each keyword is one of its lists, and gives the column whose ids that list holds.
    """
    lists = {
        key: tuple(spellings.get(column, {}).get(name, name) for name in getattr(settings, key))
        for key, column in columns.items()
    }
    return settings.model_copy(update=lists)


def renumbered_variants(old: pa.Table, new: pa.Table) -> pa.Table:
    """Renumber the earlier release's variants, such as `variant 2` for a grader, as the later one does.

    A column is changed only if it puts the runs of both releases into the same groups.
    """
    for name in filter(is_condition, set(old.column_names) & set(new.column_names)):
        later = new[name].cast(pa.string()).take(pc.index_in(old["run"], new["run"]))
        cells = zip(old[name].to_pylist(), later.to_pylist(), strict=True)
        pairs = {(was, now) for was, now in cells if now is not None and VARIANT.fullmatch(str(was))}
        if len(pairs) == len(dict(pairs)) == len({now for _, now in pairs}):
            old = respelt(old, {name: dict(pairs)})
    return old


def _texts(tables: Mapping[str, pa.Table]) -> defaultdict[str, dict[str, None]]:
    """Return each column's distinct texts, in the order of first mention."""
    texts: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for table in tables.values():
        for name, cells in zip(table.column_names, table.columns, strict=True):
            if cells.type == pa.string():
                texts[name] |= dict.fromkeys(pc.unique(cells).drop_null().to_pylist())
    return texts


def _revealed(gone: Set[str], come: Set[str]) -> dict[str, str]:
    """Match redacted texts to the ones that they hid, where there is no choice.

    A build numbers texts that read alike in the order of what they hide.
    """
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for text in sorted(filter(has_marker, gone), key=lambda text: (len(text), text)):
        alike[_NUMBER.sub("", text)].append(text)
    revealed: dict[str, str] = {}
    for label in sorted(alike, key=len, reverse=True):
        fitting = sorted(text for text in come - set(revealed.values()) if could_hide(label, text))
        if len(fitting) == len(alike[label]):
            revealed.update(zip(alike[label], fitting, strict=True))
    return revealed
