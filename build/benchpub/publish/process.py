"""Tunes a process that benchpub owns: the command line's, or a worker's."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


class _WithoutPandas:
    """Hides pandas, which pyarrow would import, and which takes longer to load than a small build."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def tune_process(*, collect_garbage: bool) -> None:
    """Make this process faster. Call it before any heavy import.

    A build keeps almost all that it makes and ends soon after, so it need not collect garbage.
    """
    sys.meta_path.insert(0, _WithoutPandas)
    # Starting numpy's matrix threads costs more than they save here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's allocator would keep freed memory for a while, which adds to a large build's peak.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "0")
    # Pydantic would read the metadata of every installed package, to look for its plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A thread that returns from Arrow or zlib would wait 5 ms each time for its turn to go on.
    sys.setswitchinterval(0.0005)
    # Importing makes many objects and no garbage, and by default is interrupted to look for some.
    gc.set_threshold(100_000 if collect_garbage else 0)
    # Python would search every object for garbage several times as it ends, and free them one by one.
    atexit.register(gc.freeze)


def exit_at_once(code: int) -> NoReturn:
    """End the process without freeing its objects one by one, which takes up to a twentieth of a build."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
