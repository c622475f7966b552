"""Capture the demonstration's screenshots in the Chromium on PATH: `uv run assets/demo/capture.py`.

A variant is the reference with one more stylesheet. Afterwards, set `captured` in data/study.yml.
"""

import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

HERE = Path(__file__).resolve().parent
SCENES: dict[str, dict[str, Any]] = {
    "desktop-light": {"viewport": {"width": 1280, "height": 720}, "color_scheme": "light"},
    "mobile-dark": {
        "viewport": {"width": 390, "height": 844},
        "color_scheme": "dark",
        "device_scale_factor": 1.5,
    },
}


def capture(browser: Browser, scene: str, variant: Path | None) -> None:
    with browser.new_page(**SCENES[scene]) as page:
        page.goto((HERE / "reference.html").as_uri())
        if variant:
            page.add_style_tag(path=variant)
        page.screenshot(path=HERE / f"{variant.stem if variant else 'reference'}-{scene}.png")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for scene in SCENES:
            for variant in (None, *sorted(HERE.glob("variant-*.css"))):
                capture(browser, scene, variant)
