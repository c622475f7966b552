"""Every rule, with those for addresses, links, GUIDs and paths."""

import re

from benchpub.privacy import hosts
from benchpub.privacy.credentials import CREDENTIALS
from benchpub.privacy.rule import Rule

_HARMLESS_DOMAIN = re.compile(
    r"(.*\.)?example\.(com|org|net)"
    r"|.*\.(png|jpe?g|gif|webp|svg|jsonl?|ya?ml|csv|txt|log|html|css|js|ts|py|md|eval|service)"
    r"|v?\d[\w.-]*\.(alpha|beta|rc|dev|post|final|preview|release|latest|low|medium|high)"
)


def _is_mailbox(match: re.Match[str]) -> bool:
    """Not an example, a file such as `icon@2x.png`, a version or a public clone address."""
    user, domain = match[0].lower().split("@")
    public_clone = user == "git" and domain in ("github.com", "gitlab.com", "bitbucket.org", "hf.co")
    return not (public_clone or _HARMLESS_DOMAIN.fullmatch(domain))


# A link ends before the punctuation of its sentence, and holds brackets only in pairs.
_TAIL = r"""(?:[^\s<>"'`()\[\]|.,;:!?*]|[.,;:!?*']++(?=[^\s<>"`)\]|])|\([^\s<>"()]{0,200}\))*+"""
_SCHEME = r"(?<![A-Za-z0-9+])[A-Za-z][A-Za-z0-9+]{1,20}://"
_LOGIN = r"(?:[\w.-]{1,64}+@)?"
_FOLDER = r"""[^\s\\/<>"|:*?`,;()\[\]]++"""
_SPACED_FOLDER = rf"{_FOLDER}(?: {_FOLDER}){{0,4}}"
_ACCOUNT = r"""(?!(?:Public|Shared|Default|linuxbrew)\b|['{$%.])[^\s\\/<>"|:*?`,;()\[\]]+(?<![.!'])"""
# A home path loses its folders. The file's own name stays: it tells one test or log from another.
_FOLDERS = rf"(?:/{_FOLDER}(?=/)){{0,40}}"
_HOST_WORDS = (
    *hosts.TENANT_DOMAINS,
    *hosts.PRIVATE_PATHS,
    *(f".{ending}" for ending in hosts.PRIVATE_ENDINGS),
    *(f"{label}." for label in hosts.PRIVATE_LABELS),
)

EMBEDDED = Rule(
    "embedded file",
    (";base64,",),
    r"(?i)data:(?!text/|font/|image/svg|application/(?:json|(?:x-)?font))[\w/+.-]{0,80}(?:;[\w=-]{1,40}){0,3}"
    r";base64,(?:[\w+/-]{60,}+\r?\n *)*+[\w+/=%-]++",
)
RULES = (
    Rule(
        "link",
        ("://",),
        rf"""{_SCHEME}(?:[^\s/@<>"]{{1,500}}@)?(?:\[[0-9A-Fa-f:]{{2,45}}\])?{_TAIL}""",
        # A redirect or a search carries one link within another.
        lambda match: any(map(hosts.is_private_link, re.split(f"(?={_SCHEME})", match[0])[1:])),
    ),
    Rule(
        "email",
        (r"@[\w-]+\.[\w-]",),
        r"(?<![\w.+%\u0370-\u1fff-])(?!(?<=\\)[nrt]@)(?:[\w.+%-]|(?<=[A-Za-z])'|[\u0370-\u1fff]){1,256}+"
        r"(?:#EXT#)?@(?:[\w-]{1,63}+\.){1,8}[A-Za-z]{2,24}(?![A-Za-z0-9(])",
        _is_mailbox,
    ),
    Rule(
        "host",
        tuple(map(re.escape, _HOST_WORDS)),
        rf"(?<![\w.-]){_LOGIN}(?P<host>[A-Za-z0-9][\w-]{{0,62}}+(?:\.[\w-]{{1,63}}+){{1,9}}+)(?!\()"
        r"(?::\d{1,5})?(?=(?P<path>/\S{0,40})?)",
        lambda match: hosts.is_private_place(match["host"], match["path"] or ""),
        rest=f"/{_TAIL}",
    ),
    Rule(
        "address",
        (r"(10|172|192|169|100)\.\d{1,3}\.\d{1,3}\.\d",),
        rf"(?<![A-Za-z0-9.])(?<![Vv]ersion )(?<!==){_LOGIN}"
        r"(?P<ip>\d{2,3}(?:\.\d{1,3}){3})(?![A-Za-z0-9]|\.\d)(?::\d{1,5})?",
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
    # Windows, with its drive as cmd, WSL or Git Bash writes it.
    Rule(
        "path",
        (r"(users|and settings)[\\/]",),
        r"(?i)(?:(?<![a-z0-9])[a-z]:|/mnt/[a-z]|(?<![\w.])/[a-z]|(?<![\w\\])(?=\\))"
        rf"[\\/]{{1,8}}(?:Users|Documents and Settings)[\\/]{{1,8}}(?={_ACCOUNT})"
        rf"(?:{_SPACED_FOLDER}(?:\\{{1,8}}{_SPACED_FOLDER}){{0,40}}(?=\\)"
        rf"|{_ACCOUNT}(?-i: [A-Z][a-z]+)?{_FOLDERS})",
    ),
    # Linux and macOS. `/users/42` in lower case is an API's route, unless a home's folder follows.
    Rule(
        "path",
        ("/home/", "/users/"),
        r"(?:(?<![\w.~/-])|(?<=//)|(?<= -[A-Za-z])|(?<=/var|/usr|/mnt|/nfs)|(?<=/export)|(?<=/Data))"
        r"/(?:home|HOME|Users|USERS|users(?=/[\w.-]{1,64}/(?i:desktop|documents|downloads|library)\b))"
        rf"/{_ACCOUNT}(?: [A-Z][a-z]+(?=/))?{_FOLDERS}",
    ),
    # A network share, as Windows writes it, and as the others do.
    Rule(
        "path",
        (r"\\\\",),
        r"(?<![\w\\:.])\\{2,8}(?:\?\\UNC\\)?(?![ux][0-9a-fA-F]{2})[A-Za-z0-9][\w.$-]{1,252}+"
        rf"\\{{1,4}}[\w$]{{2}}(?:{_FOLDER})?(?:\\{{1,4}}{_FOLDER}){{0,40}}",
    ),
    Rule(
        "path",
        (r"(^|[^:])//[a-z][\w-]+/",),
        rf"(?<![\w:/+.\]-])//[A-Za-z][\w-]{{2,62}}+/[\w$]{{2}}(?:{_FOLDER})?(?:/{_FOLDER}){{0,40}}",
    ),
    *CREDENTIALS,
    EMBEDDED,
)
