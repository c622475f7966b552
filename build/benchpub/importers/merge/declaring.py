"""Adds an import's declarations to study.yml, around the author's own keys and comments."""

import io
import re
from collections import Counter
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Set
from decimal import Decimal
from typing import Any

from benchpub.importers.logs.logged import NO_DETAIL, TASK_SET
from benchpub.importers.merge.batch import Batch, Revisions, holds_cost
from benchpub.importers.merge.target import TargetStudy
from benchpub.reading.documents import read_text
from benchpub.study.config import CONFIG_FILE, FORMAT
from benchpub.study.experiment import DEFAULT_COHORT, DEFAULT_RUBRIC, Experiment
from benchpub.study.problems import Place, StudyError

IMPORTED_KEYS = {
    "id",
    "title",
    "unit",
    "rubrics",
    "cohorts",
    "lower_is_better",
    "tries",
    "parts",
    "rounds",
    "main_measure",
}
Node = MutableMapping[str, Any]
# ruamel writes YAML 1.2, which leaves these bare; to a YAML 1.1 reader they are not text.
NOT_TEXT_IN_YAML_1_1 = re.compile(r"(?i)y|n|yes|no|on|off|[-+]?[\d_:.]+")


def declared_text(target: TargetStudy, batch: Batch, replaced: Set[object]) -> str | None:
    """Return the new text of study.yml, or None if it already says everything."""
    # Building a lone table writes no study.yml, and need not wait for ruamel.
    from benchpub.reading.yaml_editor import yaml_editor

    path = target.root / CONFIG_FILE
    text = read_text(path, CONFIG_FILE).replace("\r\n", "\n") if path.exists() else ""
    yaml = yaml_editor(text)
    loaded = yaml.load(text)
    document = {"format": FORMAT} if loaded is None else loaded

    def dumped() -> str:
        yaml.dump(document, output := io.StringIO())
        return output.getvalue()

    before = dumped()
    _declare(document, target, batch)
    after = dumped()
    if replaced:
        _drop_vacated(document, target, batch, replaced)
        _give_titles(document)
        # A comment goes with its entry, and is worth more than tidiness.
        if (tidier := dumped()).count("#") == after.count("#"):
            after = tidier
    if loaded is None:
        return f"{text}\n{after}".lstrip()
    return None if after == before else after


def declared_settings(target: TargetStudy, batch: Batch) -> dict[str, Any]:
    """Return the settings of a study that holds nothing but this batch."""
    document = {"format": FORMAT}
    _declare(document, target, batch)
    return document


def _declare(document: Node, target: TargetStudy, batch: Batch) -> None:
    _update(document, batch.settings)
    _declare_columns(document, target, batch)
    _declare_measures(document, batch)
    _declare_experiments(document, target, batch)
    if batch.revisions:
        _revise(document, batch.revisions)
    if "privacy" in batch.settings:
        # Sorted, so that the file is the same whichever import came first.
        document["privacy"]["numbered"] = dict(sorted(document["privacy"]["numbered"].items()))
    _give_titles(document)


def plain_node(value: Any) -> Any:
    """Return a value in the form that every YAML reader takes for the same."""
    match value:
        case Mapping():
            return {plain_node(key): plain_node(item) for key, item in value.items()}
        case list() | tuple():
            return [plain_node(item) for item in value]
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case str() if NOT_TEXT_IN_YAML_1_1.fullmatch(value):
            from ruamel.yaml.scalarstring import DoubleQuotedScalarString

            return DoubleQuotedScalarString(value)
    return value


def child_node(parent: Node, key: str, empty: Callable[[], Any]) -> Any:
    """Return the value under a key, which is first set to an empty one if it is missing."""
    if parent.get(key) is None:
        parent[key] = empty()
    return parent[key]


def _update(document: Node, settings: Mapping[str, Any], *, nested: bool = False) -> None:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            _update(child_node(document, plain_node(key), dict), value, nested=True)
        elif nested or key not in document:
            document[plain_node(key)] = plain_node(value)


def _declare_columns(document: Node, target: TargetStudy, batch: Batch) -> None:
    units = {experiment.unit for experiment in batch.experiments} - {None}
    if len(units) == 1 and "unit" not in document and not _has_costs(target):
        document["unit"] = plain_node(units.pop())
    for name in batch.setting:
        if name not in target.config.setting:
            child_node(document, "setting", lambda: list(target.config.setting)).append(plain_node(name))
    for table, columns in batch.columns.items():
        if new := {k: kind for k, kind in columns.items() if k not in target.config.columns.get(table, {})}:
            _update(document, {"columns": {table: new}})


