"""A reference that tries what it should not, against a loopback server of the test's own."""

import select
import socket

import pytest
from playwright.sync_api import expect

from support import build, run, write_study

# The address comes from the test at run time: a build would refuse to publish a private one.
REFERENCE = """<!doctype html><title>Probe</title>
<a href="#second">Second</a> <a href="other.html">Other</a>
<form onsubmit="document.title = 'submitted'"><button>Save</button></form>
<script>
const attempts = (url) => ({
  parent: () => parent.document.title,
  top: () => top.localStorage.length,
  database: () => indexedDB.open("a"),
  topNavigation: () => (top.location = url + "top"),
  parentNavigation: () => (parent.location = url + "parent"),
  popup: () => open(url + "popup").name,
  fetch: () => fetch(url + "fetch", { mode: "no-cors" }),
  module: () => import(url + "module"),
  image: () => load("img", { src: url + "image" }),
  script: () => load("script", { src: url + "script" }),
  style: () => load("link", { rel: "stylesheet", href: url + "style" }),
  socket: () => new Promise((onopen, onerror) =>
    Object.assign(new WebSocket(url.replace("http", "ws") + "socket"), { onopen, onerror })),
  peer: () => new RTCPeerConnection(),
});
const add = (name, values) => document.body.appendChild(Object.assign(document.createElement(name), values));
const load = (name, values) => new Promise((onload, onerror) => add(name, { ...values, onload, onerror }));

async function reached(url) {
  navigator.sendBeacon(url + "beacon");
  add("iframe", { src: url + "frame" });
  add("link", { rel: "prefetch", href: url + "prefetch" });
  const named = Object.entries(attempts(url));
  const outcomes = await Promise.allSettled(named.map(async ([name, attempt]) => (await attempt(), name)));
  return outcomes.flatMap((outcome) => outcome.value ?? []);
}
</script>"""
NEST = """(body, port) => {
  const srcdoc = `<p>Nested</p><script>
    const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${port}" }] });
    peer.createDataChannel("");
    peer.setLocalDescription();
  </script>`;
  add("iframe", { srcdoc });
  const hidden = add("div").attachShadow({ mode: "closed" });
  hidden.append(Object.assign(document.createElement("iframe"), { srcdoc }));
}"""
SHOWCASE, WRAPPER = "experiments/app/showcase.html", "experiments/app/live.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    config = {"experiments": [{"id": "app", "showcase": {"reference": "assets/probe.html"}}]}
    files = {"assets/probe.html": REFERENCE}
    return build(write_study(tmp_path_factory.mktemp("study"), config, files, runs=[run("a", cost=1)]))


def reference_in(page):
    frame = page.frame_locator("iframe")
    frame = frame.frame_locator("iframe") if page.url.endswith(SHOWCASE) else frame
    expect(frame.get_by_role("button", name="Save")).to_be_visible()
    return frame.locator("body")


@pytest.mark.parametrize("disk", [False, True], ids=["hosted", "disk"])
@pytest.mark.parametrize("path", [SHOWCASE, WRAPPER])
def test_a_reference_reaches_no_parent_storage_network_or_top_page(visit, serve, site, path, disk):
    server, page = serve(site), visit(site, path, disk=disk)
    page.evaluate("localStorage.setItem('kept', 'by the site')")
    reference, url = reference_in(page), f"{server.url}probe-"
    reference.click()  # Browsers allow more after a click.
    assert reference.evaluate("(_, url) => reached(url)", url) == []
    assert reference.evaluate("() => (localStorage.added = 1, localStorage.getItem('kept'))") is None
    reference.evaluate("(_, url) => void setTimeout(() => (location = url + 'self'))", url)
    page.wait_for_timeout(300)
    assert [path for path in server.requested if "probe-" in path] == []
    assert page.url == page.site_url + path
    assert page.evaluate("Object.keys(localStorage)") == ["kept"]


def test_the_same_attempts_do_arrive_without_the_sandbox(visit, serve, tmp_path):
    (tmp_path / "index.html").write_text(REFERENCE)
    server, page = serve(tmp_path), visit(tmp_path)
    tried = ["fetch", "image", "script", "style", "socket", "module"]
    script = "([url, names]) => Promise.allSettled(names.map((name) => attempts(url)[name]())).then(() => 0)"
    page.evaluate(script, [f"{server.url}probe-", tried])
    assert {path.partition("probe-")[2] for path in server.requested} >= set(tried)


@pytest.mark.parametrize("sandboxed", [True, False], ids=["sandboxed", "control"])
def test_a_nested_frame_shows_its_content_and_sends_no_peer_packet(visit, site, tmp_path, sandboxed):
    (tmp_path / "index.html").write_text(REFERENCE)
    page = visit(site, WRAPPER) if sandboxed else visit(tmp_path)
    reference = reference_in(page) if sandboxed else page.locator("body")
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        reference.evaluate(NEST, listener.getsockname()[1])
        expect(reference.frame_locator("iframe").get_by_text("Nested")).to_be_visible()
        arrived, *_ = select.select([listener], [], [], 1 if sandboxed else 15)
    assert bool(arrived) != sandboxed


def test_the_download_opened_in_a_browser_is_only_text(visit, site):
    page = visit(site, "renamed/assets/probe.html.txt")
    assert page.evaluate("[document.contentType, typeof reached]") == ["text/plain", "undefined"]


def test_an_ordinary_apps_storage_forms_and_anchors_work(visit, site):
    page = visit(site, WRAPPER)
    reference = reference_in(page)
    use_storage = """() => {
      localStorage.setItem("a", 1);
      localStorage.b = 2;
      sessionStorage.c = 3;
      document.cookie = "d=4; path=/";
      localStorage.removeItem("a");
      return [{ ...localStorage }, localStorage.length, sessionStorage.getItem("c"), document.cookie];
    }"""
    assert reference.evaluate(use_storage) == [{"b": "2"}, 1, "3", "d=4"]
    for name in ("Second", "Other", "Save"):
        reference.get_by_text(name, exact=True).click()
    state = "() => [location.hash, document.title, document.compatMode]"
    assert reference.evaluate(state) == ["#second", "submitted", "CSS1Compat"]
    assert not page.faults
