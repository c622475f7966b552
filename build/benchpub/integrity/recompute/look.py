"""Checks an author's header, footer, images and stylesheets, which cannot be derived again.

They are taken as published, if a build would accept them. A stylesheet that sets more than colours, type,
borders and spacing could write one figure over another, so it leaves the site unconfirmed. Any other
stylesheet gets a note, since even a colour can hide something.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from benchpub.integrity.manifest import MANIFEST
from benchpub.integrity.recompute.prose import foreign_markup
from benchpub.integrity.recompute.site import Difference, PublishedSite, differences_in
from benchpub.reading.look.contents import IMAGE_SUFFIXES, check_contents, unconfirmable_rule
from benchpub.study.look import every_entry
from benchpub.study.problems import StudyError, first_few
from benchpub.theme.appearance import look_path


@dataclass
class LookCheck:
    site: PublishedSite
    files: set[str] = field(default_factory=set)
    """The paths of the files that the look accounts for."""
    unconfirmed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def differences(self) -> Iterator[Difference]:
        look = self.site.recipe.appearance
        for html in (look.header, look.footer):
            yield from foreign_markup(MANIFEST, html)
        images = list(filter(None, (look.logo, look.favicon, look.preview_image)))
        for sources, suffixes in ((images, IMAGE_SUFFIXES), (look.stylesheets, (".css",))):
            for path in map(look_path, sources):
                if path.lower().endswith(suffixes):
                    yield from self._file(path)
                else:
                    yield Difference(path, "The look names this file, and it is of the wrong type.")
        self._judge_stylesheets([path for path in map(look_path, look.stylesheets) if path in self.files])
        own = {
            "header": look.header,
            "footer": look.footer,
            "menu titles": any(entry.title for entry in every_entry(look.nav)),
            "logo": look.logo,
            "favicon": look.favicon,
            "preview image": look.preview_image,
        }
        if named := [name for name, value in own.items() if value]:
            self.notes.append(f"Taken as the author published them: the site's {', '.join(named)}.")

    def _file(self, path: str) -> Iterator[Difference]:
        try:
            images = check_contents(path, self.site.read(path))
        except StudyError as error:
            yield from differences_in(error.problems)
            return
        self.files.add(path)
        if self.site.details[path].keys() - {"signed_off"}:
            yield Difference(MANIFEST, f"What it says of {path} is not what the study gives.")
        for image in images:
            yield from self._file(image)

    def _judge_stylesheets(self, paths: list[str]) -> None:
        rules = {path: rule for path in paths if (rule := unconfirmable_rule(path, self.site.read(path)))}
        for path, (line, name) in rules.items():
            self.unconfirmed.append(f"what a browser shows under {path}, which has {name} on line {line}")
        if rules:
            self.notes.append(
                "A stylesheet that sets more than colours, type, borders and spacing can cover, move or "
                "replace a figure. Read it, or take the figures from the downloads."
            )
        elif paths:
            self.notes.append(
                f"The pages load the author's {first_few(paths, 5)}. It sets only colours, type, borders and "
                "spacing, so it cannot write a figure, but it could hide one, or a part of one."
            )
