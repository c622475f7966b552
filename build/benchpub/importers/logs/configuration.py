"""Splits a run's configuration into what may be shown and what may not. Seeds, ids and times are dropped."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from benchpub.reading.formats.header_keys import header_words

SHOWN = {
    *("temperature", "top_p", "top_k", "min_p"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty"),
    *("max_tokens", "max_new_tokens", "max_output_tokens", "max_completion_tokens", "max_gen_toks"),
    *("reasoning_effort", "reasoning_tokens", "budget_tokens", "thinking_budget", "max_thinking_tokens"),
    *("best_of", "num_beams", "do_sample", "verbosity", "enable_thinking", "apply_chat_template"),
    *("revision", "dtype", "precision", "quantization", "load_in_4bit", "load_in_8bit"),
    *("max_turns", "max_steps", "max_iterations", "timeout_multiplier"),
}
"""The keys whose values are published, if they are numbers or single words."""
_INCIDENTAL_KEY = re.compile(
    r"(.*_)?(seeds?|replicates?|uuid|timestamp|date|duration|elapsed|concurrency|max_connections"
    r"|(created|updated|started|finished|completed|ended)(_at)?|(start|end|total)_time"
    r"|(run|job|trial|eval|evaluation|session|request|trace)_id|(output|result|response|log)s?_(hash|sha\d*)"
    r"|(output|log|cache|tmp|temp)s?_(dir|path|file)"
    r"|(api|access|secret)_?key|(api|access|auth|hf|hub|session)_token|password|secret|authorization)|token"
)
_INCIDENTAL_VALUE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.Z+-]*")
# A tool that starts a local server gives it another port each time.
_LOCAL_PORT = re.compile(r"(//(?:localhost|127\.0\.0\.1|0\.0\.0\.0)):\d+")
_WORD = re.compile(r"[A-Za-z][\w.-]{0,15}")


class Configuration(NamedTuple):
    shown: dict[str, bool | int | float | str]
    """The values to publish, by the last part of their keys."""
    withheld: dict[str, object]
    """The other values, by their whole keys."""


def split_configuration(given: Mapping[str, object]) -> Configuration:
    found = Configuration({}, {})
    for path, value in sorted(_leaves(given, ()), key=lambda leaf: (len(leaf[0]), leaf[0])):
        name = _snake_case(path[-1])
        is_plain = isinstance(value, int | float) or _WORD.fullmatch(str(value))
        if name in SHOWN and name not in found.shown and is_plain and isinstance(value, int | float | str):
            found.shown[name] = int(value) if isinstance(value, float) and value.is_integer() else value
        else:
            found.withheld[".".join(path)] = value
    return found


def _snake_case(key: str) -> str:
    return "_".join(header_words(key))


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """Yield each value that says something of the system, with the keys that lead to it."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            if not _INCIDENTAL_KEY.fullmatch(_snake_case(str(key))):
                yield from _leaves(inner, (*path, str(key)))
    elif isinstance(value, list | tuple):
        # A list is one value, so that a key within it never passes for the model's own.
        if items := [dict(sorted((".".join(p), v) for p, v in _leaves(each, ()))) for each in value]:
            yield path, items
    elif isinstance(value, str):
        if value and not _INCIDENTAL_VALUE.fullmatch(value):
            yield path, _LOCAL_PORT.sub(r"\1", value)
    elif value is not None and value == value:  # NaN is no value.
        yield path, value
