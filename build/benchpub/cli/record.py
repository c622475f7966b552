"""Defines `record`, whose commands each make one call of a `Recorder`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from benchpub.cli.arguments import STUDY_FOLDER

if TYPE_CHECKING:
    from benchpub.recording.recorder import Recorder

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
# These repeat types of study/values.py, which is too slow to import for `--help`.
_KINDS = ("build", "planned", "correction", "clarification", "self-review")
_ENDINGS = ("completed", "failed", "unfinished", "no-response", "omitted")
_HINTS = ("none", "symptom", "location", "solution")


def _recorder(ctx: click.Context, param: click.Parameter, study: Path) -> "Recorder":
    from benchpub.recording.recorder import Recorder

    return Recorder(study)


def _columns(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if faulty := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"Write {faulty[0]!r} as COLUMN=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


_run = click.argument("run")
_study = click.option(
    "--study",
    "recorder",
    default=".",
    type=STUDY_FOLDER,
    callback=_recorder,
    help="The study's folder. Default: the current one.",
)
_effort = click.option("--effort", help="The reasoning effort.")
_cohort = click.option("--cohort", help="Its cohort within the experiment.")
_set = click.option(
    "--set",
    "columns",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_columns,
    help="Another column of the runs table, such as repeats=a1.",
)
_step = click.option("--step", help="The step that it belongs to. Default: the run's current one.")


@click.group("record")
def command() -> None:
    """Record a run while it is made.

    Each command writes to the study's tables, or is refused with exit status 1 and writes nothing.

    \b
    Example:
      benchpub record start a1 --experiment shop --model acme-1
      benchpub record prompt a1 build prompt.txt
      benchpub record idle a1
      benchpub record verdicts a1 scorecard.csv
      benchpub record cost a1 281
      benchpub record finish a1
    """


@command.command()
@_run
@click.option("--experiment", required=True, help="The experiment that it belongs to.")
@click.option("--model", required=True, help="The model, with its version.")
@_effort
@_cohort
@_set
@_study
def register(recorder: "Recorder", run: str, **given: Any) -> None:
    """Add a run that is yet to be made, as pending."""
    recorder.register(run, **given)
    click.echo(f"Registered {run}.")


@command.command()
@_run
@click.option("--experiment", help="The experiment that it belongs to. A new run needs it.")
@click.option("--model", help="The model, with its version. A new run needs it.")
@_effort
@_cohort
@_set
@_study
def start(recorder: "Recorder", run: str, **given: Any) -> None:
    """Start a new or a registered run.

    Until it is finished, a build publishes no measurement of it.
    """
    recorder.start(run, **given)
    click.echo(f"Started {run}.")


@command.command()
@_run
@click.argument("kind", metavar="KIND", type=click.Choice(_KINDS))
@click.argument("file", type=_FILE)
@click.option("--step", help="Default: the next step for a planned prompt, and else the current one.")
@click.option("--issues", type=click.IntRange(0), metavar="N", help="How many separate issues it raises.")
@_study
def prompt(recorder: "Recorder", run: str, **given: Any) -> None:
    """Record and seal a prompt, just before you send it.

    KIND is build, planned, correction, clarification or self-review. A prompt that would breach the protocol
    is refused, with the amendment that would allow it.
    """
    turn = recorder.prompt(run, **given)
    step = f" in step {turn['step']}" if turn["step"] else ""
    click.echo(f"Recorded turn {turn['seq']} of {run}{step} (words: {turn['words']:,}). Send it now.")


@command.command()
@_run
@_study
def idle(recorder: "Recorder", run: str) -> None:
    """Record that the agent has just ended its turn."""
    click.echo(f"Turn {recorder.idle(run)['seq']} of {run} has ended.")


@command.command()
@_run
@click.argument("amount")
@click.option("--first", is_flag=True, help="This is the cost at the first assessment.")
@_step
@click.option("--label", help="What has just happened. It is published.")
@_study
def cost(recorder: "Recorder", run: str, amount: str, **given: Any) -> None:
    """Record all that the run has cost so far."""
    marked = ", at the first assessment" if recorder.cost(run, amount, **given)["assessment"] else ""
    click.echo(f"Recorded {amount} as the cost of {run} so far{marked}.")


@command.command()
@_run
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@_study
def scorecard(recorder: "Recorder", run: str, file: Path | None) -> None:
    """Print a blank scorecard, or write it to a new FILE."""
    text = recorder.scorecard(run)
    if file is None:
        click.echo(text, nl=False)
        return
    if file.exists():
        raise click.ClickException(f"{file} exists, and may hold verdicts. Name a new file.")
    with file.open("xb") as new:
        new.write(text.encode())
    click.echo(f"Wrote {file}. Fill in each verdict: pass, fail, blocked or untested.")


@command.command()
@_run
@click.argument("source", metavar="FILE", type=_FILE)
@click.option("--first", is_flag=True, help="This is the first assessment, before any guidance.")
@_step
@click.option("--hint", type=click.Choice(_HINTS), help="How much the model had been told.")
@_study
def verdicts(recorder: "Recorder", run: str, **given: Any) -> None:
    """Record verdicts from a scorecard or a JUnit report.

    A scorecard is a CSV with the columns check and verdict. A row whose verdict is empty is not recorded.
    """
    rows = recorder.verdicts(run, **given)
    passes = sum(row["verdict"] == "pass" for row in rows)
    click.echo(f"Recorded the {rows[0]['assessment']} assessment of {run}: {passes:,} of {len(rows):,} pass.")


@command.command()
@_run
@click.argument("file", type=_FILE)
@click.option("--public", is_flag=True, help="Also publish a copy, which goes through the privacy checks.")
@click.option("--check", help="The check that it is evidence for. Default: the whole run.")
@_study
def attach(recorder: "Recorder", run: str, **given: Any) -> None:
    """Seal a file as evidence, and keep a private copy."""
    from benchpub.reading.seals import EVIDENCE_FOLDER, SEAL_IN_NAME

    row = recorder.attach(run, **given)
    copy = min((recorder.root / EVIDENCE_FOLDER).glob(f"{row['seal'][:SEAL_IN_NAME]}*"))
    click.echo(f"Sealed as {row['seal']}.")
    if row["salt"]:
        click.echo("It is too long to guess, so anyone to whom you give the file can check it.")
    else:
        click.echo(f"The copy to hand over, under this name, is {EVIDENCE_FOLDER}/{copy.name}")
    if row.get("public_file"):
        click.echo(f"A build publishes {row['public_file']}, so look through it.")


@command.command()
@_run
@click.option("--status", type=click.Choice(_ENDINGS), default="completed", help="Default: completed.")
@click.option("--reason", help="Why its cost or result is unknown. It is published.")
@_study
def finish(recorder: "Recorder", run: str, status: Any, reason: str | None) -> None:
    """End a run, so that a build publishes it."""
    with recorder.together():
        recorder.finish(run, status, reason=reason)
        lacks = recorder.recorded(run).lacks
    click.echo(f"Finished {run} as {status}." + (f" It lacks {'; '.join(lacks)}." if lacks else ""))
