"""Finds the set of tasks on which each of a leaderboard's entries is ranked, whichever import brought it.

An entry goes to the commonest listed set on which its results give its published score, so no set lowers that
score. Without such a set it has only its total, and goes to the set that is listed most often, if one is.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs import metrics
from benchpub.importers.logs.choosing import ChosenRun
from benchpub.importers.logs.logged import (
    NO_DETAIL,
    TASK_SET,
    LoggedRun,
    LoggedScores,
    LoggedVerdict,
    name_tasks,
)
from benchpub.importers.logs.notes import with_unanswered_remark
from benchpub.importers.logs.placing import ExperimentPlan
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.logs.tasks import verdict_rows
from benchpub.importers.merge.batch import Options, Row
from benchpub.importers.merge.history import HEADLINE, EntryListing, ImportedRun
from benchpub.importers.merge.rounds import BY_DATE

# A published score is rounded or cut to a tenth of a percent, so the true one lies this far from it.
_MOST_BELOW, _LEAST_ABOVE = -0.0005, 0.001


class TaskSet(NamedTuple):
    name: str
    tasks: Mapping[str, str]
    """Each task's name in its file, by its public id. Only a set that gives verdicts needs them."""

    @property
    def size(self) -> int | None:
        return int(match[1]) if (match := TASK_SET.search(self.name)) else None


class BoardEntry(NamedTuple):
    listing: EntryListing
    tasks: Mapping[str, str]
    """The tasks that it lists itself, as a `TaskSet` has them."""
    held_on: TaskSet | None = None
    """The set on which the study has it."""

    def gives_its_score(self, on: TaskSet) -> bool:
        rate, resolved = self.listing.rate, self.listing.resolved
        if not self.tasks or not self.tasks.keys() <= on.tasks.keys():
            return False
        if len(self.tasks) == len(on.tasks):
            return self.listing.task_set is not None
        if rate is None or resolved is None:
            return False
        return _MOST_BELOW <= round(resolved / len(on.tasks) - rate, 9) < _LEAST_ABOVE


class ListedSets:
    """Holds the sets that one experiment's entries list, the commonest first."""

    def __init__(self, entries: Iterable[BoardEntry]) -> None:
        sets = [TaskSet(e.listing.task_set, e.tasks) for e in entries if e.listing.task_set]
        counts = Counter(each.name for each in sets)
        distinct = {each.name: each for each in sets}.values()
        self._sets = sorted(distinct, key=lambda s: (-counts[s.name], len(s.tasks), sorted(s.tasks)))
        is_clear = list(counts.values()).count(max(counts.values(), default=0)) == 1
        self._usual = self._sets[0] if is_clear else TaskSet(NO_DETAIL, {})

    def set_of(self, entry: BoardEntry) -> TaskSet:
        return next(filter(entry.gives_its_score, self._sets), self._usual)


@dataclass
class PlacedEntries:
    chosen: list[ChosenRun] = field(default_factory=list)
    """A run that the study already has is on its stored set here, so that the two can be compared."""
    listings: dict[str, EntryListing] = field(default_factory=dict)
    """Those of the chosen runs."""
    moved: dict[str, RunRows] = field(default_factory=dict)
    """The stored runs that now belong on another set."""
    moved_listings: dict[str, EntryListing] = field(default_factory=dict)

    def in_history(
        self, history: Mapping[object, ImportedRun], imported: Set[str]
    ) -> dict[object, ImportedRun]:
        """Add the listings of the imported and the moved runs. A moved one leads with its new rubric."""
        found = dict(history)
        for name in self.moved.keys() - imported:
            stated = found[name].stated
            stated = stated | {HEADLINE: str(self.moved[name].headline)} if HEADLINE in stated else stated
            found[name] = found[name].model_copy(
                update={"listing": self.moved_listings[name], "stated": stated}
            )
        for name in self.listings.keys() & imported:
            found[name] = found[name].model_copy(update={"listing": self.listings[name]})
        return found


