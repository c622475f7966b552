"""Markup lives in the templates, and a plain string never passes as HTML."""

import ast
import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest
from markupsafe import Markup

from benchpub import pages
from benchpub.pages import labels
from benchpub.pages.builder import PageBuilder, excerpt
from benchpub.pages.markdown.render import render_page
from benchpub.pages.markdown.tokens import html_token
from benchpub.pages.page import Page
from benchpub.pages.phrases import joined, listed
from benchpub.pages.tables.table import Cell, Column, PageTable, numeric, rows_of, tabulate
from benchpub.pages.templating import Macros, components, concatenated, environment, link, stencil
from benchpub.study.loaded import SourcePage
from benchpub.study.problems import Problems

ROOT = Path(pages.__file__).parent
PLAIN, ESCAPED = "<u>x", "&lt;u&gt;x"
HTML = Markup("<i>y</i>")

TAG = re.compile(r"</?[a-zA-Z][\w-]*(?:[\s/>]|$)|<!--\w")
PATTERN_CALLS = ("re.compile", "re.sub", "re.findall")
MARKS = {
    ("templating.py", "<cut>"): "It parts a macro's output, and never reaches a page.",
    ("views/overview/page.py", "<!--prose-->"): "It finds the mark that overview.html writes.",
}
TRUSTED = {
    "charts/drawing/chart.py": "It wraps our stylesheet, and what a template rendered for a download.",
    "templating.py": "It wraps what Jinja rendered, and joins what is already Markup.",
    "markdown/render.py": "It wraps markdown-it's output, in which raw HTML is turned off.",
    "markdown/parts.py": "It wraps the same parser's output for a header or footer.",
}


def table_of(*cells):
    return tabulate("T", cells, Column("A", lambda cell: cell), numeric("B", lambda cell: cell)).html()


def built(write, label=None):
    builder = PageBuilder("a.html", "A", label=label)
    write(builder)
    return concatenated([page.body for page in builder.pages()])


def in_section(builder, title, **options):
    with builder.section(title, "name", **options):
        builder.add(HTML)


def prose(markdown, given):
    return render_page(SourcePage("a.md", markdown), lambda *_: given, Problems()).body


