"""Reads Harbor's result.json files. One agent and model's trials on a dataset in a job are a run."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode

from benchpub.importers.logs.fields import without
from benchpub.importers.logs.harbor.schema import CANCELLED, NO_DATASET, Evaluation, JobResult, Spend, Trial
from benchpub.importers.logs.harbor.scores import TrialOutcome, harbor_scores
from benchpub.importers.logs.judgements import trial_numbers
from benchpub.importers.logs.logged import LoggedRun, LoggedVerdict, name_tasks, tag
from benchpub.importers.logs.source import LogFile, with_keys
from benchpub.importers.logs.sums import count_sum
from benchpub.reading import limits
from benchpub.study.problems import Place, StudyError

REGRADED_FIELDS = ("trial_name", "task_checksum", "rewards", "reward_valid", "verifier_config", "graded_at")
TEST_OUTPUT = "verifier/test-stdout.txt"
SHORTENED_NAME = 30
"""A trial's name has the first 32 characters of its task's, without any hyphens or underscores at the end."""
LACKS_TRIALS = "Its job lists trials that are not among the files, so the run is unfinished."
LACKS_ORIGINALS = (
    "It regrades trials that are not among the files. If the study has those, both gradings now count: "
    "import the two jobs in one call to keep only the later one."
)


@dataclass(frozen=True)
class HarborFile:
    file: str
    result: Trial | JobResult
    output: str | None = None
    """What the trial's tests printed."""


def read(source: LogFile) -> list[HarborFile]:
    raw = source.document()
    is_job = "n_total_trials" in with_keys(raw)
    source.learn(raw if is_job else with_keys(raw, "trial_name", "agent_info"))
    if not is_job:
        return [HarborFile(source.file, source.parse(Trial, raw), _test_output(source))]
    job = source.parse(JobResult, raw)
    return [HarborFile(source.file, job), *(HarborFile(source.file, trial) for trial in job.trial_results)]


def _test_output(source: LogFile) -> str | None:
    folder = source.path.parent
    if not (source.options.publish_failed_outputs and (folder / TEST_OUTPUT).is_file()):
        return None
    # The agent's container wrote there, so a link could lead to any file of the author's.
    limits.check_inside(folder, TEST_OUTPUT)
    return limits.read_bytes(folder / TEST_OUTPUT, TEST_OUTPUT).decode(errors="replace")


def combine(found: Sequence[HarborFile]) -> list[LoggedRun]:
    """Join trials into runs. A job's summary is used only without its trials, or costs would count twice."""
    files: dict[tuple[str | None, str], tuple[str, Trial]] = {}
    for each in found:
        if not isinstance(trial := each.result, Trial):
            continue
        if files.setdefault((trial.job, trial.trial_name), (each.file, trial))[1] != trial:
            message = "Another file gives this trial other values."
            raise StudyError.at("import-conflict", Place(each.file), message)
    jobs = [(each.file, each.result) for each in found if isinstance(each.result, JobResult)]
    given = {name for _, name in files}
    outputs = {e.result.trial_name: e.output for e in found if e.output and isinstance(e.result, Trial)}
    groups: dict[str, list[tuple[str, Trial]]] = {}
    for file, trial in _latest_gradings(list(files.values())):
        setup = without(trial.configuration, "verifier")
        key = tag(trial.job, trial.source, trial.agent, trial.model, trial.effort, setup).digest
        groups.setdefault(key, []).append((file, trial))
    in_order = [
        sorted((trial for _, trial in group), key=lambda t: t.trial_name) for group in groups.values()
    ]
    runs = [
        _run(group[0][0], trials, [job for _, job in jobs], given, outputs)
        for group, trials in zip(groups.values(), in_order, strict=True)
    ]
    summaries = [run for file, job in jobs for run in _summaries(file, job, given)]
    return [*_with_distinct_names(runs, [trials[0] for trials in in_order]), *summaries]


