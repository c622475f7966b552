"""Turns logged runs into a batch: rows with stable ids, and the declarations that they need."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs import metrics
from benchpub.importers.logs.choosing import ChosenRun, choose_runs
from benchpub.importers.logs.columns import MeasureIds
from benchpub.importers.logs.declarations import batch_of, with_declared_columns
from benchpub.importers.logs.former_grades import refuse_former_grades
from benchpub.importers.logs.logged import LoggedRun
from benchpub.importers.logs.placing import ExperimentPlan
from benchpub.importers.logs.repeated_scores import with_repeats, without_repeats
from benchpub.importers.logs.run_rows import RowMaker, RunRows
from benchpub.importers.logs.scales import MetricKey, Restater, value_ranges
from benchpub.importers.logs.tasks import TaskTags, as_counted
from benchpub.importers.logs.usual_tasks import on_usual_tasks
from benchpub.importers.logs.variants import Variants, name_variants
from benchpub.importers.merge.batch import Batch, Options, Row
from benchpub.importers.merge.comparing import contradicts
from benchpub.importers.merge.merging import commented_runs
from benchpub.importers.merge.target import TargetStudy
from benchpub.privacy.text.local_models import MODEL_COLUMNS
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place, Problem, Problems, first_few
from benchpub.study.values import TableName

LOGGED_UNIT = "USD"
"""The unit of every cost that a log states."""


def arrange(
    runs: Sequence[LoggedRun], terms: Set[str], options: Options, target: TargetStudy, problems: Problems
) -> Batch:
    """Make the batch that adds these runs to the study. `terms` are the private terms in their files."""
    ids = PublicIds(target, _without_public_names(terms, runs, target), _models(runs, options), problems)
    runs = [
        as_counted(replace(run, scorings=list(map(metrics.with_direction, run.scorings)))) for run in runs
    ]
    chosen = list(choose_runs(runs, options, target, ids, problems))
    tags = TaskTags(target, ids, options.tags)
    measure_ids = MeasureIds(target.config.measures, ({each.name for each in run.scorings} for run in runs))
    maker = RowMaker(ids, options, tags, measure_ids, _checks_by_task_set(target), problems)
    declared = {experiment.id: experiment for experiment in target.config.experiments}
    plans = {
        each.experiment: ExperimentPlan(declared.get(each.experiment) or Experiment(id=each.experiment), ids)
        for each in chosen
    }
    stored = _stored_runs(target, plans.keys())
    entries = on_usual_tasks(chosen, stored, target.history, plans, options, ids)
    chosen, originals = without_repeats(entries.chosen, plans, ids)
    logs = {each.id: each for each in chosen}
    found = _rows_once(chosen, maker, plans, problems)
    replaced = {each.id for each in chosen if each.supersedes or options.replace}
    staying = (rows for name, rows in stored.items() if name not in replaced)
    ranges = value_ranges([*found.values(), *staying], stored.keys() - target.history.keys() - replaced)
    restater = Restater(ranges, _counting_errors(chosen, ids), maker, plans)
    found = {name: restater.restated(rows) for name, rows in found.items()}
    kept = _kept_as_stored(found, logs, options, target, problems)
    kept |= {name for name in found.keys() & entries.moved.keys() if not _differs(found[name], target)}
    found = {name: rows for name, rows in found.items() if name not in kept}
    variants = name_variants([(rows, logs[name].run) for name, rows in found.items()], target, ids)
    made = [_with_variant(rows, variants, target) for rows in found.values()]
    others = {name: entries.moved.get(name, rows) for name, rows in stored.items() if name not in found}
    others |= {name: with_repeats(others[name], originals) for name in others.keys() & target.history.keys()}
    restated = [now for name, rows in others.items() if (now := restater.restated(rows)) is not stored[name]]
    _warn_of_unused(chosen, tags, problems)
    _note_restated(restated, target, problems)
    _note_lost_detail(maker.without_detail, problems)
    refuse_former_grades(chosen, found, options, target)
    # Logs count in dollars, and --cost in --unit or else the experiment's unit.
    unit = options.unit or (LOGGED_UNIT if options.cost is None else None)
    batch = replace(
        batch_of([*made, *restated], plans, tags, unit),
        replaces={*(each.id for each in chosen if each.supersedes), *(str(r.run["run"]) for r in restated)},
        amended=variants.amended,
        history=entries.in_history(variants.history, found.keys()),
        outputs=[each for rows in found.values() for each in rows.outputs],
        already_there=kept & target.tables["runs"].positions.keys(),
    )
    return ids.completed(with_declared_columns(batch, target))


def _stored_runs(target: TargetStudy, experiments: Set[str]) -> dict[str, RunRows]:
    """Return the study's rows for each run of these experiments."""

    def rows_of(run: object, name: TableName) -> list[Row]:
        table = target.tables[name]
        return [table.rows[at] for at in table.positions.get(run, ())]

    return {
        str(row["run"]): RunRows(row, rows_of(row["run"], "verdicts"), rows_of(row["run"], "scores"))
        for row in target.tables["runs"].rows
        if row["experiment"] in experiments
    }


def _counting_errors(chosen: Sequence[ChosenRun], ids: PublicIds) -> set[MetricKey]:
    return {(e.experiment, ids.of(s.name)) for e in chosen for s in e.run.scorings if s.errors_earn_zero}


