"""Shares numbered jobs between this process and forked copies of it, which inherit the report for free."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from itertools import chain
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized
from typing import TypeVar

T = TypeVar("T")
Work = Callable[[Iterator[int]], T]
MOST_WORKERS = 8


def usable_cores() -> int:
    """Forking is unsafe on macOS and beside other threads, and absent on Windows."""
    if sys.platform != "linux" or threading.active_count() > 1 or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), MOST_WORKERS)


def share(work: Work[T], jobs: int, workers: int) -> list[T]:
    """Call `work` once in each worker, with the jobs that it gets to. Job 0 is always this process's."""
    if workers < 2:
        return [work(iter(range(jobs)))]
    context = multiprocessing.get_context("fork")
    counter = context.Value("q", 1)
    children = []
    try:
        for _ in range(workers - 1):
            receiver, sender = context.Pipe(duplex=False)
            child = context.Process(
                target=_work_and_send, args=(work, _claim(counter, jobs, os.getpid()), receiver, sender)
            )
            child.start()
            sender.close()
            children.append((child, receiver))
        return [work(chain([0], _claim(counter, jobs, None))), *(_result(pipe) for _, pipe in children)]
    finally:
        for child, _ in children:
            child.kill()
            child.join()


def _claim(counter: "Synchronized[int]", jobs: int, parent: int | None) -> Iterator[int]:
    # A worker whose build was killed stops by itself, even if the build died holding the lock.
    while parent in (None, os.getppid()):
        if counter.get_lock().acquire(timeout=1):
            job = counter.value
            counter.value = job + 1
            counter.get_lock().release()
            if job >= jobs:
                return
            yield job


def _work_and_send(work: Work[T], jobs: Iterator[int], receiver: Connection, sender: Connection) -> None:
    receiver.close()
    try:
        try:
            sender.send(work(jobs))
        except Exception as error:
            sender.send(error)
    finally:
        os._exit(0)


def _result(pipe: "Connection[object, T | Exception]") -> T:
    try:
        result = pipe.recv()
    except EOFError:
        raise OSError(0, "a worker was killed, perhaps for lack of memory") from None
    if isinstance(result, Exception):
        raise result
    return result
