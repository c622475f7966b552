"""Splits a column that holds two results in each cell, such as `10.9 / 10.8` under `Dev/Test WER`."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import matching, substituted
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.reading.formats.sheet import Sheet
from benchpub.study.encoded import EncodedColumn

_PAIR = r"^(\d+(?:\.\d+)?%?) ?/ ?(\d+(?:\.\d+)?%?)$"
_TWO_NAMES = re.compile(r"(.*?)([^\s/(]+) ?/ ?([^\s/)]+)([^/]*)")


def with_pairs_split(sheet: Sheet) -> Sheet:
    columns, captions = {}, dict(sheet.captions)
    for header, cells in sheet.columns.items():
        names = _names(header)
        are_new_results = names and all(meaning.names_measure(n) and n not in sheet.columns for n in names)
        if not (are_new_results and _holds_pairs(cells)):
            columns[header] = cells
            continue
        for name, half in zip(names, (r"\1", r"\2"), strict=True):
            columns[name] = substituted(cells, _PAIR, half)
            captions[name] = sheet.captions.get(header, ())
    return replace(sheet, columns=columns, captions=captions)


def _names(header: str) -> tuple[str, ...]:
    """Name the two halves, unless the header allows the second to be the top of the first one's scale."""
    if not (match := _TWO_NAMES.fullmatch(header)):
        is_metric = meaning.named_direction(header) in ("higher", "lower") and not meaning.names_rate(header)
        return (f"{header} (first)", f"{header} (second)") if is_metric else ()
    before, first, second, after = match.groups()
    if first == second or re.search(r"(?i)max|total|possible|available", second + after):
        return ()
    if before and after and " / " in header and "(" not in before:
        return tuple(header.split(" / "))
    return (f"{before}{first}{after}", f"{before}{second}{after}")


def _holds_pairs(cells: EncodedColumn) -> bool:
    """Tell pairs from fractions, whose second number is whole or always the same."""
    is_pair = matching(cells, _PAIR)
    seconds = pc.replace_substring_regex(cells.distinct.filter(is_pair), _PAIR, r"\2").unique()
    if len(seconds) < 2 or not pc.match_substring_regex(seconds, r"\.\d*[1-9]|%").true_count:
        return False
    return all(folded(cell) in MISSING for cell in cells.distinct.filter(pc.invert(is_pair)).to_pylist())
