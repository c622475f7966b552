"""Holds an image as it will be published, and as a reader will see it."""

import io
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PIL import ExifTags, Image, ImageOps, ImageSequence

from benchpub.privacy.images.metadata import image_format, without_metadata

Rectangle = tuple[int, int, int, int]
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)
"""What Pillow raises for a damaged file."""
_ENCODER_OPTIONS: dict[str | None, dict[str, object]] = {
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True},
}


@dataclass(frozen=True)
class Picture:
    """Holds an image file's bytes. Its methods raise one of `UNREADABLE` if they are damaged."""

    data: bytes

    def _open(self) -> Image.Image:
        # The caller holds images to its own limit on pixels, and damaged metadata is dropped anyway.
        with warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(self.data), formats=[image_format(self.data) or "PNG"])

    @property
    def size(self) -> tuple[int, int]:
        """Return the size as shown, which differs from the stored size if the camera was held sideways."""
        image = self._open()
        return (image.height, image.width) if _orientation(image) > 4 else image.size

    @property
    def frame_count(self) -> int:
        # A JPEG's further pictures follow its end, and go with the metadata.
        return 1 if image_format(self.data) == "JPEG" else int(getattr(self._open(), "n_frames", 1))

    def stripped(self) -> "Picture":
        """Return the image without its metadata."""
        self._open().verify()
        image = self._open()
        return Picture(without_metadata(self.data, _orientation(image), image.info.get("icc_profile")))

    def blacked_out(self, rectangles: Iterable[Rectangle]) -> "Picture":
        """Return the image with black over each rectangle, given as left, top, width and height."""
        source, format_ = self._open(), image_format(self.data)
        image = _upright(source).convert("RGBA" if source.has_transparency_data else "RGB")
        for left, top, width, height in rectangles:
            image.paste("black", (left, top, min(left + width, image.width), min(top + height, image.height)))
        profile = source.info.get("icc_profile") or b""
        encoded = io.BytesIO()
        image.save(
            encoded,
            format_,
            icc_profile=profile if profile[16:19] == b"RGB" else None,
            **_ENCODER_OPTIONS.get(format_, {}),
        )
        return Picture(encoded.getvalue()).stripped()

    def frames(self) -> Iterator[Image.Image]:
        """Yield each frame in RGB. A transparent one comes twice: on grey, and with what its alpha hides."""
        for frame in ImageSequence.Iterator(self._open()):
            image = _upright(frame).convert("RGBA")
            yield image.convert("RGB")
            if image.getchannel("A").getextrema() != (255, 255):
                yield Image.alpha_composite(Image.new("RGBA", image.size, "#aaa"), image).convert("RGB")


def _upright(image: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(image)
    # Pillow clips 16-bit grey to white when it converts it.
    return upright.point(lambda level: level / 257) if upright.mode == "I;16" else upright


def _orientation(image: Image.Image) -> int:
    """Read the orientation from the EXIF block before the pixels, as browsers do.

    `getexif` would decode a whole PNG.
    """
    exif = Image.Exif()
    with warnings.catch_warnings(action="ignore"):
        try:
            exif.load(image.info.get("exif", b""))
            orientation = exif.get(ExifTags.Base.Orientation)
        except UNREADABLE:
            return 1
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1
