"""Defines rules for the accounts that logs and tables name, and for keys of no known provider."""

import re

from benchpub.privacy.text.decoding import base64_texts
from benchpub.privacy.text.names import ID, is_somebody, labelled_rules, names_somebody
from benchpub.privacy.text.rule import Rule

_ACCOUNT = (
    r"account|entity|org|organi[sz]ation|tenant|project|subscription|workspace|namespace|resource[ _-]?group"
    r"|bucket|partition|aws_profile|github_repository(?:_owner)?|customer|employee|team|billing|userdomain"
)


def _names_an_account(match: re.Match[str]) -> bool:
    """Return whether a labelled value names an account.

    Tables have columns such as `Organization: Reka`, so a colon needs a value that looks like an id.
    """
    is_id = "=" in match["sign"] or re.search(r"[\d_-]", match["value"]) or match["value"].islower()
    return bool(is_id) and is_somebody(match["value"])


def _is_random(text: str) -> bool:
    """Return whether a text looks randomly generated.

    Random letters change case far more often than words do.
    """
    return (
        bool(re.search(r"\d", text)) and len(re.findall(r"[a-z][A-Z0-9]|\d[A-Za-z]", text)) >= len(text) / 5
    )


def _is_unlabelled_key(match: re.Match[str]) -> bool:
    is_mixed = re.search("[a-z]", match["random"]) and re.search("[A-Z]", match["random"])
    is_other_id = re.match(r"(?:chatcmpl|cmpl|msg|call|toolu|req|resp|gen|run|sha\d+)[_-]|Qm", match[0])
    is_text = any(len(text) > len(match["random"]) * 0.7 for _, text in base64_texts(match["random"]))
    return bool(is_mixed) and _is_random(match["random"]) and not is_other_id and not is_text


LOGGED_ACCOUNTS = (
    *labelled_rules("account", rf"(?:{_ACCOUNT})(?:[ _-]?(?:id|name|number))?", ID, _names_an_account),
    # Providers' ids of organisations, projects, users and stored objects.
    Rule(
        "account",
        (r"\b(org|proj|user|acct|team|wrkspc|ws|cus|sub|asst|thread|ftjob|file|vs|batch)[_-][a-z0-9]{12}",),
        r"(?<![A-Za-z0-9])(?:org|proj|user|acct|team|wrkspc|ws|cus|sub|asst|thread|ftjob|file|vs"
        r"|batch)[_-](?P<id>[A-Za-z0-9]{12,}+)",
        lambda match: (
            len(re.findall(r"[a-z][A-Z0-9]|\d[A-Za-z]|[A-Z]\d|[A-Z]{2}[a-z]", match["id"]))
            >= max(3, len(match["id"]) / 5)
        ),
    ),
    Rule("account", (r"\b(i|vpc|subnet|sg|vol)-[0-9a-f]{17}",), r"\b(?:i|vpc|subnet|sg|vol)-[0-9a-f]{17}\b"),
    Rule(
        "account",
        ("arn:aws",),
        r"arn:aws[\w-]{0,20}:(?:(?:iam|sts)::\d{12}:|s3:::)(?P<value>[\w/+=.@-]+(?<!\.))",
    ),
    Rule(
        "account",
        ("(projects|accounts|resourcegroups|workspaces|deployments)/", "ft:", "sbatch", "srun", "salloc"),
        r"(?:(?<![\w.-])(?:projects/(?=[\w-]+/(?:locations|zones|regions|global|topics|secrets"
        r"|datasets)/|\d{6})"
        r"|accounts/(?=[\w-]+/(?:models|deploy)))|/resource[Gg]roups/|\bft:[\w.-]{1,60}:(?=[\w-]+:)"
        rf"|\b(?i:sbatch|srun|salloc)(?: [^\n]{{0,80}}?)? -A )(?P<value>{ID})",
        names_somebody,
    ),
    Rule(
        "account",
        (
            r"(account|project|organi[sz]ation|workspace|tenant|team|entity|bucket)([ _]id"
            r"|[ _]number)?[ :]['\"`]?[\w-]*[\d'\"`-]",
        ),
        r"(?i)\b(?:account|project|organi[sz]ation|workspace|tenant|team|entity|bucket)(?:[ _]id"
        r"|[ _]number)?[ :]"
        rf"""(?:['"`](?={ID}['"`])|(?<=set project )|(?=\d{{9}}|\d{{4}}-\d{{4}}-"""
        rf"""|[a-z][\w-]*-\d{{4,}}\b))(?P<value>{ID})""",
        names_somebody,
    ),
    # Where a sentence or a command names a cloud's project, a namespace or a deployment.
    Rule(
        "account",
        (
            r"(project|namespace|deployment|organi[sz]ation|workspace|tenant|bucket|cluster) \w+-",
            "kubectl ",
            "pod/",
        ),
        r"(?:\b(?:[Pp]roject|namespace|deployment|organi[sz]ation|workspace|tenant|bucket|cluster) "
        r"(?![a-z]+-(?:level|wide|specific|based|scoped|related)\b)|\bkubectl (?:[\w -]{0,40} )?-n |\bpod/)"
        r"(?P<value>[a-z0-9]{2,40}(?:-[a-z0-9]{1,40}){1,8})(?![\w-])",
        names_somebody,
    ),
    # A long string of letters and digits after a word such as `key`, even without `=` or `:`.
    Rule(
        "key",
        (r"(key|token|password|secret)\W{1,4}[a-z0-9]{20}", r"\bsk-[a-z0-9]{12}"),
        r"""(?i)(?:(?<![a-z0-9_])(?<!cache )(?<!public )(?:key|token|password|secret)["':= ]{1,4}"""
        r"""(?=[a-z0-9]{20})|\b(?=sk-[a-z0-9]{12}))"""
        r"(?P<value>[\w-]{14,200}+)",
        lambda match: len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", match["value"])) > 2,
    ),
    Rule("account", ("billingaccounts/",), r"(?<=billingAccounts/)\w{6}-\w{6}-\w{6}"),
    # A long run of random letters and digits. It must mix cases, so a hash in hex does not match.
    Rule(
        "key",
        (r"[a-z0-9]{30}",),
        r"(?<![\w+/=-])(?:[A-Za-z0-9]{1,12}[_.-]){0,3}(?P<random>[A-Za-z0-9]{30,120}+)(?![+/=])[\w-]{0,120}+",
        _is_unlabelled_key,
    ),
)
