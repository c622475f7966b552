"""Finds private terms, whatever their case, accents and separators."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from benchpub.privacy.text.decoding import DecodedText, Span, plain_form

LONG_TERM = 7
"""From this many characters, a term's word is also found inside a longer one."""

_SEPARATOR = re.compile(r"[\s.,_/\\'’>–—-]|\+(?=\w)")
_SPACES = re.compile("  +")
_WORD = re.compile(r"[^\W_]+")
_TWO_NAMES = re.compile(r"([^\W\d_]{3,}) ([^\W\d_]{3,})")
_OPAQUE = re.compile(r"(?=.*\d)([0-9a-f]{6,}|[A-Za-z0-9]{20,})")


def term_key(term: str) -> str:
    """Return the form that `Jane Doe`, `jane.doe` and `JANÉ_DOE` have in common."""
    text = term if term.isascii() else plain_form(DecodedText(term)).text
    return " ".join(_SEPARATOR.sub(" ", text).lower().split())


class Terms:
    """Finds a set of private terms in texts."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.given = terms = tuple(terms)
        written = set(terms)
        keys = {key for key in map(term_key, written) if _WORD.search(key)}
        # A directory lists Jane Doe as `Doe, Jane`.
        turned = {f"{name[2]} {name[1]}" for key in keys if (name := _TWO_NAMES.fullmatch(key))}
        self._keys = sorted(keys | turned)
        self._matcher = AhoCorasick([spelling for key in self._keys for spelling in _spellings(key)])
        # Base64 of ASCII has a shape that gives it away. That of other text has none.
        forms = (
            form for term in written if not term.isascii() for form in (term, term.lower(), term.upper())
        )
        self.base64_parts = sorted({part for form in forms for part in _base64_parts(form)})

    def triggers(self) -> list[str]:
        """Return patterns of which one matches any text that holds a term and needs no decoding."""
        starts: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for first, *rest in (_WORD.findall(key) for key in self._keys if key.isascii()):
            if rest:
                starts["", ""].add(f"{first}[^a-z0-9<]*(?:<|{rest[0]})")
            elif first.isdigit() or (first.isalpha() and len(first) < 4):
                # These lie within most numbers and words, so they come with their edges.
                edge = "[^0-9]" if first.isdigit() else "[^a-z]"
                starts[f"(?:^|{edge})", f"(?:{edge}|$)"].add(first)
            else:
                starts["", ""].add(first)
        triggers = [f"{left}(?:{'|'.join(sorted(words))}){right}" for (left, right), words in starts.items()]
        return [*triggers, *map(re.escape, self.base64_parts)]

    def spans(self, text: str) -> Iterator[Span]:
        """Yield the start and end of each occurrence that is not just a part of a word, number or hash."""
        if not self._keys:
            return
        spaced = DecodedText(_SEPARATOR.sub(" ", text)).rewritten(_SPACES, lambda _: " ")
        found = self._matcher.find_matches_as_indexes(spaced.text.lower(), overlapping=True)
        spans = (spaced.origin(start, end) for _, start, end in found)
        yield from (span for span in spans if _stands_alone(text, *span))


def _spellings(key: str) -> set[str]:
    joined = key.replace(" ", "")
    return {key, joined} if len(joined) >= LONG_TERM and not joined.isdigit() else {key}


def _base64_parts(term: str) -> Iterator[str]:
    for skipped in range(3):
        data = term.encode(errors="replace")[skipped:]
        if whole := data[: len(data) // 3 * 3]:
            yield from (encode(whole).decode() for encode in (base64.b64encode, base64.urlsafe_b64encode))


def _stands_alone(text: str, start: int, end: int) -> bool:
    term, before, after = text[start:end], text[max(0, start - 40) : start], text[end : end + 40]
    if _is_within_number(before, term, after) or _is_within_hash(before, term, after):
        return False
    words = _SEPARATOR.split(term)
    return _is_edge(before[-1:], term[0], words[0]) and _is_edge(term[-1], after[:1], words[-1])


def _is_within_number(before: str, term: str, after: str) -> bool:
    point = r"\.?" if term.isdigit() else ""
    continues_left = term[0].isdigit() and re.search(rf"\d{point}$", before[-2:])
    return bool(continues_left or (term[-1].isdigit() and re.match(rf"{point}\d", after)))


def _is_within_hash(before: str, term: str, after: str) -> bool:
    """Return whether a match lies in a random id, where a few letters or digits turn up by chance."""
    word = re.split("[^A-Za-z0-9]", before)[-1] + term + re.split("[^A-Za-z0-9]", after)[0]
    return (
        word != term and len(term) < (12 if term.isdigit() else LONG_TERM) and bool(_OPAQUE.fullmatch(word))
    )


def _is_edge(left: str, right: str, word: str) -> bool:
    """Return whether the word may end between two characters. Scripts without case need no space for that."""
    if len(word) >= LONG_TERM or left.lower() == left.upper() or right.lower() == right.upper():
        return True
    return len(word) >= 4 and left.islower() and right.isupper()
