"""Takes one run from its first prompt to its end.

What to do next follows from the study's tables and the run's folder alone. Each step is recorded as one
change, after its result is safe in that folder. So starting and resuming are the same thing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from benchpub.recording.loop.corrections import HINT_LEVELS, correction_prompt
from benchpub.recording.loop.findings import StepResult, check_faults, read_findings
from benchpub.recording.loop.folders import RunFolder, TurnPrompt, remove_folder
from benchpub.recording.loop.processes import CommandExit, Launcher, last_error_line, read_exit
from benchpub.recording.loop.replies import TOKEN_KEYS, Reply, running_totals
from benchpub.recording.loop.settings import RUN_FILE, Agent, ExperimentSetup, read_prompt
from benchpub.recording.recorder import Recorder
from benchpub.recording.status import RecordedRun
from benchpub.study.experiment import Protocol
from benchpub.study.problems import Place, StudyError, first_few
from benchpub.study.values import Hint, Status

COULD_NOT_START = (126, 127)
"""The shell's exit codes for a command that it cannot execute or find."""
_HOW_TO_RESUME = (
    "This is no fault of the model. Repair it and use `benchpub run` again: no finished turn is repeated."
)


class RunEnding(NamedTuple):
    """Holds the status with which a run ends, and why."""

    status: Status
    reason: str | None = None
    """It is published, so it holds nothing that a command printed."""


_OUT_OF_TIME = RunEnding("failed", "It reached the limit of time for a run.")


