"""Declares what is read of Harbor's result.json files, of which a trial and a job each have one."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from benchpub.importers.logs.fields import Cost, LogRecord, Timestamp, at, without
from benchpub.importers.logs.sums import count_sum, exact_sum
from benchpub.study.values import Count, Number

CANCELLED = "CancelledError"
NO_DATASET = "adhoc"
# These say which task ran, where its files went and how many ran at once, and not what was run.
_BOOKKEEPING = (
    *("task", "trial_name", "trials_dir", "job_id", "source_trial", "schema_version", "artifacts"),
    *("n_concurrent", "concurrency_group", "include_logs", "exclude_logs", "model_api_key_name"),
    *("delete", "force_build", "stream"),
)
# Newer versions of Harbor write defaults that older ones leave out.
_DEFAULTS = {"timeout_multiplier": 1, "cpu_enforcement_policy": "auto", "memory_enforcement_policy": "auto"}


class Spend(LogRecord):
    n_input_tokens: Count | None = Field(None, description="With the cached ones.")
    n_cache_tokens: Count | None = None
    n_output_tokens: Count | None = None
    cost_usd: Cost = None


class Step(LogRecord):
    agent_result: Spend | None = None
    exception: str | None = at("exception_info", "exception_type")
    agent_started: Timestamp = at("agent_execution", "started_at")
    agent_finished: Timestamp = at("agent_execution", "finished_at")


class Trial(Step):
    id: str | None = None
    task_name: str
    task_checksum: str = ""
    trial_name: str
    source: str | None = None
    config: dict[str, Any] = Field({})
    job_id: str | None = at("config", "job_id")
    trials_dir: str | None = at("config", "trials_dir")
    agent_config: dict[str, Any] | None = at("config", "agent")
    arguments: dict[str, Any] | None = at("config", "agent", "kwargs")
    verifier_config: dict[str, Any] | None = at("config", "verifier")
    regrades: str | None = at("config", "source_trial", "trial_id")
    agent: str = at("agent_info", "name", default=...)
    version: str | None = at("agent_info", "version")
    model: str | None = at("agent_info", "model_info", "name")
    rewards: dict[str, Number] | None = at("verifier_result", "rewards")
    reward_valid: bool = True
    started_at: Timestamp = None
    graded_at: Timestamp = at("started_at")
    step_results: list[Step] | None = None

    @property
    def job(self) -> str | None:
        return self.job_id or self.trials_dir

    @property
    def valid_rewards(self) -> Mapping[str, float]:
        return self.rewards or {} if self.reward_valid else {}

    @property
    def exceptions(self) -> list[str]:
        return [step.exception for step in (self, *(self.step_results or ())) if step.exception]

    @property
    def spends(self) -> list[Spend]:
        return [step.agent_result or Spend() for step in self._steps]

    @property
    def cost(self) -> float | None:
        costs = [spend.cost_usd for spend in self.spends]
        return None if None in costs else exact_sum(costs)

    @property
    def tokens(self) -> int | None:
        counts = [count for spend in self.spends for count in (spend.n_input_tokens, spend.n_output_tokens)]
        return None if None in counts else count_sum(counts)

    @property
    def seconds(self) -> float | None:
        """Return how long the agent worked, without the time to set it up and to verify its work."""
        spans = [
            step.agent_finished.timestamp() - step.agent_started.timestamp()
            for step in self._steps
            if step.agent_started and step.agent_finished
        ]
        return round(sum(spans), 3) if len(spans) == len(self._steps) else None

    @property
    def effort(self) -> object:
        return (self.arguments or {}).get("reasoning_effort")

    @property
    def configuration(self) -> dict[str, object]:
        """Return how the agent and its environment were set up."""
        agent = _without_defaults(
            {**(self.agent_config or {}), "kwargs": without(self.arguments, "reasoning_effort")}
        )
        # A subclass of an agent reports its parent's name, so only another name says something.
        if agent.get("name") == self.agent:
            del agent["name"]
        parts = {
            name: _without_defaults(part) for name, part in self.config.items() if isinstance(part, dict)
        }
        return _without_defaults(self.config | parts | {"agent": agent})

    @property
    def _steps(self) -> list[Step]:
        return self.step_results if self.step_results and not self.agent_result else [self]


def _without_defaults(config: Mapping[str, object]) -> dict[str, object]:
    return {
        name: value
        for name, value in without(config, *_BOOKKEEPING).items()
        if value is not False and value not in (None, [], {}, _DEFAULTS.get(name))
    }


class Evaluation(LogRecord):
    """Holds what a job says of one agent and model on one dataset."""

    metrics: list[dict[str, Any]] = Field([])
    pass_at_k: dict[Count, Number] = Field({})
    reward_stats: dict[str, dict[Number, list[str]]] = Field({})
    exception_stats: dict[str, list[str]] = Field({})

    @property
    def rewards(self) -> dict[str, dict[str, float]]:
        """Return each trial's rewards by its name. A trial that only ended in an error has none."""
        found: dict[str, dict[str, float]] = {n: {} for names in self.exception_stats.values() for n in names}
        for key, by_reward in self.reward_stats.items():
            for reward, names in by_reward.items():
                for name in names:
                    found.setdefault(name, {})[key] = reward
        return found


class JobStats(Spend):
    evals: dict[str, Evaluation] = Field({})
    n_pending_trials: Count = 0


class JobResult(LogRecord):
    id: str
    started_at: Timestamp = None
    finished_at: Timestamp = None
    stats: JobStats
    trial_results: list[Trial] = Field([])

    @property
    def is_finished(self) -> bool:
        return self.finished_at is not None and not self.stats.n_pending_trials
