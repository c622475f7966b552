"""Defines rules for links, hosts and paths in logs and tables: what is not known to be public is private."""

import ipaddress
import re
from fnmatch import translate
from functools import cache, lru_cache
from itertools import pairwise

from benchpub.privacy.text import hosts
from benchpub.privacy.text.lists import (
    ends_with_model_name,
    is_made_of_common_words,
    is_model_name,
    is_shared_account,
    is_under,
    known_list,
)
from benchpub.privacy.text.rule import Rule, text_before
from benchpub.privacy.text.rules import FOLDER, LINK_TAIL, LOGIN, SCHEME, is_version

_BUCKET_SCHEMES = (
    r"s3[an]?|gs|gcs|az|azure|abfss?|wasbs?|adl|oss|r2|b2|cos|obs|oci|hdfs|dbfs|lakefs|wandb|azureml"
)
_BUCKET_IN_A_LINK = (
    r"(?:([\w.-]+)\.(?:s3[\w.-]*\.amazonaws|storage\.googleapis|oss-[\w-]+\.aliyuncs)\.com/"
    r"|(?:s3[\w.-]*\.amazonaws|storage\.googleapis|storage\.cloud\.google)\.com/([\w.-]+)"
    # The same goes for the owner of a container image, and of a repository's jobs and settings.
    r"|\d+\.dkr\.ecr\.([\w-]+)"
    r"|(?:ghcr\.io|quay\.io|nvcr\.io|docker\.io|registry\.gitlab\.com|(?:\w+\.)?gcr\.io)/([\w.-]+)/"
    r"|git(?:hub|lab)\.com/([\w.-]+)/[\w./-]+/(?:actions/runs|settings|-/jobs|-/pipelines|-/merge_requests))"
)
# Examples, and the front pages of universities and governments.
_OPEN_HOST = r"(?:[\w-]+\.)?example\.(?:com|org|net)|www\.[\w.-]+\.(?:edu|gov|(?:ac|edu|gov)\.[a-z]{2})"
# Endings that are also those of files or of common names in code, such as .py, .sh and .id, are left out.
_ENDINGS = (
    "com|net|org|edu|gov|mil|io|ai|co|dev|app|cloud|tech|xyz|biz|site|run|live|goog|aws|example"
    "|eu|us|uk|de|fr|ch"
    "|nl|se|dk|fi|es|ca|au|nz|cn|jp|kr|sg|hk|tw|il|br|ru|cz|(?:ac|co|edu|gov|res)\\.[a-z]{2}"
    "|svc|cluster|hpc|lab|home|office|priv|private|int|intra|consul"
)
_WELL_KNOWN_ADDRESSES = ("8.8.8.8", "8.8.4.4", "1.1.1.1", "1.0.0.1", "9.9.9.9", *hosts.GENERIC_ADDRESSES)
_BEFORE_AN_ADDRESS = r"(?i)(?:ip|addr|address|host|server|ssh|ping|peer|client|connect\w*(?: to)?)\W{1,4}$"
_BEFORE_A_ROUTE = r"(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)|(?i:route|endpoint|url):?) +\W?$"
# Only known endings count, since a user may be called k.lee.
_FILE = (
    r".*\.(?:jsonl?|ya?ml|toml|ini|cfg|conf|[ct]sv|txt|log|out|err|md|rst|xml|html?|css|[cm]?[jt]sx?|pyc?"
    r"|ipynb|sh|ps1|bat|exe|dll|so|[ch](?:pp|c|u)?|rs|go|java|jar|rb|php|swift|kt|cs|r|sql|db"
    r"|sqlite3?|parquet"
    r"|arrow|pkl|np[yz]|h5|pth?|bin|ckpt|safetensors|gguf|onnx|model|eval|zip|tar|t?gz|zst|whl|pdf|docx|xlsx?"
    r"|pptx|png|jpe?g|gif|svg|wav|mp[34]|lock|diff|patch|sock|sif|sbatch|slurm|env|tmp|dat|\d+)"
)
_GENERATED_FOLDER = (
    r"\..*|[\d._-]+|v\d[\d.]*|[a-z]|tmp[\w.-]{6,10}|[0-9a-f]{12,}|[\w.-]+__[\w.-]+|(?:models"
    r"|datasets)--.*|[{$%].*"
    r"|n\d{8}|pip-.*|llama\.cpp"
)
_INSTALLED = ("site-packages", "dist-packages", "node_modules", ".cache")


