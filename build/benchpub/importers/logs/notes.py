"""Words the notes that an import writes on runs and verdicts, and tells them from the author's."""

import re

SUMMARY_NOTE = "Totals from a summary, without its detail."
INVALIDATED_NOTE = "It was invalidated in the log."
_INVALIDATED = "Results that were invalidated in the log earn nothing: {} of {}."
_UNANSWERED = "Tasks without a result earn nothing here, but the source's own figure leaves them out."
_PARTIAL = "Some tasks have no result, and a figure that has no worst value to give them leaves them out."
_SENTENCES = "|".join(map(re.escape, (_INVALIDATED, _UNANSWERED, _PARTIAL))).replace(r"\{\}", r"[\d,]+")
_REMARKS = re.compile(f"(?:(?:{_SENTENCES}) ?)+")


def run_note(invalidated: int, results: int, *, source_leaves_out: bool, both_leave_out: bool) -> str | None:
    """Say why a run's score is not the figure that its tool shows, or does not cover all its tasks."""
    remarks = [_INVALIDATED.format(f"{invalidated:,}", f"{results:,}")] if invalidated else []
    return " ".join(remarks + [_UNANSWERED] * source_leaves_out + [_PARTIAL] * both_leave_out) or None


def with_partial_remark(note: object) -> object:
    """Reword an import's remarks for a run whose score now leaves tasks out. Any other note stays."""
    if note and not _REMARKS.fullmatch(str(note)):
        return note
    return f"{str(note or '').replace(_UNANSWERED, '').replace(_PARTIAL, '').strip()} {_PARTIAL}".strip()


def with_unanswered_remark(note: object, *, is_needed: bool) -> object:
    """Add or remove the remark that the source's figure leaves tasks out. Any other note stays."""
    return note if note not in (None, _UNANSWERED) else _UNANSWERED if is_needed else None


def is_shared_note(note: object) -> bool:
    """Tell whether an import wrote this note, and not the author."""
    return note in (SUMMARY_NOTE, INVALIDATED_NOTE) or bool(_REMARKS.fullmatch(str(note)))
