"""Describes what can be wrong with one file of a site."""

from dataclasses import dataclass
from typing import Literal

FileState = Literal["changed", "missing", "extra", "refused", "unreadable", "unverified"]


@dataclass(frozen=True)
class FileFinding:
    """Says what is wrong with one file."""

    state: FileState
    path: str
    detail: str = ""
    line_endings: bool = False
    """Whether only its line endings changed."""


class FileError(Exception):
    """Reports that a file of the site cannot be read."""

    def __init__(self, state: FileState, path: str, detail: str = "") -> None:
        super().__init__(state, path, detail)
        self.finding = FileFinding(state, path, detail)


def line_endings_changed(path: str, *, now: Literal["CRLF", "LF"]) -> FileFinding:
    return FileFinding("changed", path, f"only its line endings differ: they were turned to {now}", True)


def printable(text: str) -> str:
    """Escape anything in untrusted text that could move a terminal's cursor or fake a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
