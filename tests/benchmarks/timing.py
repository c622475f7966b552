"""Wall time and memory of whole commands, for the benchmarks."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

BENCHPUB = [sys.executable, "-m", "benchpub"]


def seconds(command, cwd=None):
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def peak_megabytes(command):
    """Of the process and its workers together, with shared pages counted once. Linux only."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(OSError, StopIteration):
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            peak = max(peak, sum(map(_kilobytes, [process.pid, *workers])))
        time.sleep(0.05)
    return peak // 1024


def _kilobytes(pid):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
