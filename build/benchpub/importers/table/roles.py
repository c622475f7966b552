"""Defines the roles that a table's columns can have, such as model, check and cost, and tracks them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.averages import find_averages
from benchpub.importers.table.columns import SheetColumns
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.measures import TOKEN_KINDS
from benchpub.study.problems import did_you_mean
from benchpub.study.question import Answer, QuestionError, ask
from benchpub.study.tables import INPUT_TABLES, ColumnSpec

_RUNS, _VERDICTS, _SCORES = (INPUT_TABLES[name].columns for name in ("runs", "verdicts", "scores"))
CHECK_ROLES = ("check", "verdict", "trial", "attempt", "subcase", "value", "cause", "hint")
TOKEN_ROLES = tuple(f"{kind}_tokens" for kind in TOKEN_KINDS)
FACT_ROLES = ("provider", "open_weights", "licence", "size", "released")
LABEL_ROLES = frozenset({"category", "metric", "direction", *FACT_ROLES})
"""The roles that are no column of a study's tables, so that a further column may have the same name."""
_TEXT = replace(_RUNS["cohort"], name="label")
ROLES: dict[str, ColumnSpec] = (
    _RUNS
    | {f"run_{role}": _RUNS[role] for role in ("cost", *TOKEN_ROLES)}
    | {role: _VERDICTS[role] for role in CHECK_ROLES}
    | {role: _SCORES[role] for role in ("passed", "tasks", "max_points")}
    | dict.fromkeys(("category", "metric", "direction", "provider", "licence", "size"), _TEXT)
    | {"open_weights": _RUNS["critical_passed"], "released": _RUNS["date"]}
)
_OTHER_ROLES = ("score", "metric_value", "unit", "currency")


def column_answer(role: str, header: str = "") -> Answer:
    return ("--column", f"{role}={header}")


class ColumnRoles:
    """Holds what is known so far of each column's use. The author's mapping comes first."""

    def __init__(self, reshaped: ReshapedTable, *, is_saved: bool) -> None:
        """Start from the mapping. If it `is_saved` from an earlier import, no new kind of column is used."""
        self.mapping, self.is_saved = (mapping := reshaped.mapping), is_saved
        for role in mapping.columns:
            if role not in (known := [*ROLES, *_OTHER_ROLES]):
                hint = did_you_mean(role, known) or f"The roles are {', '.join(known)}."
                raise QuestionError(f"No role is called {quoted(role)}. {hint}")
        self.cells = reshaped.sheet.columns
        self.columns = SheetColumns(reshaped.sheet, self.find(mapping.as_written))
        self.settled = set(mapping.columns)
        """The roles that have a column, or that are known to have none."""
        roles = ROLES.keys() - ({"metric", "direction"} if reshaped.metrics else set())
        self.roles = {r: self.find([h])[0] for r, h in mapping.columns.items() if h and r in roles}
        self.setting, self.publish = self.find(mapping.setting), self.find(mapping.publish)
        self.withheld = set(meaning.find_headers(mapping.withhold, self.cells, list(self.cells)))
        refused = [role for role, header in mapping.columns.items() if not header]
        self.withheld |= {h for h in self.cells for role in refused if meaning.names_role(h, role)}
        self.lower, self.higher = self.find(mapping.lower_is_better), self.find(mapping.higher_is_better)
        self.measures = [h for h in mapping.measures if h in self.cells and h not in self.withheld]
        """Those that the author named one by one."""
        scores = self.find([header for header in (mapping.columns.get("score"), *mapping.scores) if header])
        self.scores = list(dict.fromkeys([*scores, *(h for h in self.lower if not mapping.measures)]))
        numeric = set() if "check" in self.roles else {*self.given, *self.numeric()}
        self.averages = find_averages(self.columns, [header for header in self.cells if header in numeric])
        self._parts = {part for average in self.averages.values() for part in average.parts}

    def find(self, given: Sequence[str]) -> list[str]:
        """Return the headers that the author means by these names."""
        return [meaning.find_header(header, self.cells) for header in given]

    @property
    def given(self) -> list[str]:
        """The results that the author named."""
        return list(dict.fromkeys([*self.scores, *self.measures, *self.lower, *self.higher]))

    @property
    def used(self) -> set[str]:
        return {*self.roles.values(), *self.given, *self.setting, *self.publish}

    def free(self, fits: Callable[[str], object] = bool) -> list[str]:
        """Return the headers that fit, have values, and have no use yet."""
        taken = self.used | self.withheld
        return [
            header
            for header, cells in self.cells.items()
            if header not in taken and cells.null_count < len(cells) and fits(header)
        ]

    def numeric(self) -> list[str]:
        return self.free(self.columns.is_numeric)

    def named(self, role: str) -> list[str]:
        """Return the free headers that name a role, other than the parts of an average."""
        return self.free(lambda header: meaning.names_role(header, role) and header not in self._parts)

    def headers_of(self, *roles: str) -> list[str]:
        return [self.roles[role] for role in roles if role in self.roles]

    @property
    def ranking_keys(self) -> list[str]:
        """The headers in which rows must agree to be ranked together."""
        conditions = filter(is_condition, self.publish)
        return [*self.headers_of("experiment", "cohort", "round", "category"), *conditions]

    @property
    def setting_keys(self) -> list[str]:
        """The headers in which rows must agree to be averaged."""
        return [*self.ranking_keys, *self.headers_of("model", "effort"), *self.setting]

    def choose(self, role: str, candidates: Sequence[str]) -> bool:
        """Give a role to its only candidate, or ask. Return whether the role has a column."""
        if role not in self.settled and candidates:
            if candidates[1:]:
                question = f"Which column is the {role.replace('_', ' ')}?"
                raise QuestionError(ask(question, [column_answer(role, header) for header in candidates]))
            self.roles[role] = candidates[0]
            self.settled.add(role)
        return role in self.roles
