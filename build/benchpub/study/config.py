"""Defines the schema of data/study.yml."""

import datetime as dt
import re
from typing import Literal

from pydantic import Field

from benchpub.study.experiment import Experiment, Price
from benchpub.study.measures import MeasureSpec, ModelFacts
from benchpub.study.values import ColumnKind, ExactAmount, Id, Model, Sha256, TableName, Text

CONFIG_FILE = "data/study.yml"
FORMAT = 1
NO_UNIT = "cost units"
_CONDITION = re.compile(
    r"(llm|model)?(grader|judge)(model|llm)?(name|id|version)?|gradingmodel|(graded|judged)by"
    r"|(n|k|num)?(few)?shots?|(data|dataset|eval|test)?split(name)?"
)


def is_condition(column: str) -> bool:
    """Tell whether a run column names the grader, the shots or the split, in any common spelling."""
    return bool(_CONDITION.fullmatch(re.sub(r"[\W_]", "", column.casefold())))


class Suite(Model):
    """Experiments whose results may be averaged into one overall figure, each with equal weight."""

    id: Id
    title: Text | None = None
    experiments: tuple[Id, ...] = Field(min_length=2)
    reason: Text

    @property
    def name(self) -> str:
        return self.title or self.id[0].upper() + self.id[1:]


class Correction(Model):
    """A declared change to measurements that an earlier release published."""

    date: dt.date
    text: Text = Field(description="What was wrong, and what changed.")
    runs: tuple[Id, ...] = Field((), description="The runs that changed or were withdrawn.")
    experiments: tuple[Id, ...] = Field((), description="Experiments whose runs may all have changed.")


class SignOff(Model):
    """The author's word that a file which cannot be inspected holds nothing private."""

    file: Text
    sha256: Sha256 = Field(
        description="Of the file as it lies in the study; other bytes need a new sign-off."
    )


class Privacy(Model):
    public: tuple[Text, ...] = Field((), description="Values that look private but may be published.")
    terms_required: bool = Field(False, description="Refuse to build where no private terms are set.")
    signoffs: tuple[SignOff, ...] = ()
    numbered: dict[Id, Text] = Field(
        {}, description="Kept by imports: digests of the private names that numbers stand for, in order."
    )
    id_key: Text | None = Field(None, description="Kept by imports: a digest of those digests' key.")


class ColumnMapping(Model):
    """How `benchpub import table` reads a foreign table."""

    columns: dict[Id, Text | None] = Field({}, description="The header for each role; none to leave it out.")
    scores: tuple[Text, ...] = Field(
        (), description="Headers of scores, a rubric each. The first is the main."
    )
    lower_is_better: tuple[Text, ...] = Field((), description="Headers of scores such as an error rate.")
    higher_is_better: tuple[Text, ...] = Field((), description="Headers of results where more is better.")
    measures: tuple[Text, ...] = Field((), description="Headers, or patterns, of results that do not lead.")
    withhold: tuple[Text, ...] = Field((), description="Headers, or patterns, never to publish.")
    shares: tuple[Text, ...] = Field((), description="Headers under which 0.78 means 78, among percentages.")
    as_written: tuple[Text, ...] = Field((), description="Headers under which -1 and 0.78 mean just that.")
    max_score: ExactAmount | None = Field(None, description="The top of the scores' scale.")
    check_columns: tuple[Text, ...] = Field((), description="Headers, or patterns, that each name a check.")
    model_columns: tuple[Text, ...] = Field((), description="Headers, or patterns, that each name a model.")
    setting: tuple[Text, ...] = Field((), description="Further headers that tell settings apart.")
    publish: tuple[Text, ...] = Field((), description="Further headers to publish with each run.")
    sheet: Text | None = Field(None, description="The workbook's sheet.")
    records: Text | None = Field(None, description="The dotted path to the records in nested JSON or YAML.")


class StudyConfig(Model):
    """A study's settings and its experiments."""

    format: Literal[1] = Field(1, description="The version of the study format.")
    title: Text = "Benchmark report"
    description: Text | None = Field(None, description="A sentence for the overview and for link previews.")
    scope: Text | None = Field(
        None, description="What the results do and do not cover: the overview's banner."
    )
    credit: Text | None = Field(None, description="A line that every page carries.")
    authors: tuple[Text, ...] = Field((), description="For the citation. These names are never redacted.")
    licence: Text | None = Field(None, description="The data's licence, as an SPDX id where it has one.")
    url: Text | None = Field(None, pattern=r"^https?://\S+$", description="Where the site will be hosted.")
    doi: Text | None = Field(
        None,
        pattern=r"^10\.[0-9]{4,9}(\.[0-9]+)?/[A-Za-z0-9:/_;.()-]+$",
        description="The DOI of this release, such as 10.5281/zenodo.1234.",
    )
    version: Text | None = Field(None, description="The name of this release.")
    date: dt.date | None = Field(None, description="The date of this release.")
    unit: Id = Field(NO_UNIT, description="What costs are counted in: credits, USD, tokens...")
    setting: tuple[Id, ...] = Field(("model", "effort"), description="The run columns that name a setting.")
    columns: dict[TableName, dict[Id, ColumnKind]] = Field(
        {}, description="Further columns to publish. With the built-in ones, they are the allowlist."
    )
    measures: tuple[MeasureSpec, ...] = Field((), description="What else is measured of runs or tasks.")
    tags: tuple[Id, ...] = Field((), description="Columns of the verdicts that sort tasks into groups.")
    models: dict[Id, ModelFacts] = Field({}, description="Facts about each model, by its id in the runs.")
    successes_only: bool = Field(False, description="True where failed runs went unpublished.")
    prices: dict[Id, Price] = Field(
        {}, description="By model: estimates the cost of runs that have only tokens."
    )
    experiments: tuple[Experiment, ...] = Field((), description="Taken from the runs where none is declared.")
    suites: tuple[Suite, ...] = Field((), description="Overall figures across experiments.")
    corrections: tuple[Correction, ...] = ()
    privacy: Privacy = Field(default_factory=Privacy)
    mappings: dict[Id, ColumnMapping] = Field({}, description="For `benchpub import table`. Never published.")
    exported: bool = Field(False, description="Set in a download: its derived figures are checked, not read.")
    method: int = Field(
        1, description="Set in a download: the version of the rules that derived its figures."
    )

    @property
    def doi_url(self) -> str | None:
        return self.doi and f"https://doi.org/{self.doi}"

    @property
    def public_values(self) -> tuple[str, ...]:
        """What is never redacted, however private it looks."""
        return (*self.privacy.public, *self.authors)

    @property
    def units(self) -> set[str]:
        """All that the study counts costs in."""
        return {self.unit, *(experiment.unit for experiment in self.experiments if experiment.unit)}

    @property
    def measure_columns(self) -> tuple[MeasureSpec, ...]:
        """The declared measures whose values the author supplies."""
        return tuple(measure for measure in self.measures if not measure.built_in)

    def further_columns(self, table: TableName) -> list[str]:
        """List the table's declared columns that pages show as they were written."""
        shown_otherwise = {*self.tags, *(measure.id for measure in self.measures)}
        return [name for name in self.columns.get(table, ()) if name not in shown_otherwise]

    @property
    def conditions(self) -> list[str]:
        """The columns that keep runs apart. One that the author made a part of the setting does not."""
        declared = self.columns.get("runs", {})
        return [name for name in declared if is_condition(name) and name not in self.setting]
