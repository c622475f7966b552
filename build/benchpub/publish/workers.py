"""Shares numbered jobs between this process and others.

Workers are new interpreters. A fork would copy the locks that Arrow's and OCR's native threads hold, and
`multiprocessing` would run the caller's script again, and import modules from the current folder, which may
be a stranger's study. This module loads no large library, so workers can load theirs while the build does.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Self, TypeVar

from benchpub.publish.process import tune_process
from benchpub.study.problems import Place, StudyError

T = TypeVar("T")
MOST_PROCESSES = 4
"""Each holds a whole report, and more would add much memory for little speed."""
BYTES_WORTH_A_WORKER = 150_000
"""About as many runs as are worth a worker take this much room in a table."""
_NEXT_JOB = "next job"
# The path is set after Python has started, so that no `sitecustomize` on it is run.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST_PROCESSES)


class Workers:
    """Holds a build's other processes, and ends them when its `with` block does."""

    def __init__(self) -> None:
        self._running: list[subprocess.Popen[bytes]] = []

    @classmethod
    def for_source(cls, source: Path) -> Self:
        """Start as many as the size of a study's tables suggests. That of a lone table says too little."""
        workers, size = cls(), 0
        with suppress(OSError):  # Reading explains what is wrong with the source.
            tables = (file for name in ("runs", "scores") for file in source.glob(f"data/{name}.*"))
            size = sum(file.stat().st_size for file in tables)
        workers.resize(min(usable_cores() - 1, size // BYTES_WORTH_A_WORKER))
        return workers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resize(0)

    def resize(self, wanted: int) -> None:
        """Start or end workers until there are so many."""
        while len(self._running) > wanted:
            # Leaving the block closes the pipes and waits for the process.
            with suppress(BrokenPipeError), self._running.pop() as process:
                process.kill()
        while len(self._running) < wanted:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *_import_path()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # The build answers Ctrl-C for all.
            )
            self._running.append(process)

    def prepare(self, make: Callable[[], object]) -> None:
        """Have each worker call `make` now, and keep the result for `share`."""
        self._send_to_all(make)

    def share(
        self, here: Callable[[Iterator[int]], T], elsewhere: Callable[[Any, Iterator[int]], T], jobs: int
    ) -> list[T]:
        """Call `here` in this process and `elsewhere` in each worker, each with the jobs that it gets to.

        `elsewhere` also gets what was prepared, and must pickle, as must its result. What it raises is raised
        here. A killed worker is a StudyError. No worker is running when this returns.
        """
        numbers = count()
        self._send_to_all((elsewhere, jobs))
        with ThreadPoolExecutor() as threads:
            try:
                others = [threads.submit(_attend, process, numbers) for process in self._running]
                return [here(_own_jobs(numbers, jobs, others)), *(other.result() for other in others)]
            finally:
                for process in self._running:  # None may still write while a failed build is removed.
                    process.kill()
                    process.wait()

    def _send_to_all(self, message: object) -> None:
        packed = _packed(message) if self._running else b""
        for process in self._running:
            _send(packed, process.stdin)


def _import_path() -> list[str]:
    """Return where this process finds modules, without the empty entry that stands for the current folder."""
    named = (entry for entry in sys.path if entry and isinstance(entry, str))
    return [*named, str(Path(__file__).parents[2])]  # benchpub itself may have come from that folder.


def _own_jobs(numbers: Iterator[int], jobs: int, others: list[Future[Any]]) -> Iterator[int]:
    for number in takewhile(jobs.__gt__, numbers):
        for other in filter(Future.done, others):
            other.result()  # A worker's failure ends the build at once.
        yield number


def _attend(process: "subprocess.Popen[bytes]", numbers: Iterator[int]) -> Any:
    """Give a worker the number of a job whenever it asks, and return its result."""
    assert process.stdout
    try:
        while (answer := pickle.load(process.stdout)) == _NEXT_JOB:
            _send(next(numbers), process.stdin)
    except (EOFError, pickle.UnpicklingError):
        process.kill()
        code = process.wait()
        cause = "was killed, perhaps for lack of memory" if code < 0 else f"ended with exit code {code}"
        message = f"A worker {cause}, so the site could not be made."
        raise StudyError.at("worker", Place("site"), message) from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _send(message: object, pipe: IO[bytes] | None) -> None:
    assert pipe
    with suppress(OSError):  # Whoever reads from a process that has gone reports it.
        pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        pipe.flush()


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


def _serve() -> None:
    """Be a worker: load benchpub, prepare, do jobs, and send back the result."""
    messages: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages,), daemon=True).start()
    to_build = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the messages.
    tune_process(collect_garbage=False)

    def ask() -> Iterator[int]:
        while True:
            _send(_NEXT_JOB, to_build)
            yield messages.get()

    try:
        import_module("benchpub.publish.contents")
        prepared = _unpacked(messages.get())()
        work, jobs = _unpacked(messages.get())
        _send(work(prepared, takewhile(jobs.__gt__, ask())), to_build)
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        _send(error, to_build)
    os._exit(0)


def _listen(messages: SimpleQueue[Any]) -> None:
    """Take messages at once, so that the build never waits to send. End the worker if the build has ended."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(sys.stdin.buffer))
    os._exit(1)
