"""Inspects each file that the study refers to, before it may be published."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpub.hashing import digest_bytes
from benchpub.privacy.images.metadata import image_format
from benchpub.privacy.images.ocr import TextLine, without_ocr_slips
from benchpub.privacy.passages import document_text
from benchpub.privacy.text.decoding import base64_bytes
from benchpub.privacy.text.redactor import Finding, Redactor, merged
from benchpub.privacy.text.rules import EMBEDDED
from benchpub.reading import limits
from benchpub.reading.new_evidence import plain_transcript, redacted_copy
from benchpub.reading.redact.file_uses import FileUse
from benchpub.reading.redact.image_text import ImageText
from benchpub.reading.redact.report import PrivacyReport
from benchpub.study.config import SignOff
from benchpub.study.evidence import normal_path
from benchpub.study.loaded import StudyFile
from benchpub.study.problems import Place, Problems, StudyError

if TYPE_CHECKING:
    from benchpub.privacy.images.picture import Picture

MAX_FRAMES = 50
ICO_MAGIC = b"\0\0\1\0"


class Inspector:
    """Checks files for private values. The text in images is read last, for all of them together."""

    def __init__(
        self, root: Path, signoffs: Iterable[SignOff], redactor: Redactor, report: PrivacyReport
    ) -> None:
        self._root, self.redactor, self.report = root, redactor, report
        self.image_text = ImageText(root)
        self.unread: list[tuple[_Inspection, Picture]] = []
        self._signoffs: dict[str, set[str]] = {}
        for signoff in signoffs:
            self._signoffs.setdefault(normal_path(signoff.file), set()).add(signoff.sha256)

    def reporting_to(self, problems: Problems) -> "Inspector":
        """Return an inspector whose problems are kept apart, for files that the site can go without."""
        other = copy(self)
        other.report, other.unread = self.report.with_problems(problems), []
        return other

    def inspect(self, source: str, use: FileUse) -> StudyFile:
        """Check one file, and return it as it will be published.

        Raises StudyError where there is nothing that could be published.
        """
        if found := self.redactor.find(source):
            self.report.refuse(Place(source), "The file's name", found, "Rename the file")
        limits.check_inside(self._root, source)
        data = limits.read_bytes(self._root / source, source)
        sha256 = digest_bytes(data).sha256
        for place in (place for declared, place in use.hashes.items() if declared != sha256):
            message = f"The SHA-256 of {source} is {sha256}, not the one declared."
            fix = "Restore the file, line endings included, or correct the hash."
            self.report.problems.error("hash", place, message, fix)
        return _Inspection(self, source, sha256, self._signoffs.get(source, set())).cleared(data, use)

    def read_images(self) -> None:
        """Read the text in the images of every file inspected so far.

        No file is cleared before this has run.
        """
        texts = self.image_text.lines([picture for _, picture in self.unread])
        for (inspection, _), lines in zip(self.unread, texts, strict=True):
            inspection.judge(lines)


@dataclass(frozen=True)
class _Inspection:
    inspector: Inspector
    source: str
    sha256: str
    signed_hashes: set[str]

    def cleared(self, data: bytes, use: FileUse) -> StudyFile:
        if use.icon and data.startswith(ICO_MAGIC):
            data = self._icon_as_png(data)
        text, signed_off = document_text(data), self.sha256 in self.signed_hashes
        if use.reference and text is None:
            raise self._error("A reference or app must be an HTML file, saved as UTF-8.")
        if image_format(data):
            shown, pixels = self._image(data, use)
            edited = bool(use.blackout)
            return StudyFile(self.source, "image", shown, digest_bytes(shown), pixels, edited, signed_off)
        if use.screenshot:
            raise self._error("A screenshot must be a PNG, JPEG, WebP or GIF image.")
        if text is None:
            self._need_signoff("This is neither UTF-8 text nor an image, so it cannot be inspected.")
        elif use.transcript and not (use.frozen or use.reference):
            data, signed_off = self._redacted(data.decode()), False
        else:
            self._document(text)
        return StudyFile(self.source, "document", data, digest_bytes(data), signed_off=signed_off)

    def _icon_as_png(self, data: bytes) -> bytes:
        """Keep an icon's largest picture as a PNG, which can be inspected, and which browsers take too."""
        from PIL import Image

        from benchpub.privacy.images.picture import UNREADABLE

        try:
            Image.open(BytesIO(data), formats=["ICO"]).convert("RGBA").save(encoded := BytesIO(), "PNG")
        except UNREADABLE:
            raise self._error("The icon is damaged.", "Save it as PNG.") from None
        return encoded.getvalue()

    def _redacted(self, text: str) -> bytes:
        """Redact a public copy again: the study may have more terms by now, or the author wrote the copy."""
        redactor = self.inspector.redactor
        self.inspector.report.redacted(Place(self.source), redactor.for_data.find(plain_transcript(text)))
        return redacted_copy(text, redactor)

    def _document(self, text: str) -> None:
        line, counted = 1, 0
        for finding in self.inspector.redactor.find(text):
            line, counted = line + text.count("\n", counted, finding.start), finding.start
            if finding.kind != EMBEDDED.kind:
                subject = "This file is published byte for byte, and"
                way_out = "Edit the file (a material may also give its sha256 alone)"
                self.inspector.report.refuse(Place(self.source, line), subject, [finding], way_out)
            elif image_format(embedded := _embedded_bytes(finding.value)):
                self._image(embedded, FileUse(frozen=True))
            else:
                self._need_signoff(f"Line {line} embeds a file that cannot be inspected.")

    def _image(self, data: bytes, use: FileUse) -> tuple[bytes, tuple[int, int]]:
        from benchpub.privacy.images.picture import UNREADABLE, Picture

        try:
            limits.check_pixels(*Picture(data).size, self.source)
            picture = Picture(data).stripped()
            if picture.data != data and use.frozen:
                self._need_signoff("This file keeps its bytes, and its image has metadata.", "Remove that.")
            elif picture.data != data:
                self.inspector.report.dropped(Place(self.source), "image metadata")
            picture = self._blacked_out(picture, use) if use.blackout else picture
            self._read(picture)
            return data if use.frozen else picture.data, picture.size
        except UNREADABLE:
            message = f"The image is damaged, or has over {limits.MAX_IMAGE_PIXELS:,} pixels."
            raise self._error(message, "Save it again.") from None

    def _blacked_out(self, picture: "Picture", use: FileUse) -> "Picture":
        if use.frozen or picture.frame_count > 1:
            cause = "A material keeps its bytes" if use.frozen else "This is an animation"
            raise self._error(f"{cause}, and cannot be blacked out.", "Use a still copy for the screenshot.")
        width, height = picture.size
        for box in use.blackout:
            if box[0] >= width or box[1] >= height or 0 in box[2:]:
                message = f"The blackout {list(box)} covers nothing of its {width} by {height} pixels."
                raise self._error(message, "Give [left, top, width, height].")
        return picture.blacked_out(use.blackout)

    def _read(self, picture: "Picture") -> None:
        if picture.frame_count > MAX_FRAMES:
            self._need_signoff(f"Text is read in at most {MAX_FRAMES} frames, and this animation has more.")
            return
        if not self.inspector.image_text.has_read(picture):
            deque(picture.frames(), maxlen=0)  # Damaged pixels show here, where the file is known.
        self.inspector.unread.append((self, picture))

    def judge(self, lines: list[TextLine] | None) -> None:
        if lines is None:
            self._need_signoff("The text in this image cannot be read without OCR.", "Install benchpub[ocr].")
        else:
            self._refuse_private(lines)

    def _refuse_private(self, lines: list[TextLine]) -> None:
        private: dict[TextLine, Finding] = {}
        for texts in ([without_ocr_slips(line.text) for line in lines], [line.text for line in lines]):
            ends = list(accumulate(len(text) + 1 for text in texts))
            found = merged(self.inspector.redactor.find("\n".join(texts)))
            private |= {lines[bisect_right(ends, finding.start)]: finding for finding in found}
        for line, finding in private.items():
            way_out = f"Cover it (for a screenshot, with blackout: [{list(line[1:])}])"
            self.inspector.report.refuse(Place(self.source), "The text in this image", [finding], way_out)

    def _need_signoff(self, cause: str, remedy: str | None = None) -> None:
        if self.sha256 not in self.signed_hashes:
            stale = " Its sign-off is for other bytes." if self.signed_hashes else ""
            look = f"{remedy} Or look" if remedy else "Look"
            entry = f"{{file: {self.source}, sha256: {self.sha256}}}"
            fix = f"{look} through it yourself, then sign it off: add {entry} to privacy.signoffs."
            self.inspector.report.problems.error("sign-off", Place(self.source), cause + stale, fix)

    def _error(self, message: str, fix: str | None = None) -> StudyError:
        return StudyError.at("file", Place(self.source), message, fix)


def _embedded_bytes(uri: str) -> bytes:
    return base64_bytes(re.sub(r"[^\w+/-]", "", unquote(uri.partition(",")[2])))
