"""Makes a batch fit to be stored, by redacting it and checking that its rows stay apart."""

from dataclasses import replace
from functools import cache
from typing import Any

from benchpub.importers.merge.batch import Batch
from benchpub.importers.merge.coded import CodedRows
from benchpub.importers.merge.target import TargetStudy
from benchpub.reading.redact.scrubbing import texts_with_identifiers
from benchpub.study.experiment import Experiment
from benchpub.study.measures import MeasureSpec, ModelFacts
from benchpub.study.problems import Place, Problems


def redacted_batch(target: TargetStudy, batch: Batch) -> Batch:
    """Redact every text. One that the study holds keeps its form, so that its row still matches."""
    redactor = target.redactor(batch.terms)
    held = {cell for stored in target.tables.values() for row in stored.rows for cell in row.values()}

    @cache
    def scrub(text: str) -> str:
        if text in held or not redactor.for_data.find(text):
            return text
        return stored if (stored := redactor.scrub(text)) in held else redactor.for_data.scrub(text)

    def clean_rows(rows: CodedRows) -> CodedRows:
        private = set(texts_with_identifiers(rows.every_text(), redactor.for_data))
        return rows.with_texts(lambda _, text: scrub(text) if text in private else text) if private else rows

    def clean(value: Any) -> Any:
        match value:
            case str():
                return scrub(value)
            case dict():
                return {key: clean(item) for key, item in value.items()}
            case list() | tuple():
                return [clean(item) for item in value]
        return value

    rows = {name: clean_rows(CodedRows.of(rows)) for name, rows in batch.rows.items()}
    experiments = [Experiment.model_validate(clean(each.model_dump())) for each in batch.experiments]
    return replace(
        batch,
        rows=rows,
        experiments=experiments,
        settings=clean(dict(batch.settings)),
        measures=[MeasureSpec.model_validate(clean(each.model_dump())) for each in batch.measures],
        models={scrub(k): ModelFacts.model_validate(clean(v.model_dump())) for k, v in batch.models.items()},
        history={run: e.model_copy(update={"stated": clean(e.stated)}) for run, e in batch.history.items()},
    )


def report_repeated_rows(target: TargetStudy, batch: Batch, problems: Problems) -> None:
    """Report the rows that share a key, as they may once they are redacted."""
    for name, rows in batch.rows.items():
        stored = target.tables[name]
        for key, count in CodedRows.of(rows).repeats(stored.spec.key).items():
            named = ", ".join(f"{k} {v}" for k, v in zip(stored.spec.key, key, strict=True) if v is not None)
            problems.error("import-duplicate", Place(stored.file), f"{count} imported rows have {named}.")
