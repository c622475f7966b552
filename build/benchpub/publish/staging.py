"""Builds a site beside its place and swaps it in whole, so that a reader finds the old one or the new."""

import errno
import glob
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchpub.integrity.ownership import carry_over, check_apart, check_replaceable
from benchpub.publish.swap import exchange
from benchpub.reading.changes import file_lock
from benchpub.study.problems import Place, StudyError

LOCK_SECONDS = 600
_MOUNT_POINT = "A mount point cannot be swapped: build into a folder inside it."
_FIXES = {
    errno.ENOSPC: "Free some space and build again.",
    errno.EBUSY: _MOUNT_POINT,
    errno.EXDEV: _MOUNT_POINT,
}


@contextmanager
def staged_site(out: Path, study_root: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes `out` if the block ends without an error."""
    place = Place(str(out))
    # Through a symlink, the folder that it names is replaced, and the link stays.
    out = Path(os.path.realpath(out))
    with _explained(place):
        check_apart(out, study_root.resolve(), place)
        out.parent.mkdir(parents=True, exist_ok=True)
        with (
            file_lock(out.with_name(f".{out.name}.benchpub-lock"), LOCK_SECONDS),
            _workspace(out) as workspace,
        ):
            ours = check_replaceable(out, place)
            staged = workspace / "new"
            staged.mkdir()
            yield staged
            carry_over(out, staged, ours, place)
            _put_in_place(staged, out, workspace / "old")


@contextmanager
def _explained(place: Place) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        message = f"Another build has been writing this site for over {LOCK_SECONDS // 60} minutes."
        raise StudyError.at("out", place, message, "Let it finish, or stop it.") from None
    except OSError as error:
        message = f"The site could not be written: {error.strerror or 'a copy failed'}. Nothing was replaced."
        raise StudyError.at("out", place, message, _FIXES.get(error.errno or 0)) from error


@contextmanager
def _workspace(out: Path) -> Iterator[Path]:
    prefix = f".{out.name}.benchpub-stage-"
    for abandoned in out.parent.glob(f"{glob.escape(prefix)}????????"):
        _tidy(abandoned, out)
    # A new name each time, since the workers of a killed build may still be writing to theirs.
    workspace = Path(tempfile.mkdtemp(prefix=prefix, dir=out.parent))
    try:
        (workspace / ".gitignore").write_bytes(b"*\n")  # What a killed build leaves must not be committed.
        yield workspace
    finally:
        _tidy(workspace, out)


def _tidy(workspace: Path, out: Path) -> None:
    if (workspace / "old").exists() and not out.exists():
        (workspace / "old").rename(out)
    shutil.rmtree(workspace, ignore_errors=True)


def _put_in_place(staged: Path, out: Path, aside: Path) -> None:
    if out.exists():
        staged.chmod(stat.S_IMODE(out.stat().st_mode))
        if exchange(staged, out):
            return
        # If the build ends between these two renames, _tidy brings the old site back.
        out.rename(aside)
    staged.rename(out)