def _latest_gradings(found: Sequence[tuple[str, Trial]]) -> list[tuple[str, Trial]]:
    """Put the rewards of each regraded trial in the place of those that it was first given."""
    by_id = {trial.id: trial for _, trial in found if trial.id}
    latest: dict[object, tuple[str, Trial]] = {}
    for file, trial in sorted(found, key=lambda each: (each[1].regrades is not None, _graded(each[1]))):
        original, seen = trial, {trial.id}
        while original.regrades in by_id and original.regrades not in seen:
            seen.add(original.regrades)
            original = by_id[original.regrades]
        if original is trial or CANCELLED not in trial.exceptions:
            update = {name: getattr(trial, name) for name in REGRADED_FIELDS}
            latest[original.job, original.trial_name] = (file, original.model_copy(update=update))
    return list(latest.values())


def _graded(trial: Trial) -> float:
    return trial.graded_at.timestamp() if trial.graded_at else 0


def _with_distinct_names(runs: Sequence[LoggedRun], first_trials: Sequence[Trial]) -> Iterator[LoggedRun]:
    """Tell apart runs of one agent and model that a job ran in different ways."""
    counts = Counter((run.benchmark, run.model, *run.name) for run in runs)
    by_arguments = [
        replace(run, name=(*run.name, _arguments(trial)))
        if counts[run.benchmark, run.model, *run.name] > 1
        else run
        for run, trial in zip(runs, first_trials, strict=True)
    ]
    counts = Counter((run.benchmark, run.model, *run.name) for run in by_arguments)
    for run in by_arguments:
        is_shared = counts[run.benchmark, run.model, *run.name] > 1
        yield replace(run, name=(*run.name, tag(run.configuration, withheld=True))) if is_shared else run


def _arguments(trial: Trial) -> str:
    """Return a name for the agent's class and arguments. Stored runs have it in their ids."""
    config, others = trial.agent_config or {}, without(trial.arguments, "reasoning_effort", "version")
    subclass = config.get("import_path") or (config.get("name") != trial.agent and config.get("name"))
    version = tag(others, subclass, withheld=True) if others or subclass else None
    return tag(trial.effort, version, withheld=True)


def _benchmark(dataset: str | None) -> str:
    return "harbor" if dataset in (None, NO_DATASET) else str(dataset)


def _status(outcomes: Sequence[TrialOutcome], *, is_stopped: bool) -> str:
    if not is_stopped and any(rewards for _, rewards in outcomes):
        return "completed"
    return "failed" if not is_stopped and any(each.is_blocked for each, _ in outcomes) else "unfinished"


def _run(
    file: str, trials: Sequence[Trial], jobs: Sequence[JobResult], given: set[str], outputs: Mapping[str, str]
) -> LoggedRun:
    first, names = trials[0], {trial.trial_name for trial in trials}
    evaluations = [each for job in jobs for each in job.stats.evals.values() if names & each.rewards.keys()]
    lacks_trials = any(each.rewards.keys() - given for each in evaluations)
    is_stopped = (
        lacks_trials
        or any(job.id == first.job_id and not job.is_finished for job in jobs)
        or any(CANCELLED in trial.exceptions for trial in trials)
    )
    outcomes = list(_outcomes(trials, outputs))
    status = _status(outcomes, is_stopped=is_stopped)
    version = ", ".join(sorted({trial.version for trial in trials if trial.version} - {"unknown"}))
    columns = _tokens([spend for trial in trials for spend in trial.spends]) | {
        "agent": first.agent,
        "effort": first.effort,
        "status": status,
        "date": min(
            (t.started_at for t in trials if t.started_at), key=lambda at: at.timestamp(), default=None
        ),
        "harness_version": version,
        "grader": _grader(trials),
    }
    # A job's figures cover all trials of an agent and model, even if it ran them in several ways.
    own = next((each for each in evaluations if each.rewards.keys() == names), None)
    is_scored = status == "failed" or any(rewards for _, rewards in outcomes)
    warnings = {LACKS_TRIALS: lacks_trials, LACKS_ORIGINALS: any(trial.regrades for trial in trials)}
    return LoggedRun(
        file,
        _benchmark(first.source),
        name_tasks((t.task_name for t in trials), sorted({t.task_checksum for t in trials})),
        first.model,
        (first.agent, tag(first.job)),
        columns,
        harbor_scores(outcomes, own) if is_scored else [],
        [trial.cost for trial in trials],
        configuration=first.configuration | {"agent_version": version},
        revision=(max(map(_graded, trials)), len(trials)),
        passed_over=[text for text, applies in warnings.items() if applies],
    )


