"""The files in a site's assets/: one stylesheet, the shell's script, an icon, and the pages' scripts."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchpub import pages
from benchpub.study.output import Output
from benchpub.theme import material
from benchpub.theme.accent import accent_rule

THEME_STATIC = Path(__file__).parent / "static"
PAGES_STATIC = Path(pages.__file__).parent / "static"


def asset_files(scripts: Iterable[str], accent: str | None) -> Iterator[Output]:
    styles = material.stylesheet() + _joined(THEME_STATIC, "*.css") + _joined(PAGES_STATIC, "*.css")
    texts = {
        "site.css": styles + (accent_rule(accent) if accent else ""),
        "site.js": _joined(THEME_STATIC, "*.js"),
        "icon.svg": (THEME_STATIC / "icon.svg").read_text(encoding="utf-8"),
    } | {name: (PAGES_STATIC / name).read_text(encoding="utf-8") for name in sorted(scripts)}
    return (Output(f"assets/{name}", text.encode()) for name, text in texts.items())


def _joined(folder: Path, pattern: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob(pattern)))
