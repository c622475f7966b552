"""Turns figures and Markdown into HTML bodies and SVG. Templates lay out; they do no arithmetic."""

RENDERER_VERSION = 2
"""Raised whenever the same study gives other files, so that verify can tell that from tampering.

The golden files in tests/golden hold it to that.
"""
