"""A study made from one table, for `benchpub build results.csv`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchpub.reading.importers import table
from benchpub.reading.importers.batch import Options
from benchpub.reading.importers.merging import merge
from benchpub.reading.importers.target import open_target
from benchpub.study.problems import Problems


def study_from_table(path: Path, root: Path, options: Mapping[str, Any], problems: Problems) -> None:
    """Write a study into the empty folder `root`. `options` has unit, title, model and a mapping's keys."""
    mapping = dict(options)
    settings = {"title": mapping.pop("title")} if "title" in mapping else {}
    supplied = Options(model=mapping.pop("model", None), unit=mapping.pop("unit", None))
    with open_target(root) as target:
        batch = table.read_one(path, table.mapping_of(mapping), supplied, target, problems)[0]
        merge(target, replace(batch, settings=settings), problems)
