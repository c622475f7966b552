"""Finds which files a study refers to. No other file of it is ever read for the site."""

import os
import re
from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from benchpub.reading.evidence_table import is_authors_own
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.evidence import normal_path
from benchpub.study.experiment import Experiment, Material, Screenshot, Showcase
from benchpub.study.problems import Place, Problems, StudyError

_INPUT_FILE = re.compile(r"data/(study|runs|verdicts|scores|readings|turns|evidence)\.\w+")


@dataclass
class FileUse:
    """Holds all that the study asks of one file."""

    frozen: bool = False
    screenshot: bool = False
    reference: bool = False
    transcript: bool = False
    """It is evidence. If it is text that need not keep its bytes, it is redacted as a log is."""
    icon: bool = False
    blackout: list[tuple[int, int, int, int]] = field(default_factory=list)
    hashes: dict[str, Place] = field(default_factory=dict)


def _check_location(root: Path, source: str, place: Place) -> None:
    """Check that a file may be published from where it lies.

    The message leaves out a path that leaves the study, which may name its author's folders.
    """
    parts = PurePosixPath(source.lower()).parts
    folders = [root / folder for folder in PurePosixPath(source).parents][:-1]
    if not parts or parts[0] in ("..", "/", "//") or re.match(r"[a-z]:|~", parts[0]):
        cause = "The file lies outside the study."
    elif parts[:2] == ("data", "private") or any(part.startswith(".") for part in parts):
        cause = "Dotfiles and data/private are never published."
    elif _INPUT_FILE.fullmatch(source.lower()) and not is_authors_own(root / source):
        message = f"{source} holds what the allowlist drops, and is never published as it is."
        raise StudyError.at("file", place, message, "Link to the site's downloads.html.")
    elif any(map(os.path.islink, [root / source, *folders])):
        cause = f"{source} is a symbolic link, or lies behind one."
    else:
        return
    raise StudyError.at("file", place, cause, "Put a copy in assets/ and name that.")


class FileUses:
    """Collects the files that the study refers to, with what it asks of each."""

    def __init__(self, root: Path, problems: Problems, *, exported: bool) -> None:
        self._root, self._problems, self._exported = root, problems, exported
        self.uses: dict[str, FileUse] = {}
        self._if_used: dict[str, FileUse] = {}
        """What a withheld screenshot asks of its file, which a page may still show."""

    def refer(self, source: str, place: Place) -> FileUse | None:
        """Note a reference to a file, and return its use, or None if it may not or cannot be published."""
        # A download has its own tables where the author may have had a file of the same name.
        if self._exported and source.lower().startswith("data/evidence."):
            return None
        try:
            _check_location(self._root, source, place)
        except StudyError as error:
            self._problems.extend(error.problems)
            return None
        if os.path.lexists(self._root / source):
            return self.uses.setdefault(source, self._if_used.get(source, FileUse()))
        if not self._exported:
            self._problems.error(
                "file", place, f"There is no file {source}.", "Paths start at the study's folder."
            )
        return None

    def collect(self, config: StudyConfig, withheld: Set[str]) -> StudyConfig:
        """Note the files that study.yml names, and spell each path as `StudyFile.source` does.

        The screenshots of the `withheld` runs are left out.
        """
        experiments = [
            self._experiment(each, f"experiments[{at}]", withheld)
            for at, each in enumerate(config.experiments)
        ]
        return config.model_copy(update={"experiments": tuple(experiments)}) if experiments else config

    def _experiment(self, experiment: Experiment, key: str, withheld: Set[str]) -> Experiment:
        update: dict[str, object] = {}
        if experiment.materials:
            materials = enumerate(experiment.materials)
            update["materials"] = tuple(
                self._material(each, f"{key}.materials[{at}]") for at, each in materials
            )
        if experiment.showcase:
            update["showcase"] = self._showcase(experiment.showcase, f"{key}.showcase", withheld)
        return experiment.model_copy(update=update)

    def _material(self, material: Material, key: str) -> Material:
        if not material.file:
            return material
        source, use = self._named(material.file, f"{key}.file")
        use.frozen = True
        if material.sha256:
            use.hashes[material.sha256] = Place(CONFIG_FILE, key=f"{key}.sha256")
        return material.model_copy(update={"file": source})

    def _showcase(self, showcase: Showcase, key: str, withheld: Set[str]) -> Showcase:
        for shot in (each for each in showcase.screenshots if each.run in withheld):
            source = normal_path(shot.file)
            use = self._if_used.setdefault(source, self.uses.get(source, FileUse()))
            use.screenshot = True
            use.blackout += shot.blackout
        shots = [
            self._screenshot(each, f"{key}.screenshots[{at}]")
            for at, each in enumerate(showcase.screenshots)
            if each.run not in withheld
        ]
        reference = showcase.reference
        if reference:
            reference, use = self._named(reference, f"{key}.reference")
            use.reference = True
        return showcase.model_copy(update={"screenshots": tuple(shots), "reference": reference})

    def _screenshot(self, screenshot: Screenshot, key: str) -> Screenshot:
        source, use = self._named(screenshot.file, f"{key}.file")
        use.screenshot = True
        use.blackout += screenshot.blackout
        return screenshot.model_copy(update={"file": source})

    def _named(self, file: str, key: str) -> tuple[str, FileUse]:
        source = normal_path(file)
        return source, self.refer(source, Place(CONFIG_FILE, key=key)) or FileUse()
