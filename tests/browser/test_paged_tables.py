"""A table that fills several pages is filtered as a whole, and gives its rows only to its own site."""

import pytest
from playwright.sync_api import expect

from support import build, run, write_study

FRAME = """(src) => new Promise((resolve) => {
  const received = [];
  addEventListener("message", ({ data }) => received.push(data));
  const frame = Object.assign(document.createElement("iframe"), { src });
  frame.onload = () => resolve((window.received = received));
  document.body.append(frame);
})"""


@pytest.fixture(scope="module")
def paged(tmp_path_factory):
    """A site, and the first page of its table of runs."""
    runs = [run(f"run-{n}", f"M{n % 2}", n + 1) for n in range(60)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("benchpub.pages.builder.ROOM", 4000)
        site = build(write_study(tmp_path_factory.mktemp("paged"), runs=runs))
    (first,) = site.glob("experiments/app/*runs*table-1.html")
    return site, first.relative_to(site).as_posix()


@pytest.mark.parametrize("disk", [False, True])
def test_a_filter_finds_the_rows_of_the_other_pages(visit, paged, disk):
    page = visit(*paged, disk=disk)
    assert "run-59" not in page.locator("tbody").inner_text()
    page.get_by_placeholder("Filter rows").fill("run-59")
    expect(page.locator(".bp-tools [role=status]")).to_have_text("1 row matches.")
    expect(page.locator("tbody")).to_contain_text("run-59")


def test_another_site_that_frames_a_page_gets_no_rows(visit, serve, paged, tmp_path):
    site, path = paged
    (tmp_path / "index.html").write_text("<title>Another site</title>")
    page = visit(tmp_path)
    page.evaluate(FRAME, f"{serve(site).url}{path}#send-rows")
    # Messages from one frame arrive in order, so the rows would come before this one.
    page.frames[1].evaluate("parent.postMessage('last', '*')")
    page.wait_for_function("received.includes('last')")
    assert page.evaluate("received") == ["last"]
