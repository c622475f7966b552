"""Extracts a published file's text as a reader would get it, passage by passage.

Only the passages in which the screen found something are decoded. Each format is cut where no identifier
can run on: HTML at its block tags, JSON at its quotes, a table at its cells.
"""

import html
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.privacy.text.decoding import INLINE_TAGS, Span
from benchpub.privacy.text.screen import Screen

_BLOCK_TAG = re.compile(rf"<(?!/?(?:{INLINE_TAGS})[ />])/?[A-Za-z]".encode())
_TAG = re.compile(r"(<[A-Za-z/!?][^<>]*>)")
_ATTRIBUTE = re.compile(r'="([^"]*)"')
_DRAWING = re.compile(r"""(?<=\sd=["'])[Mm][\d\s.,eMmLlHhVvCcSsQqTtAaZz+-]*+(?=["'])""")
_STRING_END = re.compile(rb'(?:[^"\\]|\\.)*+', re.DOTALL)


class Cut(NamedTuple):
    """Says how one file format is split into passages, and how a passage is decoded into texts."""

    around: Callable[[bytes, int], Span]
    """Returns the span of the passage that holds an offset."""
    decode: Callable[[str], Iterable[str]]
    overlaps: bool = False
    """Whether a passage's last line is only context, so that the search goes on from that line."""

    def passages(self, data: bytes, screen: Screen) -> Iterator[tuple[int, bytes]]:
        """Yield each passage in which the screen finds something, with its offset."""
        end = 0
        while end < len(data) and (stretch := screen.next_candidate(data, end)):
            # The stretch hides any other candidate within it, so every passage that it touches is read.
            end = stretch[0]
            while end < stretch[1]:
                offset = end
                start, end = self.around(data, offset)
                yield start, data[start:end]
                if self.overlaps and end < len(data):
                    end = data.rfind(b"\n", offset, end)
                end = max(end, offset + 1)


def without_drawings(markup: str) -> str:
    """Remove icons' outlines, whose numbers, such as 10.5.5.2, look like addresses."""
    return _DRAWING.sub(lambda outline: "\n" * outline[0].count("\n"), markup)


def document_text(data: bytes) -> str | None:
    """Return a document's text, or None unless it is plain UTF-8.

    PDF, PostScript and RTF give None, since they can be UTF-8 and still hide what they show.
    """
    if b"\0" in data or data.lstrip().startswith((b"%PDF", b"%!PS", b"{\\rtf")):
        return None
    try:
        return without_drawings(data.decode())
    except UnicodeDecodeError:
        return None


def _block(data: bytes, offset: int) -> Span:
    start = data.rfind(b"<", 0, offset + 1)
    while start > 0 and not _BLOCK_TAG.match(data, start):
        start = data.rfind(b"<", 0, start)
    following = _BLOCK_TAG.search(data, offset + 1)
    return max(start, 0), following.start() if following else len(data)


def _markup_texts(block: str) -> Iterator[str]:
    parts = _TAG.split(without_drawings(block))
    texts, tags = parts[::2], parts[1::2]
    flowing = "".join(
        " " if part.startswith("<br") else part
        for part in parts
        if part.startswith("<br") or not part.startswith("<")
    )
    yield from map(html.unescape, dict.fromkeys([flowing, *texts]))
    for tag in tags:
        yield from (without_drawings(html.unescape(value)) for value in _ATTRIBUTE.findall(tag))
        yield _ATTRIBUTE.sub("", tag)


def _string(data: bytes, offset: int) -> Span:
    start = data.rfind(b'"', 0, offset + 1)
    while start > 0 and _is_escaped(data, start):
        start = data.rfind(b'"', 0, start)
    rest = _STRING_END.match(data, start + 1)
    return start + 1, rest.end() if rest else len(data)


def _is_escaped(data: bytes, quote: int) -> bool:
    start = quote
    while start and data[start - 1] == ord("\\"):
        start -= 1
    return (quote - start) % 2 == 1


def _string_texts(literal: str) -> Iterator[str]:
    try:
        yield json.loads(f'"{literal}"')
    except ValueError:
        yield literal


def _lines(data: bytes, offset: int) -> Span:
    """Return the line that holds an offset and its two neighbours, since a name may be wrapped."""
    start, end = data.rfind(b"\n", 0, offset), data.find(b"\n", offset)
    following = data.find(b"\n", end + 1) if end >= 0 else -1
    return data.rfind(b"\n", 0, max(start, 0)) + 1, following if following >= 0 else len(data)


def _yaml_texts(document: str) -> list[str]:
    import yaml

    tokens = yaml.scan(document, yaml.CSafeLoader)
    comments = re.findall(r"(?m)^ *#.*", document)
    return [*comments, *(token.value for token in tokens if isinstance(token, yaml.ScalarToken))]


MARKUP = Cut(_block, _markup_texts)
STRINGS = Cut(_string, _string_texts)
YAML = Cut(lambda data, _: (0, len(data)), _yaml_texts)
LINES = Cut(_lines, lambda lines: [lines], overlaps=True)
CUTS = {
    "html": MARKUP,
    "svg": MARKUP,
    "xml": MARKUP,
    "json": STRINGS,
    "js": STRINGS,
    "yml": YAML,
    "cff": YAML,
}


def parquet_texts(data: bytes) -> Iterator[tuple[str | None, pa.Array]]:
    """Yield the distinct texts of each column, then the names and metadata."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    schema = file.schema_arrow
    textual = [field.name for field in schema if not pa.types.is_primitive(field.type)]
    encoded = pq.ParquetFile(pa.BufferReader(data), read_dictionary=textual)
    for name in textual:
        chunks = encoded.read([name], use_threads=False)[name].chunks
        yield from ((name, chunk.dictionary) for chunk in chunks)
    # The schema's own entry is the rest over again, in Arrow's binary form.
    stored = {key: value for key, value in (file.metadata.metadata or {}).items() if key != b"ARROW:schema"}
    metadata = [stored, schema.metadata, *(field.metadata for field in schema)]
    notes = [
        text.decode(errors="replace") for pairs in metadata for pair in (pairs or {}).items() for text in pair
    ]
    yield None, pa.array([*schema.names, *notes, file.metadata.created_by], pa.string())


def csv_texts(data: bytes) -> Iterator[tuple[str | None, pa.Array]]:
    """Yield the distinct texts of each column, its header included."""
    import csv

    from pyarrow import csv as arrow_csv

    names = next(csv.reader(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline="")))
    batches = arrow_csv.open_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(column_names=names, block_size=1 << 24, use_threads=False),
        arrow_csv.ParseOptions(newlines_in_values=True),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    for batch in batches:
        yield from zip(names, map(pc.unique, batch.columns), strict=True)