def on_usual_tasks(
    chosen: Sequence[ChosenRun],
    stored: Mapping[str, RunRows],
    history: Mapping[str, ImportedRun],
    plans: Mapping[str, ExperimentPlan],
    options: Options,
    ids: PublicIds,
) -> PlacedEntries:
    """Put the chosen entries of leaderboards on their sets, and move stored ones that belong elsewhere."""
    found = PlacedEntries([each for each in chosen if each.run.listed is None])
    for experiment, plan in plans.items():
        if not (logs := [e for e in chosen if e.experiment == experiment and e.run.listed is not None]):
            continue
        given = [_logged_entry(each.run, options, ids) for each in logs]
        titles = {title for e in given for title in (e.listing.title, e.listing.former_title)}
        held = {
            name: entry
            for name, rows in _in_round(stored, logs, options).items()
            if (entry := _stored_entry(rows, history.get(name)))
            if entry.listing.title in titles or (name in history and history[name].listing)
        }
        for each, entry in zip(logs, given, strict=True):
            if each.id in held and (options.replace or each.supersedes or not _is_same(entry, held[each.id])):
                del held[each.id]
        sets = ListedSets((held | {each.id: entry for each, entry in zip(logs, given, strict=True)}).values())
        for each, entry in zip(logs, given, strict=True):
            on = held.get(each.id, entry).held_on or sets.set_of(entry)
            found.chosen.append(each._replace(run=_placed(each.run, entry, on)))
            found.listings[each.id] = _listing_on(entry, on)
        for name, entry in held.items():
            if name in history and history[name].listing and _must_move(stored[name], entry, sets):
                found.moved[name] = _moved(stored[name], entry, on := sets.set_of(entry), plan)
                found.moved_listings[name] = _listing_on(entry, on)
    return found


def _in_round(
    stored: Mapping[str, RunRows], logs: Sequence[ChosenRun], options: Options
) -> dict[str, RunRows]:
    """Return the stored runs of the logs' experiment with which they are ranked."""
    own = {name: rows for name, rows in stored.items() if rows.run["experiment"] == logs[0].experiment}
    rounds = {options.round or own[each.id].run["round"] for each in logs if options.round or each.id in own}
    rounds = rounds or {None}
    return {name: rows for name, rows in own.items() if BY_DATE in rounds or rows.run["round"] in rounds}


def _logged_entry(run: LoggedRun, options: Options, ids: PublicIds) -> BoardEntry:
    scoring, listed = run.scorings[0], run.listed or ()
    public = ids.of_checks((each.check for each in listed), ())
    scores = [each.score for each in listed if each.score is not None]
    listing = EntryListing(
        title=ids.of(scoring.name),
        former_title=scoring.former_name,
        rate=scoring.value,
        resolved=scores.count(1) if scores else None,
        task_set=ids.of(run.task_set) if scoring.judgements else None,
        cohort=options.cohort and ids.of(options.cohort),
        results={public[each.check]: (each.score, each.cost) for each in listed},
    )
    return BoardEntry(listing, {name: check for check, name in public.items()})


def _stored_entry(rows: RunRows, imported: ImportedRun | None) -> BoardEntry | None:
    """Describe a stored run with a single score. One that 0.1.0 imported lists just its verdicts' tasks."""
    rubrics = {str(row["rubric"]) for row in (*rows.verdicts, *rows.scores)}
    if len(rubrics) != 1:
        return None
    title, is_imported, name = rubrics.pop().rpartition(" on ")
    judged = {str(row["check"]): str(row["check"]) for row in rows.verdicts}
    on = TaskSet(name, judged) if is_imported else None
    if listing := imported and imported.listing:
        own = (judged.keys() - set(listing.added)) | listing.results.keys()
        return BoardEntry(listing, {task: task for task in own}, on)
    # Other tools name their sets by more than the tasks' ids.
    if judged and name_tasks(judged) != name:
        return None
    return BoardEntry(EntryListing(title=title, task_set=name if judged else None), judged, on)


