"""Gives a table's columns their roles, such as model, check and cost, and asks where two could be meant."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from benchpub.importers.merge.batch import Options
from benchpub.importers.table import headers as usual
from benchpub.importers.table.averages import find_averages
from benchpub.importers.table.columns import SheetColumns, are_whole, differs_within
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.importers.table.shapes import holds_verdicts
from benchpub.reading.cells.words import spell_boolean
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.measures import TOKEN_KINDS
from benchpub.study.problems import did_you_mean
from benchpub.study.question import Answer, QuestionError, ask, each_with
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
MOST_EXPERIMENTS_ASSUMED = 50
_FEWEST_TASKS = _NAMES_TRIED = 20


def column_answer(role: str, header: str = "") -> Answer:
    return ("--column", f"{role}={header}")


class ColumnRoles:
    """Holds what is known so far of each column's use. The author's mapping comes first."""

    def __init__(self, reshaped: ReshapedTable, *, is_saved: bool) -> None:
        """A mapping that `is_saved` has served before, so no further kind of column is published."""
        self.mapping, self.is_saved = (mapping := reshaped.mapping), is_saved
        for role in mapping.columns:
            if role not in (known := [*ROLES, *_OTHER_ROLES]):
                hint = did_you_mean(role, known) or f"The roles are {', '.join(known)}."
                raise QuestionError(f"No role is called {quoted(role)}. {hint}")
        self.cells = reshaped.sheet.columns
        self.columns = SheetColumns(reshaped.sheet, self.find(mapping.as_written))
        self.settled = set(mapping.columns)
        roles = ROLES.keys() - ({"metric", "direction"} if reshaped.metrics else set())
        self.roles = {r: self.find([h])[0] for r, h in mapping.columns.items() if h and r in roles}
        self.setting, self.publish = self.find(mapping.setting), self.find(mapping.publish)
        self.withheld = set(usual.find_headers(mapping.withhold, self.cells, list(self.cells)))
        refused = [role for role, header in mapping.columns.items() if not header]
        self.withheld |= {h for h in self.cells for role in refused if usual.names_role(h, role)}
        self.lower, self.higher = self.find(mapping.lower_is_better), self.find(mapping.higher_is_better)
        self.measures = [h for h in mapping.measures if h in self.cells and h not in self.withheld]
        """Those that the author named one by one."""
        scores = self.find([header for header in (mapping.columns.get("score"), *mapping.scores) if header])
        self.scores = list(dict.fromkeys([*scores, *(h for h in self.lower if not mapping.measures)]))
        numeric = set() if "check" in self.roles else {*self.given, *self.numeric()}
        self.averages = find_averages(self.columns, [header for header in self.cells if header in numeric])
        self._parts = {part for average in self.averages.values() for part in average.parts}

    def find(self, given: Sequence[str]) -> list[str]:
        return [usual.find_header(header, self.cells) for header in given]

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
        return self.free(lambda header: usual.names_role(header, role) and header not in self._parts)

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

    def recognise(self, options: Options) -> None:
        if options.round:
            self.settled.add("round")
        self._find_model(options)
        self._find_checks()
        self._find_run_columns()
        self._find_cost()
        self._find_counts()
        if not self.is_saved:
            self._find_facts()
            self.publish += self.free(lambda h: is_condition(h) and self.columns.levels(h) > 1)

    def _find_model(self, options: Options) -> None:
        named = self.named("model")
        plain = [header for header in named if header_key(header) == "model"]
        if not self.choose("model", plain or named) and not options.model:
            systems = [h for h in self.named("system") + self.named("agent") if not self._are_measured(h)]
            names = [] if self.named("verdict") else self.named("name")
            keys = self.free(lambda header: header.endswith("*"))
            providers = [header for header in self.named("provider") if header_key(header) == "provider"]
            if not self.choose("model", systems or keys or names or providers):
                self._take_first_column_or_ask()
        # One model under two agents is two systems, which must not be averaged.
        self.setting += self.named("agent")

    def _are_measured(self, header: str) -> bool:
        return self.columns.is_numeric(header) and not are_whole(self.columns.numbers(header))

    def _plainly_names_models(self, header: str) -> bool:
        cells = self.cells[header].distinct[:_NAMES_TRIED].to_pylist()
        if 2 * sum(usual.says(re.sub(r"\d", " ", cell.lower()), "family") for cell in cells) > len(cells):
            return True
        is_named_so = usual.names_role(header, "row") or (
            header_key(header).removesuffix("name") in usual.vocabulary("product")
        )
        is_unique = self.columns.levels(header) == self.columns.count
        return is_named_so and is_unique and bool(self.scores or self.free(usual.names_measure))

    def _take_first_column_or_ask(self) -> None:
        numeric = self.numeric()
        texts = self.free(lambda header: header not in numeric)
        labels = [h for h in texts if any(usual.names_role(h, r) for r in ("experiment", "check", "metric"))]
        labels += [
            h
            for h in texts[:1]
            if any(map(usual.names_measure, self.cells[h].first_values(_NAMES_TRIED).to_pylist()))
        ]
        names = [h for h in texts if usual.names_role(h, "row") or not usual.is_known(h)]
        names = [
            header for header in names if header not in labels and not holds_verdicts(self.cells[header])
        ]
        names.sort(key=lambda h: (usual.says(h, "remark", "id", "setting"), not usual.says(h, "product")))
        if (
            names
            and names[0] == texts[0]
            and self._plainly_names_models(names[0])
            and self.choose("model", names[:1])
        ):
            return
        across = [h for h in self.free() if h in numeric or holds_verdicts(self.cells[h])]
        is_across = (
            labels and across[1:] and not any(usual.names_measure(h) or usual.is_known(h) for h in across)
        )
        answers = [column_answer("model", header) for header in names]
        answers.append(("--model", PurePath(self.columns.sheet.file).stem))
        answers.insert(
            0 if is_across else len(answers), each_with("--model-columns", across if labels else ())
        )
        answers += [column_answer("model", header) for header in texts or self.cells]
        question = "Which column names the model? --model names it where the whole table is about one."
        raise QuestionError(ask(question, answers))

    def _find_checks(self) -> None:
        checks = self.named("check")
        if not checks and "check" not in self.roles:
            return
        verdicts = [header for header in self.named("verdict") if holds_verdicts(self.cells[header])]
        scores = self.scores or self.free(usual.names_score)
        # Beside a score, a status says how the run ended.
        verdicts = [header for header in verdicts if header_key(header) != "status"] or (
            verdicts if all(holds_verdicts(self.cells[h]) for h in scores) else []
        )
        binary = [header for header in scores if holds_verdicts(self.cells[header])]
        graded = [h for h in scores if not (np.abs(self.columns.numbers(h) - 0.5) > 0.5).any()]
        if "value" in self.roles or self.choose("verdict", verdicts or binary):
            self.scores = [header for header in self.scores if header != self.roles.get("verdict")]
            self.choose("check", checks)
            self.choose("trial", self.named("trial"))
            self._find_attempts()
        elif "check" in self.roles:
            answers = [column_answer("value", header) for header in graded]
            answers += [
                column_answer("verdict", h)
                for h in sorted(self.free(), key=lambda h: not holds_verdicts(self.cells[h]))
            ]
            raise QuestionError(ask("Which column holds the verdicts, or values from 0 to 1?", answers))
        elif not self.settled & {"check", "experiment"} and not self.named("experiment"):
            if self.columns.levels(checks[0]) > MOST_EXPERIMENTS_ASSUMED:
                roles = ("check", "experiment", "cohort") if graded else ("experiment", "cohort", "check")
                question = f"What is {quoted(checks[0])}? Checks are averaged, and experiments are not."
                raise QuestionError(
                    ask(question, [*(column_answer(r, checks[0]) for r in roles), column_answer("check")])
                )
            # Scores of different tasks must not be averaged.
            self.choose("experiment", checks)

    def _find_attempts(self) -> None:
        """Take attempts for retries only where each one but the last has failed."""
        attempts = self.named("attempt")
        if attempts and "attempt" not in self.settled and "verdict" in self.roles and not self.is_saved:
            keys = [
                *self.setting_keys,
                *self.headers_of("check", "trial"),
                *self.named("run"),
                *self.named("experiment"),
                *self.named("effort"),
            ]
            groups, firsts = self.columns.groups(keys)
            number, last = self.columns.numbers(attempts[0]), np.full(len(firsts), -np.inf)
            np.fmax.at(last, groups, number)
            followed = self.cells[self.roles["verdict"]].take(np.flatnonzero(number < last[groups])).distinct
            if any(spell_boolean(word) == "true" for word in followed.to_pylist()):
                question = (
                    f"Is each {quoted(attempts[0])} an independent trial, so that they are averaged, "
                    "or a retry, so that only the last counts?"
                )
                roles = [role for role in ("trial", "attempt") if role not in self.settled]
                raise QuestionError(ask(question, [column_answer(role, attempts[0]) for role in roles]))
        self.choose("attempt", attempts)

    def _find_run_columns(self) -> None:
        if (dated := self.roles.get("round")) and usual.names_role(dated, "date"):
            self.choose("date", [dated])
        for role in _RUNS:
            found = (
                [] if role in ("model", "cost") or (role == "round" and self.is_saved) else self.named(role)
            )
            if role == "effort":
                # `Reasoning` also heads a column of scores.
                found = [h for h in found if "effort" in h.casefold() or self.columns.has_no_number(h)]
            elif role in TOKEN_ROLES:
                found = [header for header in found if are_whole(self.columns.numbers(header))]
            self.choose(role, found)

    def _find_cost(self) -> None:
        if self.settled & {"cost", "run_cost"}:
            self.withheld.update(self.free(usual.names_cost))
            return
        # `Cost includes` heads words, but words under `Cost` are faults to report.
        costs = [
            h
            for h in self.free(usual.names_cost)
            if header_key(h) == "cost" or not self.columns.has_no_number(h)
        ]
        plain = list(filter(usual.names_whole_cost, costs))
        if not costs[1:] or len(plain) == 1:
            self.choose("cost", plain or costs)
        elif whole := [header for header in costs if not usual.says(header, "direction of tokens")]:
            whole.sort(key=lambda h: ("total" not in usual.words_of(h), self.cells[h].null_count))
            answers = [
                (*column_answer("cost", h), *each_with("--measure", (c for c in costs if c != h)))
                for h in whole
            ]
            raise QuestionError(ask("Which column is the cost?", answers))

    def _find_counts(self) -> None:
        if "check" in self.roles:
            return
        counts = [header for header in self.named("passed") if not self.columns.has_no_number(header)]
        totals = self.named("tasks") or self.free(lambda h: counts and header_key(h) in ("total", "n"))
        if not totals and not self.is_saved and len(self.free(usual.names_rate)) == 1:
            # A small n beside a rate counts repetitions.
            totals = self.free(
                lambda h: header_key(h) == "n" and (self.columns.numbers(h) >= _FEWEST_TASKS).all()
            )
        self.choose("tasks", [header for header in totals if not self.columns.has_no_number(header)])
        self.choose("max_points", self.named("max_points"))
        counts = [header for header in counts if not usual.names_rate(header)]
        rates = self.free(lambda header: usual.names_score(header) and not self.columns.has_no_number(header))
        is_open = not self.scores and "score" not in self.settled
        is_only_result = not rates[1:] and all(map(usual.names_rate, rates))
        if is_open and is_only_result and "tasks" in self.roles and len(counts) == 1:
            self.choose("passed", counts)
            # The rate beside them is the same figure.
            self.withheld.update(rates)

    def _find_facts(self) -> None:
        for role in FACT_ROLES if "model" in self.roles else ():
            if named := self.named(role):
                by_model = self.columns.groups(self.headers_of("model"))
                self.choose(role, [h for h in named if not differs_within(self.cells[h], by_model)][:1])
