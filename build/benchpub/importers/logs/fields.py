"""Gives readers the means to declare and read the fields of another tool's records."""

import datetime as dt
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from benchpub.reading.cells.dates import read_zoned_moment
from benchpub.reading.cells.spelling import SpellingError
from benchpub.study.values import Amount


class LogRecord(BaseModel):
    """Declares the fields to read of another tool's record. All others are ignored, and never written."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, coerce_numbers_to_str=True, protected_namespaces=()
    )


def at(*path: str, default: object = None) -> Any:
    """Declare a field that lies deeper in the record."""
    return Field(default, validation_alias=AliasPath(*path))


def read_timestamp(value: object) -> dt.datetime | None:
    """Return an ISO timestamp in its own zone, or its date where the rest is unreadable, or else None."""
    if day := re.match(r"\d{4}-\d\d-\d\d", str(value)):
        for text in (str(value), day[0]):
            with suppress(SpellingError):
                return read_zoned_moment(text, frozenset())
    return None


Timestamp = Annotated[dt.datetime | None, BeforeValidator(read_timestamp)]


Cost = Annotated[Amount | None, BeforeValidator(lambda value: None if value != value else value)]
"""An amount, or None. That includes NaN, which Python tools write for a missing number."""


def without(section: object, *keys: str) -> dict[str, Any]:
    """Return a mapping without these keys. Anything but a mapping counts as an empty one."""
    return {k: v for k, v in section.items() if k not in keys} if isinstance(section, dict) else {}


def model_size(parameters: float) -> str:
    """Write a number of parameters as a model's size, such as 7B or 93.1M."""
    return f"{round(parameters / 1e9, 1):g}B" if parameters >= 1e9 else f"{round(parameters / 1e6, 1):g}M"
