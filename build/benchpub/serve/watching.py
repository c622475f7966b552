"""Runs the server, and hands each save to the `Rebuilder`."""

import threading
from collections.abc import Collection
from pathlib import Path

from watchfiles import watch

from benchpub.reading.redact.terms import PRIVATE_FOLDER, TERMS_FILE
from benchpub.serve.server import Server
from benchpub.study.config import CONFIG_FILE
from benchpub.study.loaded import PAGES_FOLDER
from benchpub.study.look import LOOK_FILE
from benchpub.study.problems import Place, StudyError

WATCHED = ("data", PAGES_FOLDER, "assets", LOOK_FILE)
QUIET_MS = 25
"""An editor's save is several changes. They count as one until none has come for this long."""


def serve(root: Path, server: Server, stop: threading.Event | None = None) -> None:
    """Serve the study until `stop` is set or the user interrupts. `root` is a resolved path."""
    threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    try:
        _watch(root, server, stop)
    except OSError as error:
        raise StudyError.at(
            "unwatchable", Place("."), f"The study's folder cannot be watched: {error}"
        ) from None
    finally:
        server.shutdown()
        server.server_close()
        server.rebuilder.close()


def _watch(root: Path, server: Server, stop: threading.Event | None) -> None:
    rebuilder = server.rebuilder
    batches = watch(
        root,
        watch_filter=None,
        step=QUIET_MS,
        stop_event=stop,
        rust_timeout=2 * QUIET_MS,
        yield_on_timeout=True,
        raise_interrupt=False,
        ignore_permission_denied=True,
    )
    # The first build starts once the watch has, so that no save falls between the two.
    next(batches, None)
    rebuilder.handle_save([CONFIG_FILE])
    for batch in batches:
        changed = (Path(path).relative_to(root).as_posix() for _, path in batch)
        if saved := [path for path in changed if _is_input(path, rebuilder.study_files)]:
            rebuilder.handle_save(saved)


def _is_input(path: str, study_files: Collection[str]) -> bool:
    if path == TERMS_FILE or path in study_files:
        return True
    # A build writes its report to the private folder, and editors keep hidden copies.
    parts = path.split("/")
    is_ignored = "/".join(parts[:2]) == PRIVATE_FOLDER or parts[-1].startswith((".", "~$"))
    return parts[0] in WATCHED and not is_ignored
