"""Finds private terms that nobody listed: the values of keys and columns that name an identity."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

_OWNER_KEYS = (
    "user|owner|account|acct|tenant|author|creator|operator|tester|reviewer|assignee|requester"
    "|submitter|employee"
    "|customer|person|login|e ?mail|upn|principal|host|machine|computer|workspace|subscription"
    "|(?:created|modified|updated|submitted|requested|run|started|triggered|reviewed|tested) ?by"
)
_RESOURCE_KEYS = (
    "task|resource|org|organi[sz]ation|session|conversation|thread|chat|environment|env|app"
    "|application|client"
    "|project|object|device|site|team|directory"
)
_LABEL = "id|guid|uuid|name|slug|login|handle|alias|e ?mail|mail|address|number|domain|upn|url|uri|arn"
_QUALIFIER = "display|full|first|last|given|family|sur|nick|user|principal|e ?mail"
_IDENTITY = (
    rf"(?:.* )?(?:(?:{_OWNER_KEYS})(?: ?(?:{_QUALIFIER}))?(?: ?(?:{_LABEL}))?"
    rf"|(?:{_RESOURCE_KEYS}) ?(?:id|guid|uuid|arn)"
    r"|(?:full|first|last|given|family|sur) ?name"
    r"|resource ?(?:group|name)|api ?key|password|secret|(?:access|auth) ?token)s?"
)
_MEASURE = r"(?:.* )?(?:per|is|has|num|n|total|max|min|count) .*"
_PART = rf"(?:(?:{_QUALIFIER}) ?)?(?:{_LABEL})s?"
# Stand-ins, vendors and models (a reviewer may be one) name nobody, and would blank ordinary words.
_NOT_A_NAME = (
    r"n/?a|none|null|nan|true|false|yes|unknown|anonymous|default|admin|administrator|root|user"
    r"|system|assistant|human"
    r"|test|tester|guest|local|localhost|runner|agent|model|bot|auto|main|public|private|internal"
    r"|personal|team|self"
    r"|linux|ubuntu|windows|mac ?os|darwin|docker|sandbox|cloud|laptop|desktop|server|manual"
    r"|automatic|automated|low|medium|high|mini|judge|llm|other|various"
    # How public data sets number their tasks: HumanEval/12, django__django-11099.
    r"|[a-z][a-z_+-]*/\d{1,4}|[\w.-]+__[\w.-]+-\d{1,6}"
    r"|prod|production|dev|staging|openai|anthropic|google|microsoft|meta|azure|aws|github|\[redacted.*"
    r"|(\w+/)?(gpt|o\d|claude|opus|sonnet|haiku|gemini|llama|qwen|deepseek|mistral|grok|copilot|codex)"
    r"([- ]?(\d|opus|sonnet|haiku|mini|pro|code)[\w .-]*)?"
    r"|\d{1,4}|-?\d*\.\d+|\d{4}-\d\d-\d\d([t ].*)?"
)
LONGEST_NAME_WORDS = 6


def learn_terms(value: object) -> set[str]:
    """Return the values of identity keys, at any depth of dicts, lists and JSON held as text."""
    return {term for identity in _identities(value) for term in _terms_of(identity)}


def learn_columns(dropped: pa.Table) -> set[str]:
    """Return the identities in the columns that are not published, also within cells that hold JSON."""
    terms: set[str] = set()
    for name, column in zip(dropped.column_names, dropped.columns, strict=True):
        if not _names_identity(name):
            column = column.filter(
                pc.match_substring_regex(
                    column, rf"(?is)^\s*[\[{{].*({_OWNER_KEYS}|id|name|key|secret|token|password)"
                )
            )
        terms |= learn_terms({name: pc.unique(column).to_pylist()})
    return terms


@lru_cache(maxsize=4096)
def _words(key: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", key)).lower()


@lru_cache(maxsize=4096)
def _names_identity(key: str) -> bool:
    return bool(re.fullmatch(_IDENTITY, _words(key[-200:]))) and not re.fullmatch(
        _MEASURE, _words(key[-200:])
    )


def _identities(root: object) -> Iterator[str]:
    pending: list[tuple[str, bool, object]] = [("", False, root)]
    while pending:
        key, private, value = pending.pop()
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            value = _parsed(value)
        if isinstance(value, Mapping):
            if "value" in value or "Value" in value:
                pending += [(name, _names_identity(name), each) for name, each in _as_tag(value)]
            pending += [
                (str(name), _is_private(key, private, str(name)), each) for name, each in value.items()
            ]
        elif isinstance(value, list | tuple):
            pending += [(key, private, each) for each in value]
        elif private and isinstance(value, str | int):
            yield str(value)


def _parsed(text: str) -> object:
    """Parse JSON, or a dict as pandas writes one into a cell."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    unreadable = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*unreadable), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text.strip())
    return text


def _as_tag(entry: Mapping[object, object]) -> list[tuple[str, object]]:
    """Read `{key: owner, value: x}`, which clouds and tracers write, as `owner: x`."""
    names = (entry.get(key) for key in ("key", "Key", "name", "Name"))
    return [(name, entry.get("value", entry.get("Value"))) for name in names if isinstance(name, str)]


@lru_cache(maxsize=4096)
def _is_private(outer: str, outer_is_private: bool, key: str) -> bool:
    """Return whether a key names an identity, as `name` does within `owner`, and `id` within `task`."""
    is_part = bool(re.fullmatch(_PART, _words(key)))
    return _names_identity(key) or (is_part and (outer_is_private or _names_identity(f"{outer} {key}")))


def _terms_of(value: str) -> Iterator[str]:
    """Yield a value and the names within it, as in `Jane Doe <jane.doe@corp.com>; CORP\\jdoe`."""
    parts = [value, *re.split(r"[<>;|\n]", value)]
    parts += re.findall(r"(?<![\w.-])([^\W\d_]+[._][\w.]+)@", value) + re.findall(r"^\w+\\(\w+)$", value)
    yield from filter(_could_be_a_name, map(str.strip, parts))


def _could_be_a_name(text: str) -> bool:
    """Return whether a text has the length of a name.

    A `user` key may hold a chat's prompt, and two letters make a name only in scripts such as Chinese.
    """
    is_brief = len(text.split()) <= LONGEST_NAME_WORDS and len(text) <= 300 and "\n" not in text
    return is_brief and len(text.encode(errors="replace")) > 2 and not re.fullmatch(_NOT_A_NAME, text.lower())
