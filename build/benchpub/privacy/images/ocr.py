"""Reads the text in an image with the models that RapidOCR's wheel holds. Nothing is downloaded."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

READER_VERSION = 2
"""It rises whenever the reader finds text that it used to miss, so that images are read again."""
# RapidOCR shrinks what is larger than a tile, until small print is lost. Neighbouring tiles share
# the length of a long address, or the height of a few lines where no text runs down across their edge.
TILE = 2000
LONG_ADDRESS, FEW_LINES = 700, 120
LEGIBLE, CERTAIN = 0.5, 0.95
"""The model's confidence below which a reading is dropped, and below which the line is also read turned."""
_DIGIT_LOOKALIKES = str.maketrans("OoIlSZ", "001152")
# A network path's first two backslashes come out as one, as strokes, as a W, or joined to the word before.
_NETWORK_PATH = r"""(?x)
        (?: (?<![\w\\:.%~)}\]/-])
            (?: \\\ \\ | [I|][Il|\\] | \\[Il|]
              | \\(?!(?i:windows|program|device)) (?![nrt][^\\]*\\[nrt]) (?=\S+\\\S+\\)  # no root or escape
              | W(?!in|eek)(?=[A-Za-z-]+\d) )  # a numbered machine, since many words start with a W
          | (?<=\w)\\\\ )
        (?=[A-Za-z0-9][\w.-]{2,}\\[\w$]{2})"""


class TextLine(NamedTuple):
    text: str
    left: int
    top: int
    width: int
    height: int


class Reader:
    """Reads the lines of text in images."""

    def __init__(self, threads: int = 1) -> None:
        """Load the OCR models.

        Raises ImportError without the `ocr` extra. A reader serves one caller at a time.
        """
        # As it is imported, onnxruntime would write a device id and start its telemetry.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        models = Path(rapidocr.__file__).parent / "models"
        paths = {
            f"{part}.model_path": str(max(models.glob(f"*_{part.lower()}_*.onnx"))) for part in ("Det", "Rec")
        }
        options = {
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            # Each line is padded to this width, and to the widest of its batch. Most labels are short.
            "Rec.rec_img_shape": [3, 48, 128],
            "Rec.rec_batch_num": 1,
        }
        self._engine: Any = rapidocr.RapidOCR(params=paths | options)

    def read(self, frames: Iterable["Image"]) -> list[TextLine]:
        """Return each line of text, whichever way up it stands, with its rectangle in the frame."""
        columns = (
            self._read_column(frame, left)
            for frame in frames
            for left in range(0, max(frame.width - LONG_ADDRESS, 1), TILE - LONG_ADDRESS)
        )
        return list(dict.fromkeys(line for column in columns for line in column))

    def _read_column(self, frame: "Image", left: int) -> Iterator[TextLine]:
        top = 0
        while True:
            lines = list(self._read_tile(frame, left, top))
            yield from lines
            if (bottom := top + TILE) >= frame.height:
                return
            # A line on its side that may run over the edge is read whole in the next tile.
            cut = [
                line.top - line.width
                for line in lines
                if line.height > line.width and line.top + line.height > bottom - FEW_LINES
            ]
            top = max(min([bottom - FEW_LINES, *cut]), bottom - LONG_ADDRESS)

    def _read_tile(self, frame: "Image", left: int, top: int) -> Iterator[TextLine]:
        import numpy as np
        from rapidocr.main import RapidOCRError

        tile = frame.crop((left, top, min(left + TILE, frame.width), min(top + TILE, frame.height)))
        if tile.getcolors(maxcolors=1):  # It is blank.
            return
        try:
            # The models take blue first. Each crop comes lying flat, but may be upside down.
            crops, detected = self._engine.detect_and_crop(np.array(_canvas_for(tile))[:, :, ::-1], {})
        except RapidOCRError:  # It found no text.
            return
        for crop, box in zip(crops, detected.boxes, strict=True):
            (x, y), (right, bottom) = box.min(axis=0), box.max(axis=0)
            if y < tile.height and (text := self._read_line(crop)):
                yield TextLine(text, left + int(x), top + int(y), int(right - x) + 1, int(bottom - y) + 1)

    def _read_line(self, crop: Any) -> str:
        """Return the likelier of a line's two readings. Most are certain at once, and need no second."""
        readings: list[tuple[float, str]] = []
        for pixels in (crop, crop[::-1, ::-1]):
            result = self._engine.recognize_txt([pixels])
            readings.append((result.scores[0], result.txts[0]))
            # A line that is upside down can yield a few sure letters, far too few for its length.
            if result.scores[0] >= CERTAIN and len(result.txts[0]) * 2 * len(crop) >= len(crop[0]):
                break
        legible = [(score * len(text), text) for score, text in readings if score >= LEGIBLE]
        return max(legible, default=(0, ""))[1].strip()


def _canvas_for(tile: "Image") -> "Image":
    """Return the tile as the detector needs it, with the same top left corner."""
    from PIL import Image, ImageDraw

    # The detector would enlarge a small or narrow image until it is slow, and its letters too large.
    width, height = max(tile.width, 736), max(tile.height, 640)
    canvas = Image.new("RGB", (width, height + 96), tile.getpixel((0, 0)))
    canvas.paste(tile)
    # On a page that is nearly empty it misses text, above all on its side, unless it also sees plain print.
    line = "Some plain words to show what print looks like. " * 5
    canvas.paste("white", (0, height, width, canvas.height))
    ImageDraw.Draw(canvas).text((10, height + 30), f"{line}\n{line}", "black", font_size=20, spacing=10)
    return canvas


def without_ocr_slips(text: str) -> str:
    """Undo OCR's usual slips: a space by punctuation, and letters for backslashes or a GUID's digits."""
    text = re.sub(r"\b([A-Z]:) ?[\\Il|]?Users[\\Il|]", r"\1\\Users\\", text)
    text = re.sub(_NETWORK_PATH, r" \\\\", text)
    text = re.sub(
        r"(?<=\w) ?([@\\/]|://) ?(?=\w)| (?=\.\w)|(?<=\w\.) (?=(?:com|net|org)\b)",
        lambda slip: slip[1] or "",
        text,
    )
    return re.sub(
        r"\w{8}(?: ?- ?\w{4}){3} ?- ?\w{12}",
        lambda guid: guid[0].replace(" ", "").translate(_DIGIT_LOOKALIKES),
        text,
    )
