"""Keeps a run's working folder and the files of its turns, so that any step can be taken again after a kill.

work/            where the agent and the check run
turns/2/         what was sent (input, prompt.json) and what came back (stdout, stderr, exit.json)
turns/2/before/  a copy of work/, until the turn has ended
turns/2/check/   the same for its check, with the verdicts
interrupted/     turns that were cut off
unsent/          turns that were prepared, and never reached the agent
"""

import hashlib
import os
import re
import shutil
import stat
from itertools import count
from pathlib import Path

from benchpub.reading.changes import write_whole
from benchpub.reading.redact.terms import PRIVATE_FOLDER
from benchpub.study.values import Hint, Model, TurnKind

RUNS_FOLDER = f"{PRIVATE_FOLDER}/runs"


class TurnPrompt(Model):
    """Holds a turn's prompt, as it is saved in prompt.json."""

    kind: TurnKind
    step: str | None
    text: str
    issues: int | None = None
    hints: dict[str, Hint] = {}  # noqa: RUF012 (pydantic copies it)
    """By "rubric/check", how much the prompt gives away."""


class RunFolder:
    """Manages one run's folder, which is laid out as this module's docstring shows."""

    def __init__(self, root: Path, run: str) -> None:
        name = re.sub(r"[^a-z0-9_.-]+", "-", run.lower()).strip(".-")[:60]
        if name != run:
            name += f"~{hashlib.sha256(run.encode()).hexdigest()[:12]}"
        self.path = root / RUNS_FOLDER / name
        self.work = self.path / "work"

    def create(self, template: Path | None) -> None:
        """Make the folder anew. What an earlier run of this id left is kept under another name."""
        if (self.path / "turns").exists():
            _set_aside(self.path, self.path.parent / ".earlier")
        remove_folder(self.path)
        if template:
            _copy(template, self.work)
        self.work.mkdir(parents=True, exist_ok=True)

    def turn(self, number: int) -> Path:
        return self.path / "turns" / str(number)

    def prompt(self, number: int) -> TurnPrompt:
        return TurnPrompt.model_validate_json((self.turn(number) / "prompt.json").read_bytes())

    def begin_turn(self, number: int, prompt: TurnPrompt) -> None:
        """Make a turn's folder in one rename, with its prompt and a copy of the working folder."""
        remove_folder(draft := self.path / "turns" / "draft")
        _copy(self.work, draft / "before")
        write_whole(draft / "input", prompt.text.encode())
        write_whole(draft / "prompt.json", prompt.model_dump_json().encode())
        draft.rename(self.turn(number))

    def undo_turn(self, number: int) -> None:
        """Put the working folder back as it was, so that half a turn gives the model no head start."""
        turn = self.turn(number)
        remove_folder(self.work)
        _copy(turn / "before", self.work)
        was_sent = (turn / "stdout").exists() and not (turn / "exit.json").exists()
        remove_folder(_set_aside(turn, self.path / ("interrupted" if was_sent else "unsent")) / "before")

    def changed_files(self, number: int) -> bool:
        """Tell whether the agent changed a file in this turn. Ask before the turn's check runs."""
        answer = self.turn(number) / "changed"
        if not answer.exists():
            changed = _file_states(self.turn(number) / "before") != _file_states(self.work)
            write_whole(answer, b"yes" if changed else b"no")
        return answer.read_bytes() == b"yes"

    @property
    def interruptions(self) -> int:
        """The number of turns that were sent and then cut off."""
        return len(list(self.path.glob("interrupted/*")))


def remove_folder(path: Path) -> None:
    """Remove a folder if it is there, even one whose parts a tool has made read-only."""
    if path.exists():
        path.chmod(0o700)
        for parent, folders, _ in os.walk(path):
            for folder in (Path(parent, name) for name in folders):
                if not folder.is_symlink():
                    folder.chmod(0o700)
        shutil.rmtree(path)


def _set_aside(path: Path, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    return path.rename(next(new for n in count(1) if not (new := folder / f"{path.name}.{n}").exists()))


def _copy(source: Path, target: Path) -> None:
    def copy_regular(file: str, to: str) -> None:
        if Path(file).is_file():
            shutil.copy2(file, to)

    shutil.copytree(source, target, symlinks=True, copy_function=copy_regular)


def _file_states(root: Path) -> dict[Path, tuple[int, int]]:
    """Return the size and modification time of each regular file in a folder."""
    paths = (Path(parent, name) for parent, _, files in os.walk(root) for name in files)
    found = {path.relative_to(root): path.lstat() for path in paths}
    return {path: (s.st_size, s.st_mtime_ns) for path, s in found.items() if stat.S_ISREG(s.st_mode)}
