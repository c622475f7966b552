"""Writes a release diff as text, Markdown or JSON."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar

from benchpub.integrity.diff.changes import RowChange
from benchpub.integrity.diff.differences import ReleaseDiff, RunDiff
from benchpub.integrity.sites.findings import printable
from benchpub.method.display import counted
from benchpub.method.protocol import ProtocolChange
from benchpub.study.config import Correction
from benchpub.study.decimals import decimal_of

T = TypeVar("T")

ITEMS_SHOWN = 100
DETAILS_SHOWN = 12
_MAIN_COLUMNS = ("verdict", "points", "cumulative_cost", "mean_cost", "difference", "score", "value", "mean")


class _Item(NamedTuple):
    text: str
    details: Sequence[str] = ()


def diff_as_text(diff: ReleaseDiff) -> str:
    return _format(diff, "{}", "  {}", "    {}", printable)


def diff_as_markdown(diff: ReleaseDiff) -> str:
    return _format(diff, "## {}\n", "- {}", "  - {}", _markdown_literal)


def diff_as_json(diff: ReleaseDiff) -> str:
    runs = [asdict(run) | {"undeclared": run.undeclared} for run in diff.runs]
    document = {
        "ok": diff.ok,
        "method": {"old": diff.methods[0], "new": diff.methods[1]},
        "runs": runs,
        "protocols": [_protocol_json(*found) for found in diff.protocols],
        "figures": [asdict(change) for change in diff.figures],
        "assets": [{"path": path, "kind": kind} for path, kind in diff.assets.items()],
        "corrections": [correction.model_dump(mode="json") for correction in diff.corrections],
    }
    return json.dumps(document, indent=2, default=str)


def _protocol_json(experiment: str, change: ProtocolChange) -> dict[str, Any]:
    amendment = change.amendment and change.amendment.model_dump(mode="json")
    return {"experiment": experiment, **change._asdict(), "amendment": amendment, "undeclared": not amendment}


FORMATS = {"text": diff_as_text, "markdown": diff_as_markdown, "json": diff_as_json}


def _format(diff: ReleaseDiff, heading: str, item: str, detail: str, escape: Callable[[str], str]) -> str:
    lines = []
    for title, count, items in _sections(diff):
        lines.append(heading.format(f"{title} ({count:,})"))
        for text, details in items:
            lines += [item.format(escape(text)), *(detail.format(escape(line)) for line in details)]
        lines += [item.format(f"and {count - len(items):,} more"), ""] if count > len(items) else [""]
    return "\n".join([*lines, *_conclusion(diff)])


def _sections(diff: ReleaseDiff) -> Iterator[tuple[str, int, list[_Item]]]:
    runs = sorted(diff.runs, key=lambda run: not run.undeclared)
    moved = sorted(diff.figures, key=lambda change: change.table != "figures")
    sections = [
        _section("Protocol changes", diff.protocols, _protocol),
        _section("Runs added", [run for run in runs if run.kind == "added"], _run),
        _section("Runs changed", [run for run in runs if run.kind == "changed"], _run),
        _section("Runs removed", [run for run in runs if run.kind == "removed"], _run),
        _section("Figures moved", _by_row([change for change in moved if change.column]), _figure),
        _section("Figures added or removed", [[change] for change in moved if not change.column], _figure),
        _section("Assets", list(diff.assets.items()), _asset),
        _section("New corrections", diff.corrections, _correction),
    ]
    return (section for section in sections if section[1])


def _section(title: str, items: Sequence[T], describe: Callable[[T], _Item]) -> tuple[str, int, list[_Item]]:
    return title, len(items), [describe(item) for item in items[:ITEMS_SHOWN]]


def _conclusion(diff: ReleaseDiff) -> Iterator[str]:
    if diff.methods[0] != diff.methods[1]:
        yield "The method's version went from {} to {}, which may itself move figures.".format(*diff.methods)
        yield "A change that only the method caused needs no correction."
    if undeclared := sum(run.undeclared for run in diff.runs):
        runs = counted(undeclared, "run")
        yield f"Published measurements of {runs} changed or vanished without a new correction."
        yield "Restore them, or name the runs under `corrections` in data/study.yml."
    elif any(run.altered for run in diff.runs):
        yield "Every change to a published measurement is declared in a correction."
    elif diff.runs or diff.figures or diff.assets or diff.protocols:
        yield "No published measurement changed."
    else:
        yield "The releases have the same runs, figures and assets."
    if not all(change.amendment for _, change in diff.protocols):
        yield "A published protocol changed without a new amendment."
        yield "Restore it, or add one under the experiment's `amendments` in data/study.yml."
    elif diff.protocols:
        yield "Every change to a published protocol is declared in an amendment."


def _protocol(found: tuple[str, ProtocolChange]) -> _Item:
    experiment, change = found
    if not (amendment := change.amendment):
        return _Item(f"{experiment}: {change.text} (UNDECLARED)")
    reason = f"{amendment.date}: {' '.join(amendment.text.split())}"
    return _Item(f"{experiment}: {change.text} (declared in an amendment)", [reason])


def _run(run: RunDiff) -> _Item:
    verdict = " (UNDECLARED)" if run.undeclared else " (declared in a correction)" if run.altered else ""
    altered = set(map(id, run.altered))
    ordered = sorted(run.changes, key=lambda change: id(change) not in altered)
    details = [_in_run(change) for change in ordered[:DETAILS_SHOWN]]
    if len(ordered) > DETAILS_SHOWN:
        details.append(f"and {len(ordered) - DETAILS_SHOWN:,} more")
    return _Item(run.run + verdict, details)


def _in_run(change: RowChange) -> str:
    key = {column: value for column, value in change.key.items() if column != "run"}
    return _change(change) if change.table == "runs" else f"{_row(change.table, key)}: {_change(change)}"


def _by_row(changes: Sequence[RowChange]) -> list[list[RowChange]]:
    rows: dict[tuple[Any, ...], list[RowChange]] = {}
    for change in changes:
        rows.setdefault((change.table, *change.key.items()), []).append(change)
    return list(rows.values())


def _figure(row: Sequence[RowChange]) -> _Item:
    return _Item(_row(row[0].table, row[0].key), [_change(change) for change in row])


def _asset(asset: tuple[str, str]) -> _Item:
    path, kind = asset
    return _Item(f"{path}: {'replaced' if kind == 'changed' else kind}")


def _correction(correction: Correction) -> _Item:
    named = {"runs": correction.runs, "experiments": correction.experiments}
    details = [f"{what}: {', '.join(ids)}" for what, ids in named.items() if ids]
    return _Item(f"{correction.date}: {' '.join(correction.text.split())}", details)


def _row(table: str, key: Mapping[str, Any]) -> str:
    return f"{table} ({', '.join(f'{column} {value}' for column, value in key.items())})"


def _change(change: RowChange) -> str:
    if change.column:
        return f"{change.column}: {_value(change.old)} -> {_value(change.new)}"
    word, cells = ("added", change.new) if change.old is None else ("removed", change.old)
    return ", ".join([word, *(f"{name} {_value(cells[name])}" for name in _MAIN_COLUMNS if name in cells)])


def _value(value: object) -> str:
    if isinstance(value, float):  # Unrounded, since two values that differ must not look alike.
        return f"{decimal_of(value).normalize():f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "empty" if value is None else str(value)


def _markdown_literal(text: str) -> str:
    text = re.sub(r"[\\`*\[\]<&|~#$@]|(?<![^\W_])_|_(?![^\W_])|^[-+>]", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)
