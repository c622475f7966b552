"""The files that a study refers to: where they may lie, and what each must pass to be published."""

import os
import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpub.hashing import digest_bytes
from benchpub.privacy.decoding import base64_bytes
from benchpub.privacy.gate import document_text
from benchpub.privacy.image_metadata import image_format
from benchpub.privacy.ocr import repaired
from benchpub.privacy.redactor import Redactor, merged
from benchpub.privacy.rules import EMBEDDED
from benchpub.reading import limits
from benchpub.reading.image_text import ImageText
from benchpub.reading.privacy_report import PrivacyReport
from benchpub.study.config import SignOff
from benchpub.study.loaded import StudyFile
from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from benchpub.privacy.images import Picture, Rectangle

MAX_FRAMES = 50
INSTALL_OCR = "Install benchpub[ocr] to have it read. Or look"


@dataclass
class Use:
    """All that the study asks of one file."""

    frozen: bool = False
    shown: bool = False
    blackout: list["Rectangle"] = field(default_factory=list)
    hashes: dict[str, Place] = field(default_factory=dict)


def normal_path(file: str) -> str:
    return posixpath.normpath(file.replace("\\", "/"))


def check_location(root: Path, source: str, place: Place) -> None:
    """The message leaves out a path that leaves the study, which may name its author's folders."""
    parts = PurePosixPath(source.lower()).parts
    folders = [root / folder for folder in PurePosixPath(source).parents][:-1]
    if not parts or parts[0] in ("..", "/", "//") or re.match(r"[a-z]:|~", parts[0]):
        cause = "The file lies outside the study."
    elif parts[:2] == ("data", "private") or any(part.startswith(".") for part in parts):
        cause = "Dotfiles and data/private are never published."
    elif re.fullmatch(r"data/(study|runs|verdicts|scores|readings|turns)\.\w+", source.lower()):
        message = f"{source} holds what the allowlist drops, and is never published as it is."
        raise StudyError.at("file", place, message, "Link to the site's downloads.html.")
    elif any(map(os.path.islink, [root / source, *folders])):
        cause = f"{source} is a symbolic link, or lies behind one."
    else:
        return
    raise StudyError.at("file", place, cause, "Put a copy in assets/ and name that.")


