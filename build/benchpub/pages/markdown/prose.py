"""Renders the author's Markdown, with each `{{ call }}` bound to the data.

A call is a name with literal arguments. It is parsed, never executed, and has no arithmetic: a template
that could add two means could pool what the rules keep apart.
"""

import ast
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from markupsafe import Markup

from benchpub.method.calls import CALLS, BoundFigure, CallError, bind_figure, named_arguments
from benchpub.method.calls.figure import OneOrMore
from benchpub.method.calls.lookup import group_of, measure_of, pick
from benchpub.method.report import Report
from benchpub.pages.markdown.embeds import EMBEDS, Subject, embed
from benchpub.pages.markdown.render import render_page
from benchpub.pages.markdown.typed_numbers import warn_of_typed_figures
from benchpub.pages.page import Page
from benchpub.pages.paths import markdown_page, root_of
from benchpub.pages.templating import Macros
from benchpub.pages.views.working import working_path
from benchpub.study.loaded import SourcePage
from benchpub.study.output import Output
from benchpub.study.problems import Place, Problems, did_you_mean

LONGEST_CALL = 10_000

_show = Macros("prose.html")


class Prose(NamedTuple):
    """Holds an author's page as rendered, with the figures that stand in it."""

    source: SourcePage
    page: Page
    figures: list[BoundFigure]
    outputs: list[Output]
    """Files that its tables and charts link to."""


def render_prose(report: Report, source: SourcePage, problems: Problems) -> Prose:
    binder = _Binder(report, source.path, problems)
    page = render_page(source, binder.bind, problems, files=report.study.files)
    warn_of_typed_figures(report, source, problems)
    if binder.has_embeds:
        page = replace(page, scripts=(*page.scripts, "tables.js"))
    return Prose(source, page, binder.figures, binder.outputs)


def figure_html(bound: BoundFigure) -> Markup:
    """Write a figure as a link to its page of working."""
    figure = bound.figure
    href = root_of(markdown_page(bound.page)) + working_path(bound)
    title = f"{figure.about}; n = {len(figure.runs):,}" if figure.runs else figure.about
    return _show.figure(href, title, figure.text)


@dataclass
class _Binder:
    """Evaluates the calls of one page, and collects the figures and files that they give."""

    report: Report
    page: str
    problems: Problems
    figures: list[BoundFigure] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    has_embeds: bool = False

    def bind(self, text: str, place: Place, alone: bool) -> str:
        try:
            call, positional, named = _parse(text)
            if call in EMBEDS:
                arguments = named_arguments(call, _embed_parameters, positional, named)
                return self._embed(call, place, alone, **arguments)
            if call not in CALLS:
                raise CallError(f"There is no call {call}.", did_you_mean(call, [*CALLS, *EMBEDS]))
            arguments = named_arguments(call, CALLS[call], positional, named)
            bound = bind_figure(self.report, self.page, call, arguments)
        except CallError as error:
            self.problems.error("call", place, error.message, error.fix)
            return ""
        self.figures.append(bound)
        return figure_html(bound)

    def _embed(
        self,
        kind: str,
        place: Place,
        alone: bool,
        name: str,
        experiment: OneOrMore,
        cohort: OneOrMore | None = None,
        measure: str | None = None,
    ) -> str:
        if not alone:
            raise CallError(f"A {kind} cannot stand inside a sentence.", "Give it a paragraph of its own.")
        pick(kind, name, dict.fromkeys(EMBEDS[kind]))
        group = group_of(self.report, experiment, cohort)
        subject = Subject(group, measure_of(group, measure) if measure else None)
        html, outputs = embed(self.report, kind, name, subject, markdown_page(self.page))
        if not html:
            message = f"The {kind} {name} is left out, since {group.full_name} has no data for it."
            self.problems.warn("empty-embed", place, message, "Remove the call, or add the data.")
        self.outputs += outputs
        self.has_embeds = True
        return html


def _embed_parameters(
    report: Report,
    name: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None = None,
    measure: str | None = None,
) -> None:
    """Declare the parameters of `table` and `chart`."""


def _parse(text: str) -> tuple[str, list[object], dict[str, object]]:
    """Read a call's name, its positional arguments and its named ones."""
    try:
        node = ast.parse(text.strip()[:LONGEST_CALL], mode="eval").body
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
            if len(named) < len(node.keywords):
                raise CallError(f"{node.func.id}: an argument is named twice.", "Keep one of them.")
            return node.func.id, [ast.literal_eval(argument) for argument in node.args], named
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    fix = (
        'Write it like {{ mean_cost("experiment", "cohort") }}, or put it in `backticks` to show it as it is.'
    )
    raise CallError("Expected one call with quoted arguments, and no arithmetic.", fix)
