"""Makes sure that rows are averaged as repetitions only where no column says otherwise."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from benchpub.importers.merge.dated_rounds import rounds_by_date
from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import are_whole, differs_within
from benchpub.importers.table.reshaped import HEADINGS
from benchpub.importers.table.roles import ROLES, ColumnRoles, column_answer
from benchpub.method.comparing.parts import ONE_MEASUREMENT
from benchpub.privacy.text.learning import learn_terms
from benchpub.reading.cells.reader import CellReader
from benchpub.reading.formats.header_keys import header_words
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.problems import Problems
from benchpub.study.question import Answer, QuestionError, ask

_ID_OR_MOMENT = r"^([0-9a-f-]{12,}…?|https?://.*|\d{4}-\d\d-\d\d[T ]\d.*)$"
_VALUES_TRIED = 200
_MOST_LEVELS_OF_CHECKS = 20


def settle_differences(plan: ColumnRoles, results: Collection[str]) -> None:
    """Give a use to each column in which the rows of one setting differ, or ask for one."""
    if "check" in plan.roles and not plan.is_saved:
        _find_tag(plan)
    while header := _differing(plan, results):
        if plan.is_saved or not _settle(plan, header, results):
            _ask(plan, header, results)
    if HEADINGS in plan.free() and not plan.is_saved:
        _ask_about_headings(plan)
    if "date" in plan.roles and "round" not in plan.settled and not plan.is_saved:
        _ask_if_rounds(plan)
    if "check" in plan.roles and "trial" not in plan.settled and _has_repeated_checks(plan):
        plan.choose("trial", plan.free(lambda header: meaning.says(header, "seed"))[:1])


def _find_tag(plan: ColumnRoles) -> None:
    for header in plan.named("category")[:1]:
        if not differs_within(plan.cells[header], plan.columns.groups(plan.headers_of("check"))):
            plan.choose("category", [header])


def _keys(plan: ColumnRoles) -> list[str]:
    # Trials that the author named explain why rows recur.
    trial = plan.headers_of("trial") if "trial" in plan.mapping.columns else []
    return [*plan.setting_keys, *plan.headers_of("check"), *trial]


def _check_keys(plan: ColumnRoles) -> list[str]:
    return [*plan.setting_keys, *plan.headers_of("run", "check", "trial", "attempt", "subcase")]


def _has_repeated_checks(plan: ColumnRoles) -> bool:
    return bool(plan.free()) and len(plan.columns.groups(_check_keys(plan))[1]) < plan.columns.count


def _differing(plan: ColumnRoles, results: Collection[str]) -> str | None:
    """Return the column that is likeliest to hold a condition under which a setting's rows differ."""
    if not (free := plan.free(lambda header: header not in results and not _only_labels_rows(plan, header))):
        return None
    grouping = plan.columns.groups(_keys(plan))
    found = [h for h in free if differs_within(plan.cells[h], grouping) and _may_be_condition(plan, h)]
    return min(
        found,
        key=lambda h: (
            not meaning.names_role(h, "setting"),
            not _is_named(h),
            plan.columns.is_numeric(h),
            plan.columns.levels(h),
        ),
        default=None,
    )


def _is_named(header: str) -> bool:
    is_role = meaning.names_role(header, "size") or meaning.names_role(header, "setting")
    return is_role or meaning.says(header, "setting", "limit", "task") or is_condition(header)


def _only_labels_rows(plan: ColumnRoles, header: str) -> bool:
    """Tell whether a column holds seeds, ids, notes, times or people, none of which is a condition."""
    if _is_named(header) and not meaning.says(header, "seed"):
        return False
    is_row_number = meaning.names_role(header, "row") or meaning.names_rank(header)
    is_remark = meaning.says(" ".join(header_words(header)[-1:]), "remark") and not meaning.says(
        header, "model"
    )
    if is_row_number or is_remark or meaning.says(header, "seed", "error"):
        return True
    tried = plan.cells[header].first_values(_VALUES_TRIED)
    is_id = (
        meaning.says(header, "id") and not meaning.says(header, "model") and len(tried.unique()) == len(tried)
    )
    return (
        is_id
        or not pc.match_substring_regex(tried, _ID_OR_MOMENT).false_count
        or bool(learn_terms({header: tried.to_pylist()}))
    )


def _may_be_condition(plan: ColumnRoles, header: str) -> bool:
    """Tell a condition from an outcome, which may differ between true repetitions."""
    columns, levels = plan.columns, plan.columns.levels(header)
    if _is_named(header):
        return True
    if "check" in plan.roles:
        runs = plan.headers_of("run")
        if runs and not differs_within(plan.cells[header], columns.groups([*plan.setting_keys, *runs])):
            return not columns.is_numeric(header)
        keys = _check_keys(plan)
        return levels <= _MOST_LEVELS_OF_CHECKS and differs_within(plan.cells[header], columns.groups(keys))
    if not columns.is_numeric(header):
        return True
    sizes = np.bincount(columns.groups([*_keys(plan), header])[0])
    # Where a seed tells the rows apart, a condition is one whose every value was run equally often.
    seeds = plan.free(lambda other: meaning.says(other, "seed"))
    if seeds and len(columns.groups([*_keys(plan), *seeds])[1]) == columns.count:
        return bool(sizes.min() == sizes.max() > 1)
    # People choose round numbers, and measure others.
    numbers = columns.numbers(header)
    is_round = are_whole(numbers) or all(float(f"{n:.2g}") == n for n in numbers[~np.isnan(numbers)].tolist())
    return not meaning.says(header, "tally") and (is_round or 2 * levels <= columns.count)


