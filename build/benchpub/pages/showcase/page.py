"""Makes an experiment's showcase: each screenshot beside the reference's, and the live reference."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from benchpub.pages import paths
from benchpub.pages.labels import demonstration_note, experiment_title
from benchpub.pages.materials import download_name, material_path
from benchpub.pages.page import Heading, Page, SearchEntry
from benchpub.pages.showcase.sandbox import PERMISSIONS, sandbox_page
from benchpub.pages.showcase.scenes import SceneView, ShotPair, pairs_of
from benchpub.pages.showcase.thumbnails import thumbnail_outputs, thumbnail_path
from benchpub.pages.templating import render
from benchpub.study.experiment import Experiment
from benchpub.study.loaded import Study, StudyFile
from benchpub.study.output import Output

PAIRS_PER_PAGE = 48
SANDBOX = "live.html"
LIVE = Heading(2, "live-reference", "Live reference")
HASHES = Heading(2, "image-hashes", "Image hashes")


def showcase_outputs(study: Study, experiment: Experiment) -> Iterator[Page | Output]:
    if experiment.showcase is None:
        return
    folder = paths.experiment_folder(experiment.id)
    pairs = pairs_of(study, experiment.showcase)
    reference = study.files.get(experiment.showcase.reference or "")
    parts = [pairs[start : start + PAIRS_PER_PAGE] for start in range(0, len(pairs) or 1, PAIRS_PER_PAGE)]
    for number, part in enumerate(parts, 1):
        yield _page(experiment, part, reference if number == 1 else None, number, len(parts))
    yield from thumbnail_outputs((picture.file for pair in pairs for picture in pair.pictures), experiment.id)
    if reference:
        title = f"Live reference: {experiment_title(experiment)}"
        yield Output(f"{folder}/{SANDBOX}", sandbox_page(reference, title, study.config))


def _page(
    experiment: Experiment, pairs: Sequence[ShotPair], reference: StudyFile | None, number: int, count: int
) -> Page:
    first = paths.showcase_page(experiment.id)
    pages = [first, *(first.replace("/showcase.html", f"/showcase-{n}.html") for n in range(2, count + 1))]
    title = f"Showcase: {experiment_title(experiment)}" + (f", page {number}" * (number > 1))
    scenes = [(scene, list(group)) for scene, group in groupby(pairs, lambda pair: pair.scene)]
    body = render(
        "showcase/page.html",
        experiment=experiment,
        note=demonstration_note(experiment),
        scenes=scenes,
        pictures=dict.fromkeys(picture for pair in pairs for picture in pair.pictures),
        reference=reference,
        pages=pages,
        number=number,
        root=paths.root_of(first),
        live=LIVE,
        hashes=HASHES,
        sandbox=SANDBOX,
        permissions=PERMISSIONS,
        thumbnail=lambda file: thumbnail_path(file, experiment.id),
        material_path=material_path,
        download_name=download_name,
    )
    headings = [Heading(2, scene.anchor, scene.title) for scene, _ in scenes]
    headings += [LIVE] * bool(reference) + [HASHES] * bool(pairs)
    search = (SearchEntry(title, experiment.summary or ""), *(_search_entry(*scene) for scene in scenes))
    return Page(
        pages[number - 1],
        title,
        body,
        experiment.summary,
        tuple(headings),
        search,
        ("showcase.js",),
        paths.experiment_page(experiment.id),
    )


def _search_entry(scene: SceneView, pairs: Sequence[ShotPair]) -> SearchEntry:
    return SearchEntry(scene.title, ", ".join(pair.pictures[-1].label for pair in pairs), scene.anchor)
