"""Removes metadata from images. The compressed pixels are copied, so nothing that is shown can change.

Each format keeps a list of the parts that a browser draws from, and stops where the image ends.
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterator

_PNG_CHUNKS = b"IHDR PLTE tRNS IDAT IEND gAMA cHRM sRGB sBIT cICP mDCV cLLI pHYs bKGD acTL fcTL fdAT".split()
_WEBP_CHUNKS = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF")
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_PROFILE_PART = 65519
_COLOUR_TAGS = rb"[rgb]XYZ|[rgbk]TRC|wtpt|bkpt|chad|chrm|cicp|lumi|gamt|A2B\d|B2A\d|D2B\d|B2D\d"
_PROFILE_HEADER = 128


def image_format(data: bytes) -> str | None:
    """Return Pillow's name for the image's format, if it is one of the four that are published."""
    return next(
        (name for name, (magic, _) in _FORMATS.items() if re.match(magic, data[:12], re.DOTALL)), None
    )


def without_metadata(data: bytes, orientation: int = 1, profile: bytes | None = None) -> bytes:
    """Return the image with no metadata but its orientation and colour profile.

    The orientation and colour profile are written anew. Raises ValueError if the file is cut short.
    """
    # The smallest EXIF block: a TIFF header and one directory with one entry.
    exif = (
        b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, orientation, 0, 0)
        if orientation != 1
        else b""
    )
    _, kept_parts = _FORMATS[image_format(data) or ""]
    try:
        return b"".join(kept_parts(data, exif, _anonymous_profile(profile) if profile else b""))
    except (struct.error, IndexError) as error:
        raise ValueError("the image is cut short") from error


def _anonymous_profile(profile: bytes) -> bytes:
    """Remove the text from an ICC profile, since a display's profile names the device and often its owner.

    The tags that map colours stay, under a header that keeps only the version, spaces and intent.
    """
    (count,) = struct.unpack_from(">I", profile, _PROFILE_HEADER)
    entries = struct.iter_unpack(">4sII", profile[_PROFILE_HEADER + 4 : _PROFILE_HEADER + 4 + 12 * count])
    tags = {name: profile[at : at + size] for name, at, size in entries if re.fullmatch(_COLOUR_TAGS, name)}
    table, body = b"", b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, _PROFILE_HEADER + 4 + 12 * len(tags) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = bytes(4) + profile[8:24] + bytes(12) + b"acsp" + bytes(24) + profile[64:80] + bytes(48)
    rest = header + struct.pack(">I", len(tags)) + table + body
    return struct.pack(">I", 4 + len(rest)) + rest


def _png(data: bytes, exif: bytes, profile: bytes) -> Iterator[bytes]:
    yield data[:8]
    at, name = 8, b""
    while name != b"IEND":
        size, name = struct.unpack_from(">I4s", data, at)
        if name in _PNG_CHUNKS:
            yield _png_chunk(name, b"") if name == b"IEND" else data[at : at + size + 12]
        if name == b"IHDR" and profile:
            # Level 0 gives the same bytes with every build of zlib.
            yield _png_chunk(b"iCCP", b"ICC\0\0" + zlib.compress(profile, 0))
        if name == b"IHDR" and exif:
            yield _png_chunk(b"eXIf", exif)
        at += size + 12


def _png_chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def _jpeg(data: bytes, exif: bytes, profile: bytes) -> Iterator[bytes]:
    yield data[:2]
    parts = [profile[at : at + _JPEG_PROFILE_PART] for at in range(0, len(profile), _JPEG_PROFILE_PART)]
    added = [_jpeg_segment(0xE1, b"Exif\0\0" + exif)] if exif else []
    added += [
        _jpeg_segment(0xE2, b"ICC_PROFILE\0" + bytes([n, len(parts)]) + part)
        for n, part in enumerate(parts, 1)
    ]
    for marker, body, scan in _jpeg_segments(data):
        if marker == 0xE0 and body.startswith(b"JFIF\0"):
            yield _jpeg_segment(marker, body[:12] + b"\0\0")  # Without its thumbnail.
        elif marker == 0xEE and body.startswith(b"Adobe"):
            yield _jpeg_segment(marker, body[:12])  # It says how colours are coded.
        elif marker < 0xE0:
            yield b"".join([*added, _jpeg_segment(marker, body), scan])
            added = []
    yield b"\xff\xd9"


def _jpeg_segments(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each marker, its parameters, and the coded pixels that follow the start of a scan."""
    at = _next_marker(data, 2)
    while (marker := data[at + 1]) != 0xD9:
        end = at + 2 + struct.unpack_from(">H", data, at + 2)[0]
        following = _next_marker(data, end)
        yield marker, data[at + 4 : end], data[end:following] if marker == 0xDA else b""
        at = following


def _next_marker(data: bytes, start: int) -> int:
    return found.start() if (found := _JPEG_MARKER.search(data, start)) else len(data)


def _jpeg_segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def _webp(data: bytes, exif: bytes, profile: bytes) -> Iterator[bytes]:
    chunks: list[tuple[bytes, bytes]] = []
    at, end = 12, 8 + struct.unpack_from("<I", data, 4)[0]
    while at < end:
        name, size = struct.unpack_from("<4sI", data, at)
        chunks += [(name, data[at + 8 : at + 8 + size])] if name in _WEBP_CHUNKS else []
        at += 8 + size + size % 2
    if chunks[0][0] == b"VP8X":
        # Its flags say which parts follow: keep alpha and animation, and announce what is written here.
        flags = chunks[0][1][0] & 0x12 | 0x20 * bool(profile) | 0x08 * bool(exif)
        chunks = [
            (b"VP8X", bytes([flags]) + chunks[0][1][1:]),
            (b"ICCP", profile),
            *chunks[1:],
            (b"EXIF", exif),
        ]
    body = b"".join(
        struct.pack("<4sI", name, len(part)) + part + bytes(len(part) % 2) for name, part in chunks if part
    )
    yield b"RIFF" + struct.pack("<I", len(body) + 4) + b"WEBP" + body


def _gif(data: bytes, _exif: bytes, _profile: bytes) -> Iterator[bytes]:
    at = 13 + _gif_palette(data[10])
    yield data[:at]
    while data[at : at + 1] in (b",", b"!"):
        is_picture = data[at : at + 1] == b","
        end = at + (11 + _gif_palette(data[at + 9]) if is_picture else 2)
        while data[end]:
            end += data[end] + 1
        if is_picture or data[at + 1] == 0xF9 or data[at + 3 : at + 14] == b"NETSCAPE2.0":  # Timing, looping.
            yield data[at : end + 1]
        at = end + 1
    yield b";"


def _gif_palette(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


_FORMATS: dict[str, tuple[bytes, Callable[[bytes, bytes, bytes], Iterator[bytes]]]] = {
    "PNG": (rb"\x89PNG\r\n\x1a\n", _png),
    "JPEG": (rb"\xff\xd8\xff", _jpeg),
    "WEBP": (rb"RIFF....WEBP", _webp),
    "GIF": (rb"GIF8[79]a", _gif),
}
