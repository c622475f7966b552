"""Reads data/private/run.yml, which holds the author's commands. No other command reads it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from benchpub.reading.config import validated_settings
from benchpub.reading.documents import read_text
from benchpub.reading.redact.terms import PRIVATE_FOLDER
from benchpub.reading.yaml_text import parse_yaml
from benchpub.recording.loop.folders import RUNS_FOLDER
from benchpub.recording.status import RecordedRun
from benchpub.study.config import CONFIG_FILE
from benchpub.study.problems import Place, Problem, StudyError
from benchpub.study.values import Count, ExactAmount, Hint, Id, Model, Text

RUN_FILE = f"{PRIVATE_FOLDER}/run.yml"
Seconds = Annotated[float, Field(gt=0, le=10**7)]


class Agent(Model):
    """Gives a command that takes a prompt on standard input, and the paths of values in its JSON reply."""

    command: Text
    text: Text | None = None
    cost: Text | None = None
    input_tokens: Text | None = None
    output_tokens: Text | None = None
    cache_read_tokens: Text | None = None
    cache_write_tokens: Text | None = None
    cumulative: tuple[Literal["cost", "tokens"], ...] = ()


class RunLimits(Model):
    corrections_per_step: Count | None = None
    turn_seconds: Seconds = 1800
    run_seconds: Seconds | None = None
    check_seconds: Seconds = 600
    spend: ExactAmount | None = None


class ExperimentSetup(Model):
    """Says how the runs of one experiment are prompted and judged."""

    prompts: dict[Id, Text]
    check: Text
    hint: Hint = "symptom"
    template: Text | None = None
    limits: RunLimits = RunLimits()


class RunSettings(Model):
    agent: Agent | None = None
    agents: dict[Id, Agent] = Field({}, description="By model, in place of `agent`.")
    experiments: dict[Id, ExperimentSetup]

    def agent_of(self, run: RecordedRun) -> Agent | None:
        return self.agents.get(run.row["model"], self.agent)


def read_run_settings(root: Path) -> RunSettings:
    if not (root / RUN_FILE).is_file():
        fix = "Write your agent and check commands there, as docs/running.md shows."
        raise StudyError.at("missing-file", Place(RUN_FILE), "There is no such file.", fix)
    text = read_text(root / RUN_FILE, RUN_FILE)
    if not isinstance(document := parse_yaml(text, RUN_FILE) or {}, dict):
        raise StudyError.at("value", Place(RUN_FILE, 1), "Expected keys with values, such as `agent: ...`.")
    return validated_settings(RunSettings, document, text, RUN_FILE)


def read_prompt(root: Path, file: str) -> str:
    """Return a prompt's text with its bytes unchanged, so that its hash is that of the file."""
    try:
        text = (root / file).read_bytes().decode()
    except (OSError, UnicodeDecodeError):
        text = ""
    if not text.strip():
        raise StudyError.at("prompt", Place(file), "This prompt is missing, empty or not UTF-8 text.")
    return text


def settings_problems(root: Path, settings: RunSettings, run: RecordedRun) -> Iterator[Problem]:
    """Yield what would stop this run halfway, so that it is known before anything is paid for."""
    experiment, agent = run.experiment, settings.agent_of(run)
    setup, key = settings.experiments[experiment.id], f"experiments.{experiment.id}"

    def fault(key: str, message: str, fix: str | None = None, file: str = RUN_FILE) -> Problem:
        return Problem("error", "run-settings", Place(file, key=key), message, fix)

    if agent is None:
        yield fault("agents", f"No agent is given for {run.row['model']}.", "Add one, or a shared `agent`.")
    elif setup.limits.spend is not None and not agent.cost:
        message = f"A limit of spend needs the cost, and the agent of {run.row['model']} declares none."
        yield fault(f"{key}.limits.spend", message, "Give the agent a `cost` path.")
    if setup.prompts.keys() != set(steps := experiment.steps or ("build",)):
        yield fault(f"{key}.prompts", f"Expected a prompt for each step, and no other: {', '.join(steps)}.")
    for file in setup.prompts.values():
        try:
            read_prompt(root, file)
        except StudyError as error:
            yield from error.problems
    if setup.template:
        template = (root / setup.template).resolve()
        if not template.is_dir() or (root / RUNS_FOLDER).resolve().is_relative_to(template):
            yield fault(f"{key}.template", "Expected a folder that does not hold the runs' own folders.")
    if setup.limits.corrections_per_step is None and "correction" not in run.left:
        fix = "Set `corrections_per_step` here, or `max_corrections` in the protocol."
        yield fault(f"{key}.limits", "Nothing limits the number of corrections.", fix)
    if not any(rubric.checks for rubric in experiment.rubrics) or any(
        rubric.gate and not rubric.checks for rubric in experiment.rubrics
    ):
        message = "`run` needs declared checks, to know that the check command has judged them all."
        yield fault(f"experiment {experiment.id}", message, "List them in its `rubrics`.", CONFIG_FILE)
    if not run.turns and run.left.get("planned", len(steps) - 1) != len(steps) - 1:
        message = (
            f"The protocol's `planned` is {run.left['planned']}, but {len(steps) - 1} steps follow the build."
        )
        yield fault(f"experiment {experiment.id}", message, "Make them agree.", CONFIG_FILE)
