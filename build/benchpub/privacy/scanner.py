"""Scans every file before it is published. It rewrites nothing: one hit stops the build."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import pyarrow as pa
from blake3 import blake3

from benchpub.privacy.authors_text import AuthorsText
from benchpub.privacy.images.metadata import image_format
from benchpub.privacy.passages import CUTS, LINES, csv_texts, document_text, parquet_texts
from benchpub.privacy.text.redactor import TERM, Finding, Redactor, describe_kind
from benchpub.privacy.text.rules import EMBEDDED
from benchpub.privacy.text.terms import LONG_TERM
from benchpub.study.loaded import StudyFile
from benchpub.study.problems import Place, Problem

ASSETS = "assets/"
THUMBNAILS = "thumbnails/"
SHORTEST_TELLING_NUMBER = 9
"""A private number of fewer digits may also be a cost or a count of tokens."""
REMEDY = "Remove it from the study, or if anyone may see it, list it under privacy.public."

Hit = tuple[Place, Finding]


class LeakScanner:
    def __init__(
        self, redactor: Redactor, files: Iterable[StudyFile], authors_text: AuthorsText | None = None
    ) -> None:
        """Prepare to scan a site. Without `authors_text`, no word counts as benchpub's own."""
        self._authors_text = authors_text
        self._redactor, self._screen = redactor, redactor.screen
        self._files = {file.digest.blake3: file for file in files}
        self._file_sizes = {file.digest.size for file in self._files.values()}
        self._passed: set[tuple[str, str]] = set()
        # Pages share their shell, and most of their cells.
        self._is_clean_shell = lru_cache(maxsize=256)(self._is_clean_markup)
        self._in_short_passage = lru_cache(maxsize=1 << 14)(self._in_passage)

    def scan(self, path: str, data: bytes, hashed: str | None = None) -> list[Problem]:
        """Return the problems of one file. `hashed` is its BLAKE3 hash, if the caller has that."""
        suffix = path.rpartition(".")[2].lower()
        try:
            hits = [(Place(path), finding) for finding in self._redactor.find(path) if self._counts(finding)]
            hits += self._in_file(path, suffix, data, hashed)
        except (ValueError, pa.ArrowException):
            message = "This file cannot be inspected, so nothing was published."
            return [Problem("error", "uninspectable", Place(path), message).scrubbed(self._redactor.scrub)]
        return [self._leak(place, finding) for place, finding in hits] if hits else []

    def _in_file(self, path: str, suffix: str, data: bytes, hashed: str | None) -> list[Hit]:
        """Return the identifiers in one file, with their places.

        Raises ValueError for bytes that are not text, a table, an archive or a cleared image.
        """
        if suffix == "html" and len(data) not in self._file_sizes:
            return [] if self._is_clean_page(data) else list(self._in_text(path, suffix, data))
        if path.startswith(THUMBNAILS) and _is_bare_image(data):
            return []
        key = (suffix, hashed or blake3(data).hexdigest())
        if key in self._passed:
            return []
        file = self._files.get(key[1])
        hits = list(self._in_study_file(path, file) if file else self._in_output(path, suffix, data))
        if not hits:
            self._passed.add(key)
        return hits

    def _is_clean_page(self, page: bytes) -> bool:
        """Return whether a page holds no identifier.

        The header and navigation are read once. They lie between block tags, where passages end anyway.
        """
        start = page.find(b"</title>")
        if not 0 <= start < (end := page.find(b"<article", start)):
            return self._is_clean_markup(page)
        return self._is_clean_shell(page[start:end]) and self._is_clean_markup(page[:start] + page[end:])

    def _is_clean_markup(self, markup: bytes) -> bool:
        return self._screen.next_candidate(markup) is None or not any(self._in_text("", "html", markup))

    def _in_study_file(self, path: str, file: StudyFile) -> Iterator[Hit]:
        """Scan one of the study's own files.

        An image was read when the study was, and other binary files were signed off.
        """
        if file.kind == "document" and (text := document_text(file.data)) is not None:
            found = self._redactor.find(text)
            yield from ((Place(path), finding) for finding in found if finding.kind != EMBEDDED.kind)
        elif file.kind == "document" and not file.signed_off:
            raise ValueError(path)

    def _in_output(self, path: str, suffix: str, data: bytes) -> Iterator[Hit]:
        if suffix == "zip":
            yield from self._in_archive(path, data)
        elif suffix == "parquet":
            yield from self._in_table(path, parquet_texts(data))
        elif suffix == "csv":
            if self._screen.next_candidate(data.removeprefix(codecs.BOM_UTF8)) is not None:
                yield from self._in_table(path, csv_texts(data))
        elif image_format(data):
            raise ValueError(path)
        else:
            data.decode()
            yield from (hit for hit in self._in_text(path, suffix, data) if not self._is_ours(path, hit[1]))

    def _in_archive(self, path: str, data: bytes) -> Iterator[Hit]:
        import zipfile

        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile as error:
            raise ValueError(path) from error
        labels = [archive.comment]
        for member in archive.infolist():
            name = f"{path}/{member.filename}"
            labels += [member.filename.encode(), member.comment, member.extra]
            # Most members were scanned as files of their own, and then need never be held whole.
            suffix, hasher = name.rpartition(".")[2].lower(), blake3()
            with archive.open(member) as packed:
                while piece := packed.read(1 << 18):
                    hasher.update(piece)
            if (suffix, hasher.hexdigest()) not in self._passed:
                yield from self._in_file(name, suffix, archive.read(member), hasher.hexdigest())
        yield from self._in_text(path, "txt", b"\n|\n".join(labels).decode(errors="replace").encode())

    def _in_table(self, path: str, columns: Iterable[tuple[str | None, pa.Array]]) -> Iterator[Hit]:
        for column, values in columns:
            for found in self._redactor.find_among(values).values():
                yield from ((Place(path, column=column), each) for each in found if self._counts(each))

    def _in_text(self, path: str, suffix: str, data: bytes) -> Iterator[Hit]:
        line, counted = 1, 0
        for start, passage in CUTS.get(suffix, LINES).passages(data, self._screen):
            look = self._in_short_passage if len(passage) < 4000 else self._in_passage
            for finding in look(suffix, passage):
                line, counted = line + data.count(b"\n", counted, start), max(start, counted)
                yield Place(path, line), finding

    def _in_passage(self, suffix: str, passage: bytes) -> tuple[Finding, ...]:
        texts = CUTS.get(suffix, LINES).decode(passage.decode())
        found = (
            each
            for text in texts
            for each in self._redactor.find(text)
            if not (_is_clipped_word(each, text) or self._was_harmless(each, text))
        )
        return tuple({each.value: each for each in found if self._counts(each)}.values())

    def _was_harmless(self, finding: Finding, text: str) -> bool:
        if finding.kind == TERM or not self._authors_text:
            return False
        # A page may clip, wrap or split a harmless text, as `https://hugg…` is cut from a public link.
        pieces = text[finding.start : finding.end].split("…")
        texts_with, find = self._authors_text.texts_with, self._redactor.find
        return all(any(not find(whole) for whole in texts_with(piece.strip())) for piece in pieces)

    def _counts(self, finding: Finding) -> bool:
        if finding.kind == EMBEDDED.kind:
            return not any(finding.value[-200:].encode() in file.data for file in self._files.values())
        if self._redactor.stands_in_public(finding):
            return False  # Pages cut, wrap and join a public value, and then it no longer shields its words.
        if finding.kind != TERM:
            return True
        is_number = re.fullmatch(r"[\d.-]+", finding.value)
        if is_number and len(finding.value) >= SHORTEST_TELLING_NUMBER:
            return True
        return self._authors_text.is_source_of(finding.value) if self._authors_text else not is_number

    def _is_ours(self, path: str, finding: Finding) -> bool:
        """Return whether a finding comes from benchpub's own assets.

        Our styles and scripts hold their makers' addresses, and numbers that look like addresses.
        """
        if not (self._authors_text and path.startswith(ASSETS) and finding.kind != TERM):
            return False
        return not self._authors_text.contains(finding.value)

    def _leak(self, place: Place, finding: Finding) -> Problem:
        message = f"This would publish {describe_kind(finding.kind)}, so nothing was published."
        # A file name made from an id may garble a private value so that scrubbing misses it.
        place = replace(place, file=re.sub(r"[a-z0-9-]+(?=-[0-9a-f]{10}\b)", "…", place.file))
        return Problem("error", "leak", place, message, REMEDY).scrubbed(self._redactor.scrub)


def _is_clipped_word(finding: Finding, text: str) -> bool:
    """Return whether a short term only appears because a label was clipped, as `Annual` is to `Ann…`."""
    is_cut = "…" in (text[finding.start - 1 : finding.start], text[finding.end : finding.end + 1])
    return is_cut and finding.kind == TERM and len(finding.value) < LONG_TERM


def _is_bare_image(data: bytes) -> bool:
    from benchpub.privacy.images.picture import Picture

    return image_format(data) is not None and Picture(data).stripped().data == data
