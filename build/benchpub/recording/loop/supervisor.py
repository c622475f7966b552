"""Runs one command for `benchpub run`, writes down how it ended, and leaves none of its processes behind.

It is a program of its own, so that it outlives a benchpub that is killed. It learns of that when its standard
input closes. It imports only the standard library, so that it starts quickly.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

SECONDS_TO_FINISH = 0.5
SECONDS_TO_STOP = 1.0
_PR_SET_CHILD_SUBREAPER = 36
# This shell leads the command's process group, and kills the group if the supervisor itself is killed.
_GROUP_LEADER = "trap '' HUP INT TERM; read line; kill -s KILL 0"


def supervise(command: str, folder: Path, seconds: float, lock: int) -> None:
    """Run a command on the folder's `input`. Unless it is interrupted, write the folder's `exit.json`."""
    if sys.platform == "linux":
        # A process that leaves the group and loses its parent then becomes our child, and can be found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    woken, abandoned = threading.Event(), threading.Event()
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(1))
    leader = subprocess.Popen(
        _GROUP_LEADER, shell=True, stdin=subprocess.PIPE, process_group=0, pass_fds=[lock]
    )
    process = None
    try:
        with (
            (folder / "input").open("rb") as stdin,
            (folder / "stdout").open("wb") as stdout,
            (folder / "stderr").open("wb") as stderr,
        ):
            started, clock = time.time(), time.monotonic()
            process = subprocess.Popen(
                command, shell=True, stdin=stdin, stdout=stdout, stderr=stderr, process_group=leader.pid
            )
            _set_events_after(process.wait, woken)
            _set_events_after(lambda: os.read(0, 1), abandoned, woken)
            timed_out = not woken.wait(seconds)
            if not timed_out and os.fstat(stdout.fileno()).st_size:
                # An agent that has printed its reply has been paid, and is about to exit.
                _wait(process, SECONDS_TO_FINISH)
            code, elapsed = process.returncode, time.monotonic() - clock
            # A signal that kills both the command and benchpub, as at shutdown, is not a crash of the agent.
            killed_with_us = code and not 0 < code <= 128 and abandoned.wait(SECONDS_TO_FINISH)
            if timed_out or (code is not None and not killed_with_us):
                _write_exit(folder, {"code": code, "started": started, "seconds": elapsed}, stdout)
    finally:
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        _end_processes(leader.pid, process)


def _set_events_after(wait: Callable[[], object], *events: threading.Event) -> None:
    def watch() -> None:
        wait()
        for event in events:
            event.set()

    threading.Thread(target=watch, daemon=True).start()


def _wait(process: subprocess.Popen[bytes], seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)


def _write_exit(folder: Path, ending: object, stdout: IO[bytes]) -> None:
    os.fsync(stdout.fileno())
    with (partial := folder / "exit.partial").open("w") as file:
        json.dump(ending, file)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(folder / "exit.json")


def _end_processes(group: int, process: subprocess.Popen[bytes] | None) -> None:
    """Stop the command's process group, and then any process that left it."""
    if process and process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGTERM)
        # The shell dies at once, but what it started may need a moment, as to stop a container.
        deadline = time.monotonic() + SECONDS_TO_STOP
        while time.monotonic() < deadline and (process.returncode is None or _living_children() - {group}):
            time.sleep(0.02)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            for child in _living_children():
                with suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)
            os.wait()


def _living_children() -> set[int]:
    found = set()
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (path / "stat").read_bytes().rpartition(b")")[2].split()[:2] or (b"Z", b"0")
            if int(parent) == os.getpid() and state != b"Z":
                found.add(int(path.name))
    return found


if __name__ == "__main__":
    supervise(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
