"""Reads lm-evaluation-harness's results. Each task is an experiment, and so is a group with its subtasks."""

import datetime as dt
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from benchpub.importers.logs.fields import model_size, read_timestamp
from benchpub.importers.logs.lm_eval.samples import results_beside, sample_files
from benchpub.importers.logs.lm_eval.schema import HarnessResults
from benchpub.importers.logs.lm_eval.scores import named_metrics, scored_metrics, scores_of
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, tag
from benchpub.importers.logs.source import LogFile, OtherFormat, with_keys
from benchpub.importers.merge.batch import Row
from benchpub.importers.recognising import tool_of
from benchpub.study.measures import ModelFacts

# In the harness's own order: an adapter is given together with its base model.
MODEL_KEYS = ("peft", "delta", "pretrained", "model", "path", "engine", "model_name")
RANDOM_NAME = re.compile(r"[a-z0-9]{8}")
"""The harness makes up such a name where the arguments hold none."""
MACHINE_KEYS = re.compile(
    r"device(_map)?|(max_)?batch_size|trust_remote_code|parallelize|\w+_parallel_size|gpu_memory_utilization"
    r"|max_memory_per_gpu|num_concurrent|max_retries|timeout|cache_dir|offload_folder"
)
"""These arguments say how a model was served, and leave its answers as they are."""
NO_CONFIGURATION = ("metadata", "metric_list", "num_fewshot", "task_alias", "tag", "group", "dataset_kwargs")


def read(source: LogFile) -> list[LoggedRun]:
    if source.path.suffix.lower() == ".jsonl":
        return _through_samples(source)
    raw = with_keys(source.document(), "results")
    # LightEval's files have the same outline, but their tasks' names hold the shots.
    if tool_of(source.path) != "lm-eval":
        raise OtherFormat
    results = source.parse(HarnessResults, raw)
    source.learn([raw, results.config.model_args])
    scored = [name for name in results.results if scored_metrics(results, name)]
    if not scored:
        raise source.error("It holds no scores.", "Run the evaluation again, without --predict_only.")
    for name in results.results:
        if lost := set(named_metrics(results, name)) - set(scored_metrics(results, name)):
            source.pass_over(f"{name} has no number for {', '.join(sorted(each.title() for each in lost))}.")
    parts = {part for name in scored for part in results.within(name)[1:]}
    samples = sample_files(source)
    return [_run(source, raw, results, name, samples) for name in scored if name not in parts]


def _through_samples(source: LogFile) -> list[LoggedRun]:
    """Read the results that samples belong to, unless the search of a folder finds them anyway."""
    if tool_of(source.path) != "lm-eval":
        raise OtherFormat
    if not (results := results_beside(source.path)):
        message = "These samples do not name their model, and their results are not beside them."
        raise source.error(message, "Put the results_*.json with the same time in its name in this folder.")
    return read(source.beside(results)) if source.is_named else []


def _run(
    source: LogFile,
    raw: Mapping[str, Any],
    results: HarnessResults,
    name: str,
    samples: Mapping[str, LogFile],
) -> LoggedRun:
    scorings = {
        each: scores_of(results, each, is_part=each != name, samples=samples.get(each))
        for each in results.within(name)
    }
    tasks = results.tasks_of(name)
    configuration = _configuration(raw, results, tasks)
    return LoggedRun(
        source.file,
        name,
        _task_set(results, name, scorings),
        _model(results),
        (tag(raw.get("config"), results.date, _shots(results, tasks), withheld=True),),
        _columns(results, name),
        [scoring for each in scorings.values() for scoring in each],
        configuration=configuration,
        model_facts=_facts(results.config.model_num_parameters),
    )


def _model_key(results: HarnessResults) -> str | None:
    return next((key for key in MODEL_KEYS if results.config.model_args.get(key)), None)


def _model(results: HarnessResults) -> str | None:
    if key := _model_key(results):
        return str(results.config.model_args[key])
    return None if RANDOM_NAME.fullmatch(results.model_name or "") else results.model_name or None


def _facts(parameters: int | None) -> ModelFacts | None:
    if not parameters or not 1e6 <= parameters < 1e15:
        return None
    return ModelFacts(size=model_size(parameters))


def _shots(results: HarnessResults, tasks: Sequence[str]) -> list[int | None]:
    return [results.shots.get(task, results.config.num_fewshot) for task in tasks]


def _task_set(results: HarnessResults, name: str, scorings: Mapping[str, Sequence[LoggedScores]]) -> str:
    """Name the documents that were run. The harness raises a task's version when its results change."""
    tasks = results.tasks_of(name)
    shots = _shots(results, tasks)
    context = ([results.versions.get(task) for task in tasks], shots if len(set(shots)) > 1 else None)
    if not (size := results.size_of(name)):
        limit = results.config.limit or 0
        share = f"first-{limit:g}" if limit >= 1 else f"first-{limit * 100:g}-percent" if limit else "all"
        if tasks == [name]:
            return f"{share}-tasks-version-{results.versions.get(name, 'unknown')}"
        return tag(tasks, context, prefix=f"{share}-tasks-", withheld=True)
    # Documents are the first so many, unless the samples show that others were picked.
    picked = [
        check
        for task in tasks
        for scoring in [each for each in scorings[task] if each.judgements][:1]
        for index, (check, *_) in enumerate(scoring.judgements)
        if check.rpartition("/")[2] != str(index)
    ]
    sizes = [results.size_of(task) for task in tasks]
    return tag(tasks, sizes, picked, context, prefix=f"{size}-tasks-", withheld=True)


def _columns(results: HarnessResults, name: str) -> Row:
    tasks = results.tasks_of(name)
    shots = set(_shots(results, tasks))
    splits = {each.test_split or each.validation_split or "" for each in map(results.task_config, tasks)}
    size = results.size_of(name)
    whole = sum(results.counts[task].original for task in tasks) if size else None
    note = None
    if size and whole and size < whole:
        note = f"Run on {size:,} of the {whole:,} tasks."
    elif not size and results.config.limit:
        note = "Run with a limit on the number of tasks."
    return {
        "shots": shots.pop() if len(shots) == 1 else None,
        "split": ", ".join(sorted(splits - {""})) or None,
        "date": _date(results.date),
        "note": note,
    }


def _date(date: float | str | None) -> dt.datetime | None:
    is_seconds = isinstance(date, float) and 0 < date < 1e10
    return dt.datetime.fromtimestamp(float(date or 0), dt.UTC) if is_seconds else read_timestamp(date)


def _configuration(
    raw: Mapping[str, Any], results: HarnessResults, tasks: Sequence[str]
) -> dict[str, object]:
    config = results.config
    arguments = {
        key: value
        for key, value in config.model_args.items()
        if key != _model_key(results) and not MACHINE_KEYS.fullmatch(key)
    }
    definitions = [
        {
            key: value
            for key, value in raw.get("configs", {}).get(task, {}).items()
            if key not in NO_CONFIGURATION
        }
        for task in tasks
    ]
    # A function is written with its address in memory, which is another in each run.
    prompting = re.sub(r" at 0x[0-9a-fA-F]+", "", json.dumps(definitions, sort_keys=True))
    return {
        "backend": config.model,
        "dtype": config.model_dtype,
        **arguments,
        **config.gen_kwargs,
        "system_instruction": results.system_instruction,
        "chat_template": results.chat_template,
        "fewshot_as_multiturn": bool(results.chat_template and results.fewshot_as_multiturn),
        "descriptions": config.description_dict,
        "prompting": prompting,
    }
