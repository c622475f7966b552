"""Defines the logged run that each format's reader returns, and the names that tell runs and tasks apart."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from benchpub.importers.merge.batch import Row
from benchpub.reading.cells.dates import read_moment
from benchpub.reading.cells.spelling import SpellingError
from benchpub.study.measures import Direction, ModelFacts
from benchpub.study.values import Verdict

TASK_SET = re.compile(r"(\d+)-tasks(?:-([0-9a-f]{6}))?$")
"""Matches the end of a name that `name_tasks` gave."""
NO_DETAIL = "totals-only"
"""Stands for a set of tasks that is not known."""


class LoggedVerdict(NamedTuple):
    """Holds one judgement of one task. Its cost, time, tokens and tags are read from a run's first scores."""

    check: str
    score: float | None
    """The task's value on the tool's own scale: 1 is a pass and 0 a failure. None is no verdict."""
    trial: str | None = None
    """Names an independent repetition, such as an epoch. Trials are averaged."""
    cost: float | None = None
    note: str | None = None
    is_blocked: bool = False
    """An error kept it from being judged."""
    attempt: int | None = None
    """Counts the tries within a trial from 1, as for a test that was rerun. The last one counts."""
    is_invalidated: bool = False
    """Somebody struck the result out. It earns nothing, stays among the tasks, and the run says so."""
    is_cached: bool = False
    """The answer came from the tool's own cache, so that a cost of 0, and its time, are unknown."""
    seconds: float | None = None
    tokens: int | None = None
    """All that the model read and wrote for it, without a grader's."""
    tags: Mapping[str, object] = MappingProxyType({})
    """The task's metadata. Only keys in the run's `grouped_by`, or asked for with --tag, are published."""
    output: str | None = None
    """The model's answer, or what a test printed. Read it only for `Options.publish_failed_outputs`."""

    @property
    def verdict(self) -> Verdict:
        if self.score is None:
            return "blocked" if self.is_blocked else "untested"
        return "pass" if self.score == 1 else "fail"


@dataclass(frozen=True)
class LoggedScores:
    """Holds one of the source's metrics, under the source's name for it.

    A reader states what the file says, and the import chooses the form. A metric with a direction becomes a
    rubric, and one with a unit or without a direction a declared measure. For example:

        LoggedScores("accuracy", judgements, value=0.8, stderr=0.1)  # a mean over tasks
        LoggedScores("acc", value=0.8, tasks=10, answered=5, scale=(0, 1), counts_passes=True)  # no detail
        LoggedScores("pass@4", value=1.0, tasks=4, scale=(0, 1), tries=4)  # another reducer
        LoggedScores("bleu", value=31.2, stderr=0.4, tasks=500, better=None)  # no mean: give no judgements
        LoggedScores("mmlu", value=0.6, tasks=900, scale=(0, 1), parts=("algebra", "law"))  # a group
    """

    name: str
    judgements: Sequence[LoggedVerdict] = ()
    """Every planned task, answered or not, where the metric is their mean.

    They become verdicts if every run's values of this name lie from 0 to 1, and higher is better. Otherwise
    each run gets one total: `value`, or else their mean.
    """
    totals: Sequence[Row] = ()
    """Rows of the scores table, for what the fields below cannot say."""
    value: float | None = None
    """The source's own figure. It is shown beside ours where the judgements give another."""
    stderr: float | None = None
    """The source's standard error of `value`."""
    interval: tuple[float, float] | None = None
    """The source's 95% interval of `value`, where there are no judgements."""
    better: Direction | None = "higher"
    """None, where the file does not say, takes the direction of a well-known name, or else is unknown."""
    scale: tuple[float, float] | None = None
    """The lowest and the highest possible value, if the file says so or the metric's definition does."""
    unit: str | None = None
    tasks: int | None = None
    """How many tasks were planned, where there are no judgements."""
    answered: float | None = None
    """How many tasks `value` is the mean of, if it leaves some out. On a scale from 0, those earn 0."""
    unanswered: int = 0
    """How many tasks a `value` that is no plain mean leaves out. With any, it is shown but not ranked."""
    counts_passes: bool = False
    """`value` is the share of tasks that passed."""
    tries: int | None = None
    """The metric takes the best of this many trials, as pass@k and max do, and so costs as many."""
    parts: Sequence[str] = ()
    """The names of the run's other scores that this one averages."""
    is_secondary: bool = False
    """It grades the same answers as the headline, and is left out where that goes to the author's rubric."""
    former_name: str | None = None
    """The name that 0.1.0 gave it, if that was another. A study with such a rubric goes on using it."""
    was_graded: bool = False
    """0.1.0 stored partial credit under this name, so its runs must not be ranked with these."""
    errors_earn_zero: bool = False
    """The tool counts a trial without a score as 0 on any scale. So do we, unless a score may be worse."""
    may_repeat: str | None = None
    """The name of another score. This one is left out while every run on these tasks has the same of both."""


