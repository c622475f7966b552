"""Decides which seals have their salts published, so that anyone who is given the file can check it.

With the salt, a reader can also test guesses. So it is published only for a file of which much is unknown.
"""

from collections.abc import Sequence

from benchpub.recording.open_study import OpenStudy
from benchpub.study.experiment import Experiment

_PIECE_BYTES, _BYTES_READ = 8, 16_384
_FEWEST_PIECES = 300
"""About 55 words of prose. Text that repeats itself needs more."""


def is_hard_to_guess(data: bytes, published: Sequence[bytes]) -> bool:
    """Tell whether a file has enough distinct 8-byte pieces that are in no published file."""
    pieces = _pieces(data)
    for each in published:
        pieces -= _pieces(each)
    return len(pieces) >= _FEWEST_PIECES


def _pieces(data: bytes) -> set[bytes]:
    return {data[at : at + _PIECE_BYTES] for at in range(min(len(data) - _PIECE_BYTES + 1, _BYTES_READ))}


def published_materials(study: OpenStudy, experiment: Experiment) -> list[bytes]:
    files = (study.root / material.file for material in experiment.materials if material.file)
    return [path.read_bytes() for path in files if path.is_file()]


def withdraw_salts(study: OpenStudy) -> None:
    """Remove each salt with which a reader could test a guess at what a public copy redacts.

    That is the salt of the copy's original. A public text may also quote the other files of its run, so
    their salts go too.
    """
    table = study.table("evidence")
    if not (table.mentions("salt") and table.mentions("public_file")):
        return
    rows = table.rows()
    quoting = {row["run"] for row in rows if row["public_file"] and row["kind"] not in ("screenshot", "app")}
    exposed = {row["seal"] for row in rows if row["public_file"] or row["run"] in quoting}
    for row in rows:
        if row["salt"] and row["seal"] in exposed:
            table.update([row["run"]], {"salt": ""}, seq=row["seq"])
