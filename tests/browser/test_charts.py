"""Charts as Chromium lays them out, measured by their bounding boxes."""

import pytest

from benchpub.pages.markdown.embeds import CHARTS
from pages.charts.studies import varied_experiment, write_varied
from support import build

CASES = {
    "few": (5, "short"),
    "few-long": (6, "long"),
    "many": (70, "short"),
    "long": (30, "long"),
    "cjk": (14, "cjk"),
}
MEASURE = """() => [...document.querySelectorAll("figure.bp-chart > svg, svg:root")].flatMap((svg) => {
  const frame = (svg.closest("figure") ?? svg).getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")]
    .map((text) => ({ text, words: text.textContent, box: text.getBoundingClientRect() }))
    .filter(({ box }) => box.width);
  const faults = labels.flatMap(({ text, words, box }, at) => {
    const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    const inside = box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.bottom <= frame.bottom;
    const shared = ({ box: other }) => Math.min(
      Math.min(box.right, other.right) - Math.max(box.left, other.left),
      Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top),
    );
    return [
      ...(size < 11 && innerWidth >= 390 ? [`${words} is ${size} px`] : []),
      ...(inside ? [] : [`${words} is cut off`]),
      ...labels.slice(0, at).filter((other) => shared(other) > 1).map((o) => `${words} overlaps ${o.words}`),
    ];
  });
  return labels.length ? [{ title: svg.ariaLabel?.slice(0, 30), labels: labels.length, faults }] : [];
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    experiments = [varied_experiment(name, *case, gated=False) for name, case in CASES.items()]
    pages = {
        f"site_src/{name}.md": "# Charts\n\n"
        + "".join(f'{{{{ chart("{chart}", "{name}", "first") }}}}\n\n' for chart in CHARTS)
        for name in CASES
    }
    return build(write_varied(tmp_path_factory.mktemp("charts"), *experiments, unit="USD", files=pages))


def faults_of(page, at_least):
    charts = page.evaluate(MEASURE)
    assert len(charts) >= at_least
    return [f"{chart['title']}: {fault}" for chart in charts for fault in chart["faults"]]


@pytest.mark.parametrize("case", CASES)
def test_labels_are_legible_whole_and_apart_at_any_width(visit, site, case):
    page = visit(site, f"{case}.html")
    for width in (1440, 750, 700, 390, 320):
        page.set_viewport_size({"width": width, "height": 900})
        assert faults_of(page, len(CHARTS)) == [], width


def test_labels_are_whole_and_apart_in_downloads(visit, site):
    page = visit(site, "long.html")
    links = page.eval_on_selector_all(".bp-chart a[download]", "links => links.map((link) => link.href)")
    assert len(links) >= len(CHARTS)
    for link in links:
        page.goto(link)
        assert faults_of(page, 1) == [], link


def test_a_label_is_not_broken_inside_a_word_that_would_fit(visit, root_site):
    page = visit(root_site, "experiments/test-04/index.html", width=680)
    labels = page.locator(".bp-narrow .bp-series text").all_text_contents()
    assert "8,144, spend only" in labels
    assert not [label for label in labels if len(label) < 3]


def test_a_phones_axis_of_rates_is_labelled_at_both_ends(visit, site):
    ticks = visit(site, "many.html", width=390).locator(".bp-tick:visible").all_text_contents()
    assert "0% 0% 100% 100%" in " ".join(ticks)


def test_print_takes_the_wide_drawing(visit, site):
    page = visit(site, "few.html", width=680)
    page.emulate_media(media="print")
    assert page.locator(".bp-wide:visible").count() == page.locator(".bp-narrow").count() > 0
    assert page.locator(".bp-narrow:visible").count() == 0
    # Paper may have smaller type than a screen.
    assert [fault for fault in faults_of(page, len(CHARTS)) if not fault.endswith(" px")] == []


def test_labels_on_the_overview_cards_are_apart(visit, root_site):
    assert faults_of(visit(root_site, width=390), 5) == []


def test_the_measure_finds_labels_that_collide(visit, site):
    page = visit(site, "few.html")
    page.eval_on_selector(".bp-rows .bp-name", "name => name.after(name.cloneNode(true))")
    assert any("overlaps" in fault for fault in faults_of(page, 1))


def test_charts_pass_the_audit(visit, site, audit):
    audit(visit(site, "few.html"))


@pytest.mark.parametrize("width", [1440, 390])
def test_no_style_of_the_page_hides_a_charts_marks(visit, site, width):
    page = visit(site, "few.html", width=width)
    marks = page.eval_on_selector_all(
        ".bp-chart :is(line, circle, path)",
        "marks => marks.map((mark) => [mark.getAttribute('class'), getComputedStyle(mark).display])",
    )
    assert "bp-bar" in dict(marks)
    assert {kind for kind, display in marks if display == "none"} == set()
