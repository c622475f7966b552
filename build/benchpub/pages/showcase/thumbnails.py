"""Makes small copies of large screenshots. A small file is its own thumbnail."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from benchpub.pages.materials import material_path
from benchpub.pages.paths import slug
from benchpub.study.loaded import StudyFile
from benchpub.study.output import Output

LARGEST_UNSCALED_BYTES = 200_000
# Wide enough for the slider, which fills the page's column.
LARGEST_PIXELS = (1000, 4000)


def thumbnail_path(file: StudyFile, experiment: str) -> str:
    if file.digest.size <= LARGEST_UNSCALED_BYTES:
        return material_path(file)
    return f"thumbnails/{slug(experiment)}/{file.digest.sha256[:16]}.webp"


def thumbnail_outputs(files: Iterable[StudyFile], experiment: str) -> Iterator[Output]:
    large = {
        thumbnail_path(file, experiment): file for file in files if file.digest.size > LARGEST_UNSCALED_BYTES
    }
    # Pillow releases the GIL while it decodes and encodes. Few threads keep few images in memory.
    with ThreadPoolExecutor(4) as pool:
        scaled = list(pool.map(_scaled, large.values()))
    for (path, file), data in zip(large.items(), scaled, strict=True):
        yield Output(path, data, {"thumbnail_of": material_path(file)})


def _scaled(file: StudyFile) -> bytes:
    from PIL import Image, ImageOps

    with Image.open(BytesIO(file.data)) as original:
        image = ImageOps.exif_transpose(original).convert("RGBA" if original.has_transparency_data else "RGB")
    image.thumbnail(LARGEST_PIXELS)
    image.save(encoded := BytesIO(), "WEBP", quality=80, method=1)
    return encoded.getvalue()