def _is_public_address(text: str) -> bool:
    """Return whether an IP address is known to be public.

    Raises ValueError for a text that is no address.
    """
    address = ipaddress.ip_address(text)
    is_special = address.is_loopback or address.is_unspecified or address.is_multicast
    return is_special or text.endswith(".0") or text.startswith("255.") or text in _WELL_KNOWN_ADDRESSES


@cache
def _account_pages() -> re.Pattern[str]:
    return re.compile(rf"(?:^|\.)(?:{'|'.join(sorted(known_list('account_pages')))})")


def _is_public_place(host: str, path: str) -> bool:
    place = f"{host}{path or '/'}"
    if bucket := re.match(_BUCKET_IN_A_LINK, place):
        return bucket[bucket.lastindex or 0] in known_list("public_owners")
    if host in hosts.GENERIC_HOSTS or re.fullmatch(_OPEN_HOST, host):
        return True
    try:
        return _is_public_address(host)
    except ValueError:
        return is_under(host, "public_hosts") and not _account_pages().search(place)


def _is_unknown_link(match: re.Match[str]) -> bool:
    scheme, _, host, path = hosts.link_parts(match[0])
    if not host or host[0] in "{$%":
        return False
    if re.fullmatch(_BUCKET_SCHEMES, scheme):
        return host not in known_list("public_owners")
    # Tools make up schemes, as in `attachment://4f2a`, and then what follows is no host.
    return "." in host and scheme not in ("hf", "file") and not _is_public_place(host, path)


def _is_unknown_host(match: re.Match[str]) -> bool:
    host, path = match["host"], (match["path"] or "").lower()
    if match["port"] or re.match(_BUCKET_IN_A_LINK, host + path):
        return not _is_public_place(host, path)
    # With two parts, it is as likely to be a company or a product: together.ai, socket.io.
    is_name = host.count(".") == 1 and (not path or is_model_name(path.rpartition("/")[2]))
    is_model = ends_with_model_name(host) and bool(re.search(r"\d\.\d", host))
    is_code = hosts.is_code(host) or host.partition(".")[0] in known_list("code_packages")
    is_call = host.endswith((".run", ".app", ".dev", ".int", ".cluster", ".home")) and "-" not in host
    # A language's code looks like a country's: wmt19.en.de.
    *_, owner, ending = host.split(".")
    is_country = len(ending) == 2 and ending not in ("ai", "io", "co")
    is_language = is_country and owner not in ("ac", "co", "edu") and is_made_of_common_words(owner)
    return not (is_name or is_language or is_code or is_call or is_model or _is_public_place(host, path))


def _is_unknown_address(match: re.Match[str]) -> bool:
    try:
        if _is_public_address(match["ip"]):
            return False
    except ValueError:
        return False
    if match[0] != match["ip"] or ":" in match["ip"] or re.search(_BEFORE_AN_ADDRESS, text_before(match)):
        return True
    # Four bare numbers may be a version, most of whose parts are small.
    return not is_version(match) and sum(int(part) > 30 for part in match["ip"].split(".")) >= 2


def _is_common(folder: str) -> bool:
    if re.fullmatch(_GENERATED_FOLDER, folder) or is_model_name(folder) or is_shared_account(folder):
        return True
    # Initials with a number, as in jd4821, are an account's name.
    return is_made_of_common_words(folder) if re.search("[a-z]{3}", folder) else len(folder) <= 2


@cache
def _public_folders(ending: str) -> re.Pattern[str]:
    roots = (entry.removesuffix(ending) for entry in known_list("public_folders") if entry.endswith(ending))
    return re.compile("|".join(map(translate, sorted(roots))))


def _parts(path: str) -> list[str]:
    return re.split(r"[\\/]+", path.lower().strip("\\/"))


def _is_unknown_path(match: re.Match[str]) -> bool:
    return _has_unknown_folder(match["parts"]) and not re.search(_BEFORE_A_ROUTE, text_before(match))


