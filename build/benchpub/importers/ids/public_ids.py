"""Chooses the public id for each imported name: the study's own if it has one, or else a new one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from benchpub.importers.ids.former_ids import FormerIds, SuffixedIds
from benchpub.importers.ids.naming import Names, one_line
from benchpub.importers.ids.register import IdRegister
from benchpub.importers.logs.logged import PrivateTag, numbered
from benchpub.importers.merge.batch import Batch
from benchpub.importers.merge.target import TargetStudy
from benchpub.privacy.text.local_models import MODEL_COLUMNS, numbered_label, public_model
from benchpub.privacy.text.markers import MARKER, could_hide, has_marker
from benchpub.privacy.text.redactor import merged
from benchpub.privacy.text.terms import Terms
from benchpub.reading.redact.model_names import (
    LOCAL_MODEL,
    LocalModels,
    id_slug,
    refuse_cut_names,
    without_model_names,
)
from benchpub.reading.redact.report import Redaction, note_redactions
from benchpub.reading.redact.scrubbing import texts_with_identifiers
from benchpub.reading.redact.terms import read_terms
from benchpub.study.problems import Place, Problems
from benchpub.study.question import QuestionError

FREE_TEXT = ("note", "missing_reason", "label")
MOST_FILES_NAMED = 10


class PublicIds:
    """Gives each name of one import a public id, and counts what it redacts."""

    def __init__(
        self,
        target: TargetStudy,
        learnt: Collection[str],
        models: Mapping[str, Place],
        problems: Problems,
        settled: Collection[str] = (),
    ) -> None:
        """Settle which of the `learnt` terms are private, or ask.

        `models` gives the place that names each model. The `settled` terms are redacted even in those names.
        """
        self._target, self._problems, self._register = target, problems, IdRegister(target)
        self._held = _held_ids(target)
        public = target.config.privacy.public
        runs = target.tables["runs"].rows
        stored = dict.fromkeys(str(row[name]) for name in MODEL_COLUMNS for row in runs if row.get(name))
        self._local = LocalModels(map(one_line, models), public, numbered=False)
        stored_local = LocalModels(stored, public)
        self._suffixed = SuffixedIds(self._held)
        labels = {self._local.renamed(one_line(model)): place for model, place in models.items()}
        cut = target.redactor(()).scrub
        new = {
            label: place
            for label, place in labels.items()
            if not (self._held and cut(label) in self._held) and not self._suffixed.find(label)
        }
        refuse_cut_names(target.root, target.config, new, doubts := Problems())
        # The build learns the owners of the models that the study already has.
        learnt = {*self._local.owners, *learnt} - stored_local.owners
        place = Place(next(iter(models.values()), Place("data")).file)
        names = {*labels, *map(public_model, stored)}
        self._terms = {*settled} | without_model_names(
            target.root, target.config, learnt - {*settled}, names, place, doubts
        )
        if doubts.has_errors:
            raise QuestionError("\n".join(f"{each.place}: {each.message} {each.fix}" for each in doubts))
        self._redactor = target.redactor(self._terms).for_data
        self._names = Names(self._redactor.scrub)
        self._taken = {*self._held, *stored_local.names.values(), *(models.keys() - self._local.names)}
        self._held_tags = {word for held in self._held for word in re.findall(r"\b[0-9a-f]{6}\b", held)}
        self._former = FormerIds(self._held, self._suffixed, target.redactor(self._terms))
        self._public: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._redactions: Counter[tuple[Place, str]] = Counter()

    def reserve(self, names: Iterable[str]) -> None:
        """Keep private names from taking these, which need no redaction."""
        self._taken.update(names)

    def of(self, name: str, *, may_be_held_bare: bool = False) -> str:
        """Return the public id for a name. Different names get different ids."""
        if isinstance(name, PrivateTag):
            return self._of_tag(name, "version")
        if name not in self._public:
            self._public[name] = self._choose(name, may_be_held_bare=may_be_held_bare)
        return self._public[name]

    def of_joined(self, name: str, *, may_be_held_bare: bool) -> str:
        """Return the public id for a table's run, whose name may be joined from its other ids."""
        if name in self._held or name in self._public or self._suffixed.find(name):
            return self.of(name)
        joined = "".join(self._public.get(part, part) for part in re.split(r"( / | #\d+$)", name))
        return self.of(joined, may_be_held_bare=may_be_held_bare)

    def keep_redacted(self, names: Collection[str], runs: Collection[str]) -> None:
        """Give a table's names that are public now the ids, only redacted, that 0.1.0 stored for them.

        That is done only where the study already has some of the table's `runs`.
        """
        bare = [held for held in self._held if has_marker(held) and not self._register.has(held)]
        kept = self._former.hidden_by(bare, names, Terms(read_terms(self._target.root))) if bare else {}
        if any(run in kept or run in self._held for run in runs):
            self._public |= kept

    def private_among(self, names: Collection[str]) -> set[str]:
        """Return the names whose id may differ from them."""
        return set(texts_with_identifiers(names, self._redactor)) | {
            name
            for name in names
            if self._local.renamed(name) != name or name in self._public or self._suffixed.find(name)
        }

    def of_run(self, parts: Iterable[str | None]) -> str:
        """Return the id for a logged run, which is joined from these names."""
        names = [part for part in parts if part]
        public = (
            self._of_tag(name, "run") if isinstance(name, PrivateTag) else self.of(name) for name in names
        )
        return self.held_run(names) or id_slug("-".join(public))

    def held_run(self, parts: Iterable[str | None]) -> str | None:
        """Return the id that 0.1.0 gave a run, with a hash or a name that is private now, if it is stored."""
        names = [part for part in parts if part]
        spelt = (id_slug("-".join(map(spell, names))) for spell in (self._former.as_imported, str))
        return next((earlier for earlier in spelt if earlier in self._held), None)

    def of_checks(self, checks: Iterable[str], held: Collection[str]) -> dict[str, str]:
        """Number checks that read alike in an order that only their set decides, so that runs agree.

        `held` has the study's ids for the same set of tasks.
        """
        forms = {re.sub(r" #\d+$", "", each) for each in held if has_marker(each)}
        longest_first = sorted(forms, key=lambda form: (-len(MARKER.sub("", form)), form))

        def label(check: str) -> str:
            if check in held or (cleaned := self.label(check)) in forms:
                return check if check in held else cleaned
            return next((form for form in longest_first if could_hide(form, check)), cleaned)

        labels = {check: label(check) for check in checks}
        ordered = sorted(labels, key=lambda check: (labels[check] != check, check))
        return dict(zip(ordered, numbered(labels[check] for check in ordered), strict=True))

    def label(self, name: str) -> str:
        """Return what may be shown of a name. Several names may have one label."""
        if name not in self._labels:
            self._labels[name] = self._names.clean(self._local.renamed(one_line(name)))
        return self._labels[name]

    def scrub(self, text: str) -> str:
        return self._redactor.scrub(self._local.renamed(text))

    def count(self, place: Place, text: str, times: int = 1) -> None:
        """Count what is redacted in a text, for the notes that `completed` adds."""
        if text in self._held or isinstance(text, PrivateTag) or self.label(text) == text:
            return
        kinds = [finding.kind for finding in merged(self._redactor.find(self._local.renamed(text)))]
        for kind in [*kinds, *([LOCAL_MODEL] if text in self._local.names else [])]:
            self._redactions[place, kind] += times

    def completed(self, batch: Batch) -> Batch:
        """Return the batch with the terms and the numbers that the study must keep."""
        by_folder = len({place.file for place, _ in self._redactions}) > MOST_FILES_NAMED
        redactions = (
            Redaction(
                replace(place, file=str(PurePath(place.file).parent)) if by_folder else place, kind, times
            )
            for (place, kind), times in self._redactions.items()
        )
        note_redactions(redactions, self._problems, None)
        settings = {**batch.settings, **self._register.settings}
        return replace(batch, terms=self._terms | self._register.terms, settings=settings)

    def _choose(self, name: str, *, may_be_held_bare: bool) -> str:
        label, whole = self.label(name), one_line(name)
        if whole in self._held:
            return whole
        if label == whole:
            return self._suffixed.find(name) or whole or label
        if number := self._register.find(label, whole):
            return numbered_label(label, number)
        if held := self._suffixed.find(name) or (may_be_held_bare and self._former.bare(name)):
            if not self._register.has(held):
                self._register.add(held, whole, lambda _: True, keyed=True)
            # That id may fit a second name too, which is then a new one.
            if self._register.find(held, whole) == 1:
                return held
        number = self._register.add(
            label, whole, lambda n: numbered_label(label, n) not in self._taken, keyed=True
        )
        self._taken.add(numbered_label(label, number))
        return numbered_label(label, number)

    def _of_tag(self, name: PrivateTag, purpose: str) -> str:
        """Keep a hash that the study holds, or that is only of what is published or random. Number others."""
        if name[-6:] in self._held_tags:
            return str(name)
        kind = name[:-6].strip(" -") or purpose
        if number := self._register.find(kind, name.digest):
            return _numbered_tag(name, number)
        is_private = any(map(self._is_private, name.texts))
        if not (is_private or name.is_withheld):
            return str(name)
        number = self._register.add(
            kind, name.digest, lambda n: _numbered_tag(name, n) not in self._held, keyed=is_private
        )
        return _numbered_tag(name, number)

    def _is_private(self, text: str) -> bool:
        if self.label(text) == text:
            return False
        # Tools name their own jobs with GUIDs, which nobody could guess.
        found = self._redactor.find(text)
        return self._local.renamed(text) != text or any(finding.kind != "GUID" for finding in found)


def _numbered_tag(name: PrivateTag, number: int) -> str:
    return f"{name[:-6]}{number:06d}" if name[:-6].endswith("-") else f"{name[:-6]}v{number}"


def _held_ids(target: TargetStudy) -> set[str]:
    """Return every id that the study already holds."""
    cells = (cell for stored in target.tables.values() for row in stored.rows for cell in row.items())
    held = {value for column, value in cells if isinstance(value, str) and column not in FREE_TEXT}
    rubrics = (rubric for experiment in target.config.experiments for rubric in experiment.rubrics)
    return held | {part for rubric in rubrics for part in rubric.id.rsplit(" on ", 1)}
