"""Makes a study's pending runs in their registered order, and resumes one that was interrupted."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchpub.reading.redact.terms import make_private_folder
from benchpub.recording.loop.folders import RunFolder
from benchpub.recording.loop.one_run import RunLoop
from benchpub.recording.loop.processes import exclusive_launcher
from benchpub.recording.loop.settings import RUN_FILE, RunSettings, read_run_settings, settings_problems
from benchpub.recording.recorder import Recorder
from benchpub.recording.status import RecordedRun
from benchpub.study.config import CONFIG_FILE
from benchpub.study.problems import Place, StudyError, did_you_mean, first_few


def make_runs(study: Path, report: Callable[[str], None]) -> Counter[str]:
    """Make the runs, telling `report` of each step, and return how many ended with each status."""
    recorder = Recorder(study)
    root, settings = recorder.root, read_run_settings(recorder.root)
    make_private_folder(root)
    ended: Counter[str] = Counter()
    with exclusive_launcher(root) as launcher:
        runs = _runs_to_make(recorder, settings, report)
        if faults := [fault for run in runs for fault in settings_problems(root, settings, run)]:
            raise StudyError(dict.fromkeys(faults))
        for position, run in enumerate(runs, 1):
            report_on_run = partial(_report_with_prefix, report, f"[{position}/{len(runs)}] {run.id}")
            agent, setup = settings.agent_of(run), settings.experiments[run.experiment.id]
            folder = RunFolder(root, run.id)
            assert agent
            if run.status == "pending":
                folder.create(root / setup.template if setup.template else None)
                recorder.start(run.id)
            else:
                report_on_run("resuming")
            ending = RunLoop(recorder, launcher, agent, setup, folder, run.id, report_on_run).finish()
            report_on_run(f"{ending.status}. {ending.reason or ''}".strip())
            ended[ending.status] += 1
    return ended


def _report_with_prefix(report: Callable[[str], None], prefix: str, text: str) -> None:
    report(f"{prefix}: {text}")


def _runs_to_make(
    recorder: Recorder, settings: RunSettings, report: Callable[[str], None]
) -> list[RecordedRun]:
    status = recorder.status()
    known = {run.experiment.id for run in status.runs}
    for name in settings.experiments:
        if name not in known and known - settings.experiments.keys():
            fix = did_you_mean(name, known - settings.experiments.keys())
            report(f"No run is registered for the experiment {name} in {RUN_FILE}. {fix or ''}".strip())
    if status.unregistered:
        message = f"The protocol's order names runs that have no row: {first_few(status.unregistered, 5)}."
        raise StudyError.at("unknown-run", Place(CONFIG_FILE), message, "Register them as pending.")
    chosen = []
    for run in status.runs:
        if run.status not in ("pending", "running"):
            continue
        if run.experiment.id not in settings.experiments:
            report(f"Run {run.id} is left as it is, since {RUN_FILE} lacks its experiment.")
        elif run.status == "running" and not RunFolder(recorder.root, run.id).path.exists():
            report(f"Run {run.id} is left as it is, since `benchpub run` did not start it here.")
        else:
            chosen.append(run)
    return chosen
