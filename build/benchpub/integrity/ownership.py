"""Ensures that a build deletes only what an earlier build listed in its manifest."""

import os
import shutil
from collections.abc import Set
from pathlib import Path

from benchpub.integrity.manifest import MANIFEST, SEAL_FILES, parse_manifest
from benchpub.integrity.sites.folder import SiteFolder
from benchpub.study.problems import Place, StudyError, first_few

SOURCE_FOLDERS = ("data", "site_src", "assets")
HOSTING_FILES = frozenset(
    {".git", ".gitattributes", ".gitignore", ".github", ".gitlab-ci.yml", ".nojekyll", "CNAME", "robots.txt"}
    | {".htaccess", ".well-known", "_headers", "_redirects", ".netlify", "netlify.toml", ".vercel"}
    | {"vercel.json", "README.md", "LICENSE"}
)
"""At a site's root, these belong to its host or repository, and pass from one build to the next.

`build` keeps them, and `verify` does not count them as extra files.
"""
FILES_NAMED = 5
_ELSEWHERE = "Choose another folder with --out."


def is_file_manager_file(path: str) -> bool:
    """Return whether a file manager left this file, as it does in any folder that it shows or copies."""
    name = path.rpartition("/")[2]
    return name in (".DS_Store", "Thumbs.db", "desktop.ini") or name.startswith("._")


def check_apart(out: Path, study_root: Path, place: Place) -> None:
    """Refuse an output folder that holds the study, or lies in one of its source folders."""
    if study_root.is_relative_to(out):
        raise StudyError.at("out", place, "The site would replace the study itself.", _ELSEWHERE)
    for name in SOURCE_FOLDERS:
        if out.is_relative_to((study_root / name).resolve()):
            raise StudyError.at("out", place, f"The site would lie in the study's {name} folder.", _ELSEWHERE)


def check_replaceable(out: Path, place: Place) -> Set[str]:
    """Refuse an output folder with files that no build wrote, and return those that the last one did."""
    if not out.exists() or (out.is_dir() and all(map(_may_precede_a_site, out.iterdir()))):
        return frozenset()
    try:
        ours = parse_manifest((out / MANIFEST).read_bytes()).files.keys() | SEAL_FILES
    except (OSError, StudyError):
        message = f"This is not a site that benchpub made (it has no valid {MANIFEST}), so it is left alone."
        raise StudyError.at(
            "out", place, message, "Choose another folder with --out, or remove it."
        ) from None
    _refuse_unlisted_files(out, ours, place)
    return ours


def carry_over(out: Path, staged: Path, ours: Set[str], place: Place) -> None:
    """Give the new site the old one's hosting files, leaving the old one whole."""
    if not out.exists():
        return
    _refuse_unlisted_files(out, ours, place)
    for name in sorted(HOSTING_FILES - ours):
        source, target = out / name, staged / name
        if not os.path.lexists(source):
            continue
        if target.exists():
            message = f"The new site would replace {name}, which benchpub did not put there."
            raise StudyError.at("out", place, message, "Move it away.")
        if source.is_dir() and not source.is_symlink():
            shutil.copytree(source, target, symlinks=True)
        else:
            shutil.copy2(source, target, follow_symlinks=False)


def _may_precede_a_site(entry: Path) -> bool:
    """Return whether a folder that holds this still counts as empty, as a new gh-pages worktree does."""
    return entry.name in HOSTING_FILES or (is_file_manager_file(entry.name) and entry.is_file())


def _refuse_unlisted_files(out: Path, ours: Set[str], place: Place) -> None:
    """Refuse a folder with files that no build wrote.

    Deleting such a file would lose it, and keeping it would publish it unchecked.
    """
    unlisted = SiteFolder(out, HOSTING_FILES).contents.keys() - ours
    if foreign := sorted(path for path in unlisted if not is_file_manager_file(path)):
        names = first_few(list(map(repr, foreign)), FILES_NAMED)
        message = f"The old site holds files that benchpub did not put there, so it is left alone: {names}."
        raise StudyError.at("out", place, message, "Move them away, or choose another folder with --out.")
