"""The kernels that cut text into cells, against Python's own ways to do that."""

import csv
import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.kernels.arrays import padded
from cooc.kernels.cells import find_cells
from cooc.kernels.delimited import cut_records

LONG = "x" * 59  # with a few more bytes, a cell reaches across the end of a mask
cells = st.lists(st.sampled_from(["a", "é", " ", ",", "\t", '"', "\\", "\n", LONG]), max_size=6).map("".join)


def records_in(text, delimiter=",", width=2, is_last=True):
    cut = cut_records(text.encode(), delimiter, width, is_last)
    found = [cell.decode() for cell in cut.cells.to_pylist()]
    return [found[first:after] for first, after in pairwise(cut.first_cells)], text.encode()[cut.starts[-1] :].decode()


@given(
    st.lists(st.lists(cells, min_size=3, max_size=3), max_size=5), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
)
def test_what_python_writes_as_csv_is_read_back(rows, quoting):
    written = io.StringIO()
    csv.writer(written, lineterminator="\n", quoting=quoting).writerows(rows)
    assert records_in(written.getvalue(), width=3) == (rows, "")


@pytest.mark.parametrize(
    ("text", "delimiter", "records"),
    [
        ('1,"a \\"b\\" c"\n2,"d ""e"" f"', ",", [["1", 'a "b" c'], ["2", 'd "e" f']]),
        ('1,"a\\"\n', ",", [["1", "a\\"]]),
        ('1,"never closed\n2,b\n', ",", [[], ["2", "b"]]),
        ('1,"a"b\n\n2,"c",d\n', ",", [[], [""], ["2", "c", "d"]]),
        ('1\t"a\n2\tb"\n', "\t", [["1", '"a'], ["2", 'b"']]),
        ('1\t"a\nb"\n', "\t", [["1", "a\nb"]]),
    ],
)
def test_each_record_has_its_own_way_with_quotes(text, delimiter, records):
    assert records_in(text, delimiter) == (records, "")


def test_a_record_whose_quote_may_yet_be_closed_is_left():
    assert records_in('1,a\n2,"b\nc\n', is_last=False) == ([["1", "a"]], '2,"b\nc\n')


@given(cells)
def test_lines_are_cut_at_their_tabs(text):
    data = f"{text}\n".encode()
    cell_starts, first_cells, line_starts = find_cells(padded(data), len(data))
    found = [data[start : after - 1] for start, after in pairwise(cell_starts)]
    lines = data.split(b"\n")[:-1]
    assert [data[start : after - 1] for start, after in pairwise(line_starts)] == lines
    assert [found[first:after] for first, after in pairwise(first_cells)] == [line.split(b"\t") for line in lines]
