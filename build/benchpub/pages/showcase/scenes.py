"""Groups a showcase's screenshots by scene, and pairs each with the reference's for that scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.method.runs import setting_name
from benchpub.pages import paths
from benchpub.pages.phrases import title_from
from benchpub.study.experiment import Scene, Screenshot, Showcase
from benchpub.study.loaded import Study, StudyFile

REFERENCE = "Reference"


class SceneView(NamedTuple):
    anchor: str
    title: str


@dataclass(frozen=True)
class CaptionedShot:
    """Holds a screenshot with its file, and the label and link of its caption."""

    shot: Screenshot
    scene: SceneView
    label: str
    run_page: str | None
    file: StudyFile = field(compare=False)

    @property
    def is_reference(self) -> bool:
        return not (self.shot.setting or self.shot.run)

    @property
    def is_upright(self) -> bool:
        """Say whether it has the shape of a phone's screen, and not that of a long desktop page."""
        width, height = self.file.pixels or (0, 0)
        return height > width and (width < 800 or 1.7 < height / width < 2.3)


class ShotPair(NamedTuple):
    scene: SceneView
    pictures: tuple[CaptionedShot, ...]
    """The reference and then the screenshot, or one alone where the scene lacks the other."""


def pairs_of(study: Study, showcase: Showcase) -> list[ShotPair]:
    scenes = {shot.scene: _scene_view(Scene(id=shot.scene)) for shot in showcase.screenshots}
    declared = {scene.id: _scene_view(scene) for scene in showcase.scenes}
    by_scene: dict[SceneView, list[CaptionedShot]] = {view: [] for view in declared.values()}
    for picture in _pictures(study, showcase.screenshots, scenes | declared):
        by_scene.setdefault(picture.scene, []).append(picture)
    return [pair for scene, pictures in by_scene.items() for pair in _paired(scene, pictures)]


def _scene_view(scene: Scene) -> SceneView:
    return SceneView(f"scene-{paths.slug(scene.id)}", scene.title or title_from(scene.id))


def _pictures(
    study: Study, shots: Sequence[Screenshot], scenes: dict[str, SceneView]
) -> Iterator[CaptionedShot]:
    table, wanted = study.tables["runs"].data, [shot.run for shot in shots if shot.run]
    rows = table.filter(pc.is_in(table["run"], pa.array(wanted))).to_pylist() if wanted else []
    runs = {row["run"]: row for row in rows}
    for shot in shots:
        if file := study.files.get(shot.file):
            run = runs.get(shot.run)
            label = shot.setting or (setting_name(study.config, run) if run else shot.run) or REFERENCE
            run_page = paths.run_page(run["experiment"], run["run"]) if run else None
            yield CaptionedShot(shot, scenes[shot.scene], label, run_page, file)


def _paired(scene: SceneView, pictures: Sequence[CaptionedShot]) -> list[ShotPair]:
    references = [picture for picture in pictures if picture.is_reference]
    pairs = [ShotPair(scene, (*references[:1], picture)) for picture in pictures if not picture.is_reference]
    unpaired = references[1:] if pairs else references
    return pairs + [ShotPair(scene, (picture,)) for picture in unpaired]
