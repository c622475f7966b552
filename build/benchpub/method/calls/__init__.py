"""Evaluates the calls in prose. Each is a name with literal arguments, so `verify` can make it again."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, get_args

from pydantic import TypeAdapter, ValidationError

from benchpub.method.calls import claims, counts, differences, ranks, shorthands, statistics
from benchpub.method.calls.figure import CallError, Figure
from benchpub.method.report import Report
from benchpub.study.problems import did_you_mean

__all__ = ["CALLS", "BoundFigure", "CallError", "Figure", "bind_figure", "evaluate", "named_arguments"]

CALLS: dict[str, Callable[..., Figure]] = {
    function.__name__: function
    for module in (statistics, ranks, differences, shorthands, counts, claims)
    for function in module.CALLS
}


class BoundFigure(NamedTuple):
    """Holds a figure with the call that gave it, and the page on which that stands."""

    page: str
    """The path of the Markdown file, within site_src."""
    call: str
    arguments: str
    """The call's arguments by name, as a JSON object."""
    figure: Figure


def bind_figure(report: Report, page: str, call: str, arguments: Mapping[str, object]) -> BoundFigure:
    return BoundFigure(
        page, call, json.dumps(arguments, ensure_ascii=False), evaluate(report, call, arguments)
    )


def evaluate(report: Report, call: str, arguments: Mapping[str, object]) -> Figure:
    if call not in CALLS:
        raise CallError(f"There is no call {call}.", did_you_mean(call, CALLS))
    function = CALLS[call]
    omitted = {"cohort": None} if len(_signatures(function)) > 1 else {}
    return function(report, **omitted | named_arguments(call, function, (), arguments))


def named_arguments(
    call: str, function: Callable[..., object], positional: Sequence[object], named: Mapping[str, object]
) -> dict[str, Any]:
    """Check a call's arguments against its function's parameters after the first, and give them by name."""
    signature, *shorter = _signatures(function)
    usage = f"Write {call}({', '.join(signature.parameters)})."
    errors = []
    for each in (signature, *shorter):
        try:
            arguments = each.bind(*positional, **named).arguments
            break
        except TypeError as error:
            errors.append(error)
    else:
        raise CallError(f"{call}: {errors[0]}.", usage)
    for name, value in arguments.items():
        try:
            _adapter(signature.parameters[name].annotation).validate_python(value, strict=True)
        except ValidationError as error:
            raise CallError(f"{call}: {name}: {error.errors()[0]['msg']}.", usage) from None
    return dict(arguments)


@cache
def _signatures(function: Callable[..., object]) -> list[inspect.Signature]:
    """List the ways to write a call: in full, and without its `cohort` if that may be None."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    needed = [p for p in parameters if not (p.name == "cohort" and NoneType in get_args(p.annotation))]
    full = inspect.Signature(parameters)
    return [full] if needed == parameters else [full, inspect.Signature(needed)]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
