"""Decides which samples of a standing the data separate, allowing for the number of pairs.

Holm's method takes p-values from the smallest up, and holds each to 5% divided by the number of pairs
not yet taken. Here the same is done in rounds: take every pair below the level, raise the level, and stop
when a round takes none. That needs no order, so bounds settle most pairs and few p-values are computed.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method.evidence.distributions import SIGNIFICANCE, critical_value, rounded
from benchpub.method.evidence.pairs import BATCH, Indices, PairTester, PairTestKind
from benchpub.method.evidence.samples import Design, Floats, Sample
from benchpub.method.evidence.testers import Testers
from benchpub.method.evidence.unpaired import Basis

# A statistic within this share of a critical value is settled by its p-value, as published.
MARGIN = 1e-7


class PairTest(NamedTuple):
    p_value: float
    """Two-sided, and not adjusted for the number of pairs."""
    separated: bool
    """Whether it passes Holm's adjustment, and points the same way as the two means."""
    kind: PairTestKind
    wins: int | None
    losses: int | None
    """The numbers of tasks on which the first sample is higher and lower, or None where unpaired."""


class _OpenPairs(NamedTuple):
    """Holds pairs that may yet pass, with bounds on their statistics."""

    tester: PairTester
    ones: NDArray[np.int32]
    others: NDArray[np.int32]
    least: Floats
    most: Floats
    signs: NDArray[np.int8]
    """As `Testers.signs` gives them."""


class Separation:
    """Tests every pair of a standing's samples. It does not matter which direction is better."""

    def __init__(self, samples: Sequence[Sample], design: Design) -> None:
        self._samples, self._design, self._size = samples, design, len(samples)
        self._higher, self._lower = np.zeros((2, len(samples)), np.intp)
        self._pairs_left = len(samples) * (len(samples) - 1) // 2
        if not all(sample.is_lone_number for sample in samples):
            self._adjust()

    @cached_property
    def _testers(self) -> Testers:
        return Testers(self._samples, self._design)

    def test(self, one: int, other: int) -> PairTest | None:
        """Test two samples, given by their places. None means that their data allow no test."""
        if (tester := self._testers.of(one, other)) is None:
            return None
        ones, others = np.array([one]), np.array([other])
        result = next(tester.results(ones, others))
        sign = self._testers.signs(ones, others, np.array([result.lead]))[0]
        separated = bool(result.p_value < self._level and sign)
        return PairTest(result.p_value, separated, result.kind, result.wins, result.losses)

    def counts(self) -> tuple[Indices, Indices]:
        """Count for each sample how many others are shown to have a higher value, and how many a lower."""
        return self._higher.copy(), self._lower.copy()

    @property
    def _level(self) -> float:
        return rounded(SIGNIFICANCE / max(self._pairs_left, 1))

    def _adjust(self) -> None:
        groups: dict[tuple[bool, Basis | None], list[int]] = defaultdict(list)
        for at in range(self._size):
            groups[self._testers.kind(at)].append(at)
        batches: list[_OpenPairs] = []
        for rows, columns in combinations_with_replacement(map(np.array, groups.values()), 2):
            if (tester := self._testers.of(rows[0], columns[0])) is not None:
                step = max(BATCH // len(columns), 1)
                for start in range(0, len(rows) - (rows is columns), step):
                    rest = columns[start + 1 :] if rows is columns else columns
                    batches.append(self._screen(tester, rows[start : start + step], rest, rows is columns))
        level = 0.0
        while level < self._level:
            level = self._level
            batches = [self._take_below(level, batch) for batch in batches if len(batch.ones)]

    def _screen(self, tester: PairTester, rows: Indices, columns: Indices, one_group: bool) -> _OpenPairs:
        """Take the pairs that surely pass at the present level, and return those that might at any."""
        least, most, leads = tester.screen(rows, columns)
        signs = self._testers.signs(rows[:, None], columns, leads)
        possible = most > critical_value(SIGNIFICANCE, tester.degrees) * (1 - MARGIN)
        if one_group:
            possible[:, : len(rows)] = np.triu(possible[:, : len(rows)])
        sure = possible & (least > critical_value(self._level, tester.degrees) * (1 + MARGIN))
        above, below = sure & (signs > 0), sure & (signs < 0)
        self._lower[rows] += above.sum(axis=1, dtype=np.int32)
        self._higher[rows] += below.sum(axis=1, dtype=np.int32)
        self._higher[columns] += above.sum(axis=0, dtype=np.int32)
        self._lower[columns] += below.sum(axis=0, dtype=np.int32)
        self._pairs_left -= int(np.count_nonzero(sure))
        at = np.nonzero(possible & ~sure)
        ones, others = rows[at[0]].astype(np.int32), columns[at[1]].astype(np.int32)
        return _OpenPairs(tester, ones, others, least[at], most[at], signs[at])

    def _take_below(self, level: float, batch: _OpenPairs) -> _OpenPairs:
        """Take the pairs whose p-values are below a level, and return the rest."""
        tester, ones, others, least, most, signs = batch
        critical = critical_value(level, tester.degrees)
        taken = least > critical * (1 + MARGIN)
        unsure = np.flatnonzero(~taken & (most > critical * (1 - MARGIN)))
        if len(unsure):
            one, other = ones[unsure].astype(np.intp), others[unsure].astype(np.intp)
            p_values, leads = np.array([result[:2] for result in tester.results(one, other)]).T
            taken[unsure] = p_values < level
            signs[unsure] = self._testers.signs(one, other, leads)
            if tester is self._testers.paired:
                # Later rounds can then settle these pairs without going through their tasks again.
                least[unsure] = most[unsure] = [critical_value(max(p, 1e-300)) for p in p_values.tolist()]
        if not taken.any():
            return batch
        for sign, higher, lower in ((1, ones, others), (-1, others, ones)):
            shown = taken & (signs == sign)
            self._lower += np.bincount(higher[shown], minlength=self._size)
            self._higher += np.bincount(lower[shown], minlength=self._size)
        self._pairs_left -= int(np.count_nonzero(taken))
        left = np.flatnonzero(~taken)
        return _OpenPairs(tester, ones[left], others[left], least[left], most[left], signs[left])
