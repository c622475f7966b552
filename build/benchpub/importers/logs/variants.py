"""Names what sets each run's configuration apart from its model's others, in this import and earlier ones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.columns import SETTING_COLUMNS
from benchpub.importers.logs.configuration import SHOWN, split_configuration
from benchpub.importers.logs.logged import LoggedRun, tag
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.merge.batch import Row
from benchpub.importers.merge.history import HEADLINE, ImportedRun
from benchpub.importers.merge.target import TargetStudy


class Variants(NamedTuple):
    history: dict[object, ImportedRun]
    """For each run that this import or an earlier one described. Its `label` is the run's `variant`."""
    amended: dict[object, Row]
    """The study's other runs whose `variant` changes."""


def name_variants(runs: Sequence[tuple[RunRows, LoggedRun]], target: TargetStudy, ids: PublicIds) -> Variants:
    """Label each run. `runs` pairs their rows with the logs that those come from."""
    stored = {row["run"]: row for row in target.tables["runs"].rows}
    entries: dict[object, ImportedRun] = dict(target.history.items())
    numbers: dict[object, dict[str | None, int]] = {}
    for run, entry in entries.items():
        numbers.setdefault(stored[run]["model"], {})[entry.withheld] = entry.variant
    for rows, logged in sorted(
        runs, key=lambda pair: (str(pair[0].run.get("date")), str(pair[0].run["run"]))
    ):
        entries[rows.run["run"]] = _entry(rows, logged, numbers.setdefault(rows.run["model"], {}), ids)
    given = {rows.run["run"]: rows.run for rows, _ in runs}
    labels = _labels(stored | given, entries)
    amended: dict[object, Row] = {
        run: {"variant": labels[run]}
        for run, entry in target.history.items()
        if stored[run].get("variant") == entry.label != labels[run]
    }
    return Variants({run: e.model_copy(update={"label": labels[run]}) for run, e in entries.items()}, amended)


def _entry(rows: RunRows, run: LoggedRun, numbers: dict[str | None, int], ids: PublicIds) -> ImportedRun:
    """Describe a run for the import history. `numbers` has the model's variants so far, and may grow."""
    shown, rest = split_configuration(run.configuration)
    withheld = ids.of(tag(rest, prefix="configuration ", withheld=True)) if rest else None
    facts = run.model_facts.model_dump(mode="json", exclude_none=True) if run.model_facts else {}
    return ImportedRun(
        revision=tuple(run.revision),
        shown={key: ids.of(value) if isinstance(value, str) else value for key, value in shown.items()},
        variant=numbers.setdefault(withheld, max(numbers.values(), default=0) + 1),
        withheld=withheld,
        own_label=str(rows.run["variant"]) if rows.run.get("variant") else None,
        developer=run.developer and ids.of(run.developer),
        stated=facts | ({HEADLINE: rows.headline} if rows.headline else {}),
    )


def _labels(rows: Mapping[object, Row], entries: Mapping[object, ImportedRun]) -> dict[object, str | None]:
    """Word each run's variant, from what tells it apart among the runs that otherwise share its name."""
    groups: dict[tuple[object, ...], list[Row]] = {}
    own_labels = _own_labels(rows, entries)
    for run, row in rows.items():
        own_label = own_labels[run] if run in entries else _former_label(row)[0]
        named = (row.get(column) for column in ("model", *SETTING_COLUMNS) if column != "variant")
        groups.setdefault((row["experiment"], *named, own_label), []).append(row)
    # A key that differs in one experiment names the system in all, so that its results can be joined.
    keys: dict[tuple[object, ...], set[str]] = {}
    for group, own in groups.items():
        keys.setdefault(group[1:], set()).update(_differing_keys(own, entries))
    labels = {}
    for group, own in groups.items():
        known = {row["run"]: entries[row["run"]] for row in own if row["run"] in entries}
        is_numbered = len({entry.variant for entry in known.values()}) > 1
        for run, entry in known.items():
            shown = _options_label({key: entry.shown.get(key) for key in keys[group[1:]]})
            parts = (own_labels[run], shown, f"variant {entry.variant}" if is_numbered else None)
            labels[run] = ", ".join(filter(None, parts)) or None
    return labels


def _own_labels(
    rows: Mapping[object, Row], entries: Mapping[object, ImportedRun]
) -> dict[object, str | None]:
    """Return the label that each run's file gives, or its developer where several use one model's name."""
    developers: dict[object, set[str | None]] = {}
    for run, entry in entries.items():
        developers.setdefault(rows[run]["model"], set()).add(entry.developer)
    shared = {model for model, own in developers.items() if len(own - {None}) > 1}
    return {
        run: entry.own_label or (rows[run]["model"] in shared and entry.developer) or None
        for run, entry in entries.items()
    }


def _differing_keys(rows: Sequence[Row], entries: Mapping[object, ImportedRun]) -> set[str]:
    """Return the keys in which these runs differ, and those that the study's own runs already show."""
    shown = [entries[row["run"]].shown if row["run"] in entries else _former_label(row)[1] for row in rows]
    differing = {key for own in shown for key in own if any(own[key] != other.get(key) for other in shown)}
    return differing | {key for row in rows if row["run"] not in entries for key in _former_label(row)[1]}


def _former_label(row: Row) -> tuple[str | None, dict[str, object]]:
    """Read a `variant` that 0.1.0 or the author wrote: its own words, and the options that it shows."""
    parts = [part.partition(" ") for part in str(row.get("variant") or "").split(", ")]
    own = ", ".join("".join(part) for part in parts if part[0] not in SHOWN)
    return own or None, {key: value for key, _, value in parts if key in SHOWN}


def _options_label(options: Mapping[str, object]) -> str | None:
    """Return options as a label, such as `temperature 0.5, top_p 0.9`."""
    shown = {name: f"{value:g}" if isinstance(value, float) else value for name, value in options.items()}
    return ", ".join(f"{name} {value}" for name, value in sorted(shown.items()) if value is not None) or None