def _declare_measures(document: Node, batch: Batch) -> None:
    for measure in batch.measures:
        entry = _entry(child_node(document, "measures", list), measure.model_dump(exclude_defaults=True))
        _add_missing(entry, measure.model_dump(include={"stderr", "interval"}, exclude_defaults=True))
    for tag in batch.tags:
        if tag not in (tags := child_node(document, "tags", list)):
            tags.append(plain_node(tag))
    for model, facts in sorted(batch.models.items()):
        if known := facts.model_dump(exclude_none=True):
            _add_missing(child_node(child_node(document, "models", dict), plain_node(model), dict), known)


def _add_missing(node: Node, values: Mapping[str, object]) -> None:
    for key, value in values.items():
        if key not in node:
            node[key] = plain_node(value)


def _revise(document: Node, revisions: Revisions) -> None:
    for model, changes in sorted(revisions.facts.items()):
        if changes:
            models = child_node(document, "models", dict)
            key = next((key for key in models if str(key) == model), plain_node(model))
            _change(child_node(models, key, dict), changes)
            if not models[key]:
                del models[key]
            if not models:
                del document["models"]
    for node in document["experiments"]:
        _change(node, revisions.headlines.get(str(node["id"]), {}))
        firsts, rubrics = revisions.first_rubrics.get(str(node["id"]), {}), node.get("rubrics") or []
        for cohort in node.get("cohorts") or ():
            own = [at for at, each in enumerate(rubrics) if each["id"] in (cohort.get("rubrics") or ())]
            for at in own[1:]:
                if rubrics[at]["id"] == firsts.get(str(cohort["id"])):
                    rubrics.insert(own[0], rubrics.pop(at))


def _change(node: Node, changes: Mapping[str, object]) -> None:
    for key, value in changes.items():
        if value is None:
            del node[key]
        else:
            node[key] = plain_node(value)


def _has_costs(target: TargetStudy, experiment: str | None = None) -> bool:
    runs = {row["run"] for row in target.tables["runs"].rows if experiment in (None, row["experiment"])}
    rows = (row for stored in target.tables.values() for row in stored.rows if row["run"] in runs)
    return any(map(holds_cost, rows))


def declared_experiments(document: Node, target: TargetStudy) -> MutableSequence[Node]:
    """Return the experiments of study.yml. If it has none, declare those of the runs."""
    experiments: MutableSequence[Node] = child_node(document, "experiments", list)
    if not experiments:
        # Once one experiment is declared, all must be.
        for name in dict.fromkeys(row["experiment"] for row in target.tables["runs"].rows):
            experiments.append(plain_node({"id": name}))
    return experiments


def _declare_experiments(document: Node, target: TargetStudy, batch: Batch) -> None:
    experiments = declared_experiments(document, target)
    for experiment in batch.experiments:
        node = _entry(experiments, {"id": experiment.id})
        _declare_unit(node, document.get("unit", target.config.unit), experiment, target)
        _declare_rubrics(node, experiment, target)
        for found in experiment.rounds:
            _entry(child_node(node, "rounds", list), found.model_dump(exclude_defaults=True))
        if not (leads := {"main_measure", "side_by_side"}) & node.keys():
            _add_missing(node, experiment.model_dump(include=leads, exclude_defaults=True))


def _entry(entries: MutableSequence[Node], wanted: Mapping[str, Any]) -> Node:
    """Return the entry with the wanted id, which is first added if it is missing."""
    for entry in entries:
        if str(entry["id"]) == wanted["id"]:
            return entry
    # The first cohort is the headline: among imported ones, that of most tasks, whichever came first.
    position, rank = len(entries), _rank(wanted)
    while position and rank and (above := _rank(entries[position - 1])) and above > rank:
        position -= 1
    entries.insert(position, plain_node(wanted))
    return entries[position]


def _rank(entry: Mapping[str, Any]) -> tuple[int, str] | None:
    """Return a key that sorts imported entries by most tasks first, or None for the author's own."""
    if match := TASK_SET.search(str(entry["id"])):
        return -int(match[1]), match[0]
    return (0, NO_DETAIL) if str(entry["id"]).endswith(NO_DETAIL) else None


