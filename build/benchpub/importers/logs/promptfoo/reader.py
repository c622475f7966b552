"""Reads promptfoo's output. One provider with one prompt is a run, and a test is a check."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from benchpub.importers.logs.fields import read_timestamp, without
from benchpub.importers.logs.logged import LoggedRun, instant, name_tasks, numbered, tag
from benchpub.importers.logs.promptfoo.schema import PromptfooFile, PromptfooResult, Tokens
from benchpub.importers.logs.promptfoo.scores import (
    named_tests,
    pass_judgements,
    promptfoo_scores,
)
from benchpub.importers.logs.source import LogFile, with_keys
from benchpub.importers.logs.sums import count_sum

# A red team's report groups its tests by these keys of their metadata.
RED_TEAM_TAGS = ("pluginId", "strategyId")
# Providers that are scripts or addresses are not named.
HOSTED_MODEL = re.compile(r"(?!exec:|file:|python:|golang:|ruby:|webhook:)[\w-]+(:\w[\w./-]*)+")


def read(source: LogFile) -> list[LoggedRun]:
    raw = _as_output(source)
    source.learn(raw)
    output = source.parse(PromptfooFile, raw)
    results = sorted(output.results.results, key=lambda result: (result.test_index, result.prompt_index or 0))
    columns: dict[object, list[PromptfooResult]] = {}
    for result in results:
        label = result.prompt.label or result.prompt.display
        columns.setdefault((result.prompt_index, result.provider, label), []).append(result)
    checks, named = _checks(results), named_tests(results)
    for_all = {r.test_index: r.test for r in results if r.case.providers is None and r.case.prompts is None}
    alike = Counter[object]()
    runs = []
    for column in columns.values():
        alike[key := (column[0].provider, _prompt(output, column[0]))] += 1
        run = _run(source, output, column, checks, named, alike[key])
        is_stopped = for_all.keys() - {r.test_index for r in column} or any(r.is_cut_off for r in column)
        runs.append(_stopped(run, column, for_all, checks) if is_stopped else run)
    return runs


def _as_output(source: LogFile) -> dict[str, object]:
    """Give promptfoo's bare summary, or its JSON Lines of results, the shape of its output file."""
    raw = source.document()
    if isinstance(raw, list) and raw:
        with_keys(raw[0], "provider", "success")
        return {"results": {"results": raw}}
    raw = with_keys(raw, "results")
    if isinstance(raw["results"], list) and "stats" in raw:
        return {"results": raw}
    with_keys(raw["results"], "results")
    return raw


def _checks(results: Sequence[PromptfooResult]) -> dict[str, str]:
    """Name each test by its description, or else its number. Its variables stay private."""
    descriptions = {result.test: result.case.description for result in results}
    names = numbered(text or f"test {number}" for number, text in enumerate(descriptions.values(), 1))
    return dict(zip(descriptions, names, strict=True))


def _prompt(output: PromptfooFile, result: PromptfooResult) -> tuple[str, str | None]:
    """Return the prompt's name and version. By default its label is its text, which stays private."""
    label = result.prompt.label or result.prompt.display or ""
    template = next((prompt.raw for prompt in output.results.prompts if prompt.label == label), None)
    if template is None or str(template).strip() in label or label.endswith("..."):
        return tag(label, prefix="prompt ", withheld=True), None
    return label, tag(template, withheld=True)


def _task_set(tests: Sequence[str], checks: Mapping[str, str]) -> str:
    named = {test: checks[test] for test in tests}
    return name_tasks(named.values(), named)


def _stopped(
    run: LoggedRun, results: Sequence[PromptfooResult], for_all: Mapping[int, str], checks: Mapping[str, str]
) -> LoggedRun:
    """Return the run as unfinished, among the runs on the tests that were planned for it."""
    planned = _task_set([*for_all.values(), *(result.test for result in results)], checks)
    return replace(run, task_set=planned, columns={**run.columns, "status": "unfinished"})


