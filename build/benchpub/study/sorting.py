"""Sorts names as a person would."""

import re

_DIGITS = re.compile(r"(\d+)")


def natural(name: str) -> tuple[list[str], str]:
    """Return a sort key under which task-9 comes before task-10."""
    return [part.zfill(20) if part.isdigit() else part for part in _DIGITS.split(name)], name
