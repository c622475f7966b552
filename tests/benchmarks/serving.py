"""Time from saving a page to `benchpub serve` showing it, beside a cold build of the same study.

python tests/benchmarks/serving.py STUDY
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

BENCHPUB = [sys.executable, "-m", "benchpub"]
# Some saves fall within the whole build that the save before them started.
PAUSES = (0.3, 1.2, 1.6, 2.0, 0.3, 2.5, 4.0)


def cold_build(study, out):
    start = time.perf_counter()
    subprocess.run([*BENCHPUB, "build", study, "--out", out], check=True, capture_output=True)
    return time.perf_counter() - start


def saves(page, client):
    client.get("notes.html").raise_for_status()
    for number, pause in enumerate(PAUSES):
        time.sleep(pause)
        start = time.perf_counter()
        page.write_text(f"# Notes\n\nDraft-{number}.\n")
        while f"Draft-{number}" not in client.get("notes.html").text:
            time.sleep(0.01)
        yield time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        study, page = Path(folder, "study"), Path(folder, "study/site_src/notes.md")
        shutil.copytree(Path(sys.argv[1], "data"), study / "data")
        page.parent.mkdir()
        page.write_text("# Notes\n")
        cold = min(cold_build(study, Path(folder, f"site-{number}")) for number in range(2))
        command = [*BENCHPUB, "serve", study, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                (url,) = re.findall(r"http://\S+", server.stdout.readline())
                with httpx.Client(base_url=url, trust_env=False, timeout=None) as client:
                    times = list(saves(page, client))
            finally:
                server.terminate()
    print(f"cold build     {cold:.2f} s")
    for name, seconds in (("median save", statistics.median(times)), ("slowest save", max(times))):
        print(f"{name:14} {seconds:.2f} s, {seconds / cold:.3f} of the cold build")


if __name__ == "__main__":
    main()