def _run(
    source: LogFile,
    output: PromptfooFile,
    results: Sequence[PromptfooResult],
    checks: Mapping[str, str],
    named: Mapping[str, Mapping[str, float]],
    nth: int,
) -> LoggedRun:
    first, prompts = results[0], output.results.prompts
    prompt, version = _prompt(output, first)
    effort, configuration = _setup(output, first, nth)
    columns = _tokens(results) | {
        "prompt": prompt,
        "prompt_version": version,
        "effort": effort,
        "grader": _grader(results),
        "date": read_timestamp(output.results.timestamp),
        "harness_version": output.version,
        "status": "failed" if all(result.is_error for result in results) else "completed",
    }
    passes = list(pass_judgements(results, checks, with_outputs=source.options.publish_failed_outputs))
    index = first.prompt_index
    totals = prompts[index].totals if index is not None and index < len(prompts) else None
    return LoggedRun(
        source.file,
        "promptfoo",
        _task_set([result.test for result in results], checks),
        first.provider.label or first.provider.id,
        (prompt, tag(output.eval_id or instant(output.results.timestamp), first.provider.id, index)),
        columns,
        promptfoo_scores(results, passes, named, totals or {}),
        [each.cost for each in passes],
        configuration=configuration | {"prompt_template": version},
        grouped_by=[key for key in RED_TEAM_TAGS if any(key in each.tags for each in passes)],
        # Resuming adds results to an evaluation, and retrying its errors replaces them, under the same id.
        revision=(len(results), sum(not result.is_error for result in results)) if output.eval_id else (),
    )


def _setup(output: PromptfooFile, result: PromptfooResult, nth: int) -> tuple[object, dict[str, object]]:
    """Return the reasoning effort, and the rest of the provider's and the prompt's configuration."""
    entry = _provider_entry(output, result, nth)
    config = without(entry.get("config", result.provider_config)) | (result.prompt.config or {})
    efforts = [config.pop(name, None) for name in ("reasoning_effort", "effort")]
    for name in ("reasoning", "output_config"):
        if isinstance(section := config.get(name), dict):
            efforts.append(section.get("effort"))
            config[name] = without(section, "effort")
    return next(filter(None, efforts), None), config | {
        "provider": result.provider.id,
        "provider_options": without(entry, "id", "label", "config", "delay"),
        # Where the file does not say how two providers of one name differ, they still might.
        "position": nth if nth > 1 and not entry else None,
    }


def _provider_entry(output: PromptfooFile, result: PromptfooResult, nth: int) -> dict[str, Any]:
    listed = output.providers if isinstance(output.providers, list) else [output.providers]
    entries = [_as_entry(each) for each in listed]
    name = result.provider.label or result.provider.id
    alike = [entry for entry in entries if (entry.get("label") or entry.get("id")) == name]
    if not alike and (index := result.prompt_index) is not None:
        # promptfoo expands some ids, but lists each provider's prompts in the order of the providers.
        each, rest = divmod(len(output.results.prompts), len(entries) or 1)
        return entries[index // each] if each and not rest and index // each < len(entries) else {}
    return alike[nth - 1] if nth <= len(alike) else {}


def _as_entry(provider: object) -> dict[str, Any]:
    """Give a provider one form. It may be an id, its options, or a mapping from its id to its options."""
    if not isinstance(provider, dict):
        return {"id": provider} if provider else {}
    if len(provider) == 1 and "config" not in provider:
        ((name, options),) = provider.items()
        if isinstance(options, dict):
            return {"id": name} | options
    return provider


def _grader(results: Sequence[PromptfooResult]) -> str | None:
    """Return the name of the grading models that the tests' options choose."""
    chosen = ((result.case.options or {}).get("provider") for result in results)
    graders = {repr(each): _as_entry(each) for each in chosen if each}
    names = sorted({str(entry.get("id")) for entry in graders.values()})
    if all(HOSTED_MODEL.fullmatch(name) for name in names):
        return ", ".join(names) or None
    return tag(sorted(graders), prefix="grader ", withheld=True)


def _tokens(results: Sequence[PromptfooResult]) -> dict[str, object]:
    responses = [result.response for result in results if result.response]
    tokens = [response.tokens for response in responses if response.tokens]
    total = count_sum(each.total for each in tokens) or None
    # Of a response from its own cache, promptfoo keeps only the total. A part would be priced as the whole.
    answered = (result.response for result in results if result.response and not result.is_error)
    if not total or not all((response.tokens or Tokens()).prompt for response in answered):
        return {"total_tokens": total}
    uncached = ((each.prompt or 0) - (each.cache_read or 0) - (each.cache_write or 0) for each in tokens)
    return {
        "input_tokens": sum(max(0, count) for count in uncached),
        "output_tokens": count_sum(each.completion for each in tokens),
        "cache_read_tokens": count_sum(each.cache_read for each in tokens) or None,
        "cache_write_tokens": count_sum(each.cache_write for each in tokens) or None,
    }
