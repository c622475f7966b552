"""Time each command on an input, and on one ten times its size. The larger may take twelve times as long.

uv run tests/benchmarks/scaling.py [CASE...]
"""

import csv
import json
import random
import sys
import tempfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from PIL import Image, ImageDraw
from timing import BENCHPUB, seconds

LIMIT = 12
BUILD = [*BENCHPUB, "build"]


def write_table(path, rows):
    if path.suffix in (".csv", ".tsv"):
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if path.suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(rows)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in (rows[0], *(row.values() for row in rows)):
            sheet.append(list(row))
        book.save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif path.suffix == ".yml":
        path.write_text(yaml.dump(rows, Dumper=yaml.CSafeDumper))
    else:
        path.write_text(json.dumps(rows) if path.suffix == ".json" else "\n".join(map(json.dumps, rows)))


def study(root, runs=200, settings=10, experiments=1, checks=20, suffix="csv", detail=None, **keys):
    rng = random.Random(7)
    (root / "data").mkdir()
    listed = [{"id": f"app-{n}", **keys} for n in range(experiments)]
    (root / "data/study.yml").write_text(json.dumps({"format": 1, "unit": "USD", "experiments": listed}))
    rows = [
        {
            "run": f"r{n}",
            "experiment": f"app-{n % experiments}",
            "model": f"Model {n // experiments % settings}",
        }
        | ({} if detail else {"cost": rng.randint(1, 99_999) / 1000})
        for n in range(runs)
    ]
    verdicts = [
        {"run": row["run"], "check": f"task-{n}", "verdict": rng.choice(["pass", "pass", "fail"]), **more}
        for row in rows
        for n in range(checks)
        for more in (detail(rng) if detail else [{}])
    ]
    write_table(root / f"data/runs.{suffix}", rows)
    write_table(root / f"data/verdicts.{suffix}", verdicts)
    return BUILD


def trials_with_costs(rng):
    return [{"trial": trial, "cost": rng.random()} for trial in (1, 2)]


def screenshots(root, count):
    (root / "assets").mkdir()
    for n in range(count):
        image = Image.new("RGB", (640, 400), "white")
        ImageDraw.Draw(image).text((20, 20), f"Dashboard {n}", "black", font_size=24)
        image.save(root / f"assets/{n}.png")
    shots = [
        {"file": f"assets/{n}.png", "scene": f"scene-{n // 10}", "setting": f"Model {n % 10}"}
        for n in range(count)
    ]
    return study(root, showcase={"screenshots": shots})


def terms(root, count):
    rng = random.Random(7)
    study(root, runs=2000)
    (root / "data/private").mkdir()
    words = ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(7, 14))) for _ in range(count))
    (root / "data/private/terms.txt").write_text("\n".join(words))
    return BUILD


def figures(root, count):
    (root / "site_src").mkdir()
    calls = (f'{{{{ mean_cost("app-{n % 20}", "main", "Model {n // 20}") }}}}' for n in range(count))
    (root / "site_src/figures.md").write_text("# Figures\n\n" + "\n\n".join(calls))
    return study(root, runs=2000, settings=100, experiments=20)


def on_site(*arguments):
    def prepare(root, runs):
        seconds(study(root, runs=runs, experiments=runs // 250), root)
        return [*BENCHPUB, *arguments]

    return prepare


def on_study(*command):
    return lambda root, runs: study(root, runs=runs, experiments=runs // 250) and command


def on_table(*arguments):
    def prepare(root, runs):
        rng = random.Random(7)
        rows = [
            {"Model": f"M{n % 40}", "Cost (USD)": rng.randint(1, 999) / 100, "Score": n % 97}
            for n in range(runs)
        ]
        write_table(root / "results.csv", rows)
        return [*BENCHPUB, *arguments]

    return prepare


CASES = {
    "settings": (2000, lambda root, n: study(root, runs=n, settings=n)),
    "gated-settings": (
        2000,
        lambda root, n: study(root, runs=n, settings=n, rubrics=[{"id": "core", "gate": {"min_passed": 9}}]),
    ),
    "experiments": (500, lambda root, n: study(root, runs=10 * n, experiments=n)),
    "one-cohort": (20_000, lambda root, n: study(root, runs=n)),
    "task-costs": (
        2000,
        lambda root, n: study(root, runs=30, settings=30, checks=n, detail=trials_with_costs),
    ),
    "screenshots": (500, screenshots),
    "terms": (10_000, terms),
    "figures": (2000, figures),
    **{
        suffix: (
            5000,
            lambda root, n, suffix=suffix: study(root, runs=n, experiments=n // 250, suffix=suffix),
        )
        for suffix in ("csv", "tsv", "json", "jsonl", "yml", "xlsx", "parquet")
    },
    "check": (5000, on_study(*BENCHPUB, "check")),
    "freeze": (5000, on_study(*BENCHPUB, "freeze")),
    "api-load": (5000, on_study(sys.executable, "-c", "import benchpub; benchpub.load()")),
    "api-build": (5000, on_study(sys.executable, "-c", "import benchpub; benchpub.build()")),
    "rebuild": (5000, on_site("build")),
    "verify": (5000, on_site("verify", "site")),
    "recompute": (5000, on_site("verify", "site", "--recompute")),
    "diff": (5000, on_site("diff", "site", "site")),
    "build-table": (5000, on_table("build", "results.csv")),
    "import-table": (5000, on_table("import", "table", "results.csv", "--into", "study")),
}


def main():
    too_slow = False
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or CASES:
            size, prepare = CASES[name]
            roots = {n: Path(tempfile.mkdtemp(dir=scratch)) for n in (size // 10, size)}
            small, large = (seconds(prepare(root, n), root) for n, root in roots.items())
            print(
                f"{name:15} {size // 10:6,}: {small:6.2f} s {size:7,}: {large:6.2f} s {large / small:5.1f}x"
            )
            too_slow |= large > LIMIT * small
    sys.exit(too_slow)


if __name__ == "__main__":
    main()
