"""Gives the rows of imported tables their public ids."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache

from benchpub.importers.ids.public_ids import FREE_TEXT, PublicIds
from benchpub.importers.merge.batch import Batch
from benchpub.importers.merge.coded import CodedRows
from benchpub.importers.merge.target import TargetStudy
from benchpub.privacy.text.local_models import MODEL_COLUMNS
from benchpub.study.experiment import Experiment
from benchpub.study.measures import MeasureSpec
from benchpub.study.problems import Place, Problems


def with_public_ids(
    batch: Batch,
    places: Mapping[str, Place],
    target: TargetStudy,
    problems: Problems,
    settled: Collection[str],
) -> tuple[Batch, dict[str, Place]]:
    """Return the batch as it may be published, and where each of its runs starts, by public id."""
    runs = batch.rows.get("runs", ())
    models = {str(r[name]): places[str(r["run"])] for name in MODEL_COLUMNS for r in runs if r.get(name)}
    ids = PublicIds(target, batch.terms, models, problems, settled)
    tables = {name: CodedRows.of(rows) for name, rows in batch.rows.items()}
    texts = dict.fromkeys(text for rows in tables.values() for text in rows.texts())
    measured = [name for measure in batch.measures for name in (measure.id, *measure.error_columns)]
    texts |= dict.fromkeys(("measure", name) for name in measured)
    names = dict.fromkeys(text for column, text in texts if column not in FREE_TEXT)
    ids.keep_redacted(names, places)
    private = ids.private_among(names)
    alike = Counter(map(ids.label, private))
    ids.reserve(names.keys() - private)
    # A run's id is made of the others, so it comes last.
    public = {
        text: ids.of(text, may_be_held_bare=alike[ids.label(text)] == 1)
        for column, text in texts
        if text in private and column not in (*FREE_TEXT, "run")
    }
    for run in (run for run in places if run in private and run not in public):
        public[run] = ids.of_joined(run, may_be_held_bare=alike[ids.label(run)] == 1)
    scrub = cache(ids.scrub)
    changed = {
        (column, text): new
        for column, text in texts
        if (new := scrub(text) if column in FREE_TEXT else public.get(text, text)) != text
    }
    changed_columns = {column for column, _ in changed}

    def rewritten(rows: CodedRows) -> CodedRows:
        for column in (name for name in rows.columns if name in changed_columns and name != "run"):
            for (run, text), times in rows.counts(["run", column]).items():
                if (column, text) in changed:
                    ids.count(Place(places[str(run)].file, column=column), text, times)
        rows = rows.with_texts(lambda column, text: changed.get((column, text), text))
        return rows.renamed({name: public[name] for name in measured if name in public})

    if changed:
        experiments = [_renamed_experiment(each, public) for each in batch.experiments]
        tables = {name: rewritten(rows) for name, rows in tables.items()}
        measures = [_renamed(measure, public) for measure in batch.measures]
        facts = {public.get(model, model): known for model, known in batch.models.items()}
        batch = replace(batch, experiments=experiments, models=facts, measures=measures)
    batch = replace(batch, rows=tables)
    return ids.completed(batch), {public.get(run, run): place for run, place in places.items()}


def _renamed_experiment(experiment: Experiment, public: Mapping[str, str]) -> Experiment:
    rubrics = tuple(
        r.model_copy(update={"id": public.get(r.id, r.id), "parts": tuple(public.get(p, p) for p in r.parts)})
        for r in experiment.rubrics
    )
    name, lead = experiment.id, experiment.main_measure
    update = {"id": public.get(name, name), "rubrics": rubrics, "main_measure": public.get(lead or "", lead)}
    return experiment.model_copy(update=update)


def _renamed(measure: MeasureSpec, public: Mapping[str, str]) -> MeasureSpec:
    update = {
        "id": public.get(measure.id, measure.id),
        "interval": measure.interval and tuple(public.get(name, name) for name in measure.interval),
        "stderr": measure.stderr and public.get(measure.stderr, measure.stderr),
    }
    return measure.model_copy(update=update)
