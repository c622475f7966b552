"""Names the columns that an import of logs adds to a study's tables."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from itertools import chain, count

from benchpub.study.measures import BUILT_IN_MEASURES, MeasureSpec
from benchpub.study.tables import PUBLISHED_TABLES
from benchpub.study.values import ColumnKind

SETTING_COLUMNS = ("effort", "agent", "edit_format", "editor_model", "prompt", "variant")
"""With the model, these name a setting."""
GAPS_COLUMN = "tasks_with_errors"
"""Counts the tasks with a trial that has no result, where a run's totals do not show them."""
FURTHER_COLUMNS: dict[str, ColumnKind] = {
    **dict.fromkeys(("agent", "edit_format", "editor_model", "prompt", "variant", "grader", "split"), "text"),
    **dict.fromkeys(("shots", "total_tokens", GAPS_COLUMN), "integer"),
}
"""The columns of the runs table that are not built in, and so must be declared."""
TASK_MEASURES = {
    "seconds": MeasureSpec(id="task_seconds", title="Time per task", unit="s", better="lower"),
    "tokens": MeasureSpec(id="task_tokens", title="Tokens per task", unit="tokens", better="lower"),
}
"""The measures of a task, by the field of `LoggedVerdict` that holds each."""
_RESERVED = {
    *BUILT_IN_MEASURES,
    *PUBLISHED_TABLES["runs"].columns,
    *PUBLISHED_TABLES["verdicts"].columns,
    *FURTHER_COLUMNS,
    *(spec.id for spec in TASK_MEASURES.values()),
}


_SIGNS = {
    "+": "plus",
    "*": "star",
    "#": "hash",
    "%": "percent",
    "'": "prime",
    "\N{PRIME}": "prime",
    "<": "under",
    ">": "over",
    "\N{LESS-THAN OR EQUAL TO}": "up to",
    "\N{GREATER-THAN OR EQUAL TO}": "from",
    "=": "equals",
    "~": "tilde",
    "$": "dollars",
    "\N{PLUS-MINUS SIGN}": "plus minus",
}
"""The signs that make another metric of a name. Any others only separate its words."""


def column_name(name: str, prefix: str) -> str:
    """Name a column after a measure or a tag, as `f1_plus` after F1+. A reserved name gets the prefix."""
    spelt = "".join(f" {_SIGNS[each]} " if each in _SIGNS else each for each in name.casefold())
    words = "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\w)-(?!\w)", " minus ", spelt)))
    return f"{prefix}_{words}".rstrip("_") if not words or words in _RESERVED else words


class MeasureIds:
    """Gives each metric its column. Names that are spelt alike share one, unless some run has both."""

    def __init__(self, declared: Iterable[MeasureSpec], imported: Iterable[Set[str]]) -> None:
        """Start from the ids that earlier imports gave. `imported` has the names of each run's metrics."""
        self._distinct: set[str] = set()
        for titles in imported:
            counts = Counter(column_name(title, "metric") for title in titles)
            self._distinct |= {name for name, times in counts.items() if times > 1}
        self._by_title: dict[str, str] = {}
        for spec in declared:
            base = column_name(title := spec.title or spec.id, "metric")
            # A title that does not give the id is the author's rewording, so it does not reserve it.
            if re.fullmatch(rf"{re.escape(base)}_\d+", spec.id) or (
                spec.id == base and base in self._distinct
            ):
                self._by_title[title] = spec.id

    def of(self, title: str) -> str:
        base = column_name(title, "metric")
        if title not in self._by_title and base in self._distinct:
            names = chain([base], (f"{base}_{number}" for number in count(2)))
            self._by_title[title] = next(name for name in names if name not in self._by_title.values())
        return self._by_title.get(title, base)
