"""Follows a page of the manual as a reader would, and compares what it shows with what happens.

| On the page | What is done |
|---|---|
| A block after "Save ... as `PATH`:" | It is written to that file. |
| A block after "Add ... to the end of `PATH`:" | It is appended to that file. |
| An `sh` block | Its commands are run. |
| A `text` block right after that | It must be their whole output. `...` stands for any text. |
| A quotation, or any other `text` block | It must be in the last file that the paragraph before it names. |
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

from support import ROOT, cli, page_text

DOCS = ROOT / "docs"
PARTS = re.compile(r"^```(\w+)\n(.*?)^```$|^(\S.*?)(?=\n\n|\n\Z)", re.M | re.S)


def follow(page, folder, monkeypatch, until=None):
    """Follow a page up to the heading `until`, in a stand-in for a clone. Return how much was compared."""
    (folder / "clone").mkdir()
    (folder / "clone/docs").symlink_to(DOCS)
    monkeypatch.chdir(folder / "clone")
    text = (DOCS / page).read_text(encoding="utf-8")
    parts = PARTS.findall(text[: text.index(f"\n{until}\n")] if until else text)
    compared = 0
    for before, (language, block, prose), after in zip(
        [("", "", ""), *parts], parts, [*parts[1:], ("", "", "")], strict=False
    ):
        lead = " ".join(before[2].split())
        if language == "sh":
            shown = after[1] if after[0] == "text" else None
            _run(block, shown)
            compared += shown is not None
        elif language and (target := re.search(r"(?:[Ss]ave .* as|(Add) .* to the end of) `(\S+)`:$", lead)):
            path = Path(target[2])
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text((path.read_text() if target[1] else "") + block)
        elif prose.startswith("> ") or (language and before[0] != "sh"):
            path = Path(re.findall(r"`(\S+/\S+)`", lead)[-1])
            found = page_text(path) if path.suffix == ".html" else " ".join(path.read_text().split())
            assert " ".join((block or re.sub(r"(?m)^> ", "", prose)).split()) in found
            compared += 1
    return compared


def _run(commands, shown):
    output = ""
    for line in commands.splitlines():
        program, *arguments = shlex.split(line)
        if program == "benchpub":
            output += cli(*arguments, code=_exit_status(shown or "")).output
        elif program == "cd":
            os.chdir(*arguments)
        else:
            subprocess.run([program, *arguments], check=True)
    if shown is None:
        assert "warning:" not in output
    else:
        assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), output, re.S), output


def _exit_status(shown):
    return 1 if shown.startswith("error:") else 2 if "Pass one of:" in shown else 0
