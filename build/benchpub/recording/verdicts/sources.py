"""Reads verdicts from whichever source a caller gives: a scorecard, a JUnit report or dicts."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchpub.recording.verdicts.appending import GivenVerdicts
from benchpub.recording.verdicts.scorecards import read_scorecard
from benchpub.study.config import StudyConfig
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place, StudyError

VerdictSource = str | os.PathLike[str] | Iterable[Mapping[str, object]]


def read_verdicts(source: VerdictSource, experiment: Experiment, config: StudyConfig) -> GivenVerdicts:
    """Return a source's verdicts, and refuse one that has none."""
    verdicts: GivenVerdicts
    if not isinstance(source, str | os.PathLike):
        name, verdicts = "verdicts", [(Place("verdicts", at), given) for at, given in enumerate(source, 1)]
    elif (name := Path(source).name).lower().endswith(".xml"):
        from benchpub.recording.verdicts.junit import read_junit

        verdicts = read_junit(Path(source), experiment)
    else:
        verdicts = read_scorecard(Path(source), config)
    if not verdicts:
        raise StudyError.at("empty", Place(name), "It holds no verdict.", "Fill in the `verdict` column.")
    return verdicts
