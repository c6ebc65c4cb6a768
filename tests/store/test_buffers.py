import numpy as np
import pyarrow as pa
import pytest

from cooc.store.buffers import column_of, column_of_strings, doubles

WITH_NULLS = [None, 1, 2, None, 4, 5, 6, 7, None, 9, 1 << 40]


@pytest.mark.parametrize("values", [WITH_NULLS, [1, 2, 3, 4], [None] * 4, []])
@pytest.mark.parametrize("start", [0, 3])
def test_a_null_count_becomes_nan(values, start):
    expected = [np.nan if value is None else value for value in values[start:]]
    np.testing.assert_array_equal(doubles(pa.array(values, pa.int64())[start:]), expected)


def test_arrays_become_the_columns_that_pyarrow_would_make():
    every_other = np.arange(20)[::2]
    is_null = every_other % 3 == 0
    assert column_of(every_other, is_null).equals(pa.array(every_other, mask=is_null))
    assert column_of(np.array([0.5, -np.inf])).equals(pa.array([0.5, -np.inf]))
    assert column_of_strings(["tea", "", "café"]).equals(pa.array(["tea", "", "café"]))
