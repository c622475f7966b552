"""Writes a correction prompt from a check's findings, giving away no more than the declared hint level."""

from collections.abc import Sequence
from typing import get_args

from benchpub.recording.loop.findings import CheckResult
from benchpub.recording.loop.folders import TurnPrompt
from benchpub.study.experiment import Protocol
from benchpub.study.values import Hint

HINT_LEVELS: tuple[Hint, ...] = get_args(Hint)
MOST_CHARACTERS = 2000
_WITHOUT_HINTS = "The checks did not pass. Correct your work."
_OPENING = "Correct these failed checks:"
_HINT_LABELS = {"symptom": "Seen", "location": "Where", "solution": "Fix"}


def correction_prompt(
    failed: Sequence[CheckResult], step: str | None, hint: Hint, protocol: Protocol
) -> TurnPrompt:
    """Return a prompt that raises as many failures as the protocol allows, critical ones first."""
    lines = [_OPENING]
    hints: dict[str, Hint] = {}
    chosen = sorted(failed, key=lambda result: not result.check.critical)[: protocol.max_issue_groups]
    for result in chosen if hint != "none" else ():
        # A finding that is too long goes with a weaker hint, or else with the check's name alone.
        for levels in (HINT_LEVELS[1:end] for end in range(HINT_LEVELS.index(hint) + 1, 0, -1)):
            told = [level for level in levels if level in result.findings]
            details = [
                f"  {_HINT_LABELS[level]}: {result.findings[level][:MOST_CHARACTERS]}" for level in told
            ]
            longer = [*lines, f"- {result.check.label or result.check.id}", *details]
            if protocol.max_words is None or len(" ".join(longer).split()) <= protocol.max_words:
                lines, hints[result.key] = longer, told[-1] if told else "symptom"
                break
    text = "\n".join(lines) if hints else _WITHOUT_HINTS
    return TurnPrompt(kind="correction", step=step, text=text + "\n", issues=len(hints) or None, hints=hints)
