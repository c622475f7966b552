"""Defines rules for machines that logs and tables name without a domain, known by the words beside them."""

import re

from benchpub.privacy.text import hosts
from benchpub.privacy.text.lists import (
    is_model_name,
    is_shared_account,
    known_list,
)
from benchpub.privacy.text.names import HANDLE, is_somebody, labelled_rules, names_somebody
from benchpub.privacy.text.rule import Rule, text_before

_MACHINE = (
    r"host(?:[ _]?name)?|computer[ _]?name|machine(?:[ _]name)?|node(?:[ _]?(?:name|list))?"
    r"|master_addr|server|cluster(?:_?name)?|runner[ _]name"
)
_MACHINE_WORDS = (
    r"gpu|node|dgx|hgx|login|compute|nid|srv|server|box|workstation|ws|desktop|laptop|macbook"
    r"|cluster|hpc|head|bastion|vm|cn"
)
_VARIANT = (
    r"v?\d.*|[0-9a-f]{7,}|sha\d+|i?q\d\w*|(?:b?fp?|int)\d+|[a-z]{1,2}\d{0,2}|(?:step|epoch|iter"
    r"|ckpt|checkpoint|top|temp|rev)\W?[\d.]+k?"
    r"|(?:us|eu|europe|asia|ap)-[\w-]+"
)


def _names_a_machine(match: re.Match[str]) -> bool:
    name = match["value"].lower()
    is_plain_word = name.isalpha() and not re.search("(?i)host|name", match[0][: -len(name)])
    is_hardware = re.fullmatch(r"(?:\dx-?|dgx-|hgx-|gpu-)?(?:[abhlv]\d{2,3}s?|rtx-?\d+)(?:-\d+gb)?", name)
    return not (is_plain_word or is_hardware or name in hosts.GENERIC_HOSTS) and is_somebody(name)


def _is_login(match: re.Match[str]) -> bool:
    """Tell a login such as `mary@gpu-7` from `pass@k`, `llama3@groq` and `checkout@v4`."""
    user, host = match["user"], match["host"].lower()
    if match["prompt"] is not None or re.search(r"\b(?:ssh|scp|sftp|rsync|mosh)\b", text_before(match)):
        return is_somebody(user) or is_somebody(host)
    if re.fullmatch(_VARIANT, host) or is_model_name(host) or is_model_name(user):
        return False
    if host.partition("-")[0] in known_list("public_owners") or not is_somebody(user):
        return bool(is_shared_account(user) and re.search(r"-.*\d", host)) and is_somebody(host)
    return len(user) > 2 and (bool(re.match(_MACHINE_WORDS, host)) or is_somebody(host))


LOGGED_MACHINES = (
    *labelled_rules("host", _MACHINE, rf"{HANDLE}(?:-?\[[\d,-]+\])?", _names_a_machine),
    Rule(
        "host",
        (r"\w@[a-z0-9]",),
        rf"(?<![\w./@-])(?P<user>{HANDLE})@(?P<host>[A-Za-z0-9][\w-]{{0,62}}+)(?!\.\w)"
        r"(?=(?P<prompt>: ?[~/]| [^\s\]]{1,60} ?(?:\][$#]|[%$#](?: |$))| MINGW|[$#] |\)-\[|'s password)?)",
        _is_login,
    ),
    # The names that Windows and macOS give to a new computer.
    Rule(
        "host",
        ("desktop-|laptop-|-macbook|-mbp|-imac|-mac-",),
        r"(?<![\w-])(?:(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}\b|(?i:[a-z]{2,30}s-(?:macbook|mbp|imac|mac-"
        r"(?:mini|studio))[\w-]*))",
    ),
    # A numbered machine, where Slurm, NCCL, SSH or a note names one.
    Rule(
        "host",
        (r"\b(on|node|host|ssh|error:|to) [a-z][\w-]*(\d|\[)",),
        r"\b(?i:on|node|host|ssh|srun: error:|connect(?:ed|ing|ion)? to) "
        r"(?P<value>[a-z][a-z0-9-]{0,40}(?:\d|\[[\d,-]+\]))(?![\w-]|\.\w)",
        lambda match: (
            bool(re.search(rf"^(?:ssh|srun|ON|node|host) ?|[ -](?:{_MACHINE_WORDS})[\d\[-]", match[0]))
            and _names_a_machine(match)
        ),
    ),
    Rule(
        "host",
        ("running on|hostname |tfevents", r"linux [\w-]+ \d"),
        r"(?:\b(?i:running on(?: host| node)?|hostname) (?=[\w.]+-|[a-z]+\d\d)|\bLinux "
        r"(?=\S+ \d+\.\d+\.\d+-)|tfevents\.\d+\.)"
        r"(?P<value>[A-Za-z][\w-]{1,62}+)",
        _names_a_machine,
    ),
    Rule(
        "host",
        (r"\w:\d{4}",),
        rf"(?<![\w./:@-])(?P<value>(?:[a-z0-9]{{1,20}}-){{0,3}}"
        rf"(?:{_MACHINE_WORDS})[a-z0-9-]{{0,30}}\d):\d{{4,5}}\b",
        _names_a_machine,
    ),
    Rule(
        "host", (r"\] nccl ",), rf"(?<![\w.-])(?P<value>{HANDLE})(?=:\d+:\d+ \[\d+\] NCCL )", names_somebody
    ),
)
