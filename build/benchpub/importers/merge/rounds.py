"""Puts imported runs into rounds, and asks before a later measurement joins an earlier one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from benchpub.importers.merge.batch import Batch, Options, Row
from benchpub.importers.merge.comparing import conflicts
from benchpub.importers.merge.dated_rounds import grouped, measured_days, pauses, rounds_by_date
from benchpub.importers.merge.target import TargetStudy
from benchpub.study.experiment import Experiment, Round
from benchpub.study.problems import first_few

BY_DATE = "by-date"
"""As the value of --round, it makes the rounds from the runs' dates."""
_EXPERIMENTS_SHOWN = 5


def with_rounds(batch: Batch, options: Options, target: TargetStudy, *, is_settled: bool = False) -> Batch:
    """Give the runs the round that the caller named, and declare the rounds in their order of import.

    `is_settled` says that the batch's own rounds were already asked about, as a table's are.
    """
    if options.round and options.round != BY_DATE:
        batch = _in_round(batch, target.redactor(batch.terms).for_data.scrub(options.round), options, target)
    stored = {row["run"]: row for row in target.tables["runs"].rows}
    runs = {run: {**row, **batch.amended.get(run, {})} for run, row in stored.items()}
    for row in batch.rows["runs"]:
        runs[row["run"]] = {**runs.get(row["run"], {}), **{k: v for k, v in row.items() if v is not None}}
    setting = list(dict.fromkeys([*target.config.setting, *batch.setting]))
    given = {row["run"] for row in batch.rows["runs"]}
    named: dict[object, str] = {}
    open_choices = []
    roles = options.table.get("columns")
    is_declined = isinstance(roles, Mapping) and not roles.get("round", True)
    for experiment, rows in grouped(runs.values(), "experiment").items():
        new = [row for row in rows if row["run"] not in stored]
        may_ask = new and not (is_settled and len(new) == len(rows))
        if options.round == BY_DATE and any(row["run"] in given for row in rows):
            named |= rounds_by_date(rows, setting)
        elif may_ask and (
            _lacks_round(rows, new) or (not is_declined and _most_recur(rows, given, new, setting))
        ):
            open_choices.append(str(*experiment))
        elif new and options.round:
            named |= _later_than_new(rows, new, setting)
    if open_choices:
        text = (
            f"The runs of {first_few(open_choices, _EXPERIMENTS_SHOWN)} were not all measured in one round: "
            "the same settings met the same tasks over a week apart, or only some runs have a round. "
            "Import each measurement with its own --round NAME, or let the dates make the rounds:"
        )
        raise options.question(text, "--round", BY_DATE)
    return _declared(_with_named(batch, named, stored))


def _in_round(batch: Batch, name: str, options: Options, target: TargetStudy) -> Batch:
    """Put the runs in a round. One whose id another round has is a new measurement, and gets a new id."""
    stored = {row["run"]: row for row in target.tables["runs"].rows}
    runs = [row for row in batch.rows["runs"] if row.get("round") in (None, name)]
    batch = _with_cells(batch, {row["run"]: None for row in runs})
    held = [row for row in runs if row["run"] in stored and stored[row["run"]]["round"] != name]
    differing = conflicts(target, batch).keys() - batch.replaces if held else set()
    ids, staying = {}, set()
    for row in held:
        run, earlier = row["run"], stored[row["run"]]["round"]
        # Without a date, equal results may come from a system that did as well as before.
        is_same_run = run not in differing and (row.get("date") or not (earlier or differing))
        if not options.run and (not is_same_run or f"{run} / {name}" in stored):
            ids[run] = f"{run} / {name}"
        elif earlier and not options.replace:
            staying.add(run)
    rows = _with_cells(batch, {row["run"]: name for row in runs if row["run"] not in staying}).rows
    if ids:
        rows = {
            table: [{**r, "run": ids.get(r["run"], r["run"])} for r in own] for table, own in rows.items()
        }
    history = {ids.get(run, run): entry for run, entry in batch.history.items()}
    return replace(batch, rows=rows, history=history, fills={*batch.fills, "round"})


def _with_cells(batch: Batch, rounds: Mapping[object, str | None]) -> Batch:
    """Write these runs' rounds. With None, a row says nothing of its round, and a stored one stays."""

    def changed(row: Row) -> Row:
        others = {column: value for column, value in row.items() if column != "round"}
        return others | ({"round": name} if (name := rounds[row["run"]]) else {})

    runs = [changed(row) if row["run"] in rounds else row for row in batch.rows["runs"]]
    return replace(batch, rows={**batch.rows, "runs": runs})


def _most_recur(rows: Sequence[Row], given: set[object], new: Sequence[Row], setting: Sequence[str]) -> bool:
    """Tell whether most of the imported settings were measured twice within one cohort and round."""
    added = {row["run"] for row in new}
    for alike in grouped(rows, "cohort", "round").values():
        imported = [own for own in grouped(alike, *setting).values() if any(r["run"] in given for r in own)]
        recurring = [own for own in imported if pauses(own)]
        if 2 * len(recurring) > len(imported) and any(r["run"] in added for own in recurring for r in own):
            return True
    return False


def _lacks_round(rows: Sequence[Row], new: Sequence[Row]) -> bool:
    """Tell whether a new run has no round where others do. It would pass for the oldest."""
    return any(row.get("round") for row in rows) and not all(row.get("round") for row in new)


def _later_than_new(rows: Sequence[Row], new: Sequence[Row], setting: Sequence[str]) -> dict[object, str]:
    """Date the runs without a round if they are later than the new ones, or they would pass for older."""
    unnamed = [row for row in rows if not row.get("round")]
    days, new_days = measured_days(unnamed), measured_days(new)
    return rounds_by_date(unnamed, setting) if days and new_days and days[-1] > new_days[-1] else {}


def _with_named(batch: Batch, named: Mapping[object, str], stored: Mapping[object, Row]) -> Batch:
    batch = _with_cells(batch, {run: name for run, name in named.items() if run not in stored})
    amended = {run: {**batch.amended.get(run, {}), "round": named[run]} for run in named if run in stored}
    return replace(batch, amended={**batch.amended, **amended})


def _declared(batch: Batch) -> Batch:
    """Declare the rounds that have no place yet. Their order in study.yml decides where their dates tie."""
    declared = {(each.id, found.id) for each in batch.experiments for found in each.rounds}
    named = dict.fromkeys((str(row["experiment"]), row.get("round")) for row in batch.rows["runs"])
    names: dict[str, list[str]] = {}
    for experiment, name in named:
        if name and (experiment, name) not in declared:
            names.setdefault(experiment, []).append(str(name))
    # The order of several rounds in one import is that of their dates or names, which the method finds.
    further = [Experiment(id=id_, rounds=(Round(id=own[0]),)) for id_, own in names.items() if len(own) == 1]
    return replace(batch, experiments=[*batch.experiments, *further])
