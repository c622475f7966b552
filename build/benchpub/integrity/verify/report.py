"""Writes a verification as text or JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from benchpub.integrity.manifest import MANIFEST
from benchpub.integrity.sites.findings import FileFinding, printable
from benchpub.integrity.verify.verification import Verification

if TYPE_CHECKING:
    from benchpub.integrity.recompute.site import Difference

SHOWN_OF_A_KIND = 50
_AUTHORSHIP = {
    "valid": "The site was signed with the key that you gave.",
    "unchecked": "This shows integrity, not authorship. The site is signed: check that with --key.",
    "absent": "This shows integrity, not authorship: the site is not signed.",
}
_LINE_ENDINGS = (
    "Git changes line endings unless told not to. Add a .gitattributes with the line `* -text` to the "
    "repository that holds the site, and commit the built files again."
)


def verification_as_json(result: Verification) -> str:
    return json.dumps({"ok": result.ok, "failed": result.failed} | asdict(result), indent=2)


def verification_as_text(result: Verification) -> str:
    lines = [*_files(result), *_figures(result), *_evidence(result), _verdict(result)]
    return "\n".join(map(printable, lines))


def _files(result: Verification) -> Iterator[str]:
    groups: dict[tuple[str, bool], list[FileFinding]] = {}
    for finding in result.findings:
        groups.setdefault((finding.state, finding.line_endings), []).append(finding)
    for (state, _), findings in sorted(groups.items()):
        yield from _listed(state, findings)
    if not result.findings:
        yield f"All {result.files:,} files are intact (BLAKE3 and SHA-256)."
    for cause, count in Counter(result.rewritten.values()).items():
        yield f"The host rewrote {count:,} of the pages ({cause}). With that undone, they are intact."
    if result.host_files:
        yield f"Not checked, as they belong to the host or repository: {', '.join(result.host_files)}."
    if any(finding.line_endings for finding in result.findings):
        yield _LINE_ENDINGS
    if not result.files and any(finding.path == MANIFEST for finding in result.findings):
        yield "Without a usable manifest, no file was checked. Is this the root of a benchpub site?"


def _figures(result: Verification) -> Iterator[str]:
    if not (recomputation := result.recomputation):
        return
    yield from _listed("differs", recomputation.differences)
    yield from _listed("other rules", recomputation.other_rules)
    if not (recomputation.differences or recomputation.other_rules):
        pages = f" and {recomputation.pages:,} files" * (not recomputation.unconfirmed)
        yield f"Recomputed {recomputation.values:,} values{pages}: all follow from the tables."
    yield from (f"unconfirmed: {part}" for part in recomputation.unconfirmed)
    yield from recomputation.notes


def _evidence(result: Verification) -> Iterator[str]:
    for checked in result.evidence:
        if checked.fault:
            yield f"not sealed: {checked.file} ({checked.fault})"
        for seal in checked.seals:
            part = f", check {seal.check}" if seal.check else f", turn {seal.turn}" if seal.turn else ""
            yield f"sealed: {checked.file} (the {seal.kind} of run {seal.run}{part}, dated {seal.date})"
        if checked.name_for_readers:
            yield f"  Its salt is private, so give it to readers as {checked.name_for_readers}"


def _listed(label: str, items: "Sequence[FileFinding | Difference]") -> Iterator[str]:
    for item in items[:SHOWN_OF_A_KIND]:
        yield f"{label}: {item.path}" + (f" ({item.detail.rstrip('.')})" if item.detail else "")
    if len(items) > SHOWN_OF_A_KIND:
        yield f"{label}: {len(items) - SHOWN_OF_A_KIND:,} more, which --json lists"


def _verdict(result: Verification) -> str:
    if result.ok:
        return _AUTHORSHIP[result.signature]
    counts = [f"{count:,} {state}" for state, count in Counter(one.state for one in result.findings).items()]
    if result.recomputation and result.recomputation.differences:
        counts.append(f"{len(result.recomputation.differences):,} not as recomputed")
    if unsealed := sum(bool(checked.fault) for checked in result.evidence):
        counts.append(f"{unsealed:,} not sealed")
    if counts:
        return f"Verification failed: {', '.join(counts)}."
    return "Not confirmed: the files are intact, but this benchpub could not check all that they show."