def _is_same(given: BoardEntry, held: BoardEntry) -> bool:
    """Tell whether a log is the one that a stored run came from, as far as its set depends on that."""
    old, new = held.listing, given.listing
    return (
        old.rate in (None, new.rate)
        and old.results in ({}, new.results)
        and given.tasks.keys() == held.tasks.keys()
    )


def _scoring_on(
    scoring: LoggedScores, listed: Sequence[LoggedVerdict], entry: BoardEntry, on: TaskSet
) -> LoggedScores:
    """Return the score with a judgement of each task of the set, or else as a total."""
    if not entry.gives_its_score(on):
        return replace(scoring, judgements=(), tasks=on.size)
    added = [LoggedVerdict(on.tasks[task], None) for task in on.tasks.keys() - entry.tasks.keys()]
    return replace(scoring, judgements=sorted([*listed, *added], key=lambda each: each.check), tasks=on.size)


def _listing_on(entry: BoardEntry, on: TaskSet) -> EntryListing:
    """Keep in the listing what the run's rows on this set do not show."""
    if entry.listing.resolved is None or not entry.gives_its_score(on):
        return entry.listing
    added = tuple(sorted(on.tasks.keys() - entry.tasks.keys()))
    return entry.listing.model_copy(update={"added": added, "results": {}})


def _placed(run: LoggedRun, entry: BoardEntry, on: TaskSet) -> LoggedRun:
    scoring = _scoring_on(run.scorings[0], run.listed or (), entry, on)
    return replace(
        run,
        task_set=on.name,
        scorings=[scoring, *run.scorings[1:]],
        task_costs=[each.cost for each in scoring.judgements],
        passed_over=() if scoring.judgements else run.passed_over,
    )


def _must_move(rows: RunRows, entry: BoardEntry, sets: ListedSets) -> bool:
    """Tell whether a stored run belongs on another set. It keeps its verdicts and an author's cohort."""
    on, wanted = sets.set_of(entry), entry.listing.cohort
    if not entry.held_on or on.name == entry.held_on.name:
        return False
    cohorts = (wanted, f"{wanted}-{entry.held_on.name}") if wanted else (entry.held_on.name,)
    return rows.run["cohort"] in cohorts and (entry.gives_its_score(on) or not rows.verdicts)


def _moved(rows: RunRows, entry: BoardEntry, on: TaskSet, plan: ExperimentPlan) -> RunRows:
    """Give a stored run the rows that its log would get on this set. Its own verdicts stay as they are."""
    listing, name = entry.listing, str(rows.run["run"])
    kept = {str(row["check"]): row for row in rows.verdicts if row["check"] in entry.tasks}
    results = listing.results | {
        check: ({"pass": 1.0, "fail": 0.0}.get(str(row["verdict"])), None) for check, row in kept.items()
    }
    # A cost that the author gave the run stands for those of its tasks.
    has_cost = rows.run.get("cost") is not None
    listed = [
        LoggedVerdict(task, score, cost=None if has_cost else cost) for task, (score, cost) in results.items()
    ]
    total = LoggedScores(
        listing.title, value=listing.rate, scale=metrics.SHARE, former_name=listing.former_title
    )
    on = on._replace(tasks={task: task for task in on.tasks})
    scoring = _scoring_on(total, listed, entry, on)
    checks = {each.check: each.check for each in scoring.judgements}
    logged = LoggedRun("", plan.declared.id, on.name, None, (), scorings=[scoring])
    placement = plan.place(logged, checks.keys(), listing.cohort)
    keys = {"run": name, "rubric": placement.rubrics[listing.title]}
    made = verdict_rows(scoring, keys, checks, is_first=True)
    verdicts = [{**kept.get(str(row["check"]), row), **keys} for row in made]
    scores: list[Row] = [{**keys, **row} for row in metrics.totals_of(scoring)]
    if not verdicts:
        scores = [{**row, **keys, "tasks": on.size} for row in rows.scores]
    note = with_unanswered_remark(rows.run.get("note"), is_needed=metrics.leaves_out_tasks(scoring))
    run = {**rows.run, "cohort": placement.cohort, "note": note}
    return RunRows(run, verdicts, scores, headline=keys["rubric"])
