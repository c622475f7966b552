"""Opens the study that an import writes into."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchpub.importers.merge.history import ImportedRun, read_history
from benchpub.importers.merge.stored import StoredTable, read_stored
from benchpub.privacy.text.redactor import Redactor
from benchpub.reading.changes import complete_interrupted_change, study_lock
from benchpub.reading.config import read_config
from benchpub.reading.redact.terms import read_terms
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.problems import Problems
from benchpub.study.tables import INPUT_TABLES
from benchpub.study.values import TableName


@dataclass(frozen=True)
class TargetStudy:
    """Holds the study that an import writes into, as it stands before the import."""

    root: Path
    config: StudyConfig
    tables: Mapping[TableName, StoredTable]
    history: Mapping[str, ImportedRun] = field(default_factory=dict)

    def redactor(self, learnt: Iterable[str]) -> Redactor:
        return Redactor({*read_terms(self.root), *learnt}, self.config.public_values)


@contextmanager
def open_target(root: Path, problems: Problems) -> Iterator[TargetStudy]:
    """Read a study, which need not exist. Other imports wait, or they would drop each other's rows."""
    with study_lock(root):
        complete_interrupted_change(root, problems)
        yield _read(root)


def _read(root: Path) -> TargetStudy:
    problems = Problems()
    config = (read_config(root, problems) if (root / CONFIG_FILE).exists() else None) or StudyConfig()
    tables = {name: read_stored(root, name, config, problems) for name in INPUT_TABLES}
    problems.raise_errors()
    history = {run: entry for run, entry in read_history(root).items() if run in tables["runs"].positions}
    return TargetStudy(root, config, tables, history)
