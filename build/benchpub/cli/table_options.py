"""Defines the options that say how to read a table which is not in benchpub's own columns."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from benchpub.cli.questions import put_questions
from benchpub.study.question import QuestionError

Command = Callable[..., None]


def _parse_roles(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str | None]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write ROLE=HEADER, such as cost=Price")
    roles = {role.strip(): header.strip() or None for role, _, header in (p.partition("=") for p in pairs)}
    if len(roles) < len(pairs):
        raise click.BadParameter("give each role once; for several scores, repeat --score")
    return roles


def _repeatable(flag: str, metavar: str, text: str, **more: Any) -> tuple[str, dict[str, Any]]:
    return flag, {"metavar": metavar, "multiple": True, "help": text, **more}


def _single(flag: str, metavar: str, text: str) -> tuple[str, dict[str, Any]]:
    return flag, {"metavar": metavar, "help": text}


_MAPPING = {
    "columns": _repeatable(
        "--column",
        "ROLE=HEADER",
        "Table: the column for a role, such as model, cost, effort, check or verdict. ROLE= withholds it.",
        callback=_parse_roles,
    ),
    "scores": _repeatable(
        "--score", "HEADER", "Table: a column of scores. Repeat for more; the first is the headline."
    ),
    "lower_is_better": _repeatable("--lower-is-better", "HEADER", "Table: a score such as an error rate."),
    "higher_is_better": _repeatable(
        "--higher-is-better", "HEADER", "Table: a result of which more is better."
    ),
    "measures": _repeatable("--measure", "PATTERN", "Table: results to publish that are not the headline."),
    "withhold": _repeatable("--withhold", "PATTERN", "Table: columns not to publish, even if recognised."),
    "shares": _repeatable("--shares", "HEADER", "Table: a column of percentages in which 0.78 means 78."),
    "as_written": _repeatable(
        "--as-written", "HEADER", "Table: a column in which -1 and 0.78 mean just that."
    ),
    "max_score": _single("--max-score", "NUMBER", "Table: the top of the scores' scale."),
    "check_columns": _repeatable(
        "--check-columns", "PATTERN", "Table: columns that are each a check, such as 'T*'."
    ),
    "model_columns": _repeatable("--model-columns", "PATTERN", "Table: columns that are each a model."),
    "setting": _repeatable("--setting", "HEADER", "Table: a further column that tells settings apart."),
    "publish": _repeatable("--publish", "HEADER", "Table: a further column to publish."),
    "sheet": _single("--sheet", "NAME", "Table: the workbook's sheet."),
    "records": _single(
        "--records", "PATH", "Table: where nested JSON has its records, such as results.tasks."
    ),
}
_REPORT = {
    "unit": _single("--unit", "TEXT", "Table: what costs are counted in, such as USD."),
    "title": _single("--title", "TEXT", "Table: the report's title."),
    "model": _single("--model", "NAME", "Table: the model, where no column names it."),
}
_SAVED_MAPPING = {
    "mapping": _single("--mapping", "NAME", "Table: the mapping in study.yml to use, or to keep these in.")
}


def _options_decorator(options: Mapping[str, tuple[str, dict[str, Any]]]) -> Callable[[Command], Command]:
    """Return a decorator that adds these options, and passes their values as one `table_options` argument.

    It also puts to the author any question that the command raises.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(*args: Any, **kwargs: Any) -> None:
            given = {name: value for name in options if (value := kwargs.pop(name))}
            try:
                command(*args, table_options=given, **kwargs)
            except QuestionError as error:
                put_questions(error)

        for name, (flag, settings) in reversed(list(options.items())):
            click.option(flag, name, **settings)(gathered)
        return gathered

    return decorate


table_options = _options_decorator(_REPORT | _MAPPING)
"""For `build TABLE`."""
mapping_options = _options_decorator(_SAVED_MAPPING | _MAPPING)
"""For `import table`, which has its own options for what a file lacks."""
