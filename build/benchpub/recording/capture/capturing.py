"""Adds a run's screenshots to its experiment's showcase: all of them or none."""

import datetime as dt
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.comments import CommentedMap

from benchpub.importers.merge.declaring import child_node, declared_experiments, plain_node
from benchpub.importers.merge.merging import check_readable
from benchpub.importers.merge.target import TargetStudy, open_target
from benchpub.reading import limits
from benchpub.reading.changes import apply_change, prepare_change
from benchpub.reading.documents import read_text
from benchpub.reading.yaml_editor import yaml_editor
from benchpub.recording.capture.screenshots import WINDOWS, BrowserWindow, open_browser, take_screenshot
from benchpub.study.config import CONFIG_FILE, FORMAT
from benchpub.study.experiment import Scene, Showcase
from benchpub.study.problems import Place, Problems, StudyError

CAPTURES = "assets/captures"


class Capture(NamedTuple):
    """Holds one screenshot that is not yet written."""

    run: str | None
    """None stands for the showcase's reference."""
    scene: Scene
    png: bytes


def capture(
    root: Path,
    run: str,
    url: str,
    problems: Problems,
    *,
    name: str | None = None,
    wait: float = 0,
    full_page: bool = False,
) -> dict[str, Capture]:
    """Take a run's screenshots, and the reference's where a scene lacks one. Return them by their files."""
    with open_target(root, problems) as target:
        showcase = _showcase_of(target, _experiment_of(target, run))
    scenes = {window: _scene(window, name) for window in WINDOWS}
    wanted: list[tuple[str | None, str, BrowserWindow]] = [(run, url, window) for window in WINDOWS]
    if showcase.reference:
        reference = _reference_url(root, showcase.reference)
        shown = {shot.scene for shot in showcase.screenshots if not (shot.run or shot.setting)}
        # Only the reference's first page is known, so a named scene gets no screenshot of it.
        wanted += [
            (None, reference, window) for window in WINDOWS if not name and scenes[window].id not in shown
        ]
    with open_browser() as browser:
        captures = [
            Capture(
                owner, scenes[window], take_screenshot(browser, page, window, wait=wait, full_page=full_page)
            )
            for owner, page, window in wanted
        ]
    # The study is read again, since it was not locked while the browser ran.
    with open_target(root, problems) as target:
        return _write_captures(target, _experiment_of(target, run), captures)


def _experiment_of(target: TargetStudy, run: str) -> str:
    runs = target.tables["runs"]
    if run not in runs.positions:
        fix = "Name a run of this table, or start it with `benchpub record start`."
        raise StudyError.at("unknown-run", Place(runs.file), "The study has no run of that name.", fix)
    return str(runs.rows[runs.positions[run][0]]["experiment"])


def _showcase_of(target: TargetStudy, experiment: str) -> Showcase:
    declared = {each.id: each.showcase for each in target.config.experiments}
    if declared and experiment not in declared:
        message = "The run's experiment is not declared."
        raise StudyError.at("capture", Place(CONFIG_FILE, key="experiments"), message, "Add it there.")
    return declared.get(experiment) or Showcase()


def _reference_url(root: Path, reference: str) -> str:
    if not (root / reference).is_file():
        message = "The showcase's reference is not a file."
        raise StudyError.at("file", Place(CONFIG_FILE), message, "Paths start at the study's folder.")
    return (root / reference).resolve().as_uri()


def _scene(window: BrowserWindow, name: str | None) -> Scene:
    scene, title = f"{window.width}-{window.scheme}", f"{window.device} at {window.width} px, {window.scheme}"
    return Scene(id=f"{name}-{scene}", title=f"{name}: {title}") if name else Scene(id=scene, title=title)


def _write_captures(target: TargetStudy, experiment: str, captures: Sequence[Capture]) -> dict[str, Capture]:
    """Write the images and then study.yml. An image that study.yml does not name is never published."""
    root = target.root
    limits.check_inside(root, CAPTURES)
    named = {s.file for e in target.config.experiments if e.showcase for s in e.showcase.screenshots}
    files = dict(zip(_unused_files(root, named), captures, strict=False))
    text = _with_screenshots(target, experiment, files).encode()
    check_readable(target, {CONFIG_FILE: text})
    (root / CAPTURES).mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for file, each in files.items():
            undo.callback((root / file).unlink, missing_ok=True)
            (root / file).write_bytes(each.png)
        prepare_change(root, {CONFIG_FILE: text}, ())
        undo.pop_all()
    apply_change(root)
    return files


def _unused_files(root: Path, named: set[str]) -> Iterator[str]:
    """Yield free file names, which are numbers.

    A run's id may be private, and the image's hash would let a reader test a guess at a blacked-out part.
    """
    files = (f"{CAPTURES}/{number:03}.png" for number in count(1))
    return (file for file in files if file not in named and not (root / file).exists())


def _with_screenshots(target: TargetStudy, experiment: str, files: Mapping[str, Capture]) -> str:
    """Return the text of study.yml with these screenshots, each in place of any that it repeats."""
    path = target.root / CONFIG_FILE
    text = read_text(path, CONFIG_FILE).replace("\r\n", "\n") if path.exists() else ""
    yaml = yaml_editor(text)
    loaded = yaml.load(text)
    document = CommentedMap(format=FORMAT) if loaded is None else loaded
    node = next(each for each in declared_experiments(document, target) if each["id"] == experiment)
    showcase = child_node(node, "showcase", dict)
    scenes, shots = (child_node(showcase, key, list) for key in ("scenes", "screenshots"))
    # Once one scene is declared, all must be.
    for name in () if scenes else dict.fromkeys(str(shot["scene"]) for shot in shots):
        scenes.append(_on_one_line(id=name))
    for file, (run, scene, _) in files.items():
        today = dt.date.today()  # A shared object would be written as a YAML anchor and its aliases.
        if all(each["id"] != scene.id for each in scenes):
            scenes.append(_on_one_line(id=scene.id, title=scene.title))
        same = (s for s in shots if (s["scene"], s.get("run"), s.get("setting")) == (scene.id, run, None))
        if earlier := next(same, None):
            earlier.update(file=file, captured=today)
        else:
            shots.append(_on_one_line(file=file, scene=scene.id, run=run, captured=today))
    yaml.dump(document, dumped := io.StringIO())
    return f"{text}\n{dumped.getvalue()}".lstrip() if loaded is None else dumped.getvalue()


def _on_one_line(**values: Any) -> CommentedMap:
    entry = CommentedMap(plain_node({key: value for key, value in values.items() if value is not None}))
    entry.fa.set_flow_style()
    return entry
