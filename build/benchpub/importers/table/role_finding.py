"""Recognises which columns hold the model, the checks, the cost and so on, and asks where two could."""

import re
from pathlib import PurePath

import numpy as np

from benchpub.importers.merge.batch import Options
from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import are_whole, differs_within
from benchpub.importers.table.roles import FACT_ROLES, TOKEN_ROLES, ColumnRoles, column_answer
from benchpub.importers.table.shapes import holds_verdicts
from benchpub.reading.cells.words import spell_boolean
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.question import QuestionError, ask, each_with
from benchpub.study.tables import INPUT_TABLES

_MOST_EXPERIMENTS_ASSUMED = 50
_FEWEST_TASKS = _NAMES_TRIED = 20


def recognise_roles(plan: ColumnRoles, options: Options) -> None:
    """Give a column to each role that the author's mapping leaves open, where one fits."""
    if options.round:
        plan.settled.add("round")
    _find_model(plan, options)
    _find_checks(plan)
    _find_run_columns(plan)
    _find_cost(plan)
    _find_counts(plan)
    if not plan.is_saved:
        _find_facts(plan)
        plan.publish += plan.free(lambda h: is_condition(h) and plan.columns.levels(h) > 1)


def _find_model(plan: ColumnRoles, options: Options) -> None:
    named = plan.named("model")
    plain = [header for header in named if header_key(header) == "model"]
    if not plan.choose("model", plain or named) and not options.model:
        systems = [h for h in plan.named("system") + plan.named("agent") if not _are_measured(plan, h)]
        names = [] if plan.named("verdict") else plan.named("name")
        keys = plan.free(lambda header: header.endswith("*"))
        providers = [header for header in plan.named("provider") if header_key(header) == "provider"]
        if not plan.choose("model", systems or keys or names or providers):
            _take_first_column_or_ask(plan)
    # One model under two agents is two systems, which must not be averaged.
    plan.setting += plan.named("agent")


def _are_measured(plan: ColumnRoles, header: str) -> bool:
    """Tell whether a column holds numbers with fractions, which name no system."""
    return plan.columns.is_numeric(header) and not are_whole(plan.columns.numbers(header))


def _plainly_names_models(plan: ColumnRoles, header: str) -> bool:
    cells = plan.cells[header].distinct[:_NAMES_TRIED].to_pylist()
    if 2 * sum(meaning.says(re.sub(r"\d", " ", cell.lower()), "family") for cell in cells) > len(cells):
        return True
    is_named_so = meaning.names_role(header, "row") or (
        header_key(header).removesuffix("name") in meaning.vocabulary("product")
    )
    is_unique = plan.columns.levels(header) == plan.columns.count
    return is_named_so and is_unique and bool(plan.scores or plan.free(meaning.names_measure))


def _take_first_column_or_ask(plan: ColumnRoles) -> None:
    numeric = plan.numeric()
    texts = plan.free(lambda header: header not in numeric)
    labels = [h for h in texts if any(meaning.names_role(h, r) for r in ("experiment", "check", "metric"))]
    labels += [
        h
        for h in texts[:1]
        if any(map(meaning.names_measure, plan.cells[h].first_values(_NAMES_TRIED).to_pylist()))
    ]
    names = [h for h in texts if meaning.names_role(h, "row") or not meaning.is_known(h)]
    names = [header for header in names if header not in labels and not holds_verdicts(plan.cells[header])]
    names.sort(key=lambda h: (meaning.says(h, "remark", "id", "setting"), not meaning.says(h, "product")))
    if (
        names
        and names[0] == texts[0]
        and _plainly_names_models(plan, names[0])
        and plan.choose("model", names[:1])
    ):
        return
    across = [h for h in plan.free() if h in numeric or holds_verdicts(plan.cells[h])]
    is_across = (
        labels and across[1:] and not any(meaning.names_measure(h) or meaning.is_known(h) for h in across)
    )
    answers = [column_answer("model", header) for header in names]
    answers.append(("--model", PurePath(plan.columns.sheet.file).stem))
    answers.insert(0 if is_across else len(answers), each_with("--model-columns", across if labels else ()))
    answers += [column_answer("model", header) for header in texts or plan.cells]
    question = "Which column names the model? --model names it where the whole table is about one."
    raise QuestionError(ask(question, answers))


def _find_checks(plan: ColumnRoles) -> None:
    checks = plan.named("check")
    if not checks and "check" not in plan.roles:
        return
    verdicts = [header for header in plan.named("verdict") if holds_verdicts(plan.cells[header])]
    scores = plan.scores or plan.free(meaning.names_score)
    # Beside a score, a status says how the run ended.
    verdicts = [header for header in verdicts if header_key(header) != "status"] or (
        verdicts if all(holds_verdicts(plan.cells[h]) for h in scores) else []
    )
    binary = [header for header in scores if holds_verdicts(plan.cells[header])]
    graded = [h for h in scores if not (np.abs(plan.columns.numbers(h) - 0.5) > 0.5).any()]
    if "value" in plan.roles or plan.choose("verdict", verdicts or binary):
        plan.scores = [header for header in plan.scores if header != plan.roles.get("verdict")]
        plan.choose("check", checks)
        plan.choose("trial", plan.named("trial"))
        _find_attempts(plan)
    elif "check" in plan.roles:
        answers = [column_answer("value", header) for header in graded]
        answers += [
            column_answer("verdict", h)
            for h in sorted(plan.free(), key=lambda h: not holds_verdicts(plan.cells[h]))
        ]
        raise QuestionError(ask("Which column holds the verdicts, or values from 0 to 1?", answers))
    elif not plan.settled & {"check", "experiment"} and not plan.named("experiment"):
        if plan.columns.levels(checks[0]) > _MOST_EXPERIMENTS_ASSUMED:
            roles = ("check", "experiment", "cohort") if graded else ("experiment", "cohort", "check")
            question = f"What is {quoted(checks[0])}? Checks are averaged, and experiments are not."
            raise QuestionError(
                ask(question, [*(column_answer(r, checks[0]) for r in roles), column_answer("check")])
            )
        # Scores of different tasks must not be averaged.
        plan.choose("experiment", checks)