ROUTES = {
    "cell": lambda text: table_of(Cell(text)),
    "cell below": lambda text: table_of(Cell("a", below=text)),
    "cell link": lambda text: table_of(Cell("a", href=text)),
    "linked cell": lambda text: table_of(Cell(text, href="a.html")),
    "column title": lambda text: tabulate("T", ["a"], Column(text, Cell)).html(),
    "column unit": lambda text: tabulate("T", ["a"], numeric("A", Cell, text)).html(),
    "rows_of": lambda text: rows_of([[text]])[0],
    **{
        f"table {field}": lambda text, field=field: PageTable("T", "", [])._replace(**{field: text}).html()
        for field in ("title", "head", "kind", "foot", "key")
    },
    "table rows": lambda text: PageTable("T", "", [HTML, text]).html(),
    "excerpt": lambda text: excerpt(PageTable("T", "", [text]), "all.html"),
    "add": lambda text: built(lambda builder: builder.add(HTML, text)),
    "after a table": lambda text: built(lambda builder: builder.table(PageTable("T", "", []), text)),
    "spilled rows": lambda text: built(lambda builder: builder.table(PageTable("T", "", [text] * 100))),
    "section": lambda text: built(lambda builder: in_section(builder, text)),
    "fold": lambda text: built(lambda builder: in_section(builder, text, folded=True)),
    "branch": lambda text: built(lambda builder: builder.branch(text, "name")),
    "label": lambda text: built(lambda builder: builder.branch("B", "name"), label=text),
    "key figure": lambda text: labels.key_figure("A", text, text),
    "stencil": lambda text: link(text, text),
    "key figures": labels.key_figures,
    "facts": lambda text: labels.facts([(text, text)]),
    "note": lambda text: components.note(HTML, text, lead=text),
    "small print": components.small_print,
    "answer box": lambda text: components.answer_box(text, text, text, text),
    "joined": lambda text: joined([text, HTML]),
    "separator": lambda text: joined([HTML, HTML], text),
    "listed": lambda text: listed([text, text, HTML]),
    "call in prose": lambda text: prose("{{ a() }}", text),
    "token": lambda text: html_token(text).content,
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_plain_string_is_escaped_even_after_the_same_characters_passed_as_markup(route):
    assert PLAIN in ROUTES[route](Markup(PLAIN))
    html = ROUTES[route](PLAIN)
    assert ESCAPED in html
    assert PLAIN not in html


def test_a_plain_cell_does_not_take_the_place_of_equal_markup_in_its_column():
    html = table_of(Cell(Markup(PLAIN)), Cell(PLAIN), Cell("a", below=PLAIN), Cell("a", below=Markup(PLAIN)))
    assert (html.count(PLAIN), html.count(ESCAPED)) == (4, 4)


@pytest.mark.parametrize("text", ["", "0", "{0}", "{", "<cut>1<cut>", "a & b", HTML])
def test_a_stencil_writes_what_its_macro_does(text):
    macros = Macros("tables.html")
    for empty in itertools.product((False, True), repeat=8):
        values = ["" if is_empty else text for is_empty in empty]
        assert stencil(macros, "cell")(*values) == macros.cell(*values)


@pytest.mark.parametrize("looking", ["{{ a|upper }}", "{% if a == 'x' %}y{% endif %}", "{{ a != 'x' }}"])
def test_a_stencil_refuses_a_macro_that_looks_into_its_arguments(looking):
    module = environment().from_string(f"{{% macro m(a) %}}{looking}{{% endmacro %}}").module
    with pytest.raises(TypeError, match="only print"):
        stencil(module, "m")("x")


def test_plain_words_stay_plain_when_joined():
    words = listed(["a & b", joined(["c", None, PLAIN])])
    assert (type(words), words) == (str, f"a & b and c {PLAIN}")


def test_a_page_refuses_a_plain_body():
    with pytest.raises(TypeError, match=r"a\.html is plain text"):
        Page("a.html", "A", PLAIN)
    with pytest.raises(TypeError, match=r"a\.html is plain text"):
        replace(Page("a.html", "A", HTML), body=PLAIN)


def markup_in(source):
    """List the strings with a tag in them, except in docstrings and in patterns, which read HTML."""
    nodes = list(ast.walk(ast.parse(source)))
    unwritten = [node.value for node in nodes if isinstance(node, ast.Expr)]
    unwritten = [node for node in unwritten if isinstance(node, ast.Constant)]
    unwritten += [
        n.args[0] for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) in PATTERN_CALLS
    ]
    strings = [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    return [node.value for node in strings if node not in unwritten and TAG.search(node.value)]


def trusts_text(source):
    """Tell whether the source calls `Markup` on anything but a literal."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    given = [call.args[0] for call in calls if ast.unparse(call.func).endswith("Markup") and call.args]
    return not all(isinstance(node, ast.Constant) for node in given)


def sources():
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in ROOT.rglob("*.py")}


def test_the_search_finds_markup_in_each_kind_of_string():
    lines = ('add("<br>")', 'a = f"<td{c}>"', 'a = "</p>"', 'a = "1 < 2"', 're.compile("<h1>")')
    assert [bool(markup_in(s)) for s in lines] == [True, True, True, False, False]


def test_no_python_file_holds_markup():
    found = {(name, text) for name, source in sources().items() for text in markup_in(source)}
    assert found == MARKS.keys()


def test_only_rendered_text_is_declared_to_be_markup():
    assert {name for name, source in sources().items() if trusts_text(source)} == TRUSTED.keys()


def test_no_template_turns_escaping_off():
    templates = {path.name: path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.*")}
    assert "components.html" in templates
    assert [name for name, text in templates.items() if re.search(r"\|\s*safe\b|autoescape", text)] == []