def _grader(trials: Sequence[Trial]) -> str | None:
    """Return a name for the verifiers that took the place of the tasks' own."""
    custom = [
        (config.get("import_path"), config.get("kwargs")) for t in trials if (config := t.verifier_config)
    ]
    names = sorted({tag(each).digest for each in custom if any(each)})
    return tag(names, prefix="verifier ", withheld=True) if names else None


def _outcomes(trials: Sequence[Trial], outputs: Mapping[str, str]) -> Iterator[TrialOutcome]:
    for trial, number in zip(trials, trial_numbers([trial.task_name for trial in trials]), strict=True):
        error = next(iter(trial.exceptions), None)
        judgement = LoggedVerdict(
            trial.task_name,
            None,
            number,
            trial.cost,
            error,
            is_blocked=error not in (None, CANCELLED),
            seconds=trial.seconds,
            tokens=trial.tokens,
            output=outputs.get(trial.trial_name),
        )
        yield judgement, trial.valid_rewards


def _tokens(spends: Sequence[Spend]) -> dict[str, object]:
    """Add up the token counts, if every spend has them: a part would be priced as the whole."""
    if any(None in (spend.n_input_tokens, spend.n_output_tokens) for spend in spends):
        return dict.fromkeys(("input_tokens", "output_tokens", "cache_read_tokens"))
    uncached = (
        max(0, s.n_input_tokens - (s.n_cache_tokens or 0)) for s in spends if s.n_input_tokens is not None
    )
    return {
        "input_tokens": count_sum(uncached),
        "output_tokens": count_sum(spend.n_output_tokens for spend in spends),
        "cache_read_tokens": count_sum(spend.n_cache_tokens for spend in spends) or None,
    }


def _summaries(file: str, job: JobResult, given: set[str]) -> Iterator[LoggedRun]:
    spend = job.stats if len(job.stats.evals) == 1 else Spend()
    for key, evaluation in job.stats.evals.items():
        if given & (rewards := evaluation.rewards).keys():
            continue
        agent, *model, dataset = key.split("__") if "__" in key else (key, NO_DATASET)
        outcomes = _summarised(rewards)
        tasks = {judgement.check for judgement, _ in outcomes}
        status = _status(outcomes, is_stopped=_is_stopped(job, evaluation))
        columns = {"agent": agent, "cost": spend.cost_usd, "date": job.started_at, "status": status}
        is_scored = status == "failed" or any(rewards.values())
        yield LoggedRun(
            file,
            _benchmark(dataset),
            name_tasks(map(_task_of, rewards)),
            "__".join(model) or None,
            (agent, tag(job.id)),
            columns | _tokens([spend]),
            harbor_scores(outcomes, evaluation) if is_scored else [],
            is_summary=True,
            trials=len(outcomes) / len(tasks) if tasks else 1,
        )


def _is_stopped(job: JobResult, evaluation: Evaluation) -> bool:
    return not job.is_finished or CANCELLED in evaluation.exception_stats


def _summarised(rewards: Mapping[str, Mapping[str, float]]) -> list[TrialOutcome]:
    """Return a summary's trials. Their names start with their task's, and it knows no more of that."""
    trials = sorted(rewards)
    tasks = _told_apart([_task_of(name) for name in trials])
    return [
        (LoggedVerdict(task, None, number, is_blocked=not rewards[name]), rewards[name])
        for name, task, number in zip(trials, tasks, trial_numbers(tasks), strict=True)
    ]


def _task_of(trial: str) -> str:
    return trial.rpartition("__")[0] or trial


def _told_apart(names: Sequence[str]) -> list[str]:
    """Split a shortened name that has several tasks' trials, so that each of those tasks keeps its weight."""
    counts, seen = Counter(names), Counter[str]()
    whole = [count for name, count in counts.items() if len(name) < SHORTENED_NAME]
    usual = mode(whole) if whole else math.gcd(*counts.values())
    tasks = []
    for name in names:
        is_shared = len(name) >= SHORTENED_NAME and counts[name] % usual == 0
        tasks.append(f"{name}/{seen[name] // usual}" if is_shared else name)
        seen[name] += 1
    return tasks
