"""Gives the one Jinja environment, and the ways to call it. Everything is escaped unless it is `Markup`."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from benchpub import __version__
from benchpub.pages import paths, phrases

CUT = Markup("<cut>")
"""A template writes this between the pieces that `pieces` returns. No escaped text can hold it."""

_NEVER_ESCAPED = frozenset({Markup, int, float, bool, type(None)})
_find_special = re.compile("[&<>\"']").search
# Markup's own constructor and methods are written in Python, and a large site needs millions of them.
_as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Keeps compiled templates beside the compiled modules, if that folder can be written to."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


COMPILED_TEMPLATES = _CompiledTemplates(
    str(Path(__file__).with_name("__pycache__")), f"%s.{__version__}.{sys.implementation.cache_tag}.jinja"
)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("benchpub.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=COMPILED_TEMPLATES,
    )
    jinja.globals |= {"paths": paths, "CUT": CUT}
    for words in (phrases.joined, phrases.listed, phrases.clipped, phrases.sentence, phrases.sample):
        jinja.filters[words.__name__] = words
    return jinja


def render(template: str, /, **values: object) -> Markup:
    return Markup(environment().get_template(template).render(values))


class Macros:
    """Offers the macros of a template as functions. The template is compiled when the first is needed."""

    def __init__(self, template: str) -> None:
        self._template = template

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        if name.startswith("_"):
            raise AttributeError(name)
        macro: Callable[..., Markup] = getattr(environment().get_template(self._template).module, name)
        setattr(self, name, macro)
        return macro


components = Macros("components.html")


class _Slot:
    """Stands for an argument while a macro is turned into a format string."""

    def __init__(self, position: int, truth: bool) -> None:
        self._position, self._truth = position, truth

    def __bool__(self) -> bool:
        return self._truth

    def __html__(self) -> str:
        return f"{CUT}{self._position}{CUT}"

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("A stencil's macro may only print its arguments, and test whether they are empty.")

    __eq__ = __str__ = _refuse


def stencil(macros: Macros, name: str) -> Callable[..., Markup]:
    """Give a function that writes what a macro would, several times faster.

    The macro may only print its arguments and test whether they are empty. It runs once for each pattern of
    empty arguments, and from then on the escaped arguments are filled into its output.
    """

    @cache
    def form(*truths: bool) -> Callable[..., str]:
        parts = str.split(getattr(macros, name)(*map(_Slot, range(len(truths)), truths)), CUT)
        parts[::2] = [text.replace("{", "{{").replace("}", "}}") for text in parts[::2]]
        parts[1::2] = [f"{{{position}}}" for position in parts[1::2]]
        return "".join(parts).format

    def fill(*values: object) -> Markup:
        # Most values have nothing to escape, and finding that out is quicker than making Markup of them.
        safe = [
            escape(value)
            if (_find_special(value) if type(value) is str else type(value) not in _NEVER_ESCAPED)
            else value
            for value in values
        ]
        return _as_markup(form(*map(bool, values))(*safe))

    return fill


def single_quoted(html: str) -> str:
    """Put attributes in single quotes, so that a script's string can hold the markup without escapes.

    Escaped text has neither kind of quote.
    """
    return str.replace(html, '"', "'")


link = stencil(components, "link")


def pieces(html: Markup) -> list[Markup]:
    """Split a macro's output at each `CUT`. One call can so make many rows, or the two ends of a frame."""
    return list(map(_as_markup, str.split(html, CUT)))


def concatenated(parts: Sequence[str]) -> Markup:
    """Join parts as `Markup().join` does, but many times faster where none of them needs escaping."""
    return _as_markup("".join(parts)) if _is_markup(parts) else Markup().join(parts)


def concatenated_rows(*columns: Sequence[str]) -> list[Markup]:
    """Join the first parts of all columns, then the second ones, and so on."""
    safe = (column if _is_markup(column) else map(escape, column) for column in columns)
    return list(map(_as_markup, map("".join, zip(*safe, strict=True))))


def _is_markup(parts: Sequence[str]) -> bool:
    return {Markup}.issuperset(map(type, parts))
