"""Rules for API keys, tokens, passwords and private keys."""

import re

from benchpub.privacy.rule import Rule

# Each provider's prefix, and what follows it.
_KEYS = {
    "sk-": r"[\w-]{20,}",
    "[sr]k_(?:live|test)_": r"\w{16,}",
    "whsec_": r"[\w+/=]{20,}",
    "gh[pousr]_": r"[A-Za-z0-9]{20,}",
    "github_pat_": r"\w{20,}",
    "glpat-": r"[\w.-]{19,}\w",
    "(?:xox[abeoprs]|xapp)-": r"[\w-]{10,}",
    "(?:AKIA|(?-i:ASIA))": r"[A-Z0-9]{16,}",
    "AIza": r"[\w-]{30,}",
    "GOCSPX-": r"[\w-]{20,}",
    r"ya29\.": r"[\w.-]{20,}",
    "(?:hf|gsk|npm|r8|dop_v1|shpat|lsv2_pt|lsv2_sk)_": r"[A-Za-z0-9]{28}\w*",
    "(?:xai|pplx|tvly|nvapi)-": r"[A-Za-z0-9][\w-]{29,}",
    "pypi-Ag": r"[\w-]{30,}",
    "dapi": r"[0-9a-f]{32}",
    r"(?-i:SG)\.": r"[\w-]{16,}\.[\w-]{16,}",
}
_NAMES = (
    "(?:api|access|account|private|subscription|secret)(?:_|-| )?key|secret|token|password|passwd|pwd|sig"
)
_SCHEMES = "(?:bearer|authorization: (?:basic|token)|--api-key|--token) "
_STAND_IN = re.compile(r"(?i)^[$<{%\[(]|^your[_ -]|x{8}|\*\*\*|\.\.\.|^[\w.]+[(\[]")
_WORD_IN_CODE = re.compile(r"(?i)(?:[a-z_.]*(?:pass|pwd)[a-z_]*|true|false|none|null|[a-z_]+(?:\.\w+)+)\W*")


def _is_secret(match: re.Match[str]) -> bool:
    """Not a word, a count, a placeholder or a name in code."""
    value = match["value"][:200]
    if _STAND_IN.search(value):
        return False
    if match["name"].lower().startswith(("pass", "pwd")):
        return not _WORD_IN_CODE.fullmatch(value) and bool(
            match["sign"] == "=" or re.search(r"[\d!@#$%^&+]", value)
        )
    mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    return len(value) >= 12 and bool(mixed or len(re.findall("[a-z][A-Z]", value)) > 4)


def _is_random(match: re.Match[str]) -> bool:
    """Tells a key from an id that starts alike, such as `sk-learn-pipeline-regression`."""
    return bool(re.search(r"[A-Za-z0-9]{16}|[a-z]\d*[A-Z]|\d{10}", match[0][3:]))


CREDENTIALS = (
    Rule(
        "key",
        tuple(rf"(?:^|[^a-z0-9]){start}[\w./+-]{{10}}" for start in _KEYS),
        rf"(?i)(?<![a-z0-9])(?:{'|'.join(start + rest for start, rest in _KEYS.items())})",
        _is_random,
    ),
    # A client secret of Microsoft Entra.
    Rule("key", (r"\dQ~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,34}"),
    # A JSON Web Token, signed or not.
    Rule("key", (r"eyJ[\w-]{8}",), r"(?i)(?<![a-z0-9])eyJ[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]++){0,3}"),
    Rule(
        "key",
        ("private key",),
        r"(?i)-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)*+)",
    ),
    Rule(
        "key",
        (_SCHEMES,),
        rf"(?i)(?<!\w)(?P<name>{_SCHEMES}) *+(?P<value>[\w~+/=-]{{12,}}+(?:\.[\w~+/=-]++)*+)",
        _is_secret,
    ),
    Rule(
        "key",
        (rf"""(?:{_NAMES})["']? ?[:=]""",),
        rf"""(?i)(?P<name>{_NAMES})["']? ?(?P<sign>[:=]) ?["']?(?P<value>[^\s"'`,;&<>]{{6,}}+)""",
        _is_secret,
    ),
)
