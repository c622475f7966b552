"""Starts the author's commands, each under a supervisor, and keeps a second `run` out of the study."""

import datetime as dt
import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchpub.recording.loop.folders import RUNS_FOLDER
from benchpub.study.problems import Place, StudyError

SECONDS_BETWEEN_REPORTS = 30


@dataclass(frozen=True)
class CommandExit:
    """Says how a command ended."""

    code: int | None
    """None if it ran out of time."""
    started: float
    seconds: float

    @property
    def started_at(self) -> dt.datetime:
        return dt.datetime.fromtimestamp(self.started, dt.UTC)

    @property
    def ended_at(self) -> dt.datetime:
        return self.started_at + dt.timedelta(seconds=self.seconds)


def read_exit(folder: Path) -> CommandExit | None:
    """Return how the folder's command ended, or None if it was interrupted or never began."""
    path = folder / "exit.json"
    return CommandExit(**json.loads(path.read_bytes())) if path.exists() else None


def last_error_line(folder: Path) -> str:
    """Return a sentence that quotes the last line of a command's standard error, or nothing."""
    lines = (folder / "stderr").read_bytes().decode(errors="replace").strip().splitlines()
    return f"The last line of its standard error was {lines[-1][:300]!r}." if lines else ""


@dataclass(frozen=True)
class Launcher:
    """Runs the author's commands, each under a supervisor process."""

    lock: int
    """A locked file that each supervisor holds until its processes are gone."""

    def execute(
        self,
        command: str,
        folder: Path,
        *,
        cwd: Path,
        variables: Mapping[str, str],
        seconds: float,
        report: Callable[[str], None],
    ) -> CommandExit:
        """Run a shell command on the folder's `input`, and leave its `stdout` and `stderr` there."""
        program = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
        supervisor = subprocess.Popen(
            [*program, command, str(folder), str(seconds), str(self.lock)],
            cwd=cwd,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[self.lock],
            start_new_session=True,
        )
        try:
            waited = 0
            while not _ends_within(supervisor, SECONDS_BETWEEN_REPORTS):
                report(f"still working after {(waited := waited + SECONDS_BETWEEN_REPORTS)} s")
        finally:
            supervisor.communicate()
        if ending := read_exit(folder):
            return ending
        message = "The process that watches over a command was stopped."
        raise StudyError.at("interrupted", Place(RUNS_FOLDER), message, "Use `benchpub run` again to resume.")


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


@contextmanager
def exclusive_launcher(root: Path) -> Iterator[Launcher]:
    """Yield a launcher, and refuse a second `benchpub run` in this study until the block ends.

    It first waits for any commands that a killed `benchpub run` left behind.
    """
    (folder := root / RUNS_FOLDER).mkdir(exist_ok=True)
    with (folder / ".run.lock").open("a") as own, (folder / ".commands.lock").open("a") as shared:
        try:
            fcntl.flock(own, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "Another `benchpub run` is at work in this study."
            raise StudyError.at("busy", Place(RUNS_FOLDER), message, "Wait for it, or stop it.") from None
        fcntl.flock(shared, fcntl.LOCK_EX)
        yield Launcher(shared.fileno())