def _models(runs: Sequence[LoggedRun], options: Options) -> dict[str, Place]:
    """Return each model that the runs name, a grader too, with the file that names it."""
    found: dict[str, Place] = {}
    for run in runs:
        for cell in (run.model or options.model, *map(run.columns.get, (*MODEL_COLUMNS, "grader"))):
            names = filter(None, cell if isinstance(cell, tuple) else [cell])
            found |= dict.fromkeys(map(str, names), Place(run.file))
    return found


def _without_public_names(terms: Set[str], runs: Sequence[LoggedRun], target: TargetStudy) -> set[str]:
    """Drop the terms that name a model or tool, as an account called claude or aider does."""
    logged = [(run.model, run.benchmark, run.own_id, run.columns.get("agent")) for run in runs]
    stored = [(row["model"], row["experiment"], row.get("agent")) for row in target.tables["runs"].rows]
    named = {str(name) for names in (*logged, *stored) for name in names if name}
    families = {re.split(r"[\W_]", re.split("[/:]", name)[-1])[0] for name in named}
    checks = {each.check for run in runs for scoring in run.scorings for each in scoring.judgements}
    public = {name.casefold() for name in named | families | checks}
    return {term for term in terms if term.casefold() not in public}


def _checks_by_task_set(target: TargetStudy) -> dict[str, set[str]]:
    checks: dict[str, set[str]] = {}
    for rubric, check in {(row["rubric"], row["check"]) for row in target.tables["verdicts"].rows}:
        checks.setdefault(str(rubric).rpartition(" on ")[2], set()).add(str(check))
    return checks


def _rows_once(
    chosen: Sequence[ChosenRun], maker: RowMaker, plans: Mapping[str, ExperimentPlan], problems: Problems
) -> dict[str, RunRows]:
    """Make each run's rows. A log may be given twice, as in its two file formats, but must then agree."""
    found: dict[str, RunRows] = {}
    files: dict[str, str] = {}
    for name, experiment, run, _ in chosen:
        rows, first_file = maker.rows(run, name, plans[experiment]), files.setdefault(name, run.file)
        if found.setdefault(name, rows) != rows:
            message = f"It holds run {name}, and so does {first_file}, with other values."
            problems.error("import-conflict", Place(run.file), message, "Import one of them with --run.")
    return found


def _kept_as_stored(
    found: Mapping[str, RunRows],
    logs: Mapping[str, ChosenRun],
    options: Options,
    target: TargetStudy,
    problems: Problems,
) -> set[str]:
    """Return the runs that the author took out, and those of which 0.1.0 imported only a part."""
    stored = target.tables["runs"]
    left_out = commented_runs(target, found.keys(), problems)
    earlier = {
        name
        for name, rows in found.items()
        if name in stored.positions and name not in target.history
        if not (options.replace or logs[name].supersedes)
        if not _differs(rows, target)
    }
    if earlier:
        message = f"{len(earlier):,} of the runs stay as an earlier version of benchpub imported them."
        problems.note(
            "import-earlier", Place(stored.file), message, "Pass --replace to add all that their logs hold."
        )
    return left_out | earlier


def _differs(rows: RunRows, target: TargetStudy) -> bool:
    return contradicts(target, rows.run["run"], {**rows.tables, "runs": [{**rows.run, "variant": None}]})


def _with_variant(rows: RunRows, variants: Variants, target: TargetStudy) -> RunRows:
    """Fill in the run's variant. It stays empty where a stored run's is amended, or is the author's."""
    name = str(rows.run["run"])
    label = variants.history[name].label
    if name in target.history:
        stored = target.tables["runs"]
        held = stored.rows[stored.positions[name][0]].get("variant")
        label = None if held != target.history[name].label or name in variants.amended else label
    return replace(rows, run={**rows.run, "variant": label})


def _warn_of_unused(chosen: Sequence[ChosenRun], tags: TaskTags, problems: Problems) -> None:
    """Warn of the results that the readers passed over, and of the tags that were not used as given."""
    files: dict[str, list[str]] = {}
    for each in chosen:
        for message in each.run.passed_over:
            files.setdefault(message, []).append(each.run.file)
    for message, (first, *others) in files.items():
        problems.add(Problem("warning", "import-passed-over", Place(first), message, more=len(others)))
    for key in sorted(set(tags.requested) - tags.found) if chosen else ():
        message = (
            f"--tag {key} is not used, since no task with a verdict has a text or a number under that key."
        )
        problems.warn("import-option", Place(chosen[0].run.file), message)
    for key in sorted(tags.changed):
        message = f"Some tasks have another {key} in another run. Each keeps the one that was imported first."
        problems.warn("import-tag", Place(chosen[0].run.file), message)


def _note_restated(runs: Sequence[RunRows], target: TargetStudy, problems: Problems) -> None:
    if runs:
        names = first_few([str(each.run["run"]) for each in runs], 3)
        message = f"These earlier runs are restated, to be scored as the new ones are: {names}."
        problems.note("import-restated", Place(target.tables["runs"].file), message)


def _note_lost_detail(files: Mapping[str, str], problems: Problems) -> None:
    if files:
        message = (
            f"The tasks' own values of {first_few(list(files), 5)} are not imported, since they are not "
            "scores from 0 to 1 where higher is better. Each run gets a total, with no paired test or tags."
        )
        problems.note("import-totals", Place(next(iter(files.values()))), message)
