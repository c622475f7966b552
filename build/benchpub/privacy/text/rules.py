"""Defines the rules that hold for all text, with those for addresses, links, GUIDs and paths."""

import re

from benchpub.privacy.text import hosts
from benchpub.privacy.text.credentials import CREDENTIALS
from benchpub.privacy.text.lists import is_model_name, is_shared_account, is_under, known_list
from benchpub.privacy.text.personal_numbers import NUMBERS
from benchpub.privacy.text.rule import Rule, text_before

_USUAL_ENDING = "com|net|org|edu|gov|io|ai|co|uk|de|fr|cn"
_FILE_OR_VARIANT = (
    "png|jpe?g|gif|webp|svg|jsonl?|ya?ml|csv|txt|log|html|css|m?js|ts|py|md|eval|service|gguf|tgz|whl"
    "|thinking|batch|candidate|transpose"
)
_HARMLESS_DOMAIN = (
    r"(.*\.)?example\.(com|org|net)"
    # A file that is named after an address still gives it away.
    rf"|(?!.*\.({_USUAL_ENDING})\.).*\.({_FILE_OR_VARIANT})"
    r"|v?\d[\w.-]*\.(alpha|beta|rc|dev|post|final|preview|release|latest|low|medium|high)"
    # A version, a date or the k of a metric, and a word. But 163.com has mailboxes.
    rf"|(k|v?\d[\d.-]*)\.(?!({_USUAL_ENDING})$)[a-z]{{3,}}"
)
_BEFORE_A_VERSION = (
    r"(?i)(?:(?<![a-z])(?:version|ver|v|build|release|driver|firmware|sdk|section|harness|package|library"
    r"|toolkit|cuda|cudnn|nccl|tensorrt|trt|cu(?:rand|blas|fft|solver|sparse|\d\d)|(?:nvidia|python)[\w-]*"
    r"|windows|chrome|(?:(?:up|down)graded?|bumped|pinned|installed) \S+)"
    r"""(?: is| to| from)?["']?[ :=(_-]{1,20}["']?|[=~<>]=|§ ?)$"""
)
_ROLE = r"no-?reply|support|help|info|sales|security|privacy|press|contact|feedback"
# A benchmark may number its tasks with GUIDs, as GAIA and OSWorld do.
_BEFORE_A_TASK = (
    r"(?i)(?:(?<![a-z/])(?:task|sample|question|problem|instance|example|item|case)(?:[ _-]?(?:id|uuid))?"
    r"|(?:gaia|osworld|webarena)[\w/-]{0,30})\W{1,4}$"
)


def _is_mailbox(match: re.Match[str]) -> bool:
    """Return whether a match is somebody's email address.

    Examples, files such as `icon@2x.png`, versions, public clone addresses and vendors' models are not.
    """
    user, _, domain = match[0].lower().rpartition("@")
    public_clone = user == "git" and domain in ("github.com", "gitlab.com", "bitbucket.org", "hf.co")
    is_vendors = (is_model_name(user) or re.fullmatch(_ROLE, user)) and is_under(domain, "public_hosts")
    return not (public_clone or is_vendors or re.fullmatch(_HARMLESS_DOMAIN, domain))


def is_version(match: re.Match[str]) -> bool:
    """Return whether four numbers with dots between them stand where a version would."""
    is_in_a_wheel = re.match(
        r"-(?:py|cp)\d|\+\w|\.(?:post|dev)\d", match.string[match.end() : match.end() + 6]
    )
    return bool(is_in_a_wheel or re.search(_BEFORE_A_VERSION, text_before(match)))


def _is_address(match: re.Match[str]) -> bool:
    return hosts.is_private_address(match["ip"]) and (match[0] != match["ip"] or not is_version(match))


def _is_own_home(match: re.Match[str]) -> bool:
    """Return whether a path holds a person's home folder.

    The home of an account that every CI job or container has is not one, unless another is within it.
    """
    accounts = re.findall(r"(?i)(?:home\d?|users|settings)[\\/]+([^\\/]+)", match[0])
    return not all(map(is_shared_account, accounts))


