"""Defines the options of an import, and the batch of rows and declarations that it brings."""

import shlex
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from benchpub.importers.merge.history import ImportedRun
from benchpub.study.experiment import Experiment
from benchpub.study.measures import MeasureSpec, ModelFacts
from benchpub.study.question import QuestionError
from benchpub.study.values import ColumnKind, TableName

Row = Mapping[str, object]
"""Typed values by column name. None is an empty cell."""
_COSTS = ("cost", "cumulative_cost", "grader_cost", "reported_cost", "reported_cost_per_task")


def holds_cost(row: Row) -> bool:
    return any(row.get(name) is not None for name in _COSTS)


class FailedOutput(NamedTuple):
    run: str
    check: str
    text: str
    """As the log has it, and so private."""


class Revisions(NamedTuple):
    """Holds changes to what imports of logs write in study.yml. A value of None removes its key."""

    facts: dict[str, dict[str, object]]
    """By model."""
    headlines: dict[str, dict[str, object]]
    """By experiment."""
    first_rubrics: dict[str, dict[str, str]]
    """By experiment and cohort. A cohort that lacks the experiment's headline leads with its first rubric."""


@dataclass(frozen=True)
class Options:
    """Holds what the caller supplies where a file lacks it."""

    model: str | None = None
    experiment: str | None = None
    cohort: str | None = None
    cost: float | None = None
    run: str | None = None
    unit: str | None = None
    table: Mapping[str, object] = field(default_factory=dict)
    """For `import table`: keys of a `ColumnMapping`, and under `mapping` its name in study.yml."""
    replace: bool = False
    round: str | None = None
    tags: Sequence[str] = ()
    """The keys of the tasks' metadata to publish."""
    tasks: int | None = None
    """How many tasks the whole set has."""
    publish_failed_outputs: bool = False
    command: Sequence[str] = ()
    """The words after `benchpub` that started the import."""

    def question(self, text: str, *answer: str) -> QuestionError:
        """Make a question whose last line is the caller's command with these further words."""
        return QuestionError(f"{text}\n{shlex.join(['benchpub', *self.command, *answer])}")


@dataclass(frozen=True)
class Batch:
    """Holds all that one import brings to a study."""

    rows: Mapping[TableName, Sequence[Row]]
    experiments: Sequence[Experiment] = ()
    """Merged by id with the study's, as are their rubrics, cohorts and rounds. `unit` is the costs' own."""
    setting: Sequence[str] = ()
    """Run columns that tell systems apart, besides the study's own."""
    columns: Mapping[TableName, Mapping[str, ColumnKind]] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)
    """Further keys of study.yml, such as title or mappings. A mapping is updated, any other value kept."""
    terms: Set[str] = frozenset()
    """Private terms learnt from the raw files."""
    replaces: Set[str] = frozenset()
    """Runs that may take the place of differing ones in the study."""
    measures: Sequence[MeasureSpec] = ()
    """Added where study.yml has none with the id."""
    tags: Sequence[str] = ()
    models: Mapping[str, ModelFacts] = field(default_factory=dict)
    """By public id. A fact that study.yml has stays."""
    fills: Set[str] = frozenset()
    """Columns whose empty cells in the study may be filled without --replace."""
    amended: Mapping[object, Row] = field(default_factory=dict)
    """New cells for the study's own runs, by run."""
    history: Mapping[object, ImportedRun] = field(default_factory=dict)
    revisions: Revisions | None = None
    outputs: Sequence[FailedOutput] = ()
    """To be published as evidence, in redacted copies."""
    already_there: Set[object] = frozenset()
    """Runs that the files hold, but that have no rows here since the study's stay."""
