"""Works out rounds from the days on which runs were made."""

import datetime as dt
from collections.abc import Iterable, Sequence
from itertools import pairwise

from benchpub.importers.merge.batch import Row
from benchpub.method.comparing.parts import ONE_MEASUREMENT


def rounds_by_date(rows: Sequence[Row], setting: Sequence[str]) -> dict[object, str]:
    """Name a round for each run without one: a round within a week of it, or else one with its first day."""
    known = [
        (day, str(*name))
        for name, own in grouped(rows, "round").items()
        for day in measured_days(own)
        if name[0]
    ]
    named: dict[object, str] = {}
    left: list[tuple[Row, dt.date]] = []
    for row in (row for row in rows if not row.get("round")):
        day = date if isinstance(date := row.get("date"), dt.date) else dt.datetime.now(dt.UTC).date()
        distance, nearest = min(((abs(day - other), name) for other, name in known), default=(None, ""))
        if distance is not None and distance <= ONE_MEASUREMENT:
            named[row["run"]] = nearest
        else:
            left.append((row, day))
    days = sorted({day for _, day in left})
    starts = set(days[:1])
    groups = grouped((row for row, _ in left), "cohort", *setting).values()
    for before, after in sorted((pause for own in groups for pause in pauses(own)), key=lambda p: p[::-1]):
        if not any(before < start <= after for start in starts):
            # The round begins after the longest pause between a setting's two measurements.
            between = pairwise(day for day in days if before <= day <= after)
            starts.add(max(between, key=lambda pair: pair[1] - pair[0])[1])
    return named | {row["run"]: str(max(start for start in starts if start <= day)) for row, day in left}


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[object, ...], list[Row]]:
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(map(row.get, columns)), []).append(row)
    return groups


def measured_days(rows: Iterable[Row]) -> list[dt.date]:
    """List the days on which these runs count as measured. A declared repeat is no new measurement."""
    counted = (row for row in rows if row.get("status") in (None, "completed", "failed"))
    days = (row.get("date") for row in counted if not row.get("repeats"))
    return sorted({day for day in days if isinstance(day, dt.date)})


def pauses(rows: Iterable[Row]) -> list[tuple[dt.date, dt.date]]:
    """List the gaps between these runs that are too long for one measurement."""
    return [
        (before, after) for before, after in pairwise(measured_days(rows)) if after - before > ONE_MEASUREMENT
    ]