def _find_attempts(plan: ColumnRoles) -> None:
    """Take attempts for retries only where each one but the last has failed."""
    attempts = plan.named("attempt")
    if attempts and "attempt" not in plan.settled and "verdict" in plan.roles and not plan.is_saved:
        keys = [
            *plan.setting_keys,
            *plan.headers_of("check", "trial"),
            *plan.named("run"),
            *plan.named("experiment"),
            *plan.named("effort"),
        ]
        groups, firsts = plan.columns.groups(keys)
        number, last = plan.columns.numbers(attempts[0]), np.full(len(firsts), -np.inf)
        np.fmax.at(last, groups, number)
        followed = plan.cells[plan.roles["verdict"]].take(np.flatnonzero(number < last[groups])).distinct
        if any(spell_boolean(word) == "true" for word in followed.to_pylist()):
            question = (
                f"Is each {quoted(attempts[0])} an independent trial, so that they are averaged, "
                "or a retry, so that only the last counts?"
            )
            roles = [role for role in ("trial", "attempt") if role not in plan.settled]
            raise QuestionError(ask(question, [column_answer(role, attempts[0]) for role in roles]))
    plan.choose("attempt", attempts)


def _find_run_columns(plan: ColumnRoles) -> None:
    if (dated := plan.roles.get("round")) and meaning.names_role(dated, "date"):
        plan.choose("date", [dated])
    for role in INPUT_TABLES["runs"].columns:
        found = [] if role in ("model", "cost") or (role == "round" and plan.is_saved) else plan.named(role)
        if role == "effort":
            # `Reasoning` also heads a column of scores.
            found = [h for h in found if "effort" in h.casefold() or plan.columns.has_no_number(h)]
        elif role in TOKEN_ROLES:
            found = [header for header in found if are_whole(plan.columns.numbers(header))]
        plan.choose(role, found)


def _find_cost(plan: ColumnRoles) -> None:
    if plan.settled & {"cost", "run_cost"}:
        plan.withheld.update(plan.free(meaning.names_cost))
        return
    # `Cost includes` heads words, but words under `Cost` are faults to report.
    costs = [
        h
        for h in plan.free(meaning.names_cost)
        if header_key(h) == "cost" or not plan.columns.has_no_number(h)
    ]
    plain = list(filter(meaning.names_whole_cost, costs))
    if not costs[1:] or len(plain) == 1:
        plan.choose("cost", plain or costs)
    elif whole := [header for header in costs if not meaning.says(header, "direction of tokens")]:
        whole.sort(key=lambda h: ("total" not in meaning.words_of(h), plan.cells[h].null_count))
        answers = [
            (*column_answer("cost", h), *each_with("--measure", (c for c in costs if c != h))) for h in whole
        ]
        raise QuestionError(ask("Which column is the cost?", answers))


def _find_counts(plan: ColumnRoles) -> None:
    """Find the counts of passes and tasks, and the top of the scale, in a table without checks."""
    if "check" in plan.roles:
        return
    counts = [header for header in plan.named("passed") if not plan.columns.has_no_number(header)]
    totals = plan.named("tasks") or plan.free(lambda h: counts and header_key(h) in ("total", "n"))
    if not totals and not plan.is_saved and len(plan.free(meaning.names_rate)) == 1:
        # A small n beside a rate counts repetitions.
        totals = plan.free(
            lambda h: header_key(h) == "n" and (plan.columns.numbers(h) >= _FEWEST_TASKS).all()
        )
    plan.choose("tasks", [header for header in totals if not plan.columns.has_no_number(header)])
    plan.choose("max_points", plan.named("max_points"))
    counts = [header for header in counts if not meaning.names_rate(header)]
    rates = plan.free(lambda header: meaning.names_score(header) and not plan.columns.has_no_number(header))
    is_open = not plan.scores and "score" not in plan.settled
    is_only_result = not rates[1:] and all(map(meaning.names_rate, rates))
    if is_open and is_only_result and "tasks" in plan.roles and len(counts) == 1:
        plan.choose("passed", counts)
        # The rate beside them is the same figure.
        plan.withheld.update(rates)


def _find_facts(plan: ColumnRoles) -> None:
    for role in FACT_ROLES if "model" in plan.roles else ():
        if named := plan.named(role):
            by_model = plan.columns.groups(plan.headers_of("model"))
            plan.choose(role, [h for h in named if not differs_within(plan.cells[h], by_model)][:1])