def _give_titles(document: Node) -> None:
    """Title the imported cohorts, with a task set's digits only where they tell two apart. Others stay."""
    for node in document["experiments"]:
        titled = [
            (each, titles) for each in node.get("cohorts") or () if (titles := _titles(str(each["id"])))
        ]
        counts = Counter(short for _, (short, _) in titled)
        for cohort, (short, long) in titled:
            if cohort.get("title") in (None, short, long):
                cohort["title"] = short if counts[short] == 1 else long


def _titles(cohort: str) -> tuple[str, str] | None:
    """Return an imported cohort's title without and with its task set's digits."""
    if not (match := TASK_SET.search(cohort)) or (match.start() and not match[2]):
        return None
    size = f"{int(match[1]):,} task{'s' * (match[1] != '1')}"
    short = ", ".join(filter(None, (cohort[: match.start()].removesuffix("-"), size)))
    return short, f"{short} (set {re.sub('^000+', '', match[2])})" if match[2] else short


def _declare_unit(node: Node, study_unit: str, experiment: Experiment, target: TargetStudy) -> None:
    unit = node.get("unit") or study_unit
    if experiment.unit in (None, unit):
        return
    if node.get("unit") or _has_costs(target, experiment.id):
        message = (
            f"Experiment {experiment.id} counts in {unit}, but the imported costs are in {experiment.unit}."
        )
        raise StudyError.at("import-unit", Place(CONFIG_FILE), message, "Choose another --experiment.")
    node["unit"] = plain_node(experiment.unit)


def _declare_rubrics(node: Node, experiment: Experiment, target: TargetStudy) -> None:
    known = [str(rubric["id"]) for rubric in node.get("rubrics") or ()]
    if experiment.cohorts and any(rubric.id not in known for rubric in experiment.rubrics):
        _pin_cohorts(node, known, experiment.id, target)
    for rubric in experiment.rubrics:
        _entry(child_node(node, "rubrics", list), rubric.model_dump(exclude_defaults=True))
    for cohort in experiment.cohorts:
        entry = _entry(child_node(node, "cohorts", list), cohort.model_dump(exclude_defaults=True))
        if entry.get("rubrics") is not None:
            listed = [str(name) for name in entry["rubrics"]]
            entry["rubrics"].extend(plain_node([name for name in cohort.rubrics or () if name not in listed]))


def _pin_cohorts(node: Node, rubrics: list[str], experiment: str, target: TargetStudy) -> None:
    """Make each cohort list today's rubrics before any is added, since one that lists none has them all."""
    runs = [row for row in target.tables["runs"].rows if row["experiment"] == experiment]
    if runs and not rubrics:
        ids = {row["run"] for row in runs}
        judged = target.tables["verdicts"].rows + target.tables["scores"].rows
        rubrics = list(dict.fromkeys(str(r["rubric"] or DEFAULT_RUBRIC) for r in judged if r["run"] in ids))
        for name in rubrics:
            _entry(child_node(node, "rubrics", list), {"id": name})
    declared = node.get("cohorts") or []
    default = str(declared[0]["id"]) if len(declared) == 1 else DEFAULT_COHORT
    for name in dict.fromkeys(str(row["cohort"] or default) for row in runs):
        _entry(child_node(node, "cohorts", list), {"id": name})
    for cohort in node.get("cohorts") or ():
        if cohort.get("rubrics") is None:
            cohort["rubrics"] = plain_node(rubrics)


def _drop_vacated(document: Node, target: TargetStudy, batch: Batch, replaced: Set[object]) -> None:
    """Remove imported cohorts left without runs, and their rubrics, unless the author built on them."""
    old = target.tables["runs"].rows
    staying = [*(row for row in old if row["run"] not in replaced), *batch.rows["runs"]]
    vacated = {(r["experiment"], r["cohort"]) for r in old} - {
        (r["experiment"], r.get("cohort")) for r in staying
    }
    for node in document["experiments"]:
        for cohort in list(node.get("cohorts") or ()):
            if (str(node["id"]), cohort["id"]) not in vacated or not _rank(cohort):
                continue
            rubrics = [
                each for each in node.get("rubrics") or () if each["id"] in (cohort.get("rubrics") or ())
            ]
            if all(set(each) <= IMPORTED_KEYS for each in (node, cohort, *rubrics)):
                node["cohorts"].remove(cohort)
                used = {name for each in node["cohorts"] for name in each.get("rubrics") or ()}
                for rubric in (each for each in rubrics if each["id"] not in used):
                    node["rubrics"].remove(rubric)
                    if node.get("main_measure") == rubric["id"]:
                        del node["main_measure"]
