"""Thousands of runs have only a few distinct results, each of which is worded once."""

from collections.abc import Callable, Hashable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def shared(key: Callable[[T], Hashable], make: Callable[[T], R]) -> Callable[[T], R]:
    """`make`, called once for all items with the same key."""
    made: dict[Hashable, R] = {}
    return lambda item: made[found] if (found := key(item)) in made else made.setdefault(found, make(item))
