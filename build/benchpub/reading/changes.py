"""Changes several files in a study's data/ as one step, even if the process is killed on the way.

The new files are written to a temporary folder. Renaming that folder makes the change binding: from then on,
whichever command reads the study next moves the remaining files into place first.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from benchpub.hashing import digest_file
from benchpub.reading import limits
from benchpub.reading.redact.terms import PRIVATE_FOLDER, make_private_folder
from benchpub.study.problems import Place, Problems, StudyError

BACKUPS = f"{PRIVATE_FOLDER}/before-import"
UNFINISHED = "data/.import-draft"
PENDING = "data/.import-pending"
_REMOVAL = ".remove"
"""An empty pending file with this suffix stands for the removal of the file that it is named after."""


@contextmanager
def study_lock(root: Path) -> Iterator[None]:
    """Hold the lock under which a process may change the study."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(root))).hexdigest()[:16]
    with file_lock(Path(tempfile.gettempdir()) / f"benchpub-import-{name}.lock"):
        yield


@contextmanager
def file_lock(path: Path, seconds: float = -1) -> Iterator[None]:
    """Hold a lock that leaves no file behind. Raise TimeoutError after so many seconds, if they are given."""
    from filelock import FileLock

    with FileLock(path, timeout=seconds):
        try:
            yield
        finally:
            # Removed while it is held, so that a waiting process sees the file gone and makes another.
            with suppress(OSError):
                path.unlink()


def back_up(root: Path, path: Path) -> str:
    """Copy a file to the folder that is neither published nor tracked, and return the copy's name."""
    copy = f"{BACKUPS}/{path.stem}-{digest_file(path).sha256[:8]}{path.suffix}"
    make_private_folder(root)
    write_whole(root / copy, path.read_bytes())
    return copy


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a kill never leaves a part of it. The caller holds the lock."""
    path.parent.mkdir(exist_ok=True)
    _write(partial := path.with_name(".partial"), data)
    partial.replace(path)


def prepare_change(root: Path, files: Mapping[str, bytes], removed: Iterable[str]) -> None:
    """Make a change binding, or raise with the study as it was. The caller holds the lock."""
    unfinished = root / UNFINISHED
    shutil.rmtree(unfinished, ignore_errors=True)
    try:
        unfinished.mkdir()
        for file, data in {**files, **{f"{file}{_REMOVAL}": b"" for file in removed}}.items():
            _write(unfinished / Path(file).name, data)
        unfinished.rename(root / PENDING)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def apply_change(root: Path, *, with_backups: bool = False) -> None:
    """Move the pending files into place. Every step can be taken again. The caller holds the lock."""
    limits.check_inside(root, PENDING)
    try:
        # Removals come first: where case is ignored, the old Runs.csv and the new runs.csv are one file.
        for pending in sorted((root / PENDING).iterdir(), key=lambda path: (path.suffix != _REMOVAL, path)):
            path = root / "data" / pending.name.removesuffix(_REMOVAL)
            if with_backups and path.is_file():
                back_up(root, path)
            if pending.suffix == _REMOVAL:
                path.unlink(missing_ok=True)
                pending.unlink()
            else:
                pending.replace(path)
        (root / PENDING).rmdir()
    except OSError as error:
        message = f"A change to the tables is half done, and cannot be completed: {error.strerror}."
        fix = "Once the study can be written to, the next command completes it."
        raise StudyError.at("import-pending", Place(PENDING), message, fix) from None


def has_pending_change(root: Path) -> bool:
    return os.path.lexists(root / PENDING)


def complete_interrupted_change(root: Path, problems: Problems) -> None:
    """Complete what a killed command began. The caller holds the lock."""
    if has_pending_change(root):
        # The author may have edited a file since.
        apply_change(root, with_backups=True)
        message = f"A change was interrupted, and is now complete. The files it replaced are in {BACKUPS}."
        problems.note("import-completed", Place("data"), message)


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
