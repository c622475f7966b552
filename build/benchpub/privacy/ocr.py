"""The text in an image, read with the models that RapidOCR's wheel holds. Nothing is downloaded."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

# RapidOCR shrinks what is larger than a tile, until small print is lost. Neighbouring tiles share
# the width of a long address and the height of a few lines.
TILE = 2000
SHARED_WIDTH, SHARED_HEIGHT = 700, 120
_DIGIT_LOOKALIKES = str.maketrans("OoIlSZ", "001152")


class Line(NamedTuple):
    text: str
    left: int
    top: int
    width: int
    height: int


class Reader:
    def __init__(self, threads: int = 1) -> None:
        """Raises ImportError without the `ocr` extra. A reader serves one caller at a time."""
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        models = Path(rapidocr.__file__).parent / "models"
        paths = {
            f"{part}.model_path": str(max(models.glob(f"*_{part.lower()}_*.onnx"))) for part in ("Det", "Rec")
        }
        options = {
            "Global.use_cls": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            # Each line is padded to this width, and to the widest of its batch. Most labels are short.
            "Rec.rec_img_shape": [3, 48, 128],
            "Rec.rec_batch_num": 1,
        }
        self._engine = rapidocr.RapidOCR(params=paths | options)

    def read(self, frames: Iterable["Image"]) -> list[Line]:
        tiles = (
            (frame, left, top)
            for frame in frames
            for left in _starts(frame.width, SHARED_WIDTH)
            for top in _starts(frame.height, SHARED_HEIGHT)
        )
        return list(dict.fromkeys(line for tile in tiles for line in self._read_tile(*tile)))

    def _read_tile(self, frame: "Image", left: int, top: int) -> Iterator[Line]:
        from PIL import Image

        tile = frame.crop((left, top, min(left + TILE, frame.width), min(top + TILE, frame.height)))
        if tile.getcolors(maxcolors=1):  # It is blank.
            return
        # The detector would enlarge a small or narrow image until it is slow, and its letters too large.
        canvas = Image.new("RGB", (max(tile.width, 736), max(tile.height, 736)), tile.getpixel((0, 0)))
        canvas.paste(tile)
        result: Any = self._engine(canvas)
        for index, text in enumerate(getattr(result, "txts", None) or ()):
            (x, y), (right, bottom) = result.boxes[index].min(axis=0), result.boxes[index].max(axis=0)
            yield Line(text, left + int(x), top + int(y), int(right - x) + 1, int(bottom - y) + 1)


def _starts(length: int, shared: int) -> range:
    return range(0, max(length - shared, 1), TILE - shared)


def repaired(text: str) -> str:
    """Without OCR's usual slips: a space by punctuation, letters for backslashes or a GUID's digits."""
    text = re.sub(r"\b([A-Z]:) ?[\\Il|]?Users[\\Il|]", r"\1\\Users\\", text)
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
