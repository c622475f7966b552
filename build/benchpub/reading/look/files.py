"""Finds and inspects the files that mkdocs.yml names.

One that cannot be published is left out with a warning: the report is whole without it.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from benchpub.reading.look.contents import check_contents, unconfirmable_rule
from benchpub.reading.redact.file_uses import FileUse, FileUses
from benchpub.reading.redact.study_files import Inspector
from benchpub.study.evidence import normal_path
from benchpub.study.loaded import PAGES_FOLDER, StudyFile
from benchpub.study.look import LOOK_FILE, is_web_address
from benchpub.study.problems import Place, Problem, Problems, StudyError


class LookFiles:
    """Collects the files of the look that pass inspection."""

    def __init__(self, root: Path, inspector: Inspector) -> None:
        self._root, self._inspector, self._problems = root, inspector, inspector.report.problems
        self.published: dict[str, StudyFile] = {}
        self.inputs: set[str] = set()

    def take(self, name: object, key: str, suffixes: tuple[str, ...]) -> str | None:
        """Publish the file that a key names, with the images that it uses, and return its path."""
        place = Place(LOOK_FILE, key=key)
        try:
            source = self._located(name, place, suffixes)
            files = [self._file(source, place)]
            for image, line in check_contents(source, files[0].data).items():
                files.append(self._file(image, Place(source, line)))
                check_contents(image, files[-1].data)
        except StudyError as error:
            self._problems.extend(_left_out(error.problems, key))
            return None
        self.published |= {file.source: file for file in files}
        if source.lower().endswith(".css") and (rule := unconfirmable_rule(source, files[0].data)):
            message = (
                f"With {rule[1]} as it is here, a stylesheet could change the figures that a reader sees, "
                "so `verify --recompute` will not confirm this site."
            )
            fix = "For a site that it confirms, set only colours, type, borders and spacing."
            self._problems.warn("unconfirmable-style", Place(source, rule[0]), message, fix)
        return source

    def _located(self, name: object, place: Place, suffixes: tuple[str, ...]) -> str:
        """Look in site_src, which stands for MkDocs' docs folder, and then in the study's folder."""
        if isinstance(name, str) and (is_web_address(name) or name.startswith("//")):
            message = "This would make a request outside the site."
            raise StudyError.at("outside-request", place, message, "Put a copy in assets/ and name that.")
        if not isinstance(name, str) or not name.lower().endswith(suffixes):
            raise StudyError.at("file", place, f"Expected the path of a file: {', '.join(suffixes)}.")
        sources = [normal_path(f"{PAGES_FOLDER}/{name}"), normal_path(name)]
        self.inputs.update(sources)
        return sources[0] if os.path.lexists(self._root / sources[0]) else sources[1]

    def _file(self, source: str, place: Place) -> StudyFile:
        self.inputs.add(source)
        if source in self.published:
            return self.published[source]
        found = Problems()
        inspector = self._inspector.reporting_to(found)
        if not FileUses(self._root, found, exported=False).refer(source, place):
            raise StudyError(found)
        file = inspector.inspect(source, FileUse(icon=source.lower().endswith(".ico")))
        inspector.read_images()
        found.raise_errors()
        return file


def _left_out(problems: Iterable[Problem], key: str) -> Iterable[Problem]:
    for problem in problems:
        yield replace(problem, severity="warning", message=f"{problem.message} The site goes without {key}.")
