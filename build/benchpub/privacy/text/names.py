"""Recognises the name of a person, machine or account in a log, and tells it from a placeholder."""

import re

from benchpub.privacy.text.lists import (
    is_made_of_common_words,
    is_model_name,
    is_shared_account,
    is_under,
    known_list,
)
from benchpub.privacy.text.rule import Confirm, Rule

HANDLE = r"[A-Za-z][\w.-]{1,62}(?<![.-])"
ID = r"\w[\w.-]{1,100}(?<![.-])"
_SIGN = r"""["']? {0,20}(?:=(?!=)|:(?!:)) {0,20}(?:\{["'](?:name|login|id)["']: ?)?["']?"""
# After a colon, a lone value ends its line or its field. Otherwise it starts a sentence, as in a chat.
_FIELD_END = r"""(?=["',;|)}\]\r\n]|\.?$|\. | +[(<|]|  |\t| [\w-]+[=:])"""
_NOT_A_NAME = (
    r"n/?a|nan|yes|no|ok|hi|hello|thanks|continue|all|any|str|string|int|id|required|missing"
    r"|failed|error|success"
    r"|denied|not|the|an?|is|was|with|and|to|in|self\..*|os\..*|args\..*|your.*|my[_-].*|x+"
    r"|\d{1,4}|v?\d+\.[\d.]+"
    r"|node[12][02468]|(?:user|node|worker|rank|annotator|rater|reviewer|gpu|cuda|judge"
    r"|agent)[_-]?(?:\d|[a-d])|"
    r"(?=.*[a-f])[0-9a-f]{12}"
    r"|x86_64|amd64|arm64|aarch64|linux|darwin|windows|nginx|uvicorn|cloudflare|llm|cpu|gpu|tpu|personal"
    r"|(?:ubuntu|windows|macos)-(?:latest|[\d.]+)|fv-az[\d-]+|\w\d[\w-]*\.\d*x?large|[a-z]\d\w?-"
    r"(?:standard|highgpu|highmem)-\w+"
    r"|anthropic|mistral|meta|cohere|alibaba|xai|moonshot|claude|gemini|copilot|codex|hugging"
    r"|scale|artificial"
)


def is_somebody(name: str) -> bool:
    """Return whether a name could be a person's, machine's or account's, and not a placeholder or product."""
    name = name.lower()
    first = name.partition(" ")[0]
    if " " in name and first in ("claude", "gemini"):
        return not is_model_name(name.replace(" ", "-"))
    if re.fullmatch(_NOT_A_NAME, first) or is_shared_account(first) or is_model_name(first):
        return False
    is_common = is_made_of_common_words(name) and re.search("[a-z]{3}", name) and not re.search(r"\d\d", name)
    return not (is_common or first in known_list("public_owners") or is_under(name, "public_hosts"))


def is_model_maker(name: str) -> bool:
    """Return whether a name is that of a well-known maker of models, such as `Moonshot AI`."""
    whole = re.sub(r"[\W_]", "", name.lower())
    short = re.sub(r"(?:ai|labs?|research|cloud|inc)+$", "", whole)
    return any(
        each in known_list("model_makers") or each in known_list("public_owners") for each in (whole, short)
    )


def names_somebody(match: re.Match[str]) -> bool:
    """Confirm a rule's match if its `value` could be a real name."""
    return is_somebody(match["value"])


def labelled_rules(kind: str, labels: str, value: str, confirm: Confirm) -> list[Rule]:
    """Return the rules for `LABEL=value`, `label: value` and `--label value`."""
    start = r"(?<![A-Za-z])(?<!per[_ -])(?<!num[_-])"
    return [
        Rule(
            kind,
            (rf"""({labels})["']? *[:=]""",),
            rf"""{start}(?i:{labels})(?P<sign>{_SIGN})(?P<value>(?>{value}))(?!\w|\.\w|@|://|\((?!\d)|\["""
            r"""(?!\d))"""
            rf"(?:(?<=[\d\]])|{_FIELD_END}|(?P<open>))",
            lambda match: (match["open"] is None or "=" in match["sign"]) and confirm(match),
        ),
        Rule(
            kind,
            (rf"--[\w-]*({labels}) ",),
            rf"(?<!install )--(?:[a-z]+[_-])?(?<!per[_-])(?:{labels})(?P<sign> +)(?P<value>{value})(?![\w@])",
            confirm,
        ),
    ]