# A link ends before the punctuation of its sentence, and holds brackets only in pairs.
LINK_TAIL = r"""(?:[^\s<>"'`()\[\]|.,;:!?*]|[.,;:!?*']++(?=[^\s<>"`)\]|])|\([^\s<>"()]{0,200}\))*+"""
SCHEME = r"(?<![A-Za-z0-9+])[A-Za-z][A-Za-z0-9+]{1,20}://"
LOGIN = r"(?:[\w.-]{1,64}+@)?"
FOLDER = r"""[^\s\\/<>"|:*?`,;()\[\]]++"""
_SPACED_FOLDER = rf"{FOLDER}(?: {FOLDER}){{0,4}}"
_ACCOUNT = (
    r"(?!index\.html|['{$%.])"
    r"""[^\s\\/<>"|:*?`,;()\[\]]+(?<![.!'])"""
)
# Where clusters, containers and other systems mount their homes.
_MOUNT = (
    r"/(?:mnt|nfs|net|data|export|scratch|gpfs|lustre|fsx|efs|shared|host|cygdrive|Volumes|System)"
    r"(?:/[\w.-]{1,40}){0,3}?"
)
_LETTERS = r"\u0370-\u1fff"
_GUID_DASH = "[-_–]"
# A home path loses its folders. The file's own name stays: it tells one test or log from another.
_FOLDERS = rf"(?:/{FOLDER}(?=/)){{0,40}}"
_HOST_WORDS = (
    *sorted(known_list("tenant_domains") | known_list("private_pages")),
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
        rf"""{SCHEME}(?:[^\s/@<>"]{{1,500}}@)?(?:\[[0-9A-Fa-f:]{{2,45}}\])?{LINK_TAIL}""",
        # A redirect or a search carries one link within another.
        lambda match: any(map(hosts.is_private_link, re.split(f"(?={SCHEME})", match[0])[1:])),
    ),
    Rule(
        "email",
        (r"@[\w\x80-\xff-]+\.[\w\x80-\xff-]",),
        rf"(?:(?<![\w.+%{_LETTERS}-])(?<![A-Za-z]')(?!(?<=\\)[nrt]@)"
        rf"(?:[\w.+%{_LETTERS}-]|(?<=[A-Za-z])'){{1,256}}+"
        r"""|[\u4e00-\u9fff]{1,4}|"\w[\w .]{0,62}")"""
        rf"(?:#EXT#)?@(?:[\w{_LETTERS}-]{{1,63}}+\.){{1,8}}"
        rf"(?:xn--\w++|[A-Za-z{_LETTERS}]{{2,24}}(?![A-Za-z0-9(])|(?:{_USUAL_ENDING})(?![A-Za-z]))",
        _is_mailbox,
    ),
    Rule(
        "host",
        tuple(map(re.escape, _HOST_WORDS)),
        rf"(?<![\w.-]){LOGIN}(?P<host>[A-Za-z0-9][\w-]{{0,62}}+(?:\.[\w-]{{1,63}}+){{1,9}}+)(?!\()"
        r"(?::\d{1,5})?(?=(?P<path>/\S{0,40})?)",
        lambda match: hosts.is_private_place(
            match["host"], match["path"] or "", is_addressed=match[0] != match["host"]
        ),
        rest=f"/{LINK_TAIL}",
    ),
    Rule(
        "address",
        (r"(10|172|192|169|100)\.\d{1,3}\.\d{1,3}\.\d",),
        rf"(?<![A-Za-z0-9.]){LOGIN}"
        r"(?P<ip>\d{2,3}(?:\.\d{1,3}){3})(?![A-Za-z0-9]|\.\d)(?::\d{1,5})?",
        _is_address,
    ),
    # AWS names a machine after its address, and its resources after their account.
    Rule(
        "address",
        (r"ip-1\d\d?-\d",),
        r"(?i)(?<![\w.-])ip-(?P<ip>\d{2,3}(?:-\d{1,3}){3})(?!\w)",
        lambda match: hosts.is_private_address(match["ip"].replace("-", ".")),
    ),
    Rule("account", ("arn:aws",), r"(?i)arn:aws[\w-]{0,20}:[\w-]{1,40}:[\w-]{0,40}:(?P<value>\d{12})(?=:)"),
    Rule("account", (r"\.dkr\.ecr\.",), r"(?i)(?<!\d)\d{12}(?=\.dkr\.ecr\.)"),
    Rule(
        "address",
        (r"f[cde][0-9a-f]{2}:[0-9a-f]{0,4}:",),
        r"(?i)(?<![\w:])f[cde][0-9a-f]{2}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?!\w)",
        lambda match: hosts.is_private_address(match[0]),
    ),
    Rule(
        "GUID",
        (r"(([-_]|\xe2\x80\x93)[0-9a-f]{4}){4}",),
        rf"(?i)[0-9a-f]{{8}}(?:{_GUID_DASH}[0-9a-f]{{4}}){{3}}{_GUID_DASH}[0-9a-f]{{12}}",
        lambda match: bool(match[0].strip("0-_")) and not re.search(_BEFORE_A_TASK, text_before(match)),
    ),
    # Windows, with its drive as cmd, WSL or Git Bash writes it.
    Rule(
        "path",
        (r"(users|and settings)[\\/]",),
        r"(?i)(?:(?<![a-z0-9])[a-z]:|/mnt/[a-z]|(?<![\w.])/[a-z]|(?<![\w\\])(?=\\))"
        rf"[\\/]{{1,8}}(?:Users|Documents and Settings)[\\/]{{1,8}}(?={_ACCOUNT})"
        rf"(?:{_SPACED_FOLDER}(?:\\{{1,8}}{_SPACED_FOLDER}){{0,40}}(?=\\)"
        rf"|{_ACCOUNT}(?-i: [A-Z][a-z]+)?{_FOLDERS})",
        _is_own_home,
    ),
    # Linux and macOS. `/users/42` in lower case is an API's route, unless a home's folder follows.
    Rule(
        "path",
        (r"/home\d?/", "/users/"),
        r"(?:(?:(?<![\w.~/-])|(?<=//)|(?<= -[A-Za-z])|(?<=/var|/usr|/mnt|/nfs)|(?<=/export)"
        r"|(?<=/Data)|(?<=\.\./\.\.)|(?<=//file))"
        r"/(?:home\d?|HOME|Users|USERS|users(?=/[\w.-]{1,64}/(?i:desktop|documents|downloads|library)\b))"
        rf"|(?<![\w.~/-])(?:{_MOUNT}/(?:home\d?|Users)|/(?:scratch|gpfs|lustre|nfs)/users))"
        rf"/{_ACCOUNT}(?: [A-Z][a-z]+(?=/))?{_FOLDERS}",
        _is_own_home,
    ),
    # Folders that tools name after a home or its owner: Claude Code's projects, and pytest's scratch.
    Rule(
        "path",
        ("-users-", "-home-", "pytest-of-"),
        r"(?:(?<=projects[/\\])(?:[A-Za-z]-)?-(?:Users|home)|(?<![\w-])(?:[A-Z]-)?-Users|pytest-of)-"
        r"(?P<name>\w[\w.-]*+)",
        lambda match: not is_shared_account(match["name"]),
    ),
    # A network share, as Windows writes it, and as the others do. `//src/app:test` is a target of Bazel's.
    Rule(
        "path",
        (r"\\\\",),
        r"(?<![\w\\:.])\\{2,8}(?:\?\\UNC\\)?(?![ux][0-9a-fA-F]{2})[A-Za-z0-9][\w.$-]{1,252}+"
        rf"\\{{1,4}}(?:[\w$]{{2}}|[A-Za-z](?=\\\w\w))(?:{FOLDER})?(?:\\{{1,4}}{FOLDER}){{0,40}}",
    ),
    Rule(
        "path",
        (r"(^|[^:])//[a-z][\w-]+/",),
        rf"(?<![\w:/+.\]-])//[A-Za-z][\w-]{{2,62}}+/[\w$]{{2}}(?:{FOLDER})?+(?:/{FOLDER}){{0,40}}+"
        r"(?!:[A-Za-z_])",
    ),
    *NUMBERS,
    *CREDENTIALS,
    EMBEDDED,
)
