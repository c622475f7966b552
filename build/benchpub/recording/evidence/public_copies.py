"""Makes the copy of an attachment that a build publishes."""

import json
from contextlib import suppress
from typing import NamedTuple

from benchpub.privacy.images.metadata import image_format
from benchpub.privacy.passages import document_text
from benchpub.privacy.text.learning import learn_terms
from benchpub.privacy.text.redactor import Redactor
from benchpub.reading.new_evidence import redacted_copy
from benchpub.reading.redact.terms import read_terms, require_terms
from benchpub.recording.open_study import OpenStudy
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.values import EvidenceKind

APP_SUFFIXES = (".html", ".htm")


class PublicCopy(NamedTuple):
    kind: EvidenceKind
    data: bytes
    suffix: str


def public_copy(study: OpenStudy, data: bytes, suffix: str, kind: EvidenceKind, place: Place) -> PublicCopy:
    """Return a text redacted, or an image or app unchanged, for the build to inspect.

    The general kind `file` becomes a screenshot, an app or a transcript, by its content and suffix.
    """
    if form := image_format(data):
        return PublicCopy("screenshot", data, f".{form.lower()}")
    if kind == "screenshot" or document_text(data) is None:
        message = "Only UTF-8 text, an HTML app, or a PNG, JPEG, WebP or GIF image can be made public."
        raise StudyError.at("file", place, message, "Attach it privately, or declare it as a material.")
    if kind == "app" or (kind == "file" and suffix in APP_SUFFIXES):
        return PublicCopy("app", data, ".html")
    # Without the private terms, the copy would bring private values into a folder that git tracks.
    require_terms(study.root, study.config, problems := Problems())
    problems.raise_errors()
    text, config = data.decode("utf-8-sig"), study.config
    redactor = Redactor(
        {*read_terms(study.root), *_terms_in(text)}, (*config.privacy.public, *config.authors)
    )
    return PublicCopy("transcript" if kind == "file" else kind, redacted_copy(text, redactor), ".txt")


def _terms_in(text: str) -> set[str]:
    """Return the identities that a transcript in JSON or JSON Lines has under keys such as `user`."""
    terms: set[str] = set()
    for part in (text, *text.split("\n")):
        if part.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                terms.update(learn_terms(json.loads(part)))
    return terms
