"""Finds and reads the samples that lm-evaluation-harness writes beside its results, a file for each task."""

import re
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, RootModel

from benchpub.importers.logs.fields import LogRecord
from benchpub.importers.logs.source import LogFile
from benchpub.reading import limits

STAMP = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+$")


class DocumentValues(LogRecord):
    """Holds one document's values under one filter. Each further key is a metric, or is not read."""

    model_config = ConfigDict(extra="allow")

    doc_id: int
    filter: str | None = None
    doc: Any = None
    resps: Any = None

    @property
    def generated(self) -> str:
        """Return the text that the model wrote. A request for likelihoods has pairs of figures instead."""
        requests = (
            [each for each in self.resps if isinstance(each, list)] if isinstance(self.resps, list) else []
        )
        return "\n\n".join(text for repeats in requests for text in repeats if isinstance(text, str))


def _stamped_alike(path: Path) -> list[Path]:
    """Return the files beside this one that the same evaluation wrote, whose names end in the same time."""
    if not (stamp := STAMP.search(path.stem)):
        return []
    files = map(Path, limits.list_folder(path.parent, path.parent.as_posix()))
    return [file for file in files if file.stem.endswith(stamp[0])]


def results_beside(samples: Path) -> Path | None:
    return next((file for file in _stamped_alike(samples) if file.suffix == ".json"), None)


def sample_files(results: LogFile) -> dict[str, LogFile]:
    """Return each task's file of samples."""
    files = (file for file in _stamped_alike(results.path) if file.match("samples_*.jsonl"))
    return {STAMP.sub("", file.stem).removeprefix("samples_"): results.beside(file) for file in files}


def read_samples(source: LogFile) -> list[DocumentValues]:
    return sorted(
        source.parse(RootModel[list[DocumentValues]], source.document()).root, key=lambda each: each.doc_id
    )
