"""Keeps what is served in step with the study.

A saved page is shown at once from the last report. Every save also leads to a whole build, in its own
thread, and a further save abandons that.
"""

import threading
import traceback
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from benchpub.reading.redact.terms import TERMS_FILE
from benchpub.serve.memory_site import MemorySite, SupersededError, build_in_memory
from benchpub.study.loaded import PAGES_FOLDER
from benchpub.study.problems import Place, Problem, StudyError

PAUSE_AFTER_PROSE = 1.0
"""Seconds without a save before a whole build. An author who is still typing needs the processor more."""


class Preview(NamedTuple):
    """Holds what the server shows: a site, and the problems of the latest build."""

    memory_site: MemorySite | None = None
    """The last site that built without an error."""
    problems: tuple[Problem, ...] = ()
    inputs: int = 0
    """Counts changes to anything but prose, which may alter a page's images or styles and not the page."""

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


class Rebuilder:
    """Builds the study again after each save, and holds the result for the server's threads."""

    def __init__(self, root: Path, announce: Callable[[Preview], None]) -> None:
        self._root, self._announce = root, announce
        self.changed = threading.Condition()
        self.shown: Preview | None = None
        """None until a build has ended."""
        self._saves = self._inputs = 0
        self._reusable: MemorySite | None = None
        """The last built site, as long as nothing but prose has changed since."""
        self._building = threading.Lock()

    @property
    def study_files(self) -> Collection[str]:
        """The paths of the files that the shown site was made from, such as its images."""
        memory_site = self.shown and self.shown.memory_site
        if not memory_site:
            return ()
        return {*memory_site.prepared.report.study.files, *memory_site.prepared.theme.look.inputs}

    def handle_save(self, saved: Collection[str]) -> None:
        """Rebuild after a save. `saved` are paths in the study. Call this from one thread only."""
        with self.changed:
            self._saves += 1
            if not all(
                path.startswith(f"{PAGES_FOLDER}/") and path not in self.study_files for path in saved
            ):
                self._reusable, self._inputs = None, self._inputs + 1
            if TERMS_FILE in saved:
                self.shown = None  # What passed the leak scan under the old terms may not pass it now.
        pause = PAUSE_AFTER_PROSE if self._show_prose() else 0
        timer = threading.Timer(pause, self._build, [self._saves])
        timer.daemon = True
        timer.start()

    def close(self) -> None:
        """Abandon any build, and wait for it: libraries crash if Python exits while a thread is in them."""
        with self.changed:
            self._saves += 1
        with self._building:
            pass

    def _show_prose(self) -> bool:
        """Show the saved pages with the last build's figures, and return whether that could be done."""
        try:
            memory_site = self._reusable and self._reusable.with_fresh_prose()
        except StudyError as error:
            return self._show(self._saves, None, error.problems)
        return memory_site is not None and self._show(self._saves, memory_site, memory_site.problems)

    def _build(self, saves: int) -> None:
        """Build the whole site, unless the study has been saved again since save number `saves`."""
        with self._building:
            if saves != self._saves:
                return
            try:
                memory_site = build_in_memory(self._root, lambda: saves == self._saves)
                is_shown = self._show(saves, memory_site, memory_site.problems)
            except SupersededError:
                return
            except StudyError as error:
                is_shown = self._show(saves, None, error.problems)
            except Exception:
                # Otherwise the page would go on showing old figures as if they were current.
                traceback.print_exc()
                fault = Problem(
                    "error", "fault", Place("benchpub"), "The build failed. The terminal says why."
                )
                is_shown = self._show(saves, None, [fault])
            if is_shown and self.shown:
                self._announce(self.shown)

    def _show(self, saves: int, memory_site: MemorySite | None, problems: Collection[Problem]) -> bool:
        """Make a result the one that is served, and return True, unless the study has been saved again."""
        with self.changed:
            if saves != self._saves:
                return False
            self._reusable = memory_site or self._reusable
            self.shown = Preview(
                memory_site or (self.shown.memory_site if self.shown else None), tuple(problems), self._inputs
            )
            self.changed.notify_all()
            return True
