"""Groups and sorts rows by several columns of whole numbers at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from benchpub.study.encoded import Codes, first_rows
from benchpub.study.loaded import Indices


class RowGroups(NamedTuple):
    """Numbers the groups of rows that agree, in the order in which they start."""

    of_rows: Codes
    """Each row's group."""
    firsts: Codes
    """Each group's first row."""


def combined_key(keys: Iterable[Codes], count: int) -> Indices:
    """Return one number for each of `count` rows, which sorts as the keys do, taken one after another."""
    combined, size = np.zeros(count, np.int64), 1
    for key in keys if count else ():
        if (span := int(key.max()) - int(least := key.min()) + 1) == 1:
            continue
        if size * span > np.iinfo(np.int64).max // 2:
            combined, size = _renumbered(combined), count
        combined *= span
        combined += key
        combined -= least
        size *= span
    return combined


def group_rows(keys: Iterable[Codes], count: int) -> RowGroups:
    """Group the rows that agree in every key."""
    combined = combined_key(keys, count)
    # The tables below have a place for each possible key, so those must be few.
    if combined.max(initial=0) > 4 * count:
        combined = _renumbered(combined)
    first_of_key = first_rows(combined, int(combined.max(initial=0)) + 1)
    firsts = np.sort(first_of_key[first_of_key < count])
    group_of_key = np.zeros(len(first_of_key), np.int32)
    group_of_key[combined[firsts]] = np.arange(len(firsts), dtype=np.int32)
    return RowGroups(group_of_key[combined], firsts)


def repeated_rows(keys: Iterable[Codes], count: int) -> list[tuple[int, int]]:
    """List each row that agrees in every key with an earlier one, together with the first such row."""
    combined = combined_key(keys, count)
    # Sorting shows that there are none in less time than grouping takes.
    in_order = np.sort(combined)
    if (in_order[1:] != in_order[:-1]).all():
        return []
    groups = group_rows([combined], count)
    firsts = groups.firsts[groups.of_rows]
    later = np.flatnonzero(firsts != np.arange(count))
    return list(zip(later.tolist(), firsts[later].tolist(), strict=True))


def _renumbered(keys: Indices) -> Indices:
    """Close the gaps between the keys, and keep their order."""
    return np.unique(keys, return_inverse=True)[1]
