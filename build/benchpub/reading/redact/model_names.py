"""Keeps models' names readable: owners' names leave local ids, and no learnt term is cut out of a name."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import pyarrow.compute as pc

from benchpub.privacy.text.learning import learn_terms
from benchpub.privacy.text.local_models import MODEL_COLUMNS, owners_of, public_model, public_models
from benchpub.privacy.text.names import is_model_maker, is_somebody
from benchpub.privacy.text.redactor import TERM, Redactor
from benchpub.privacy.text.terms import Terms, term_key
from benchpub.reading.redact.terms import (
    PRIVATE_FOLDER,
    TERMS_FILE,
    TERMS_VARIABLE,
    read_learnt_terms,
    read_terms,
)
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.loaded import Table
from benchpub.study.problems import Place, Problems

LOCAL_MODEL = "local model id"


def id_slug(text: str) -> str:
    """Spell a text as it stands in the id of an imported run."""
    return re.sub(r"[^\w.+]+", "-", text).strip("-")


def models_in(config: StudyConfig, runs: Table | None) -> list[str]:
    """Return each model that the study names, in the order of first mention."""
    columns = [name for name in MODEL_COLUMNS if runs and name in runs.data.column_names]
    named = [each for name in columns if runs for each in pc.unique(runs.data[name]).to_pylist()]
    return [each for each in dict.fromkeys([*named, *config.prices, *config.models]) if isinstance(each, str)]


class LocalModels:
    """Finds the local models among a study's models, and holds their public names."""

    def __init__(self, models: Iterable[str], public: Collection[str], *, numbered: bool = True) -> None:
        """Choose a public name for each local model.

        An import leaves the numbers out, since the study's register gives them.
        """
        names = public_models(model for model in models if model not in public)
        self.names = names if numbered else {model: public_model(model) for model in names}
        self._spellings = {id_slug(model): id_slug(name) for model, name in self.names.items()} | self.names
        self._choices = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))

    @property
    def owners(self) -> set[str]:
        return learn_terms({"user": [owner for model in self.names for owner in owners_of(model)]})

    def renamed(self, text: str) -> str:
        """Return the text with each model's public name, also where a run's id spells the model."""
        if not self.names:
            return text
        pattern = rf"(?<![^\W_])(?:{self._choices})(?![^\W_])"
        return re.sub(pattern, lambda found: self._spellings[found[0]], text)


def without_model_names(
    root: Path,
    config: StudyConfig,
    learnt: Collection[str],
    models: Collection[str],
    place: Place,
    problems: Problems,
) -> set[str]:
    """Return the learnt terms that stand in no model's name, as `NVIDIA` does in `NVIDIA Nemotron`.

    Any term but a known maker or a plain word may be a person's name, so the author must choose.
    """
    kept = _within(learnt, models, config.public_values)
    # The author has asked for listed terms to be redacted, and an account may be named after a model.
    settled = set(map(term_key, (*read_terms(root), *models))) if kept else set()
    if any(term_key(term) not in settled and _may_be_private(term) for term in kept):
        message = "A model's name holds a value from a withheld column or key, such as its owner or user."
        fix = (
            f"To redact that part, add it to {TERMS_FILE} or the variable {TERMS_VARIABLE}. To publish "
            f"the name whole, list it under privacy.public in {CONFIG_FILE}, or --publish that column."
        )
        problems.error("learnt-in-model", place, message, fix)
        return set(learnt)
    return set(learnt) - kept


def _may_be_private(term: str) -> bool:
    # One word of a full name, as in `Nova Smith`, proves nothing about the others.
    return not is_model_maker(term) and any(map(is_somebody, term.split()))


def refuse_cut_names(
    root: Path, config: StudyConfig, models: Mapping[str, Place], problems: Problems
) -> None:
    """Ask about a model whose name holds a term that an earlier import learnt, and has redacted elsewhere."""
    if not (learnt := read_learnt_terms(root)):
        return
    redactor = Redactor(learnt, config.public_values)
    for model, place in models.items():
        if {finding.kind for finding in redactor.find(model)} == {TERM}:
            message = "A model's name holds a private term that an earlier import learnt."
            fix = (
                f"To publish the name whole, list it under privacy.public in {CONFIG_FILE}. "
                f"To redact that part, remove its line from {PRIVATE_FOLDER}/learnt*.txt."
            )
            problems.error("learnt-in-model", place, message, fix)


def _within(terms: Collection[str], models: Collection[str], public: Collection[str]) -> set[str]:
    if not terms:
        return set()
    matcher = Terms(terms)
    holders = [model for model in models if model not in public and any(matcher.spans(model))]
    # An address or a GUID is redacted for its shape, whoever taught it.
    names = "\n|\n".join(map(Redactor().scrub, holders)) if holders else ""
    letters = term_key(names).replace(" ", "")
    likely = (term for term in terms if term_key(term).partition(" ")[0] in letters)
    return {term for term in likely if any(Terms([term]).spans(names))} if names else set()
