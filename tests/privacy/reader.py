"""A curious reader of a built site. It shares no code with the scanner, and decodes by brute force."""

import base64
import html
import io
import re
import unicodedata
import zipfile
from urllib.parse import unquote

import pyarrow.parquet as pq


def everything(site):
    """The text of every file and file name, and all that can be decoded from it, in lower case."""
    texts = set()
    for path in site.rglob("*"):
        if path.is_file():
            texts |= {path.relative_to(site).as_posix(), *_contents(path.name, path.read_bytes())}
    return decoded("\n".join(texts))


def decoded(text):
    lines = fresh = set(text.splitlines())
    for _ in range(3):
        fresh = {new for line in fresh for new in _decodings(line)} - lines
        lines = lines | fresh
    return flat("\n".join(lines))


def flat(text):
    return "".join(c for c in unicodedata.normalize("NFKD", text) if c.isascii()).lower()


def _contents(name, data):
    yield data.decode(errors="ignore")
    if name.endswith(".parquet"):
        file = pq.ParquetFile(io.BytesIO(data))
        yield str(file.metadata.metadata)
        yield from (str(cell) for row in file.read().to_pylist() for cell in row.values())
    elif name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        for member in archive.namelist():
            yield from _contents(member, archive.read(member))


def _decodings(line):
    yield unquote(line)
    yield html.unescape(line)
    yield re.sub(r"<[^>]*>", "", line)
    yield re.sub(r"\\+u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), line)
    for run in re.findall(r"[A-Za-z0-9+/]{12,}", line):
        if not re.fullmatch("[0-9a-f]+|[a-z/]+", run):
            for start in range(4):
                digits = run[start:] + "AAA"
                data = base64.b64decode(digits[: len(digits) // 4 * 4])
                yield data.decode("utf-16-le" if data[1:4:2] == b"\0\0" else "utf-8", "ignore")
