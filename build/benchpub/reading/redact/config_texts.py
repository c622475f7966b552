"""Visits each text that the author wrote in study.yml, and knows which of them are ids."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar, cast, get_args

from benchpub.study.config import StudyConfig
from benchpub.study.measures import MeasureSpec
from benchpub.study.values import Id, Model, Text

Value = TypeVar("Value")

# Ids that must match or stay apart share a space. A field's space is its own name, except for these.
ID_SPACES = {
    "repeats": "run",
    "order": "run",
    "prices": "model",
    "models": "model",
    "main_measure": "rubric",
    "parts": "rubric",
    "covers": "amendment",
}
_NOT_TEXT = ("file", "reference", "privacy", "mappings", "authors", "setting", "columns")


def map_texts(
    value: Value, change: Callable[[str, str | None, str], str], key: str = "", space: str | None = None
) -> Value:
    """Pass each text of the author's through `change`, with its space of ids and its key."""
    new: object = value
    if isinstance(value, str):
        new = change(value, space, key)
    elif isinstance(value, tuple):
        new = tuple(map_texts(each, change, f"{key}[{at}]", space) for at, each in enumerate(value))
    elif isinstance(value, dict):
        new = {change(name, space, key): map_texts(each, change, key, space) for name, each in value.items()}
    elif isinstance(value, Model):
        fields = (
            (name, space) for name, space in _text_fields(type(value)) if name in value.model_fields_set
        )
        update = {
            name: map_texts(getattr(value, name), change, f"{key}.{name}".lstrip("."), space)
            for name, space in fields
        }
        if any(update[name] != getattr(value, name) for name in update):
            new = value.model_copy(update=update)
    return cast(Value, new)


@cache
def _text_fields(model: type[Model]) -> list[tuple[str, str | None]]:
    fields: list[tuple[str, str | None]] = []
    for name, field in model.model_fields.items():
        parts = list(_parts(field.rebuild_annotation()))
        if name in _NOT_TEXT and (model is StudyConfig or name != "setting"):
            continue
        if (model, name) in ((StudyConfig, "tags"), (MeasureSpec, "id")):
            fields.append((name, "column"))
        elif Id in parts or name in ("url", "doi"):
            own = model.__name__.lower() if name == "id" else re.sub("s$", "", name)
            fields.append((name, ID_SPACES.get(name, own)))
        elif Text in parts or any(isinstance(part, type) and issubclass(part, Model) for part in parts):
            fields.append((name, None))
    return fields


def _parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)
