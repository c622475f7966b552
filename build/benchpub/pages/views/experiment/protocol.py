"""Shows what was fixed before an experiment's runs, and each declared departure from it."""

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.protocol import GUIDANCE
from benchpub.method.report import ExperimentReport, Report
from benchpub.method.runs import Run, noun_of
from benchpub.pages import labels
from benchpub.pages.builder import PageBuilder
from benchpub.pages.materials import download_name, material_path
from benchpub.pages.phrases import listed
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.table import Cell, Column, PageTable, count, numeric, table_parts, tabulate, text
from benchpub.pages.templating import components
from benchpub.study.experiment import Experiment, Material
from benchpub.study.loaded import FrozenItem, Study

LIMITS = {
    "planned": "Planned prompts after the build",
    "max_corrections": "Most corrections",
    "max_clarifications": "Most clarifications",
    "max_words": "Most words in a correction or clarification",
    "max_issue_groups": "Most issue groups in a correction or clarification",
}


def write_protocol(builder: PageBuilder, report: Report, experiment: ExperimentReport) -> None:
    spec, links = experiment.spec, Links(builder.path)
    with builder.section("Protocol", "protocol"):
        builder.add(_limits(experiment))
        for title, name, table in (
            ("Amendments", "amendments", _amendments(spec)),
            ("Departures from the protocol", "breaches", _breaches(experiment)),
            ("Waivers", "waivers", _waivers(spec)),
            ("Incomplete assessments", "partial", _partial(spec)),
            ("Materials", "materials", _materials(report.study, spec, links)),
            ("Frozen hashes", "frozen", _frozen(experiment)),
            ("Registered order", "order", _order(report, spec, links)),
        ):
            with builder.section(title, name, folded=name in ("frozen", "order")):
                builder.table(table)


def _limits(experiment: ExperimentReport) -> Markup:
    spec = experiment.spec
    limits = spec.protocol.model_dump() if spec.protocol else {}

    def stated(limit: str) -> str:
        bound = (run for run in experiment.runs if run.cohort in (limits["cohorts"] or (run.cohort,)))
        unchecked = sum(
            run.status in ("completed", "failed", "unfinished") and _unrecorded(run, limit) for run in bound
        )
        gap = f" (not recorded, so not checked, for {display.counted(unchecked, 'run')})"
        return f"{limits[limit]:,}{gap * bool(unchecked)}"

    facts = [
        ("Steps", listed(spec.steps, most=50)),
        *((title, stated(key)) for key, title in LIMITS.items() if limits.get(key) is not None),
        ("These limits bind", listed([_cohort_name(spec, id_) for id_ in limits.get("cohorts", ())])),
        ("Frozen", _freeze_dates(experiment)),
    ]
    return labels.facts((term, value) for term, value in facts if value)


def _freeze_dates(experiment: ExperimentReport) -> str:
    frozen = [item for item in experiment.frozen if item.kind == "protocol"]
    if not frozen:
        return "The protocol was not frozen" if experiment.spec.protocol else ""
    dates = ", and again on ".join(str(item.date) for item in frozen)
    return f"On {dates}" + "; amended since" * (frozen[-1].sha256 != frozen[-1].frozen_sha256)


def _unrecorded(run: Run, limit: str) -> bool:
    measure = limit.removeprefix("max_")
    if measure in run.prompts._fields:
        return getattr(run.prompts, measure) is None
    if run.turns:
        return any(turn.get(measure) is None for turn in run.turns if turn["kind"] in GUIDANCE)
    return (run.prompts.corrections, run.prompts.clarifications) != (0, 0)


def _cohort_name(spec: Experiment, cohort: str) -> str:
    return next((spec.cohort_name(c) for c in spec.cohorts if c.id == cohort), cohort)


def _amendments(spec: Experiment) -> PageTable | None:
    return tabulate(
        "Amendments",
        sorted(spec.amendments, key=lambda amendment: amendment.date),
        Column("Date", lambda amendment: text(str(amendment.date))),
        Column("Amendment", lambda amendment: text(amendment.text)),
        Column("Covers", lambda amendment: text(listed(amendment.covers))),
    )


def _breaches(experiment: ExperimentReport) -> PageTable | None:
    return tabulate(
        "Departures from the protocol",
        experiment.breaches,
        Column("Amended", lambda breach: text(str(breach.amendment.date)) if breach.amendment else None),
        Column("Departure", lambda breach: text(breach.text)),
    )


def _waivers(spec: Experiment) -> PageTable | None:
    return tabulate(
        "Waivers",
        spec.waivers,
        Column("Check", lambda waiver: text(waiver.check, waiver.rubric)),
        Column("Cohort", lambda waiver: text(_cohort_name(spec, waiver.cohort) if waiver.cohort else "All")),
        Column("Reason", lambda waiver: text(waiver.reason)),
    )


def _partial(spec: Experiment) -> PageTable | None:
    def scope(declared: dict[str, str]) -> Cell | None:
        return text(", ".join(f"{key} {value}" for key, value in declared.items()) or "Every assessment")

    return tabulate(
        "Incomplete assessments",
        spec.partial,
        Column("Where", lambda partial: scope(partial.model_dump(exclude={"reason"}, exclude_none=True))),
        Column("Why a missing verdict makes the score unknown", lambda partial: text(partial.reason)),
    )


def _hash(sha256: str | None) -> Cell | None:
    return text(sha256 and components.hash(sha256))


def _materials(study: Study, spec: Experiment, links: Links) -> PageTable | None:
    def name(material: Material) -> Cell | None:
        title, file = material.title or material.id, study.files.get(material.file or "")
        if file is None:
            return text(title, "Known by its hash alone")
        href = links.to(material_path(file))
        return text(table_parts.download(href, download_name(file), title))

    def sha256(material: Material) -> Cell | None:
        file = study.files.get(material.file or "")
        return _hash(file.digest.sha256 if file else material.sha256)

    return tabulate("Materials", spec.materials, Column("Material", name), Column("SHA-256", sha256))


def _frozen(experiment: ExperimentReport) -> PageTable | None:
    def state(item: FrozenItem) -> Cell | None:
        if item.sha256 == item.frozen_sha256:
            return text(components.badge("Unchanged", "good"))
        return text(components.badge("Changed" if item.sha256 else "Removed", "warn"))

    return tabulate(
        "Frozen hashes",
        experiment.frozen,
        Column("Item", lambda item: text(item.id, item.kind if item.kind != item.id else None)),
        Column("Frozen on", lambda item: text(str(item.date) if item.date else None)),
        Column("SHA-256 when frozen", lambda item: _hash(item.frozen_sha256)),
        Column("Today", state),
    )


def _order(report: Report, spec: Experiment, links: Links) -> PageTable | None:
    order, runs = spec.protocol.order if spec.protocol else (), report.runs
    return tabulate(
        "Registered order",
        [(place, runs[run]) for place, run in enumerate(order, 1)],
        Column("Run", lambda row: text(row[1].id, href=links.to_run(row[1]))),
        numeric("Place", lambda row: count(row[0])),
        Column(noun_of(map(runs.__getitem__, order)).capitalize(), lambda row: text(row[1].name)),
        Column("Result", lambda row: text(cells.status_badge(row[1]))),
    )