# The same few paths come back in thousands of messages.
@lru_cache(maxsize=1 << 12)
def _has_unknown_folder(path: str) -> bool:
    parts = _parts(path)
    folders = parts[:-1] if re.fullmatch(_FILE, parts[-1]) else parts
    if any(outer in ("home", "users") and not _is_common(inner) for outer, inner in pairwise(folders[:5])):
        return True
    for depth, folder in enumerate(folders, 1):
        root = "/" + "/".join(folders[:depth])
        is_home = depth == 2 and folders[0] in ("home", "users") and is_shared_account(folder)
        if is_home or _public_folders("/*").match(root):
            return not all(map(_is_common, folders[depth : depth + 1]))
        if folders[:2] == ["dev", "shm"]:
            continue
        if folder in _INSTALLED or _public_folders("/**").match(root):
            return False
        if not _is_common(folder):
            return True
    return False


def _kept_length(match: re.Match[str]) -> int:
    """Return the length of a path's last part, if it may stay. It tells one test or log from another."""
    last = _parts(match["parts"])[-1]
    stays = match[0][-1] not in "\\/" and (re.fullmatch(_FILE, last) or _is_common(last))
    return len(last) + 1 if stays else 0


_PART = r"""[^\s\\/<>"'|:*?`,;()\[\]=#]+(?<![.!])"""
LOGGED_PLACES = (
    Rule("link", ("://",), rf"{SCHEME}(?:\[[0-9A-Fa-f:]{{2,45}}\])?{LINK_TAIL}", _is_unknown_link),
    # People clone their own repositories over SSH, and other people's over HTTPS.
    Rule(
        "link",
        ("git@",),
        rf"\bgit@[\w.-]{{1,100}}[:/](?P<owner>[\w.-]{{1,100}})/{LINK_TAIL}",
        lambda match: match["owner"].lower() not in known_list("public_owners"),
    ),
    Rule(
        "host",
        (rf"[a-z0-9]\.({_ENDINGS})\b",),
        rf"(?<![\w.@-])(?<!\w/){LOGIN}(?P<host>(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,9}}(?:{_ENDINGS}))"
        r"(?![\w(-]|\.\w|::)(?P<port>:\d{2,5}\b)?(?=(?P<path>/\S{1,200})?)",
        _is_unknown_host,
        rest=f"/{LINK_TAIL}",
    ),
    Rule(
        "address",
        (r"\d\.\d{1,3}\.\d{1,3}\.\d",),
        rf"(?<![\w.]){LOGIN}(?P<ip>\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?!\w|\.\d)(?::\d{{1,5}})?",
        _is_unknown_address,
    ),
    Rule(
        "address",
        (r"[23][0-9a-f]{3}:[0-9a-f]{1,4}:",),
        r"(?i)(?<![\w:])(?P<ip>[23][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7})(?![\w:])",
        _is_unknown_address,
    ),
    # A network card's own address.
    Rule(
        "address",
        (r"([0-9a-f]{2}[:-]){5}",),
        r"(?i)(?<![\w:-])(?=\S{0,16}[a-f])[0-9a-f]{2}([:-])(?:[0-9a-f]{2}\1){4}[0-9a-f]{2}(?![\w:-])",
    ),
    Rule(
        "path",
        (r"(^|[^\w.])/[^\s/]+/",),
        r"(?:(?<![\w.~/\\<>})\]*%$…-])|(?<=file://)|(?<=\w/)(?<!:/)|(?<= -[A-Za-z])|(?<=\d>))"
        rf"(?P<parts>/(?=[A-Za-z_]){_PART}(?:/(?:My Drive|{_PART})){{1,40}})",
        _is_unknown_path,
        kept=_kept_length,
    ),
    Rule(
        "path",
        (r"\b[a-z]:[\\/]",),
        rf"(?<![\w%])[A-Z]:(?P<parts>(?:[\\/]{{1,4}}{FOLDER}(?: {FOLDER}){{0,3}}(?=\\)){{0,40}}"
        rf"(?:[\\/]{{1,4}}(?:Program Files|{_PART})){{1,40}})",
        _is_unknown_path,
        kept=_kept_length,
    ),
    # A user's folder below a variable that stands for a shared disk.
    Rule(
        "path",
        (r"\$\{?(scratch|work|project|store)",),
        rf"\$\{{?(?:SCRATCH|WORK|PROJECT|STORE)\w{{0,9}}\}}?(?P<parts>(?:/{_PART}){{1,40}})",
        _is_unknown_path,
        kept=_kept_length,
    ),
    Rule(
        "path",
        (r"~[a-z][\w.-]*/",),
        r"(?<![\w~/])~(?P<name>[a-z][\w.-]{2,31})(?=/)",
        lambda match: not is_shared_account(match["name"]),
    ),
)
