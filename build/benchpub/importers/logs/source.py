"""Finds the files to import, and validates the parts of them that a reader asks for."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from pydantic import (
    BaseModel,
    ValidationError,
)

from benchpub.importers.merge.batch import Options
from benchpub.reading import limits
from benchpub.reading.documents import parse_json, read_document, read_text
from benchpub.study.problems import Place, Problem, Problems, StudyError

_Model = TypeVar("_Model", bound=BaseModel)


class OtherFormat(Exception):
    """Signals that a file is not of the format. In a folder, such a file is passed over, with a note."""


@dataclass(frozen=True)
class LogFile:
    """Holds one file of an import, and gives its reader ways to parse it and to report on it."""

    path: Path
    is_named: bool = True
    """The caller named the file itself, not its folder."""
    terms: set[str] = field(default_factory=set)
    """The private terms found so far, shared by all the files of the import."""
    options: Options = field(default_factory=Options)
    """The command's options. `raise source.options.question(...)` asks for more."""
    problems: Problems = field(default_factory=Problems)

    @property
    def file(self) -> str:
        return self.path.as_posix()

    def beside(self, path: Path) -> "LogFile":
        """Return another file of the same import, which the caller did not name."""
        return replace(self, path=path, is_named=False)

    def pass_over(self, message: str, fix: str | None = None) -> None:
        """Warn, in a whole sentence, of results in the file that are not imported."""
        self.problems.warn("import-passed-over", Place(self.file), message, fix)

    def document(self) -> object:
        """Parse the file as JSON, YAML or JSON Lines, as its suffix says."""
        if self.path.suffix.lower() != ".jsonl":
            return read_document(self.path, self.file)
        lines = enumerate(read_text(self.path, self.file).split("\n"), 1)
        return [parse_json(text, self.file, line=number) for number, text in lines if text.strip()]

    def learn(self, raw: object) -> None:
        """Collect the private terms in parsed data, such as a user's name, for redaction."""
        from benchpub.privacy.text.learning import learn_terms  # It loads Arrow, which `record` avoids.

        self.terms.update(learn_terms(raw))

    def parse(self, model: type[_Model], raw: object) -> _Model:
        """Validate parsed data. The errors name the faulty keys, and never quote their values."""
        try:
            return model.model_validate(raw)
        except ValidationError as error:
            faults = ((".".join(map(str, e["loc"])), e["msg"]) for e in error.errors(include_input=False))
            raise StudyError(
                Problem("error", "import-field", Place(self.file, key=key), f"{fault}.")
                for key, fault in faults
            ) from error

    def error(self, message: str, fix: str | None = None) -> StudyError:
        return StudyError.at("import-file", Place(self.file), message, fix)


def with_keys(document: object, *keys: str) -> dict[str, object]:
    """Return the document if it is a mapping with the keys that mark a format."""
    if isinstance(document, dict) and all(key in document for key in keys):
        return document
    raise OtherFormat


def find_sources(
    paths: Sequence[Path], patterns: Sequence[str], terms: set[str], problems: Problems
) -> list[LogFile]:
    """Find the named files, and the files in the named folders that match a pattern, each once."""

    def is_wanted(file: Path) -> bool:
        return not file.name.startswith(".") and any(map(file.match, patterns))

    found: dict[Path, LogFile] = {}
    links: list[Path] = []
    for path in paths:
        if path.is_dir():
            for file in filter(is_wanted, _files_under(path, links)):
                found.setdefault(_real(file), LogFile(file, is_named=False, terms=terms))
        else:
            found[_real(path)] = LogFile(path, terms=terms)
    for link in links:
        place = Place(link.as_posix())
        if not link.exists():
            report = problems.error if is_wanted(link) else problems.warn
            report("unreadable", place, "This link leads to nothing.", "Repair or remove it.")
        elif not any(_real(link).is_relative_to(_real(path)) for path in paths):
            message = "This link to a folder is not followed."
            problems.warn("import-link", place, message, "Name it too, to import what it holds.")
    return [found[key] for key in sorted(found)]


def _files_under(folder: Path, links: list[Path]) -> Iterator[Path]:
    """Yield the files at every depth, and add to `links` those that lead to a folder or to nothing."""
    for entry in limits.list_folder(folder, folder.as_posix()):
        path = Path(entry)
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(path, links)
        elif entry.is_symlink() and not path.is_file():
            links.append(path)
        else:
            yield path


def _real(path: Path) -> Path:
    """Resolve a path. `Path.resolve` raises at a loop of links."""
    return Path(os.path.realpath(path))
