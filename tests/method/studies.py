"""Small studies for the rules' tests."""

import benchpub
from support import cli, write_study


def rubric(name="core", checks="abcd", gate=None, critical="", **more):
    listed = [{"id": check, "critical": check in critical} for check in checks]
    return {"id": name, "checks": listed, **({"gate": gate} if gate is not None else {}), **more}


def experiment(**keys):
    return {"experiments": [{"id": "app", **keys}]}


def verdicts(run, outcomes, checks="abcd", **columns):
    """`outcomes` has each check's verdict by its first letter, or - for no row."""
    words = {"p": "pass", "f": "fail", "b": "blocked", "u": "untested", "n": "not-required"}
    return [
        {"run": run, "check": check, "verdict": words[letter], **columns}
        for check, letter in zip(checks, outcomes, strict=False)
        if letter != "-"
    ]


class Derived:
    """The tables that a build would publish, without the time that its pages take."""

    def __init__(self, root, config=None, **tables):
        self.results = benchpub.load(write_study(root, config, **tables))

    def rows(self, table, **where):
        found = self.results.tables[table].to_pylist()
        return [row for row in found if all(row[key] == value for key, value in where.items())]

    def row(self, table, **where):
        (found,) = self.rows(table, **where)
        return found

    def text(self, call, **arguments):
        return self.results.figure(call, **arguments).text


def refusal(root, config=None, **tables):
    return cli("check", write_study(root, config, **tables), code=1).output
