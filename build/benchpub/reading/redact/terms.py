"""Reads and writes the study's private terms, in a folder that keeps them out of git."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from benchpub.reading.documents import read_text
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.problems import Place, Problems

PRIVATE_FOLDER = "data/private"
TERMS_FILE = f"{PRIVATE_FOLDER}/terms.txt"
LEARNT_FILE = f"{PRIVATE_FOLDER}/learnt.txt"
"""Those of the terms that imports added, and that no build has needed."""
NEEDED_FILE = f"{PRIVATE_FOLDER}/learnt-needed.txt"
"""Those that imports added before a build came to need the terms."""
TERMS_VARIABLE = "BENCHPUB_PRIVATE_TERMS"
MARKER_FILE = "data/needs-private-terms.txt"
MARKER_TEXT = f"""\
This study has private terms, which are kept out of git. Commit this file: where it lies, benchpub
refuses to build without {TERMS_FILE} or the variable {TERMS_VARIABLE}.
"""
_NO_TERM_ALONE = re.compile(r"(?i)\W*(inc|ltd|llc|llp|plc|gmbh|co|corp|jr|sr|phd|\d{1,4}|\w)\W*")


def read_terms(root: Path) -> list[str]:
    lines = _terms([*_file_text(root).splitlines(), *os.environ.get(TERMS_VARIABLE, "").splitlines()])
    return _terms(term for line in lines for term in (line, *_listed(line)))


def _listed(line: str) -> list[str]:
    """Split a line that lists several terms, or has quotes or a remark.

    Taken as one term, it would match nothing and protect nobody.
    """
    parts = re.split("[,;]", re.split(r"\s#\s", line)[0])
    bare = (part.strip().strip("\"'“”[]") for part in parts)
    return [term for term in bare if not _NO_TERM_ALONE.fullmatch(term)]


def has_own_terms(root: Path) -> bool:
    """Return whether the author has listed any private terms.

    What an import learnt does not count: it has already removed that from what it wrote.
    """
    learnt = {term for line in _file_text(root, LEARNT_FILE).splitlines() for term in (line, *_listed(line))}
    return bool(set(read_terms(root)) - learnt)


def read_learnt_terms(root: Path) -> set[str]:
    """Return those of the study's terms that an import added, and the author did not."""
    added = {line for file in (LEARNT_FILE, NEEDED_FILE) for line in _file_text(root, file).splitlines()}
    return added and added & set(read_terms(root))


def add_terms(root: Path, terms: Iterable[str]) -> None:
    """Append the terms that are new, and have git ignore them."""
    make_private_folder(root)
    text, known = _file_text(root), set(read_terms(root))
    wanted = _terms(" ".join(term.replace(",", " ").split()).lstrip("# ") for term in terms)
    if new := sorted(set(wanted) - set(_terms(text.splitlines()))):
        lines = "".join(f"{line}\n" for line in [*text.splitlines(), *new])
        draft = root / f"{TERMS_FILE}.new"
        draft.write_text(lines, encoding="utf-8", errors="replace")
        draft.replace((root / TERMS_FILE).resolve())
        with (root / LEARNT_FILE).open("a", encoding="utf-8", errors="replace") as learnt:
            learnt.writelines(f"{term}\n" for term in new if term not in known)
    if has_own_terms(root):
        mark_terms_needed(root)


def make_private_folder(root: Path) -> None:
    (root / PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
    # A full disk leaves the file empty.
    if not (ignore := root / PRIVATE_FOLDER / ".gitignore").exists() or not ignore.stat().st_size:
        ignore.write_bytes(b"*\n")


def mark_terms_needed(root: Path) -> None:
    if not (root / MARKER_FILE).exists():
        if (root / LEARNT_FILE).exists():
            (root / LEARNT_FILE).replace(root / NEEDED_FILE)
        (root / MARKER_FILE).write_bytes(MARKER_TEXT.encode())


def require_terms(root: Path, config: StudyConfig, problems: Problems) -> None:
    """Complain if the study was set up with terms, and has none of its own here."""
    if has_own_terms(root):
        return
    if config.privacy.terms_required:
        place, undo = Place(CONFIG_FILE, key="privacy.terms_required"), "remove this key"
    elif (root / MARKER_FILE).exists():
        place, undo = Place(MARKER_FILE), "delete this file"
    else:
        return
    fix = f"Put them in {TERMS_FILE} or the variable {TERMS_VARIABLE}, one a line. If it has none, {undo}."
    problems.error("terms-missing", place, "This study has private terms, but none is set here.", fix)


def _file_text(root: Path, file: str = TERMS_FILE) -> str:
    return read_text(root / file, file) if os.path.lexists(root / file) else ""


def _terms(lines: Iterable[str]) -> list[str]:
    """Return the terms in a terms file. `# ` starts a comment, but `#channel` is a term."""
    return list(
        dict.fromkeys(term for line in lines if (term := line.strip()) and term.split()[0].strip("#"))
    )