@dataclass(frozen=True)
class LoggedRun:
    """Holds one system's results on one set of tasks."""

    file: str
    benchmark: str
    """Names the experiment."""
    task_set: str
    """Names the cohort: equal where runs were planned on the same tasks. See `name_tasks`."""
    model: str | None
    name: Sequence[str | None]
    """Follows the experiment and the model in the run's id, and tells it from their other runs."""
    columns: Row = field(default_factory=dict)
    """Further columns of the runs table.

    - `date` holds a timestamp in the log's own zone.
    - `status` is `failed` if the system crashed or hit a limit, and `unfinished` if the job was stopped.
    - `cost` is all that the model spent, over all trials, and `grader_cost` what judging it cost.
    - `effort`, `agent`, `edit_format`, `editor_model`, `prompt` and `variant` always name the setting.
    - `grader`, `shots` (a whole number) and `split` keep runs that differ in them out of one ranking.
    - A text may be given as a tuple of parts, such as a model and a `tag`, which are redacted one by one.
    """
    scorings: Sequence[LoggedScores] = ()
    """The source's headline comes first."""
    task_costs: Sequence[float | None] = ()
    """The judgements' costs. They become the run's cost where no verdict carries them."""
    own_id: str | None = None
    """The format's own readable id, where it has one."""
    is_summary: bool = False
    """It stands in for detail that was not given, and yields to it. Its judgements give only totals."""
    configuration: Mapping[str, object] = field(default_factory=dict)
    """All that the file says of how the system was set up, nested at will, with keys that nobody knows.

    Runs of one model that differ in it are different settings. The import leaves out seeds, ids, hashes,
    times, credentials and empty values, and shows only the values of keys such as `temperature`. A reader
    leaves out what `columns` has, the tasks, the results, and whatever else its tool changes in each run.
    """
    trials: float = 1
    """How often each task was tried, on average. Needed where no judgements show it, to compare costs."""
    grouped_by: Sequence[str] = ()
    """The keys of the tasks' tags by which the source's own metrics group them."""
    model_facts: ModelFacts | None = None
    developer: str | None = None
    """Who made the model, or "" if that is unknown, in a format where several may use one name."""
    revision: Sequence[float] = ()
    """Orders the logs of one run, which have the same `name`, such as a retry's or a rescoring's.

    The greatest supersedes the others, in this import and in the study. Logs that tie must agree.
    """
    former_name: Sequence[str | None] | None = None
    """The `name` that 0.1.0 gave the run, if it was another. A study that has it keeps that id."""
    passed_over: Sequence[str] = ()
    """Whole sentences on what the file holds of this run that is not imported. They quote no private text."""
    listed: Sequence[LoggedVerdict] | None = None
    """All the results that a leaderboard's entry lists, which may leave out tasks. See `usual_tasks`."""

    @property
    def first_judgements(self) -> Sequence[LoggedVerdict]:
        """The judgements of its first score that has any. They carry each task's cost, time and tags."""
        return next((each.judgements for each in self.scorings if each.judgements), ())


class PrivateTag(str):
    """Stands for some values by a name that ends in six hex digits of their hash.

    A hash lets a reader confirm a guess, so `PublicIds` replaces it by a number if the values are private.
    """

    digest: str
    texts: list[str]
    """The texts among the values."""
    is_withheld: bool
    """The values are text that the site does not show, such as a prompt."""


def tag(*values: object, prefix: str = "", withheld: bool = False) -> PrivateTag:
    """Return a name that tells these values from others. `withheld` says that the site does not show them."""
    # Tools such as jq write 1.0 as 1, which must not make another task set or prompt version.
    alike = json.loads(
        json.dumps(values, default=str), parse_float=lambda text: json.loads(text.removesuffix(".0"))
    )
    digest = hashlib.sha256(json.dumps(alike, sort_keys=True).encode()).hexdigest()
    name = PrivateTag(prefix + digest[:6])
    name.digest, name.texts, name.is_withheld = digest, list(_texts(alike)), withheld
    return name


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(each)


def instant(timestamp: str | None) -> str | None:
    """Return a time in one spelling, so that a run's id does not depend on how its file was saved."""
    try:
        return timestamp and read_moment(timestamp, frozenset()).isoformat(timespec="seconds")
    except SpellingError:
        return timestamp


def name_tasks(tasks: Iterable[str], *context: object) -> str:
    """Return a name for a set of tasks. `context` is whatever else decides what their ids mean."""
    distinct = sorted(set(tasks))
    return tag(distinct, *context, prefix=f"{len(distinct)}-tasks-", withheld=bool(context))


def numbered(names: Iterable[str]) -> list[str]:
    """Make the names distinct: a second `x` becomes `x #2`."""
    names = list(names)
    taken, counts, distinct = set(names), Counter[str](), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name} #{counts[name]}" in taken:
            counts[name] += 1
        distinct.append(f"{name} #{counts[name]}" if counts[name] > 1 else name)
    return distinct
