"""Evaluates the calls in prose. Each is a name with literal arguments, so `verify` can make it again."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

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
    return CALLS[call](report, **named_arguments(call, CALLS[call], (), arguments))


def named_arguments(
    call: str, function: Callable[..., object], positional: Sequence[object], named: Mapping[str, object]
) -> dict[str, Any]:
    """Check a call's arguments against its function's parameters after the first, and give them by name."""
    signature = _signature(function)
    usage = f"Write {call}({', '.join(signature.parameters)})."
    try:
        arguments = signature.bind(*positional, **named).arguments
    except TypeError as error:
        raise CallError(f"{call}: {error}.", usage) from None
    for name, value in arguments.items():
        try:
            _adapter(signature.parameters[name].annotation).validate_python(value, strict=True)
        except ValidationError as error:
            raise CallError(f"{call}: {name}: {error.errors()[0]['msg']}.", usage) from None
    return dict(arguments)


@cache
def _signature(function: Callable[..., object]) -> inspect.Signature:
    return inspect.Signature(list(inspect.signature(function).parameters.values())[1:])


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
