"""Chromium, a loopback server and an audit.

def test_overview(visit, root_site, audit):
    audit(visit(root_site, "index.html"))    # wide and narrow, light and dark
"""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import product

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from support import ROOT, cli

SUB_PATH = "/r/42"
# Chromium renders its address bar anew for each window, at twice the cost of our page. The switch replaces
# Playwright's own, so it repeats those features that would use the network or hold back a paint.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess,"
    "AimEnabled,HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding"
)
# A palette changes only colours, so the second one needs only the rules on colour.
RULES = {
    "light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "dark": ["color-contrast", "link-in-text-block"],
}
AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
# Frames are left out: the only one holds a supplied reference, which is not ours to judge.
RUN_AXE = """async (runOnly) => {
  for (const animation of document.getAnimations()) animation.finish();
  const overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  const options = { runOnly, iframes: false, resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run(options);
  const describe = (id, node) => `${id}: ${node.html} ${node.failureSummary}`;
  const found = violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => describe(id, node)));
  return overflow > 0 ? [...found, `the page scrolls sideways by ${overflow} px`] : found;
}"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(self.path)
        if not self.path.startswith(f"{SUB_PATH}/"):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH)
        return super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", f"--disable-features={UNUSED_FEATURES}"]
        )


@pytest.fixture(scope="session")
def root_site(tmp_path_factory):
    """The repository's own study, built once for all workers. Do not change it."""
    shared = tmp_path_factory.getbasetemp()
    site = (shared.parent if os.environ.get("PYTEST_XDIST_WORKER") else shared) / "root-site"
    with FileLock(site.with_name("root-site-built.lock")):
        if not site.exists():
            cli("build", ROOT, "--out", site)
    return site


@pytest.fixture
def serve():
    """Serve a folder under a sub-path. The server has `.url`, and `.requested` lists the paths asked for."""
    servers = {}

    def start(folder):
        if folder not in servers:
            server = servers[folder] = ThreadingHTTPServer(
                ("127.0.0.1", 0), partial(Handler, directory=folder)
            )
            server.url, server.requested = f"http://127.0.0.1:{server.server_port}{SUB_PATH}/", []
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return servers[folder]

    yield start
    for server in servers.values():
        server.shutdown()
        server.server_close()


@pytest.fixture
def visit(browser, serve):
    """Open a page of a site. `.faults` gathers console and policy errors, and bad or outside requests."""
    contexts = []

    def open_page(site, path="index.html", *, width=1440, scheme="light", javascript=True, disk=False):
        size = {"width": width, "height": 900}
        contexts.append(
            browser.new_context(viewport=size, color_scheme=scheme, java_script_enabled=javascript)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.site_url = f"{site.as_uri()}/" if disk else serve(site).url
        _watch(page)
        page.goto(page.site_url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def audit():
    """Assert, of a visited page as it now stands, all that every page promises, in each view."""

    def check(page, widths=(1440, 390)):
        page.evaluate(AXE)
        found = []
        for width, (scheme, rules) in product(widths, RULES.items()):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=scheme)
            found += [f"{width} px, {scheme}: {fault}" for fault in page.evaluate(RUN_AXE, rules)]
        found += page.faults
        assert not found, "\n".join([page.url, *found])

    return check


def _watch(page):
    faults = page.faults = []
    inside = (page.site_url, "data:", "blob:")
    page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"script: {error}"))
    page.on(
        "request", lambda request: request.url.startswith(inside) or faults.append(f"outside: {request.url}")
    )
    page.on(
        "response", lambda answer: answer.status >= 400 and faults.append(f"{answer.status}: {answer.url}")
    )