def _settle(plan: ColumnRoles, header: str, results: Collection[str]) -> bool:
    """Give a column the use that its name leaves no doubt about. Return whether it has one."""
    is_limit = meaning.says(header, "limit") and plan.columns.is_numeric(header)
    if is_limit or meaning.names_role(header, "setting"):
        plan.setting.append(header)
    elif meaning.names_role(header, "horizon"):
        plan.choose("cohort", [header])
    elif (
        meaning.names_role(header, "category")
        and "passed" in plan.roles
        and not results
        and "cost" not in plan.roles
    ):
        plan.choose("category", [header])
    elif meaning.names_role(header, "category") or meaning.names_role(header, "competition"):
        plan.choose("experiment", [header])
    return header in plan.used


def _ask(plan: ColumnRoles, header: str, results: Collection[str]) -> None:
    apart, setting = _apart(plan, header), [("--setting", header)]
    # Where most settings meet most values, the values are likelier to be tasks than ways to run a model.
    levels, settings = plan.columns.levels(header), len(plan.columns.groups(_keys(plan))[1])
    is_crossed = (
        settings > 1 and len(plan.columns.groups([*_keys(plan), header])[1]) >= 0.8 * levels * settings
    )
    is_task = (
        header == HEADINGS
        or meaning.says(header, "task")
        or (
            is_crossed
            and not meaning.says(header, "setting", "limit")
            and not plan.columns.is_numeric(header)
        )
    )
    answers = [*apart, *setting] if is_task else [*setting, *apart]
    if "round" not in plan.settled:
        answers.insert(0 if meaning.says(header, "period") else len(answers), column_answer("round", header))
    if plan.columns.is_numeric(header):
        has_results = results or plan.given or plan.headers_of("cost", "passed", "check")
        answers.insert(len(answers) if has_results or _is_named(header) else 0, ("--measure", header))
    answers.append(("--withhold", header) if "trial" in plan.settled else column_answer("trial", header))
    question = (
        f"Rows of one model differ in {quoted(header)}. What is it? "
        "Settings are ranked together, experiments and cohorts apart, and trials are averaged."
    )
    raise QuestionError(ask(question, answers))


def _ask_about_headings(plan: ColumnRoles) -> None:
    headings = plan.cells[HEADINGS].distinct.to_pylist()
    if plan.columns.levels(HEADINGS) > 1 and not any(
        meaning.says(heading, "grouping") for heading in headings
    ):
        question = f"Rows stand under headings such as {quoted(headings[0])}. Are those ranked apart?"
        raise QuestionError(ask(question, [*_apart(plan, HEADINGS), ("--withhold", HEADINGS)]))


def _apart(plan: ColumnRoles, header: str) -> list[Answer]:
    return [column_answer(role, header) for role in ("experiment", "cohort") if role not in plan.settled]


def _ask_if_rounds(plan: ColumnRoles) -> None:
    """Ask where most settings were measured again over a week later."""
    header = plan.roles["date"]
    groups, firsts = plan.columns.groups([*plan.setting_keys, *plan.headers_of("check")])
    dates = CellReader(plan.columns.sheet, {header: ROLES["date"]}, Problems()).read(header).values
    days = dates.cast("int32").to_numpy(zero_copy_only=False)
    order = np.lexsort((days, groups))
    recurs = (np.diff(groups[order]) == 0) & (np.diff(days[order]) > ONE_MEASUREMENT.days)
    if 2 * len(np.unique(groups[order][1:][recurs])) > len(firsts):
        question = (
            f"By {quoted(header)}, most models were measured again over a week later. Are those rounds? "
            "Without rounds, each model's latest result is ranked; without dates, all are averaged."
        )
        answers = [column_answer("round", header), column_answer("round")]
        raise QuestionError(
            ask(question, [*answers, *([] if "date" in plan.mapping.columns else [column_answer("date")])])
        )


def rounds_of_dates(values: Mapping[str, Sequence[Any]], setting: Sequence[str]) -> list[str | None]:
    """Name each row's round after its first day. Where no setting paused for a week, each day is a round."""
    names = [name for name in ("experiment", "model", "effort", *setting) if name in values]
    keys = list(zip(values["date"], *(values[name] for name in names), strict=True))
    runs = [dict(zip(("run", "date", *names), (key, *key), strict=True)) for key in set(keys) if key[0]]
    named = rounds_by_date(runs, names)
    is_daily = len(set(named.values())) == 1
    return [key[0] and (str(key[0]) if is_daily else named[key]) for key in keys]
