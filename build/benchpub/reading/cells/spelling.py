"""Holds what the readers of all kinds of cell share: the words for a missing value, and their error."""

import unicodedata

MISSING = frozenset(
    {"n/a", "n.a.", "na", "#n/a", "<na>", "null", "none", "unknown", "tbd", "-", "--", "–", "—", "?"}
)
CELLS_REMEMBERED = 1 << 15
"""How many parsed cells are cached. The same cell, such as 61.2%, comes back in many columns."""
_SPREADSHEET_ERRORS = ("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "###")


class SpellingError(Exception):
    """Signals an unreadable cell. The message goes on from the quoted cell: `"1,573" could be...`."""

    def __init__(self, message: str, fix: str | None = None) -> None:
        super().__init__(message)
        self.message, self.fix = message, fix


def folded(text: str) -> str:
    """Return the text without case, full-width forms and no-break spaces."""
    return unicodedata.normalize("NFKC", text).casefold()


def refuse_spreadsheet_error(text: str) -> None:
    if text.casefold().startswith(_SPREADSHEET_ERRORS):
        raise SpellingError(
            "is a spreadsheet's error.", "Mend the formula, or empty the cell if it is unknown."
        )
