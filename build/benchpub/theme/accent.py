"""An author's colour, shaded for each palette until it can be read as text."""

from collections.abc import Callable

# Relative luminances that keep 4.5:1, with room to spare, on the paper and surface of pages/static/theme.css.
LIGHTEST_ON_LIGHT = 0.13
DARKEST_ON_DARK = 0.38


def accent_rule(digits: str) -> str:
    colour = bytes.fromhex(digits)
    on_light = _shaded(colour, 0, lambda luminance: luminance <= LIGHTEST_ON_LIGHT)
    on_dark = _shaded(colour, 255, lambda luminance: luminance >= DARKEST_ON_DARK)
    return f":root{{--bp-accent:light-dark(#{on_light.hex()},#{on_dark.hex()})}}\n"


def _shaded(colour: bytes, towards: int, readable: Callable[[float], bool]) -> bytes:
    shades = (bytes(value + (towards - value) * step // 50 for value in colour) for step in range(51))
    return next(shade for shade in shades if readable(_luminance(shade)))


def _luminance(colour: bytes) -> float:
    """As WCAG 2.2 defines it."""
    shares = [value / 255 for value in colour]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
