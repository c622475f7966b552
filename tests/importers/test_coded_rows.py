from decimal import Decimal

import numpy as np

from benchpub.importers.merge.coded import CodedRows
from benchpub.reading.grouping import group_rows


def test_rows_come_back_as_they_were_written():
    rows = [{"a": 1, "b": None}, {"a": True}, {"a": Decimal("1.0")}, {"a": Decimal("1.00"), "b": "x"}]
    assert repr(list(CodedRows.of(rows))) == repr(rows)


def test_joined_tables_keep_their_own_columns():
    first, second = [{"run": "a", "cost": None}], [{"run": "b", "note": "n"}, {"run": "a"}]
    assert list(CodedRows.joined([first, [], second])) == first + second


def test_texts_come_in_the_order_of_the_rows_that_are_left():
    rows = CodedRows.of([{"a": "gone", "b": "y"}, {"a": "z", "b": "y"}, {"a": "x", "b": 2}])
    assert rows.take(np.array([1, 2])).texts() == [("a", "z"), ("b", "y"), ("a", "x")]


def test_rows_count_as_one_when_redaction_makes_them_equal():
    rows = CodedRows.of([{"run": "a"}, {"run": "b", "trial": None}, {"run": "c", "trial": 1}])
    redacted = rows.with_texts(lambda column, text: "[person]")
    assert redacted.repeats(["run", "trial", "step"]) == {("[person]", None, None): 2}


def test_rows_stay_apart_where_their_combined_key_would_overflow():
    columns = [np.array([0, 1, 0]), *[np.array([0, 0, 1])] * 70]
    groups, firsts = group_rows(columns, 3)
    assert groups.tolist() == firsts.tolist() == [0, 1, 2]
