import numpy as np
import pyarrow as pa
import pytest

from benchpub.reading.cells.marks import bare_names
from benchpub.reading.cells.number_column import ANY_MEASURE
from benchpub.reading.cells.reader import CellReader
from benchpub.reading.formats.sheet import make_sheet
from benchpub.study.config import StudyConfig
from benchpub.study.problems import Problems
from benchpub.study.tables import INPUT_TABLES

COST = INPUT_TABLES["runs"].columns["cost"]
TOKENS = INPUT_TABLES["runs"].columns["input_tokens"]
POINTS = INPUT_TABLES["scores"].columns["points"]


def declared(unit):
    config = StudyConfig(measures=[{"id": "latency", "unit": unit}])
    return INPUT_TABLES["runs"].with_declared(config).columns["latency"]


def typed(header, cells, column=ANY_MEASURE, units=(), uncertain=True):
    sheet = make_sheet("t.csv", [header], [pa.array(cells)], np.arange(len(cells)) + 2)
    reader = CellReader(
        sheet, {header: column}, problems := Problems(), units, uncertain=[header] * uncertain
    )
    return reader.read(header), "\n".join(map(str, problems))


@pytest.mark.parametrize(
    "cell",
    [
        *("**61.2**", "__61.2__", "*61.2*", "<b>61.2</b>", "<u>**61.2**</u>", "`61.2`", r"\textbf{61.2}"),
        *("[61.2](https://example.com/a_(1))", "🥇 61.2", "**61.2** 🏆", "61.2*", "**61.2***", "61.2†"),
        *("61.2¹", "61.2<sup>2</sup>", "61.2[^3]", "61.2 [a]", "61.2&nbsp;"),
    ],
)
def test_marks_around_a_number_do_not_change_it(cell):
    column, said = typed("Score", [cell, "**-**"], POINTS)
    assert (column.values.to_pylist(), said) == ([61.2, None], "")


@pytest.mark.parametrize(
    ("header", "cells", "column", "values", "unit"),
    [
        ("Size", ["1.2k", "3.4M", "7B", "900", "2 million"], ANY_MEASURE, [1200, 3.4e6, 7e9, 900, 2e6], None),
        ("Params (B)", ["7", "7B", "350M"], ANY_MEASURE, [7, 7, 0.35], None),
        ("mAP (M)", ["40.5"], ANY_MEASURE, [40.5], None),
        ("Latency", ["990 ms", "1.1 s"], ANY_MEASURE, [990, 1100], "ms"),
        ("Time", ["3m 20s", "1:02:03", "2:03", "4m", "1h5m"], ANY_MEASURE, [200, 3723, 123, 240, 3900], "s"),
        ("Time (h:mm)", ["2:03"], ANY_MEASURE, [7380], "s"),
        ("Latency (s)", ["990 ms", "1.1"], ANY_MEASURE, [0.99, 1.1], "s"),
        ("Error", ["3 m", "4"], ANY_MEASURE, [3, 4], "m"),
        ("Speed (tokens/s)", ["45"], ANY_MEASURE, [45], None),
        ("Speed", ["45 tok/s"], ANY_MEASURE, [45], "tok/s"),
        ("latency", ["990 ms", "1.1", "2 min"], declared("seconds"), [0.99, 1.1, 120], "seconds"),
        ("Latency (ms)", ["990", "2 s"], declared("s"), [0.99, 2], "s"),
        ("latency", ["300K", "4"], declared("K"), [300, 4], "K"),
        ("Cost", ["A$45", "AU$ 3", "$4 AUD"], COST, [45, 3, 4], "AUD"),
        ("Cost (CA$)", ["45", "$3"], COST, [45, 3], "CAD"),
        ("Cost in thousands USD", ["4.5", "1.2"], COST, [4500, 1200], "USD"),
        ("Cost ($k)", ["4.5", "$1.2k"], COST, [4500, 1200], "USD"),
        ("Cost (USD m)", ["4.5"], COST, [4.5e6], "USD"),
        ("Cost ($/M tokens)", ["4.5"], COST, [4.5], "USD"),
        ("Cost per thousand pages", ["4.5"], COST, [4.5], None),
        ("Input tokens (k)", ["1.5", "2M"], TOKENS, [1500, 2_000_000], None),
    ],
)
def test_a_column_is_brought_to_one_unit(header, cells, column, values, unit):
    found, said = typed(header, cells, column)
    assert (found.values.to_pylist(), found.unit, said) == (values, unit, "")


def test_costs_stay_in_thousands_where_the_study_counts_in_thousands():
    assert typed("Cost (k$)", ["4.5"], COST, ["thousand USD"])[0].values.to_pylist() == [4.5]


@pytest.mark.parametrize(
    ("cells", "column", "cause"),
    [
        (["(61.2)", "70"], POINTS, "is in brackets"),
        (["(61.2%)"], ANY_MEASURE, "is in brackets"),
        (["10³"], ANY_MEASURE, "not a number"),
        (["61.2 (0.4)"], POINTS, "not a number"),
        (["61.2 [70, 80]"], POINTS, "does not hold its value"),
        (["2:03"], ANY_MEASURE, "or hours and minutes"),
        (["5", "990 ms", "1.1 s"], ANY_MEASURE, "has no unit"),
        (["512 B", "2 KB"], ANY_MEASURE, "mixes bytes"),
        (["3 GB"], declared("s"), "is counted in s"),
        (["3 s"], declared("m"), "is counted in m"),
        (["A$3", "US$1", "US$2"], COST, "is in AUD"),
    ],
)
def test_a_doubtful_cell_is_named(cells, column, cause):
    said = typed("x", cells, column)[1]
    assert said.startswith(f'error: t.csv:2, column x: "{cells[0]}"')
    assert cause in said


def test_a_value_keeps_its_error_or_interval():
    cells = [
        "**61.2** ± 0.40",
        "61.2 (+1.1/-0.9)",
        "61.2% (-0.9, +1.1)",
        "61.2 [60.3, 62.3]",
        "61.2 (±1%)",
        "50",
    ]
    column, said = typed("Score", cells, POINTS)
    assert (column.values.to_pylist(), said) == ([61.2] * 5 + [50], "")
    assert column.margin.values.to_pylist() == [0.4, None, None, None, 1, None]
    assert column.margin.decimals[0] == 2
    assert column.low.values.to_pylist() == [None, 60.3, 60.3, 60.3, None, None]
    assert column.high.values.to_pylist() == [None, 62.3, 62.3, 62.3, None, None]
    times = typed("Time", ["1.1 s ± 20 ms", "12 ± 3 ms", "2 ± 0.5 s"])[0]
    assert (times.values.to_pylist(), times.margin.values.to_pylist()) == ([1100, 12, 2000], [20, 3, 500])


def test_an_error_is_refused_where_nothing_would_keep_it():
    assert "holds more than one number" in typed("points", ["61.2 ± 0.4"], POINTS, uncertain=False)[1]


def test_names_lose_their_marks_unless_a_footnote_tells_two_apart():
    names = {
        "🥇 **[Alpha](https://example.com)**": "Alpha",
        "Beta-2†": "Beta-2",
        "Gamma*": "Gamma",
        "🥈": "2",
    }
    names |= {name: name for name in ("Delta", "Delta*", "RRT*", "R²", "__init__", "2*3*4", "a<b>c", "✅")}
    assert bare_names(pa.array(names)).to_pylist() == list(names.values())
