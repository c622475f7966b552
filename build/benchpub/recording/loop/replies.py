"""Reads an agent's text, cost and tokens from its JSON, by the paths that the author declared."""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation

from benchpub.recording.loop.settings import RUN_FILE, Agent
from benchpub.study.measures import TOKEN_KINDS
from benchpub.study.problems import Place, StudyError
from benchpub.study.values import LARGEST_NUMBER

TOKEN_KEYS = tuple(f"{kind}_tokens" for kind in TOKEN_KINDS)
_DOCUMENT_START = re.compile(r"^[\[{]", re.M)


class Reply:
    """Holds what an agent printed in one turn: one JSON document or several, among any other lines."""

    def __init__(self, stdout: bytes) -> None:
        self._text = stdout.decode("utf-8-sig", errors="replace").strip()
        self._documents = list(_documents(self._text))

    def is_blank(self, text_path: str | None) -> bool:
        """Tell whether the agent gave no answer. `text_path` is where its JSON has the answer's text."""
        if text_path is None or not self._documents:
            return not self._text
        # A path that leads nowhere may be misspelt, so it is no proof of silence.
        found = self._last(text_path)
        return bool(found) and not any(value and str(value).strip() for value in found)

    def number(self, path: str) -> Decimal | None:
        """Return the sum of the values at a path. With a closing `?`, a reply without any gives 0."""
        found = [_amount(value) for value in self._last(path.removesuffix("?")) if value is not None]
        if None in found or not (found or (path.endswith("?") and self._documents)):
            return None
        return sum(filter(None, found), Decimal(0))

    def _last(self, path: str) -> list[object]:
        """Return the values at a path in the last document that has any."""
        found = (list(_values_at(document, path.split("."))) for document in reversed(self._documents))
        return next(filter(None, found), [])


def running_totals(agent: Agent, key: str, replies: Sequence[Reply]) -> list[Decimal | None]:
    """Return the run's total of a cost or a kind of tokens after each turn, or None where it is unknown."""
    if not (path := getattr(agent, key)):
        return [None] * len(replies)
    is_cumulative = ("cost" if key == "cost" else "tokens") in agent.cumulative
    totals: list[Decimal | None] = []
    for turn, reply in enumerate(replies, 1):
        value = reply.number(path)
        if value is not None and key != "cost" and value % 1:
            value = None
        if not is_cumulative:
            before = totals[-1] if totals else Decimal(0)
            value = None if value is None or before is None else before + value
        elif value is not None and value < (highest := max(filter(None, totals), default=0)):
            message = f"The agent's {key} fell from {highest} to {value} in turn {turn}."
            fix = "It is not a running total. Correct `cumulative`, and resume."
            raise StudyError.at("falling-cost", Place(RUN_FILE), message, fix)
        totals.append(value)
    return totals


def _documents(text: str) -> Iterator[object]:
    decoder, position = json.JSONDecoder(parse_float=Decimal), 0
    while start := _DOCUMENT_START.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
        else:
            yield document


def _values_at(value: object, keys: Sequence[str]) -> Iterator[object]:
    if not keys:
        yield value
        return
    key = keys[0]
    children: Sequence[object] = ()
    if isinstance(value, dict):
        children = [child for name, child in value.items() if key in ("*", name)]
    elif isinstance(value, list):
        children = [child for at, child in enumerate(value) if key in ("*", str(at), str(at - len(value)))]
    for child in children:
        yield from _values_at(child, keys[1:])


def _amount(value: object) -> Decimal | None:
    try:
        amount = Decimal(str(value))
        return amount if 0 <= amount <= LARGEST_NUMBER else None
    except InvalidOperation:
        return None
