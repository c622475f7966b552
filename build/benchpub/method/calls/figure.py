"""Defines what a call returns: a figure with its working."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from benchpub.method.comparing.comparisons import Comparison
from benchpub.method.comparing.groups import Group
from benchpub.method.runs import Run

OneOrMore = str | list[str]
"""A name, or a list of names."""
FAILED_RUN = "Failed, so counted at the worst end of the scale"
"""What a run without a score of its own contributes to one."""


class CallError(Exception):
    """Reports that a call names something unknown, asks for a forbidden figure or makes a false claim."""

    def __init__(self, message: str, fix: str | None = None) -> None:
        super().__init__(message)
        self.message, self.fix = message, fix


class Figure(NamedTuple):
    """Holds a number or a claim, with all that its page of working shows."""

    value: Fraction | None
    unit: str | None
    text: str
    """As it stands in a sentence, with its unit and any label that the rules ask for."""
    about: str
    """What it is a figure of."""
    formula: str
    runs: Sequence[Run]
    """Where one or two of them decide the figure, as for a maximum, those come first."""
    contribution: Callable[[Run], str] = lambda run: ""
    """What each run contributes."""
    notes: Sequence[str] = ()
    measured: str = ""
    """The heading over what the runs contribute."""
    compared: tuple[Group, Comparison] | None = None
    """The comparison that it rests on, which the download must then list."""


def with_labels(text: str, *labels: str | bool | None) -> str:
    """Put the labels in brackets after the text. Those that are not strings are left out."""
    shown = [label for label in labels if isinstance(label, str)]
    return f"{text} ({'; '.join(shown)})" if shown else text
