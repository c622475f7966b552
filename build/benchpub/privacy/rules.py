"""The kinds of identifier that have a shape.

A rule's trigger is a short expression that every match contains. Hyperscan looks for all triggers at once;
the pattern, which needs look-arounds, runs only on text that has one. Each pattern starts at a word's edge
and repeats possessively or within bounds, so that it too takes linear time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from benchpub.privacy import hosts
from benchpub.privacy.decoding import Span


@dataclass(frozen=True)
class Rule:
    kind: str
    triggers: tuple[str, ...]
    """Matched whatever the case."""
    pattern: str
    """Where it has a group named `value`, only that is private."""
    confirm: Callable[[re.Match[str]], bool] = lambda match: True

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII)

    def spans(self, text: str) -> Iterator[Span]:
        group = self._compiled.groupindex.get("value", 0)
        return (match.span(group) for match in self._compiled.finditer(text) if self.confirm(match))


def _is_address(match: re.Match[str]) -> bool:
    user, domain = match[0].lower().split("@")
    harmless = (
        r"(.*\.)?example\.(com|org|net)"
        r"|.*\.(png|jpe?g|gif|webp|svg|jsonl?|ya?ml|csv|txt|log|html|css|js|ts|py|md|eval|service)"
        r"|v?\d[\d.-]*(\w*\.(alpha|beta|rc|dev|post|final|preview|release|latest))"
    )
    public_clone = user == "git" and domain in ("github.com", "gitlab.com", "bitbucket.org", "hf.co")
    return not (public_clone or re.fullmatch(harmless, domain))


def _is_secret(match: re.Match[str]) -> bool:
    """Not a word, a count, a placeholder or a name in code."""
    value = match["value"]
    if re.search(r"^[$<{%\[]|^your|xxxx|\*\*\*|\.\.\.|[(\[]$|^[a-z_]+(\.\w+)*[(\[]", value, re.IGNORECASE):
        return False
    if match["name"].lower().startswith(("pass", "pwd")):
        return bool(re.search(r"[\d!@#$%^&*+]", value)) or (match["sign"] == "=" and "." not in value)
    mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    return len(value) >= 12 and bool(mixed or len(re.findall("[a-z][A-Z]", value)) > 4)


def _is_random(match: re.Match[str]) -> bool:
    """Tells a key from an id that starts alike, such as `sk-learn-pipeline-regression`."""
    return bool(re.search(r"[A-Z0-9]|[a-z]{16}", match[0][3:])) and bool(
        re.search("[A-Za-z0-9]{10}", match[0])
    )


# A link ends before the punctuation of its sentence, and holds brackets only in pairs.
_TAIL = r"""(?:[^\s<>"'`()\[\]|.,;:!?*]|[.,;:!?*']++(?=[^\s<>"`)\]|])|\([^\s<>"()]{0,200}\))*+"""
_FOLDER = r"""[^\s\\/<>"|:*?`,;()\[\]]++"""
_SPACED_FOLDER = rf"{_FOLDER}(?: {_FOLDER}){{0,4}}"
_ACCOUNT = r"(?!(?:Public|Shared|Default|linuxbrew)\b)[^\s\\/<>\"'|:*?`,;()\[\]{}$%.][^\s\\/<>\"|:*?`,;()\[\]]*(?<![.!'])"
_SECRET_NAMES = "api[_ -]?key|access[_ -]?key|account[_-]?key|private[_-]?key|subscription[_-]?key|secret[_-]?key|secret|token|password|passwd|pwd|sig"
_KEYS = {
    "sk-": r"[\w-]{20,}",
    "[sr]k_(?:live|test)_": r"\w{16,}",
    "whsec_": r"[\w+/=]{20,}",
    "gh[pousr]_": r"[A-Za-z0-9]{20,}",
    "github_pat_": r"\w{20,}",
    "glpat-": r"[\w.-]{19,}\w",
    "(?:xox[abeoprs]|xapp)-": r"[\w-]{10,}",
    "(?:AKIA|ASIA)": r"[A-Z0-9]{16,}",
    "AIza": r"[\w-]{30,}",
    "GOCSPX-": r"[\w-]{20,}",
    r"ya29\.": r"[\w.-]{20,}",
    "(?:hf|gsk|npm|r8|dop_v1|shpat|lsv2_pt|lsv2_sk)_": r"[A-Za-z0-9]{28}\w*",
    "(?:xai|pplx|tvly|nvapi)-": r"[A-Za-z0-9][\w-]{29,}",
    "pypi-Ag": r"[\w-]{30,}",
    "dapi": r"[0-9a-f]{32}",
    r"SG\.": r"[\w-]{16,}\.[\w-]{16,}",
}
_HOST_NAMES = (*hosts.TENANT_DOMAINS, *(path.partition("/")[0] for path in hosts.PRIVATE_PATHS))

EMBEDDED = Rule(
    "embedded file",
    (";base64,",),
    r"(?i)data:(?!text/|font/|image/svg|application/(?:json|(?:x-)?font))[\w/+.-]{0,80}(?:;[\w=-]{1,40}){0,3};base64,"
    r"(?:[\w+/-]{60,}+\r?\n *)*+[\w+/=-]++",
)
RULES = (
    Rule(
        "link",
        ("://",),
        rf"(?i)(?<![a-z0-9+])[a-z][a-z0-9+]{{1,20}}://(?:[^\s/@<>\"]{{1,500}}@)?(?:\[[0-9a-f:]{{2,45}}\])?{_TAIL}",
        lambda match: hosts.is_private_link(match[0]),
    ),
    Rule(
        "email",
        ("@",),
        r"(?<![\w.+%-])(?!(?<=\\)[nrt]@)(?:[\w.+%-]|(?<=[A-Za-z])'|[^\x00-\u024f\u2000-\u2bff\u3000-\u303f]){1,64}(?:#EXT#)?"
        r"@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z0-9(])",
        _is_address,
    ),
    Rule(
        "host",
        tuple(
            re.escape(name)
            for name in (
                *_HOST_NAMES,
                *(f".{end}" for end in hosts.PRIVATE_ENDINGS),
                *(f"{label}." for label in hosts.PRIVATE_LABELS),
            )
        ),
        r"(?<![\w.-])(?:[\w.-]{1,64}+@)?(?P<host>[A-Za-z0-9][\w-]{0,62}+(?:\.[\w-]{1,63}+){1,9}+)(?!\()"
        rf"(?::\d{{1,5}})?(?P<path>/{_TAIL})?",
        lambda match: hosts.is_private_place(match["host"], match["path"] or ""),
    ),
    Rule(
        "address",
        (r"(10|172|192|169|100)\.\d{1,3}\.\d{1,3}\.\d",),
        r"(?<![A-Za-z0-9.])(?<![Vv]ersion )(?<!==)(?:[\w.-]{1,64}+@)?(?P<ip>\d{2,3}(?:\.\d{1,3}){3})(?![A-Za-z0-9]|\.\d)(?::\d{1,5})?",
        lambda match: hosts.is_private_address(match["ip"]),
    ),
    Rule(
        "address",
        (r"f[cde][0-9a-f]{2}:[0-9a-f]{0,4}:",),
        r"(?i)(?<![\w:])f[cde][0-9a-f]{2}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?!\w)",
        lambda match: hosts.is_private_address(match[0]),
    ),
    Rule(
        "GUID",
        (r"-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-",),
        r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        lambda match: bool(match[0].strip("0-")),
    ),
    # A home path loses its folders. The file's own name stays: it tells one test or log from another.
    Rule(
        "path",
        (r"users[\\/]", r"settings[\\/]"),
        rf"(?i)(?:(?<![a-z0-9])[a-z]:|/mnt/[a-z]|(?<![\w.])/[a-z]|(?<![\w\\])(?=\\))[\\/]{{1,4}}(?:Users|Documents and Settings)[\\/]{{1,4}}"
        rf"(?={_ACCOUNT})(?:{_SPACED_FOLDER}(?:\\{{1,4}}{_SPACED_FOLDER}){{0,40}}(?=\\)|{_ACCOUNT}(?-i: [A-Z][a-z]+)?(?:/{_FOLDER}(?=/)){{0,40}})",
    ),
    Rule(
        "path",
        (r"home[\\/]", "/users/"),
        r"(?:(?<![\w.~/-])|(?<=//)|(?<= -[A-Za-z])|(?<=/var)|(?<=/usr)|(?<=/export)|(?<=/mnt)|(?<=/nfs)|(?<=/Data))"
        rf"/(?:home|Users|HOME|USERS|Home)/{_ACCOUNT}(?: [A-Z][a-z]+(?=/))?(?:/{_FOLDER}(?=/)){{0,40}}",
    ),
    Rule(
        "path",
        (r"\\\\",),
        rf"(?<![\w\\:.])\\{{2,4}}(?:\?\\UNC\\)?(?![ux][0-9a-fA-F]{{2}})[A-Za-z0-9][\w.$-]{{1,252}}+\\{{1,2}}[\w$]{{2}}(?:{_FOLDER})?(?:\\{{1,2}}{_FOLDER}){{0,40}}(?<!\.)",
    ),
    Rule(
        "key",
        tuple(_KEYS),
        r"(?<![A-Za-z0-9])(?:" + "|".join(start + rest for start, rest in _KEYS.items()) + ")",
        _is_random,
    ),
    Rule("key", (r"\dQ~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,34}"),
    Rule(
        "key",
        ("eyJ",),
        r"(?<![A-Za-z0-9])eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]*+){1,3}(?<!\.)|(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]++",
    ),
    Rule(
        "key",
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)*+)",
    ),
    Rule(
        "key",
        (r"bearer\s", r"basic\s"),
        r"(?i)\b(?P<name>bearer|authorization: basic) +(?P<value>[\w~+/=-]{12,}+(?:\.[\w~+/=-]++)*+)",
        _is_secret,
    ),
    Rule(
        "key",
        (r"""(key|secret|token|password|passwd|pwd|sig)["']? ?[:=]""",),
        rf"""(?i)(?P<name>{_SECRET_NAMES})["']? ?(?P<sign>[:=]) ?["']?(?P<value>[^\s"'`,;&<>]{{6,}}+)""",
        _is_secret,
    ),
    EMBEDDED,
)
