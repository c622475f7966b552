"""Turn private benchmark measurements into a public report that anyone can check."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Built",
    "Imported",
    "Problem",
    "QuestionError",
    "Recorder",
    "Results",
    "StudyError",
    "Verification",
    "build",
    "check",
    "import_results",
    "load",
    "verify",
]

if TYPE_CHECKING:
    from benchpub.api import (
        Built,
        Imported,
        Problem,
        QuestionError,
        Recorder,
        Results,
        StudyError,
        Verification,
        build,
        check,
        import_results,
        load,
        verify,
    )
else:

    def __getattr__(name: str) -> object:
        # On first use, so that the command line starts without Arrow.
        if name in __all__:
            return getattr(import_module("benchpub.api"), name)
        raise AttributeError(f"module 'benchpub' has no attribute {name!r}")
