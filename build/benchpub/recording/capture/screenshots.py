"""Takes screenshots of a page in Chromium, at a desktop's and a phone's width, light and dark."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

CHROMIUM_COMMANDS = ("chromium", "chromium-browser", "google-chrome")
_PLACE = Place("capture")


class BrowserWindow(NamedTuple):
    device: str
    width: int
    height: int
    scheme: Literal["light", "dark"]


WINDOWS = (
    BrowserWindow("Desktop", 1440, 900, "light"),
    BrowserWindow("Desktop", 1440, 900, "dark"),
    BrowserWindow("Phone", 390, 844, "light"),
    BrowserWindow("Phone", 390, 844, "dark"),
)


@contextmanager
def open_browser() -> Iterator["Browser"]:
    """Start the Chromium on PATH, or else Playwright's own."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        message = "Taking screenshots needs Playwright, which is not installed."
        raise StudyError.at("capture", _PLACE, message, "Install benchpub[capture].") from None
    chromium = next(filter(None, map(shutil.which, CHROMIUM_COMMANDS)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=chromium)
        except Error as error:
            fix = "Put a Chromium on PATH, or run `playwright install chromium`."
            raise StudyError.at("capture", _PLACE, f"Chromium did not start: {_cause(error)}.", fix) from None
        with browser:
            yield browser


def take_screenshot(
    browser: "Browser", url: str, window: BrowserWindow, *, wait: float, full_page: bool
) -> bytes:
    """Load the page afresh, wait so many seconds, and return a PNG of it."""
    from playwright.sync_api import Error

    try:
        with browser.new_page(
            viewport={"width": window.width, "height": window.height}, color_scheme=window.scheme
        ) as page:
            response = page.goto(url)
            if response and not response.ok:
                message = f"The server answered with status {response.status}, so nothing was added."
                raise StudyError.at("capture", _PLACE, message, "Check the address.")
            page.wait_for_timeout(wait * 1000)
            return page.screenshot(full_page=full_page, animations="disabled")
    except Error as error:
        # An address may hold a token.
        cause = _cause(error).partition(" at ")[0]
        message = f"The page could not be shown, so nothing was added: {cause}."
        raise StudyError.at("capture", _PLACE, message, "Check that it opens in a browser.") from None


def _cause(error: Exception) -> str:
    """Return Playwright's reason, without the name of the call before it and the log after it."""
    return str(error).partition("\n")[0].split(": ", 1)[-1].rstrip(".")
