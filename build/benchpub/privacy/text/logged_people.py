"""Defines rules for the people that logs and tables name, known by what stands beside them."""

from benchpub.privacy.text.names import HANDLE, ID, is_somebody, labelled_rules, names_somebody
from benchpub.privacy.text.rule import Rule

_FULL_NAME = (
    r"(?:(?:Dr|Prof|Mr|Ms|Mrs)\.? )?[A-Z][a-z'][\w'-]*(?: (?:[A-Z]\.|van|von|de[rnl]?|da|bin"
    r"|al))*(?: [A-Z][\w'-]+){1,2}"
)
_USER = (
    r"user(?:[ _.-]?(?:name|id))?|logname|login|owner|author|committer|assignee|reviewer|submitter"
    r"|maintainer|annotator|requester|whoami|netid|(?:created|submitted|run|launched|started"
    r"|triggered)[ _]?by|actor"
)
_ACTIONS = (
    "signed-off|authored|reviewed|acked|tested|reported|approved|submitted|run|ran|created|started|triggered"
    "|launched|annotated|requested|owned|uploaded|edited|modified|maintained|prepared"
)

LOGGED_PEOPLE = (
    *labelled_rules(
        "name",
        rf"{_USER}|(?:author|committer|full|display|user)[_. ]name",
        rf"{_FULL_NAME}|(?:\w+\\+)?{ID}",
        names_somebody,
    ),
    # A sign-off, and what a note says of a colleague.
    Rule(
        "name",
        (
            rf"({_ACTIONS})[ -]by",
            r"\b(contact|cc|ask|ping|thanks|regards|cheers|best,|assigned to|user\.name)[:, \n]",
        ),
        rf"\b(?i:(?:{_ACTIONS})[ -]by|contact|cc|ask|ping|thanks,|regards|cheers|best,|assigned to"
        rf"""|user\.name)[:,]?\s{{1,4}}["']?(?P<value>{_FULL_NAME})""",
        names_somebody,
    ),
    Rule(
        "name",
        (r"[a-z] <[^\s<>]+@",),
        rf"(?<![\w-])(?P<value>{_FULL_NAME})(?= <[^\s<>@]{{1,100}}@)",
        names_somebody,
    ),
    Rule(
        "name",
        (r"(^|[\s(])@[a-z]",),
        r"(?i)\b(?:cc|by|ping|ask|asked|thanks|from|with|to|per|owner|reviewer|author"
        rf"|todo)[:,]?[ (]@(?P<value>{HANDLE})(?![\w/(])",
        names_somebody,
    ),
    Rule(
        "name",
        (rf"({_ACTIONS}) by ", r"\buser [a-z]", "pull request #"),
        rf"(?:\b(?i:(?:{_ACTIONS}) by) (?=[\w.-]++(?:$|[,;)\n]| on | at | \())|pull request #\d+ from "
        r"|\b[Uu]ser (?=[a-z][\w.-]++ (?:is not|not|does not|exceeded|has exceeded|logged|from \d)))"
        rf"(?P<value>{HANDLE})",
        lambda match: (
            not match["value"].endswith(("ing", "ion", "er", "ers", "hand")) and names_somebody(match)
        ),
    ),
    # A job's line in the output of squeue.
    Rule(
        "name",
        (r"\w +(r|pd|cg) +[\d-]+:\d\d",),
        rf"(?<![\w.-])(?P<value>{HANDLE})(?= +(?:R|PD|CG) +[\d-]+:\d\d)",
        names_somebody,
    ),
    Rule(
        "email",
        (r"[\[(]at[\])]",),
        r"(?<![\w.+-])[\w.+-]{1,64} ?[\[(]at[\])] ?[\w-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]{2,63}){1,5}",
    ),
    # What shells, databases and tools say of their user.
    Rule(
        "name",
        (
            "(logged in|authenticated|running) as|logged in to|for user|by user|-by: |whoami|uid="
            "|todo\\(|(sudo|squeue|sacct|docker login) ",
            "password for|publickey for|user ['\"]|pytest-of|torchinductor_",
        ),
        r"(?:(?i:(?:logged in|authenticated|running) as(?: user)?:? |logged in to \S{1,60} (?:as"
        r"|account) |(?:for|by) user "
        r"""|-by: |whoami\s{1,4}|(?:password|publickey) for |\buser (?=['"]\w+['"]))|\b[ug]id=\d+\(|TODO\("""
        rf"""|\b(?:sudo|squeue|sacct|docker login) -u |torchinductor_)["']?(?P<value>{HANDLE}"""
        r"""(?: \([\w-]+\))?)(?![\w@])""",
        names_somebody,
    ),
    # The owner and group in a listing of files.
    Rule(
        "name",
        ("[r-][w-][xs-][r-][w-][xt-][.+@]? +\\d",),
        rf"[dl-](?:[r-][w-][xsStT-]){{3}}[.+@]? +\d+ +(?P<value>{HANDLE} +{ID})",
        names_somebody,
    ),
    Rule(
        "name",
        (r"[a-z]\\+[a-z]",),
        r"(?<![\w\\/:.%-])(?!HK)[A-Z][A-Z0-9-]{2,14}\\{1,2}(?P<name>[a-z][a-z.]{2,30}\d{0,4})(?![\w\\])",
        # A line of capitals may also end in an escaped line break.
        lambda match: (match["name"][0] not in "nrt" or "." in match["name"]) and is_somebody(match["name"]),
    ),
    Rule(
        "address",
        (r"\d[a-z]? [a-z ]+ (street|st|road|rd|avenue|ave|boulevard|blvd|lane|parkway)\b",),
        r"\b\d{1,5}[A-Z]?(?: [A-Z][a-z]+){1,3} (?:Street|St|Road|Rd|Avenue|Ave|Boulevard|Blvd|Lane"
        r"|Parkway)\b",
    ),
    Rule(
        "name", ("-by: ",), r"(?i)-by: (?P<value>[^\s<>\[][^\n<>,;\[]{0,60}?)(?= <|\r?\n|$)", names_somebody
    ),
    # A mention at the start of a note, and a branch that is named after its author.
    Rule(
        "name",
        (r"(^|\n)@[a-z]", r"git:\(|origin/"),
        r"(?:^@(?=[\w-]+[,:]? [a-z]+ )|\b(?:git:\(|origin/)(?=[\w.-]+/)(?!(?:feat|fix|bug|hotfix"
        rf"|chore)))(?P<value>{HANDLE})",
        names_somebody,
    ),
)