class Inspector:
    def __init__(
        self, root: Path, signoffs: Iterable[SignOff], redactor: Redactor, report: PrivacyReport
    ) -> None:
        self._root, self._redactor, self._report = root, redactor, report
        self._signoffs = {(normal_path(signoff.file), signoff.sha256) for signoff in signoffs}
        self.image_text = ImageText(root)

    def inspect(self, source: str, use: Use) -> StudyFile:
        """Raises StudyError where there is nothing that could be published."""
        if found := self._redactor.find(source):
            self._report.refuse(Place(source), "The file's name", found, "Rename the file")
        limits.check_inside(self._root, source)
        data = limits.read_bytes(self._root / source, source)
        digest = digest_bytes(data)
        for place in (place for sha256, place in use.hashes.items() if sha256 != digest.sha256):
            message = f"The SHA-256 of {source} is {digest.sha256}, not the one declared."
            self._report.problems.error(
                "hash", place, message, "Restore the file, line endings included, or correct the hash."
            )
        signed_off = (source, digest.sha256) in self._signoffs

        def need_signoff(cause: str, advice: str = "Look") -> None:
            if not signed_off:
                stale = " Its sign-off is for other bytes." * any(
                    file == source for file, _ in self._signoffs
                )
                entry = f"{{file: {source}, sha256: {digest.sha256}}}"
                fix = f"{advice} through it yourself, then sign it off: add {entry} to privacy.signoffs."
                self._report.problems.error("sign-off", Place(source), cause + stale, fix)

        if image_format(data):
            shown, pixels = self._image(source, data, use, need_signoff)
            return StudyFile(
                source, "image", shown, digest_bytes(shown), pixels, bool(use.blackout), signed_off
            )
        if use.shown:
            raise StudyError.at(
                "image", Place(source), "A screenshot must be a PNG, JPEG, WebP or GIF image."
            )
        self._document(source, data, need_signoff)
        return StudyFile(source, "document", data, digest, signed_off=signed_off)

    def _document(self, source: str, data: bytes, need_signoff: Callable[..., None]) -> None:
        if (text := document_text(data)) is None:
            return need_signoff("This is neither UTF-8 text nor an image, so it cannot be inspected.")
        line, counted = 1, 0
        for finding in self._redactor.find(text):
            line, counted = line + text.count("\n", counted, finding.start), finding.start
            if finding.kind != EMBEDDED.kind:
                self._report.refuse(
                    Place(source, line),
                    "This file is published byte for byte, and",
                    [finding],
                    "Edit the file (a material may also give its sha256 alone)",
                )
            elif image_format(embedded := _embedded_bytes(finding.value)):
                self._image(source, embedded, Use(frozen=True), need_signoff)
            else:
                need_signoff(f"Line {line} embeds a file that cannot be inspected.")
        return None

    def _image(
        self, source: str, data: bytes, use: Use, need_signoff: Callable[..., None]
    ) -> tuple[bytes, tuple[int, int]]:
        from benchpub.privacy.images import UNREADABLE, Picture

        try:
            limits.check_pixels(*Picture(data).size, source)
            picture = Picture(data).stripped()
            if use.blackout:
                _check_blackout(source, picture, use)
                picture = picture.blacked_out(use.blackout)
            elif picture.data != data and use.frozen:
                need_signoff("This file keeps its bytes, and its image has metadata.", "Remove that. Or look")
            elif picture.data != data:
                self._report.dropped(Place(source), "image metadata")
            if picture.frame_count > MAX_FRAMES:
                need_signoff(
                    f"Text is read in at most {MAX_FRAMES} frames of an animation, and this has more."
                )
            else:
                self._read(source, picture, need_signoff)
            return data if use.frozen else picture.data, picture.size
        except UNREADABLE:
            message = f"The image is damaged, or has over {limits.MAX_IMAGE_PIXELS:,} pixels."
            raise StudyError.at("image", Place(source), message, "Save it again.") from None

    def _read(self, source: str, picture: "Picture", need_signoff: Callable[..., None]) -> None:
        if (lines := self.image_text.lines(picture)) is None:
            return need_signoff("The text in this image cannot be read without OCR.", INSTALL_OCR)
        refused = set()
        for texts in ([line.text for line in lines], [repaired(line.text) for line in lines]):
            ends = list(accumulate(len(text) + 1 for text in texts))
            for finding in merged(self._redactor.find("\n".join(texts))):
                if (line := lines[bisect_right(ends, finding.start)]) not in refused:
                    refused.add(line)
                    way_out = f"Cover it (for a screenshot, with blackout: [{list(line[1:])}])"
                    self._report.refuse(Place(source), "The text in this image", [finding], way_out)
        return None


def _check_blackout(source: str, picture: "Picture", use: Use) -> None:
    width, height = picture.size
    if use.frozen or picture.frame_count > 1:
        cause = "A material keeps its bytes" if use.frozen else "This is an animation"
        raise StudyError.at(
            "blackout",
            Place(source),
            f"{cause}, and cannot be blacked out.",
            "Use a still copy for the screenshot.",
        )
    for rectangle in use.blackout:
        if rectangle[0] >= width or rectangle[1] >= height or 0 in rectangle[2:]:
            message = (
                f"The rectangle {list(rectangle)} covers nothing of the image's {width} by {height} pixels."
            )
            raise StudyError.at("blackout", Place(source), message, "Give [left, top, width, height].")


def _embedded_bytes(uri: str) -> bytes:
    return base64_bytes(re.sub(r"[^\w+/-]", "", unquote(uri.partition(",")[2])))