@dataclass(frozen=True)
class RunLoop:
    """Sends one run's prompts, has each turn checked, and records the results."""

    recorder: Recorder
    launcher: Launcher
    agent: Agent
    setup: ExperimentSetup
    folder: RunFolder
    run: str
    report: Callable[[str], None]

    def finish(self) -> RunEnding:
        """Make the run's remaining turns, and record its end."""
        while True:
            run = self.recorder.recorded(self.run)
            number = len(run.turns) + 1
            if not read_exit(self.folder.turn(number)):
                if self.folder.turn(number).exists():
                    self.report(f"turn {number} did not finish, so its changes are undone")
                    self.folder.undo_turn(number)
                action = self._next_action(run)
                if isinstance(action, RunEnding):
                    self._record_ending(run, action)
                    return action
                self._send(run, number, action)
            self._record_turn(number)

    def _next_action(self, run: RecordedRun) -> TurnPrompt | RunEnding:
        """Return the prompt to send next, or how the run ends."""
        steps, limits = run.experiment.steps or (None,), self.setup.limits
        if not run.turns:
            return self._planned_prompt(steps[0], is_build=True)
        if ending := self._ending_of_turn(len(run.turns)):
            return ending
        self._require_usage(run)
        step = run.turns[-1]["step"]
        result = self._result_of_last_turn(run, step)
        failed = [check for check in result.checks if check.is_the_models_fault]
        corrected = sum(turn["step"] == step for turn in run.turns) - 1
        per_step = limits.corrections_per_step
        may_correct = run.left.get("correction") != 0 and (per_step is None or corrected < per_step)
        if failed and may_correct and not result.meets_gate:
            prompt = correction_prompt(failed, step, self.setup.hint, run.protocol or Protocol())
        elif result.meets_gate is False:
            where = f" in step {step}" if step else ""
            return RunEnding("failed", f"It reached the limit of corrections{where}.")
        elif step == steps[-1]:
            return RunEnding("completed")
        else:
            prompt = self._planned_prompt(steps[steps.index(step) + 1], is_build=False)
        if self._seconds_left(len(run.turns)) <= 0:
            return _OUT_OF_TIME
        if limits.spend is not None and (self._totals(run, "cost")[-1] or 0) >= limits.spend:
            return RunEnding("failed", "It reached the limit of spend.")
        return prompt

    def _planned_prompt(self, step: str | None, *, is_build: bool) -> TurnPrompt:
        text = read_prompt(self.recorder.root, self.setup.prompts[step or "build"])
        return TurnPrompt(kind="build" if is_build else "planned", step=step, text=text)

    def _send(self, run: RecordedRun, number: int, prompt: TurnPrompt) -> None:
        with self.recorder.rehearsal():
            self.recorder.prompt(
                self.run, prompt.kind, prompt.text.encode(), step=prompt.step, issues=prompt.issues
            )
        self.folder.begin_turn(number, prompt)
        self.report(
            f"turn {number}: {prompt.kind} prompt" + (f" in step {prompt.step}" if prompt.step else "")
        )
        self.launcher.execute(
            self.agent.command,
            self.folder.turn(number),
            cwd=self.folder.work,
            variables=self._variables(run, number),
            seconds=min(self.setup.limits.turn_seconds, self._seconds_left(number - 1)),
            report=self.report,
        )

    def _record_turn(self, number: int) -> None:
        turn, ending, prompt = self.folder.turn(number), self._exit(number), self.folder.prompt(number)
        changed, printed = self.folder.changed_files(number), (turn / "stdout").read_bytes()
        if ending.code in COULD_NOT_START and not (changed or printed):
            message = f"The agent's command could not start. {last_error_line(turn)}".strip()
            self.folder.undo_turn(number)
            raise StudyError.at("agent", Place(RUN_FILE), message, _HOW_TO_RESUME)
        remove_folder(turn / "before")
        with self.recorder.together():
            text, sent = prompt.text.encode(), ending.started_at
            self.recorder.prompt(self.run, prompt.kind, text, step=prompt.step, issues=prompt.issues, at=sent)
            self.recorder.idle(self.run, at=ending.ended_at, last_busy_at=ending.ended_at)
            if printed:
                self.recorder.attach(self.run, printed, kind="transcript")

    def _ending_of_turn(self, number: int) -> RunEnding | None:
        """Return how the run ends if the agent crashed, timed out or was silent in this turn."""
        code, limits = self._exit(number).code, self.setup.limits
        if code:
            self.report(f"see {self._study_path(self.folder.turn(number))}/stderr")
            how = f"exit code {code}" if code > 0 else f"signal {-code}"
            return RunEnding("failed", f"The agent crashed in turn {number}, with {how}.")
        if code is None and number > 1 and self._seconds_left(number - 1) < limits.turn_seconds:
            return _OUT_OF_TIME
        # A model that answered before has results, which running out of time must not take out of the scores.
        if self._is_silent(number) and (code is not None or number == 1):
            return RunEnding("no-response", f"The agent gave no answer in turn {number}.")
        return RunEnding("failed", f"Turn {number} reached the limit of time.") if code is None else None

    def _is_silent(self, number: int) -> bool:
        return self._reply(number).is_blank(self.agent.text) and not self.folder.changed_files(number)

    def _require_usage(self, run: RecordedRun) -> None:
        """Stop if the agent's reply lacks a cost or a count of tokens that run.yml says it has.

        In the first turn, the path is likely misspelt. Later, only a cost matters, and only to a spend limit.
        """
        for key in ("cost", *TOKEN_KEYS):
            is_needed = len(run.turns) == 1 or (key == "cost" and self.setup.limits.spend is not None)
            if (path := getattr(self.agent, key)) and self._totals(run, key)[-1] is None and is_needed:
                place = Place(f"{self._study_path(self.folder.turn(len(run.turns)))}/stdout")
                message = f"The agent's reply has no number at {path}, which {RUN_FILE} gives as its {key}."
                raise StudyError.at("agent", place, message, _HOW_TO_RESUME)

    def _result_of_last_turn(self, run: RecordedRun, step: str | None) -> StepResult:
        """Return the result of the latest turn. Its check runs unless its verdicts are recorded."""
        number, attempt = len(run.turns), sum(turn["step"] == step for turn in run.turns)
        folder = self.folder.turn(number) / "check"
        if any(row["step"] == step and row["attempt"] == attempt for row in run.verdicts):
            return read_findings(self.recorder, run, step, folder / "verdicts")
        result = self._run_check(run, step, folder)
        told = [self.folder.prompt(turn).hints for turn in range(1, number + 1)]
        verdicts = []
        for check in result.checks:
            levels: list[Hint] = [hints.get(check.key, "none") for hints in told]
            hint = max(levels, key=HINT_LEVELS.index)
            verdicts += [row | {"attempt": 1, "hint": hint} for row in check.verdicts]
        with self.recorder.together():
            self.recorder.verdicts(self.run, verdicts, step=step)
            self.recorder.attach(self.run, (folder / "verdicts").read_bytes())
        failed = [check.check.id for check in result.checks if check.failed]
        spent = self._totals(run, "cost")[-1]
        outcome = f"did not pass {first_few(failed, 5)}" if failed else "passed every check"
        self.report(f"turn {number}: {outcome}" + ("" if spent is None else f"; spent {spent:f} so far"))
        return result

    def _run_check(self, run: RecordedRun, step: str | None, folder: Path) -> StepResult:
        """Run the check command on the latest turn. Raise `StudyError` if the check itself is broken."""
        remove_folder(folder)
        folder.mkdir()
        (folder / "input").write_bytes((folder.parent / "stdout").read_bytes())
        ending = self.launcher.execute(
            self.setup.check,
            folder,
            cwd=self.folder.work,
            variables=self._variables(run, len(run.turns)) | {"BENCHPUB_VERDICTS": str(folder / "verdicts")},
            seconds=self.setup.limits.check_seconds,
            report=self.report,
        )
        try:
            result = read_findings(self.recorder, run, step, folder / "verdicts")
            faults = list(check_faults(ending, result))
        except StudyError as error:
            faults = [
                *check_faults(ending, None),
                *(f"{p.message} {p.fix or ''}" for p in error.problems),
            ]
        if faults:
            message = " ".join(["The check is broken.", *faults[:3], last_error_line(folder)])
            raise StudyError.at(
                "broken-check", Place(self._study_path(folder)), " ".join(message.split()), _HOW_TO_RESUME
            )
        return result

    def _record_ending(self, run: RecordedRun, ending: RunEnding) -> None:
        """Record the run's costs, tokens and status as one change.

        Costs wait until now, since readings that lack a turn would pass for the whole cost.
        """
        costs, unknown = self._totals(run, "cost"), None
        tokens = {key: self._totals(run, key)[-1] for key in TOKEN_KEYS if getattr(self.agent, key)}
        if self.agent.cost and costs[-1] is None:
            known = [cost for cost in costs if cost is not None]
            unknown = "A turn reported no cost" + (f", after {known[-1]:f} had been spent" if known else "")
        notes = [ending.reason] if ending.reason else []
        if interrupted := self.folder.interruptions:
            notes.append(f"Turns that were interrupted and sent again: {interrupted}. Their cost is unknown.")
        with self.recorder.together():
            for turn, cost in zip(run.turns, costs, strict=True):
                if cost is not None and not unknown:
                    label = " ".join(filter(None, (f"turn {turn['seq']},", turn["step"], turn["kind"])))
                    self.recorder.cost(self.run, cost, step=turn["step"], label=label)
            if tokens and None not in tokens.values():
                counts = {key.removesuffix("_tokens"): int(total or 0) for key, total in tokens.items()}
                self.recorder.tokens(self.run, **counts)
            self.recorder.finish(self.run, ending.status, reason=unknown, note=" ".join(notes) or None)

    def _variables(self, run: RecordedRun, number: int) -> dict[str, str]:
        prompt = self.folder.prompt(number)
        values = {name: run.row[name] for name in ("run", "experiment", "model", "effort")}
        values |= {"study": self.recorder.root, "step": prompt.step, "kind": prompt.kind, "turn": number}
        return {f"BENCHPUB_{name.upper()}": str(value or "") for name, value in values.items()}

    def _exit(self, number: int) -> CommandExit:
        if ending := read_exit(turn := self.folder.turn(number)):
            return ending
        message = f"Run {self.run} has a turn that `benchpub run` did not make, or whose files are lost."
        fix = "End the run with `benchpub record finish`."
        raise StudyError.at("foreign-turn", Place(self._study_path(turn)), message, fix)

    def _reply(self, number: int) -> Reply:
        return Reply((self.folder.turn(number) / "stdout").read_bytes())

    def _totals(self, run: RecordedRun, key: str) -> list[Decimal | None]:
        return running_totals(self.agent, key, [self._reply(n + 1) for n in range(len(run.turns))])

    def _seconds_left(self, turns: int) -> float:
        """Return how much of the run's time limit is left after this many turns."""
        used = sum(self._exit(number + 1).seconds for number in range(turns))
        return (self.setup.limits.run_seconds or float("inf")) - used

    def _study_path(self, path: Path) -> str:
        return path.relative_to(self.recorder.root).as_posix()
