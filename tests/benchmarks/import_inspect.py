"""Time `benchpub import inspect` against Inspect's own read_eval_log, on logs of 10,000 samples.

    uv run --with inspect-ai python tests/benchmarks/import_inspect.py [SAMPLES]

Inspect writes the logs, from copies of one sample that it ran on its mock model. benchpub is timed as a whole
command, and Inspect both as a whole process and for the call alone.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import match

REPEATS = 3
TARGET = 2
PEER = """
import sys, time
from inspect_ai.log import read_eval_log
start = time.perf_counter()
log = read_eval_log(sys.argv[1])
print(time.perf_counter() - start, len(log.samples))
"""


def make_log(folder, count):
    output = ModelOutput.from_content("mockllm", "The answer is 4")
    output.usage = ModelUsage(input_tokens=12, output_tokens=5, total_tokens=17)
    task = Task(dataset=[Sample(input="What is 2 + 2?", target="4")], scorer=match(), name="sums")
    model = get_model("mockllm/model", custom_outputs=[output])
    (log,) = eval(task, model=model, log_dir=str(folder / "seed"), display="none")
    log.samples = [log.samples[0].model_copy(update={"id": number + 1}) for number in range(count)]
    log.eval.dataset.sample_ids = [sample.id for sample in log.samples]
    return log


def timed(*command):
    start = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, output


def compare(path, count):
    study = path.with_name("study")
    ours, whole, call = [], [], []
    for _ in range(REPEATS):
        shutil.rmtree(study, ignore_errors=True)
        ours.append(timed(shutil.which("benchpub"), "import", "inspect", path, "--into", study)[0])
        seconds, output = timed(sys.executable, "-c", PEER, path)
        whole.append(seconds)
        call.append(float(output.split()[0]))
        with (study / "data/verdicts.csv").open() as file:
            assert (
                sum(row["verdict"] == "pass" for row in csv.DictReader(file))
                == int(output.split()[1])
                == count
            )
    ours, whole, call = min(ours), min(whole), min(call)
    print(f"{path.suffix}, {path.stat().st_size / 1e6:.0f} MB: benchpub {ours:.2f} s;", end=" ")
    print(
        f"Inspect's process {whole:.2f} s ({whole / ours:.1f}x), its call {call:.2f} s ({call / ours:.1f}x)"
    )
    return call / ours >= TARGET


def main(count=10_000):
    with tempfile.TemporaryDirectory() as folder:
        log = make_log(Path(folder), count)
        paths = [Path(folder, name) for name in ("log.eval", "log.json")]
        for path in paths:
            write_eval_log(log, path)
        met = [compare(path, count) for path in paths]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
