"""The study's private terms, and the folder that keeps them out of git."""

import os
from collections.abc import Iterable
from pathlib import Path

from benchpub.reading.documents import read_text
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.problems import Place, Problems

PRIVATE_FOLDER = "data/private"
TERMS_FILE = f"{PRIVATE_FOLDER}/terms.txt"
TERMS_VARIABLE = "BENCHPUB_PRIVATE_TERMS"
MARKER_FILE = "data/needs-private-terms.txt"
MARKER_TEXT = f"""\
This study has private terms, which are kept out of git. Commit this file: where it lies, benchpub
refuses to build without {TERMS_FILE} or the variable {TERMS_VARIABLE}.
"""


def read_terms(root: Path) -> list[str]:
    variable = os.environ.get(TERMS_VARIABLE, "").strip()
    # A list with commas, read as one term, would match nothing and protect nobody.
    listed = variable.split(",") if "\n" not in variable else []
    return _terms([*_file_text(root).splitlines(), *variable.splitlines(), *listed])


def add_terms(root: Path, terms: Iterable[str]) -> None:
    """Append the terms that are new, and have git ignore them."""
    make_private_folder(root)
    text = _file_text(root)
    wanted = _terms(" ".join(term.split()).lstrip("# ") for term in terms)
    if new := sorted(set(wanted) - set(_terms(text.splitlines()))):
        lines = "".join(f"{line}\n" for line in [*text.splitlines(), *new])
        draft = root / f"{TERMS_FILE}.new"
        draft.write_text(lines, encoding="utf-8", errors="replace")
        draft.replace((root / TERMS_FILE).resolve())
    if wanted:
        mark_terms_needed(root)


def make_private_folder(root: Path) -> None:
    (root / PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
    if not (ignore := root / PRIVATE_FOLDER / ".gitignore").exists():
        ignore.write_bytes(b"*\n")


def mark_terms_needed(root: Path) -> None:
    if not (root / MARKER_FILE).exists():
        (root / MARKER_FILE).write_bytes(MARKER_TEXT.encode())


def require_terms(root: Path, config: StudyConfig, problems: Problems) -> None:
    """For a study that has no terms here: complain if it was set up with some."""
    if config.privacy.terms_required:
        place, undo = Place(CONFIG_FILE, key="privacy.terms_required"), "remove this key"
    elif (root / MARKER_FILE).exists():
        place, undo = Place(MARKER_FILE), "delete this file"
    else:
        return
    fix = f"Put them in {TERMS_FILE} or the variable {TERMS_VARIABLE}, one a line. If it has none, {undo}."
    problems.error("terms-missing", place, "This study has private terms, but none is set here.", fix)


def _file_text(root: Path) -> str:
    return read_text(root / TERMS_FILE, TERMS_FILE) if os.path.lexists(root / TERMS_FILE) else ""


def _terms(lines: Iterable[str]) -> list[str]:
    """`# ` starts a comment, but `#channel` is a term."""
    return list(
        dict.fromkeys(term for line in lines if (term := line.strip()) and term.split()[0].strip("#"))
    )
