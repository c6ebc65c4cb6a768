import pyarrow as pa
import pytest

from cooc.jobs.evaluate.scores import ScoreTable

MANIFEST = {"totals": {}, "delta": 0.9, "measures": ["pmi"], "settings": {"spans": [5, 10, 20]}}


@pytest.mark.parametrize(
    ("spans", "expected"),
    [([None], {None: [0, 1]}), ([10], {10: [0, 1]}), ([20, 5], {5: [2, 3], 20: [0, 1]})],
    ids=["baskets", "one span", "two spans"],
)
def test_the_spans_are_those_of_the_table_itself(spans, expected):
    rows = pa.table(
        {
            "x": ["tea", "cat"] * len(spans),
            "y": ["cup", "dog"] * len(spans),
            "span": pa.array([span for span in spans for _ in range(2)], pa.int64()),
            "pmi": pa.array(range(2 * len(spans)), pa.float64()),
        }
    )
    table = ScoreTable(rows, MANIFEST)
    pairs = table.find([("tea", "cup"), ("cat", "dog")])
    found = [(setting.span, table.scores(setting, pairs).tolist()) for setting in table.settings("pmi")]
    assert found == list(expected.items())
