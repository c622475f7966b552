"""The Markdown pages of site_src, without what their author hid and without identifiers."""

import os
import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpub.privacy.redactor import MARKERS, TERM, Finding, Redactor, merged, replace_findings
from benchpub.reading.documents import read_text
from benchpub.reading.privacy_report import PrivacyReport
from benchpub.study.loaded import SourcePage
from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FOLDER = "site_src"
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n.*?^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*(?:\n|<!--))){1,5000}?(?<!`)(?P=ticks)(?!`)"
_CODE_OR_COMMENT = re.compile(rf"\\[`\\<]|(?P<code>{_CODE_SPAN})|(?P<comment><!--(?s:.*?)(?:-->|\Z))")
_DESTINATION = r"(?:<(?P<angled>[^<>\n]*+)>|(?P<bare>(?:[^\s()<]|\([^\s()]*+\))++))"
_TARGETS = (
    re.compile(rf"\]\(\s*+{_DESTINATION}"),
    re.compile(rf"(?m)^[ >]*+\[(?P<label>[^\]^\n][^\]\n]*+)\]:\s*+{_DESTINATION}"),
    re.compile(r"""(?i)\s(?:src|href)=(?:"(?P<angled>[^"<>]*+)"|'(?P<bare>[^'<>]*+)')"""),
)
_CALL = re.compile(r"\{\{(?:[^{}]|\{(?!\{)|\}(?!\}))*+\}\}")
_OUTSIDE_STRINGS = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|[^"'\n]""")
BLANK = "\x01"


def read_pages(
    root: Path, redactor: Redactor, report: PrivacyReport, refer: Callable[[str, Place], object]
) -> list[SourcePage]:
    """`refer` is told of each file that a page links to, and answers whether it may be published."""
    pages = []
    for file in _page_files(root, report):
        if found := redactor.find(file):
            report.refuse(Place(file), "The file's name", found, "Rename the file")
            continue
        try:
            text = re.sub(r"\r\n?", "\n", read_text(root / file, file))
        except StudyError as error:
            report.problems.extend(error.problems)
            continue
        text = _without_hidden(text, file, report)
        text = _with_study_links(text, file, root, refer)
        pages.append(SourcePage(file.removeprefix(f"{FOLDER}/"), _redacted(text, file, redactor, report)))
    return pages


def _page_files(root: Path, report: PrivacyReport, folder: str = FOLDER) -> Iterator[str]:
    path = root / folder
    if path.is_symlink():
        report.dropped(Place(folder), "symbolic link")
        report.problems.warn("link", Place(folder), "This is a symbolic link, and is not published.")
    elif os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK):  # noqa: PTH112
        for name in sorted(each.name for each in path.iterdir() if not each.name.startswith(".")):
            yield from _page_files(root, report, f"{folder}/{name}")
    elif path.suffix.lower() == ".md":
        yield folder


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", BLANK, text)


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


def _places(text: str, file: str) -> Callable[[int], Place]:
    starts = [0, *(line_end.end() for line_end in re.finditer("\n", text))]
    return lambda offset: Place(file, bisect_right(starts, offset))


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without indented code, a fence within a call-out is still a fence.
    return MarkdownIt().disable(["inline", "code"])


def _without_fences(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    lines = text.split("\n")
    for token in _block_parser().parse(text):
        # A fence that is never closed may be a slip, and must not shield the comments after it.
        if (
            token.type == "fence"
            and token.map
            and token.content.count("\n") == token.map[1] - token.map[0] - 2
        ):
            lines[slice(*token.map)] = map(_blanked, lines[slice(*token.map)])
    return "\n".join(lines)


def _without_code(text: str) -> str:
    """The same length and lines, with code blanked."""
    return _CODE_OR_COMMENT.sub(
        lambda match: _blanked(match[0]) if match["code"] else match[0], _without_fences(text)
    )


def _without_hidden(text: str, file: str, report: PrivacyReport) -> str:
    if front := _FRONT_MATTER.match(text):
        report.dropped(Place(file, 1), "front matter")
        text = _line_ends(front[0]) + text[front.end() :]
    place = _places(text, file)
    comments = [match for match in _CODE_OR_COMMENT.finditer(_without_fences(text)) if match["comment"]]
    for comment in comments:
        report.dropped(place(comment.start()), "comment")
        if not comment[0].endswith("-->"):
            report.problems.error(
                "comment", place(comment.start()), "This comment is never closed.", "End it with -->."
            )
    spans = [Finding(*comment.span(), "comment", comment[0]) for comment in comments]
    return replace_findings(text, spans, lambda comment: _line_ends(comment.value))


def _targets(prose: str) -> Iterator[tuple[int, int]]:
    """Where each link's and image's target stands. A definition that nothing uses links to nothing."""
    folded = prose.lower()
    for match in (match for pattern in _TARGETS for match in pattern.finditer(prose)):
        if (label := match.groupdict().get("label")) is None or folded.count(f"[{label.lower()}]") > 1:
            yield match.span("bare" if match["bare"] else "angled")


def _with_study_links(text: str, file: str, root: Path, refer: Callable[[str, Place], object]) -> str:
    place, links = _places(text, file), []
    for start, end in sorted(_targets(_without_code(text))):
        target = re.split("[?#]", text[start:end])[0]
        if not target or re.match(r"[A-Za-z][\w+.-]*:|/|\{\{", target):
            continue
        path = posixpath.normpath(
            posixpath.join(posixpath.dirname(file), unquote(re.sub(r"\\(?=\W|_)", "", target)))
        )
        is_page = path.startswith(f"{FOLDER}/") and path.lower().endswith(".md")
        # Any other target is a page or a download of the site's, and is for the link checker to judge.
        if not is_page and os.path.isfile(root / path) and refer(path, place(start)):  # noqa: PTH113
            links.append(Finding(start, start + len(target), "link", f"study:{quote(path)}"))
    return replace_findings(text, links, lambda link: link.value)


def _redacted(text: str, file: str, redactor: Redactor, report: PrivacyReport) -> str:
    for _ in range(2):
        prose = _without_code(text)
        # A call's name and keywords are ours. Its strings are ids, and change as they do in the tables.
        calls = [Finding(*call.span(), "call", call[0]) for call in _CALL.finditer(prose)]
        calls += [Finding(*ours.span(), "scheme", ours[0]) for ours in re.finditer("study:", prose)]
        exposed = replace_findings(text, sorted(calls), _strings_only)
        if not (found := merged(redactor.find(exposed))):
            break
        place, marker = _places(text, file), _markers(prose, exposed)
        for finding in found:
            report.redacted(place(finding.start), [finding])
        text = replace_findings(text, found, marker)
    return text


def _strings_only(call: Finding) -> str:
    return _OUTSIDE_STRINGS.sub(lambda match: match[1] or "|", call.value)


def _markers(prose: str, text: str) -> Callable[[Finding], str]:
    """A marker's brackets must not make a link, nor its space break one."""
    in_targets = {offset for span in _targets(prose) for offset in range(*span)}
    in_calls = {offset for call in _CALL.finditer(prose) for offset in range(*call.span())}

    def marker(finding: Finding) -> str:
        chosen = MARKERS[TERM if finding.start in in_targets else finding.kind]
        is_literal = finding.start in in_targets or finding.start in in_calls
        if not is_literal and prose[finding.end : finding.end + 1] in ("(", "[", ":"):
            chosen = f"&#91;{chosen[1:-1]}&#93;"
        return chosen + _line_ends(text[finding.start : finding.end])

    return marker
