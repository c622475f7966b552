"""Shares numbered jobs between this process and others.

Workers are spawned, never forked. Arrow, BLAS and OCR keep native threads that cannot be stopped, and a
fork would copy the locks that they hold. This module imports none of those, so that workers can load them
while the build does.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from benchpub.publish.process import tune_process
from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess
    from multiprocessing.sharedctypes import Synchronized

T = TypeVar("T")
MOST_PROCESSES = 4
"""Each holds a whole report, and more would add much memory for little speed."""
BYTES_WORTH_A_WORKER = 150_000
"""About as many runs as are worth a worker take this much room in a table."""
_LOCK_SECONDS = 1


def usable_cores() -> int:
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing and multiprocessing.current_process().daemon:  # Such a process may have no children.
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST_PROCESSES)


class Workers:
    """Holds a build's other processes, and ends them when its `with` block does."""

    def __init__(self) -> None:
        self._running: list[tuple[BaseProcess, Connection]] = []
        self._next_job: Synchronized[int] | None = None

    @classmethod
    def for_source(cls, source: Path) -> Self:
        """Start as many as the size of a study's tables suggests. That of a lone table says too little."""
        workers, size = cls(), 0
        with suppress(OSError):  # Reading explains what is wrong with the source.
            size = sum(
                file.stat().st_size for name in ("runs", "scores") for file in source.glob(f"data/{name}.*")
            )
        workers.resize(min(usable_cores() - 1, size // BYTES_WORTH_A_WORKER))
        return workers

    def __len__(self) -> int:
        return len(self._running)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resize(0)

    def resize(self, count: int) -> None:
        """Start or end workers until there are so many."""
        while len(self) > count:
            process, connection = self._running.pop()
            process.kill()
            process.join()
            connection.close()
        while len(self) < count:
            context = import_module("multiprocessing").get_context("spawn")
            self._next_job = self._next_job or context.Value("q", 0)
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._next_job), daemon=True)
            with _main_module_hidden():
                process.start()
            theirs.close()
            self._running.append((process, ours))

    def prepare(self, make: Callable[[], object]) -> None:
        """Have each worker call `make` now, and keep the result for `share`."""
        self._send(make)

    def share(
        self, here: Callable[[Iterator[int]], T], elsewhere: Callable[[Any, Iterator[int]], T], jobs: int
    ) -> list[T]:
        """Call `here` in this process and `elsewhere` in each worker, each with the jobs that it gets to.

        `elsewhere` also gets what was prepared, and must pickle, as must its result. What it raises is raised
        here. A killed worker is a StudyError. The workers have ended when this returns.
        """
        if not (self._running and self._next_job):
            return [here(iter(range(jobs)))]
        busy, results = [connection for _, connection in self._running], []

        def collect(*, wait: bool = False) -> None:
            for connection in [each for each in busy if wait or each.poll()]:
                busy.remove(connection)
                results.append(_result(connection))

        try:
            self._send((elsewhere, jobs))
            own = here(_claim(self._next_job, jobs, collect))
            collect(wait=True)
        finally:
            self.resize(0)  # None may still write while a failed build's folder is removed.
        return [own, *results]

    def _send(self, message: object) -> None:
        packed = _packed(message) if self._running else b""
        for _, connection in self._running:
            with suppress(OSError):  # `share` reports a worker that has gone.
                connection.send_bytes(packed)


def _result(connection: "Connection") -> Any:
    try:
        result = connection.recv()
    except (EOFError, OSError):
        message = "A worker was killed, perhaps for lack of memory, so the site could not be made."
        raise StudyError.at("worker", Place("site"), message) from None
    if isinstance(result, Exception):
        raise result
    return result


def _packed(message: object) -> bytes:
    """Pickle and compress a message, which may hold large tables."""
    import pyarrow as pa

    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "lz4") as stream:
        pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    return bytes(sink.getvalue())


def _unpacked(packed: bytes) -> Any:
    import pyarrow as pa

    with pa.CompressedInputStream(pa.BufferReader(packed), "lz4") as stream:
        return pickle.load(stream)


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep new workers from running the caller's script again, which need not guard its call of `build`."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _claim(counter: "Synchronized[int]", jobs: int, look: Callable[[], None] = lambda: None) -> Iterator[int]:
    while True:
        look()
        # A worker may be killed while it holds the lock, so look at the others again before long.
        if counter.get_lock().acquire(timeout=_LOCK_SECONDS):
            job = counter.value
            counter.value = job + 1
            counter.get_lock().release()
            if job >= jobs:
                return
            yield job


def _serve(connection: "Connection", counter: "Synchronized[int]") -> None:
    """Be a worker: load benchpub, prepare, do jobs, and send back the result."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The build answers Ctrl-C for all.
    messages: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(connection, messages), daemon=True).start()
    tune_process(collect_garbage=False)
    try:
        import_module("benchpub.publish.contents")
        prepared = _unpacked(messages.get())()
        work, jobs = _unpacked(messages.get())
        connection.send(work(prepared, _claim(counter, jobs)))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        connection.send(error)
    os._exit(0)


def _listen(connection: "Connection", messages: SimpleQueue[bytes]) -> None:
    """Take messages at once, so that the build never waits to send. End the worker if the build has ended."""
    with suppress(EOFError, OSError):
        while True:
            messages.put(connection.recv_bytes())
    os._exit(1)
