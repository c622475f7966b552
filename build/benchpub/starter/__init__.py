"""Starts a new study: a small example to edit, and the files that keep any study safe in git."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from benchpub.export.json_schemas import study_schema
from benchpub.reading.changes import has_pending_change
from benchpub.reading.look.settings import STARTER
from benchpub.study.config import CONFIG_FILE
from benchpub.study.look import LOOK_FILE
from benchpub.study.problems import Place, StudyError

_HERE = Path(__file__).parent
# Stored under other names, so that git does not obey them here.
_SUPPORT = {
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    "data/private/.gitignore": "private.gitignore",
}


class StartedStudy(NamedTuple):
    written: list[str]
    kept: list[str]
    """Files of the same name that were there already."""


def start_study(root: Path) -> StartedStudy:
    """Write a new study. One that exists gains only the support files that it lacks."""
    files = dict(_support_files())
    try:
        if not (root / CONFIG_FILE).exists() and not has_pending_change(root):
            files |= _example_for(root)
        written = [path for path, data in files.items() if _create(root / path, data)]
    except OSError as error:
        raise StudyError.at(
            "unwritable", Place(str(root)), f"It cannot be written: {error.strerror}."
        ) from None
    if not written:
        raise StudyError.at("exists", Place(CONFIG_FILE), "A study is already here, so nothing was changed.")
    return StartedStudy(written, [path for path in files if path not in written])


def _example_for(root: Path) -> dict[str, bytes]:
    """Return the example's files, and refuse a folder that already has tables or any of them."""
    folder = _HERE / "example"
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in sorted(folder.rglob("*.*"))}
    tables = (path.relative_to(root).as_posix() for path in sorted(root.glob("data/[!.]*.*")))
    if taken := [*tables, *(path for path in files if (root / path).exists())]:
        message = "This file is already here, and made-up example data must not mix with it."
        fix = f"Choose an empty folder, or write {CONFIG_FILE} with the line `format: 1` and run this again."
        raise StudyError.at("exists", Place(taken[0]), message, fix)
    return files


def _support_files() -> Iterator[tuple[str, bytes]]:
    for path, stored in _SUPPORT.items():
        yield path, (_HERE / "support" / stored).read_bytes()
    workflow = (_HERE / "support/pages.yml").read_bytes()
    yield ".github/workflows/pages.yml", workflow.replace(b"INSTALLED_FROM", _public_source().encode())
    yield LOOK_FILE, STARTER.encode()
    yield "study.schema.json", study_schema()


def _public_source() -> str:
    """Return the commit that this copy came from (PEP 610), unless its address is local or has a login."""
    origin = json.loads(distribution("benchpub").read_text("direct_url.json") or "{}")
    source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else ""
    return source if re.fullmatch(r"git\+https://[\w./:~-]+@[0-9a-f]+", source) else ""


def _create(path: Path, data: bytes) -> bool:
    """Write a file unless it exists, and return whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        return False
    except OSError:
        # A later call would take a half-written file for the author's, and keep it.
        path.unlink(missing_ok=True)
        raise
    return True
