"""The search index. It is a script, because a page opened from disk may load scripts but not fetch files."""

import json
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from benchpub.pages.page import SearchEntry
from benchpub.study.output import Output

INDEX = "search/search_index.js"


def search_files(entries: Iterable[tuple[str, SearchEntry]]) -> Iterator[Output]:
    """Index the entries, each given with the path of its page. Their order changes nothing."""
    docs = [
        {"location": quote(path) + (f"#{anchor}" if anchor else ""), "title": title, "text": text}
        for path, (title, text, anchor) in entries
    ]
    docs.sort(key=lambda doc: tuple(doc.values()))
    index = json.dumps({"docs": docs}, ensure_ascii=False, separators=(",", ":"))
    yield Output(INDEX, f"var __index = {index};\n".encode())
