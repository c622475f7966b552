"""Defines rules for API keys, tokens, passwords and private keys."""

import re

from benchpub.privacy.text.decoding import base64_bytes
from benchpub.privacy.text.rule import Rule, text_before

# Each provider's prefix, and what follows it.
_KEYS = {
    "c?sk-": r"(?!learn-)[\w-]{20,}",
    "[sr]k_(?:live|test)_": r"\w{16,}",
    "whsec_": r"[\w+/=]{20,}",
    "gh[pousr]_": r"[A-Za-z0-9]{20,}",
    "github_pat_": r"\w{20,}",
    "glpat-": r"[\w.-]{19,}\w",
    "(?:xox[abeoprs]|xapp)-": r"[\w-]{10,}",
    "AKIA": r"[A-Z0-9]{16,}",
    "(?-i:ASIA)": r"(?![A-Z]{17})[A-Z0-9]{16,}",
    "AIza": r"[\w-]{30,}",
    "GOCSPX-": r"[\w-]{20,}",
    r"ya29\.": r"[\w.-]{20,}",
    "(?:hf|gsk|npm|r8|dop_v1|shpat|lsv2_pt|lsv2_sk|sk|sbp|ntn|lin_api)_": r"[A-Za-z0-9]{28}\w*",
    "(?:pcsk|dckr_pat)_": r"[\w-]{24,}",
    # Models are also called xai-grok-4 and pplx-70b-online.
    "(?:xai|pplx)-": r"[A-Za-z0-9]{20}[\w-]{10,}",
    "(?:tvly|nvapi)-": r"[A-Za-z0-9][\w-]{29,}",
    r"(?:ABSK|ATATT3|AGE-SECRET-KEY-1|bedrock-api-key-|hvs\.|1//0)": r"[\w+/=-]{38,}",
    "(?:wandb_v1|fw|e2b|rpa|tgp_v1|jina|esecret|sntry[su]|glsa|api_org)_": r"[A-Za-z0-9][\w-]{19,}",
    "(?:tskey-(?:auth|api)|pk-lf|glrt|gldt|pa|ak|as)-": r"(?=[\w-]{0,20}(?-i:[A-Z]))[A-Za-z0-9]{12}[\w-]{8,}",
    "pypi-Ag": r"[\w-]{30,}",
    "dapi": r"[0-9a-f]{32}",
    r"(?-i:SG)\.": r"[\w-]{16,}\.[\w-]{16,}",
}
_NAMES = (
    "(?:api|access|account|private|subscription|secret)(?:_|-| )?key|secret|token|password|passwd|pwd|sig"
    "|[a-z0-9][_-](?:key|pat|auth)|[_-]pass|passphrase"
    "|secret_key_base|credentials?|authorization|cookie"
)
_SCHEMES = (
    r"(?:bearer|authorization: ?(?:basic|token)|--(?:[a-z]+[_-]){0,3}(?:(?:api)?key|token|secret|password)"
    r"|wandb login(?: --relogin)?|authtoken|x-api-key|sshpass -p|(?:api key|password)(?: is| provided:)) "
)
# Names that end in `key` or `token`, and whose values are not credentials.
_OTHER_KEY = (
    r"(?i)(?:cache|sort|primary|foreign|partition|public|idempotency|object|s3|row|group|metric"
    r"|score|answer|task"
    r"|sample|model|config|data|input|output|label|text|target|prompt|doc|lookup|dedup|hash|run|id)[_-]key$"
    r"|(?:stop|eos|bos|pad|unk|mask|sep|cls|special|start|end)[_-]token$"
)
_PLACEHOLDER = r"(?i)^[$<{%\[(]|^your[_ -]|x{8}|\*\*\*|\.\.\.|^[\w.]+[(\[]|^0\.\d"
_WORDS_OF_AN_ID = r"[a-z]+(?:[_./-](?:[a-z]{1,15}|[a-z]?\d{1,4}[a-z]{0,2}))+"
_WORD_IN_CODE = (
    r"(?i)(?:[a-z_.]*(?:pass|pwd)[a-z_]*|true|false|none|null|string|required|[a-z_]+(?:\.\w+)+)\W*"
)


