"""Names the columns that an import of logs adds to a study's tables."""

import re
from collections.abc import Iterable, Set
from itertools import chain, count

from benchpub.study.measures import BUILT_IN_MEASURES, MeasureSpec
from benchpub.study.tables import PUBLISHED_TABLES
from benchpub.study.values import ColumnKind

SETTING_COLUMNS = ("effort", "agent", "edit_format", "editor_model", "prompt", "variant")
"""With the model, these name a setting."""
FURTHER_COLUMNS: dict[str, ColumnKind] = {
    **dict.fromkeys(("agent", "edit_format", "editor_model", "prompt", "variant", "grader", "split"), "text"),
    **dict.fromkeys(("shots", "total_tokens"), "integer"),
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


def column_name(name: str, prefix: str) -> str:
    """Name a column after a measure or a tag. A name that another column has gets the prefix."""
    words = "_".join(re.findall(r"[^\W_]+", name.casefold()))
    return f"{prefix}_{words}".rstrip("_") if not words or words in _RESERVED else words


class MeasureIds:
    """Gives each metric a column of its own, even where two names give one id, as F1 and F1+ do."""

    def __init__(self, declared: Iterable[MeasureSpec], imported: Set[str]) -> None:
        """Start from the ids that earlier imports gave. `imported` has the names of this one's metrics."""
        self._by_title: dict[str, str] = {}
        for spec in declared:
            base = column_name(title := spec.title or spec.id, "metric")
            is_numbered = re.fullmatch(rf"{re.escape(base)}_\d+", spec.id)
            # A title that this import lacks may be the author's rewording, so it does not reserve the id.
            if is_numbered or (spec.id == base and title in imported):
                self._by_title[title] = spec.id

    def of(self, title: str) -> str:
        if title not in self._by_title:
            base = column_name(title, "metric")
            names = chain([base], (f"{base}_{number}" for number in count(2)))
            self._by_title[title] = next(name for name in names if name not in self._by_title.values())
        return self._by_title[title]
