"""The text in the study's images, remembered privately by each image's hash."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from benchpub.hashing import digest_bytes
from benchpub.privacy.ocr import Line, Reader
from benchpub.reading.terms import PRIVATE_FOLDER

if TYPE_CHECKING:
    from benchpub.privacy.images import Picture

CACHE_FILE = f"{PRIVATE_FOLDER}/ocr.json"


class ImageText:
    """The cache holds the text, not a verdict, so a term that is added later still counts."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._used: dict[str, list[Line]] = {}

    def lines(self, picture: "Picture") -> list[Line] | None:
        """None if it has not been read before, and OCR is not installed."""
        key = digest_bytes(picture.data).sha256
        if key not in self._cached and self._reader:
            self._cached[key] = self._reader.read(picture.frames())
        if key in self._cached:
            self._used[key] = self._cached[key]
        return self._used.get(key)

    def cache_text(self) -> str:
        return json.dumps(self._used, sort_keys=True) if self._used else ""

    @cached_property
    def _cached(self) -> dict[str, list[Line]]:
        # A cache that is missing or damaged is an empty one.
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads((self._root / CACHE_FILE).read_bytes())
            return {
                key: [Line(text + "", *map(int, box)) for text, *box in lines]
                for key, lines in stored.items()
            }
        return {}

    @cached_property
    def _reader(self) -> Reader | None:
        with suppress(ImportError):
            return Reader()
        return None