def _is_secret(match: re.Match[str]) -> bool:
    """Return whether a value is a secret.

    Words, counts, placeholders, names in code and ids such as `reset-password:step-2` are not.
    """
    name, sign, value = match["name"].lower(), match["sign"], match["value"][:200]
    is_id = (sign == ":" or name.endswith(("key", "key "))) and re.fullmatch(_WORDS_OF_AN_ID, value)
    if is_id or re.search(_PLACEHOLDER, value) or re.search(_OTHER_KEY, (text_before(match) + name).rstrip()):
        return False
    if name[1:] == "pass":  # A name such as `N_PASS` may hold a count or a verdict.
        return (
            match["name"].isupper()
            and not re.fullmatch(r"(?i)[\d.]+|false|failed|passed", value)
            and "=" in sign
            and not text_before(match).endswith("_TO")
        )
    if "pass" in name or name == "pwd":
        is_assigned = "=" in sign or re.fullmatch(r"""["'] *: *["']""", sign)
        return not re.fullmatch(_WORD_IN_CODE, value) and bool(
            is_assigned or re.search(r"[\d!@#$%^&+]", value)
        )
    if match["name"].isupper() and sign == "=" and re.fullmatch("[a-z]{16,}|[0-9]{16,}", value):
        return True
    if "basic" in name:
        return bool(re.fullmatch(r"[^\s\ufffd]+:[^\s\ufffd]*", _base64_text(value))) or _is_mixed(value)
    return _is_mixed(value)


def _base64_text(value: str) -> str:
    return base64_bytes(re.sub(r"[^\w+/-]", "", value)).decode(errors="replace")


def _is_mixed(value: str) -> bool:
    """Return whether a value is long, and mixes letters with digits or often changes case."""
    mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
    return len(value) >= 12 and bool(mixed or len(re.findall("[a-z][A-Z]", value)) > 4)


def _is_key(match: re.Match[str]) -> bool:
    """Tell a key from an id that starts alike, such as `sk-learn-pipeline-regression`."""
    # Ten digits at the end may be the hash in a page's name.
    return "x" * 12 not in match[0].lower() and bool(
        re.search(r"[A-Za-z0-9]{16}|[a-z]\d*[A-Z]|\d{10}.", match[0][3:])
    )


CREDENTIALS = (
    Rule(
        "key",
        tuple(rf"(?:^|[^a-z0-9]){start}[\w./+-]{{10}}" for start in _KEYS),
        rf"(?i)(?<![a-z0-9])(?:{'|'.join(start + rest for start, rest in _KEYS.items())})",
        _is_key,
    ),
    # A key that an error message shows in part, such as `sk-ab...wxyz`.
    Rule(
        "key",
        (r"sk-[\w-]*(\*{3}|\.{3})",),
        r"(?<![\w-])sk-[\w-]{0,30}(?:\*{3,200}|\.{3})(?![xX]{4})[A-Za-z0-9]{4}\b",
    ),
    # A password on a command line.
    Rule(
        "key",
        ("curl ", "login -", "login [a-z.]+ -", "mysql -"),
        r"""\b(?:curl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?(?=[\w.@-]+:[^\s$<{])|login [^\n]{0,100}?"""
        r"""(?<= )-p ["']?"""
        r"""|mysql [^\n]{0,100}?(?<= )-p)(?P<value>[^\s"'$<{\[][^\s"']{5,200})""",
    ),
    # A client secret of Microsoft Entra.
    Rule("key", (r"\dQ~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,34}"),
    # A JSON Web Token, signed or not.
    Rule(
        "key",
        (r"(eyJ|eyAi|ewog)[\w-]{8}",),
        r"(?i)(?<![a-z0-9])(?:eyJ|eyAi|ewog)[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]++){0,3}",
    ),
    Rule(
        "key",
        ("private key",),
        r"(?i)-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)*+)",
    ),
    Rule(
        "key",
        (_SCHEMES,),
        rf"(?i)(?<!\w)(?P<name>{_SCHEMES})(?P<sign> *+)(?P<value>[\w~+/=-]{{6,}}+(?:\.[\w~+/=-]++)*+)",
        _is_secret,
    ),
    Rule(
        "key",
        (rf"""(?:{_NAMES})(?:["']? *[:=]|>)""",),
        # Two colons join the parts of a test's name. A cookie counts in a header, not where code sets one.
        rf"(?i)(?P<name>{_NAMES})"
        r"""(?P<sign>["']? {0,20}(?:(?<!cookie)(?<!cookie )=>?(?!=)|:(?!:)) {0,20}["']?"""
        r"""|>(?=[^\s<>]{6,200}</))"""
        r"""(?P<value>[^\s"'`,;&<>]{6,}+)""",
        _is_secret,
    ),
)
