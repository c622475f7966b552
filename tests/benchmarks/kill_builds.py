"""Kill builds at random moments, and check that each leaves the old site or the new one, whole.

python tests/benchmarks/kill_builds.py [--kills 100] [--runs 200] [--seed 1]
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchpub.integrity.verify import verify


def write_study(root, runs, cost):
    (root / "data").mkdir(parents=True)
    (root / "data/study.yml").write_text("format: 1\nunit: credits\n")
    rows = [f"r{cost}-{number},app,Model {number % 5},{cost + number}\n" for number in range(runs)]
    (root / "data/runs.csv").write_text("".join(["run,experiment,model,cost\n", *rows]))
    return root


def start(study, site):
    command = [sys.executable, "-m", "benchpub", "build", study, "--out", site]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    )


def wait_for_staging(build, site):
    """Until then, the build has written nothing that a kill could spoil."""
    before = set(site.parent.glob(".*-stage-*"))
    while build.poll() is None and not set(site.parent.glob(".*-stage-*")) - before:
        time.sleep(0.001)


def build_whole(study, site):
    """Return the site's manifest, and for how long the build had a staging folder."""
    build = start(study, site)
    wait_for_staging(build, site)
    began = time.perf_counter()
    while build.poll() is None and any(site.parent.glob(".*-stage-*")):
        time.sleep(0.001)
    staging = time.perf_counter() - began
    assert build.wait() == 0, "the build failed"
    assert [path.name for path in site.parent.iterdir()] == [site.name], "the build left litter"
    return (site / "manifest.json").read_bytes(), staging


def kill_builds(folder, kills, runs, seed):
    """Two studies take turns, so that the old site and the new one always differ."""
    site, chance, outcomes = folder / "out/site", random.Random(seed), Counter()
    studies = [write_study(folder / f"study-{cost}", runs, cost) for cost in (100, 200)]
    manifests, durations = zip(*(build_whole(study, site) for study in studies), strict=True)
    current = 1
    while outcomes.total() < kills:
        build = start(studies[1 - current], site)
        wait_for_staging(build, site)
        # Denser towards the end, where the swap is.
        time.sleep(chance.triangular(0, 1.2, 1) * min(durations))
        with suppress(ProcessLookupError):
            os.killpg(build.pid, signal.SIGKILL)
        assert build.wait() in (0, -signal.SIGKILL), "the build failed"
        assert verify(site).ok, "the site is mixed"
        previous, current = current, manifests.index((site / "manifest.json").read_bytes())
        if build.returncode:
            outcomes["old site" if current == previous else "new site"] += 1
    build_whole(studies[0], site)
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as folder:
        outcomes = kill_builds(Path(folder), **vars(parser.parse_args()))
    print(f"{outcomes.total()} builds killed; each left a whole site: {dict(outcomes)}")


if __name__ == "__main__":
    main()
