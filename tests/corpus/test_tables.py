"""Records and baskets in the shapes that people have them in."""

import contextlib
import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.corpus import splits
from cooc.corpus.formats import baskets
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import CorpusFile
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests.corpus.samples import TEXTS, columnar
from tests.corpus.test_formats import EXPECTED, read
from tests.corpus.test_framing import fields, sentences
from tests.corpus.test_misreadings import texts_in_splits
from tests.harness import write

RECORDS = [{"id": "a", "text": "hot tea"}, {"id": "b", "text": "café"}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        RECORDS,
        ["hot tea", "café"],
        [["hot", "tea"], ["café"]],
        {"version": 1, "authors": [{"name": "Ann"}], "data": RECORDS},
        {"a": {"text": "hot tea"}, "b": {"text": "café"}},
        {"id": {"0": "a", "1": "b"}, "text": {"0": "hot tea", "1": "café"}},
    ],
    ids=["records", "texts", "tokens", "wrapped", "by id", "by column"],
)
def test_json_that_is_not_in_lines(tmp_path, value, indent):
    assert sentences(write(tmp_path / "a.json", json.dumps(value, indent=indent))) == ["hot tea", "café"]


def test_one_object_in_each_file(tmp_path):
    write(tmp_path / "a.json", json.dumps({"id": "a", "body": "hot tea" + " " * 100_000}, indent=1))
    write(tmp_path / "b.json", json.dumps(RECORDS[1], indent=1))
    assert (sentences(tmp_path), fields(tmp_path)) == (["hot tea", "café"], [{"id": "a"}, {"id": "b"}])


@given(
    st.lists(st.fixed_dictionaries({"text": st.text('aé😀"\\],'), "n": st.floats() | st.booleans()}), min_size=1),
    st.integers(1, 20),
    st.booleans(),
)
def test_an_array_is_the_same_wherever_its_chunks_end(tmp_path_factory, records, size, ensure_ascii):
    path = write(tmp_path_factory.getbasetemp() / "a.json", json.dumps(records, ensure_ascii=ensure_ascii))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "READ_BYTES", size)
        assert texts_in_splits(path, 10**6, keep_markup=True) == [record["text"].encode() for record in records]


def test_a_bad_record_in_an_array_can_be_skipped(tmp_path):
    path = write(tmp_path / "a.json", json.dumps([*RECORDS, 7, {"id": "c"}]))
    with pytest.raises(CoocError, match="skip_bad_records"):
        read(path)
    assert sentences(path, skip_bad_records=True) == ["hot tea", "café"]


@pytest.mark.parametrize("kind", ["arrow", "stream", "orc"])
def test_arrow_and_orc(tmp_path, kind):
    content = columnar(kind, pa.table({"id": range(len(TEXTS)), "text": TEXTS}))
    path = write(tmp_path / "table", content)
    assert read(path) == EXPECTED
    assert fields(path) == [{"id": number} for number in range(len(TEXTS))]
    assert [text if isinstance(text, str) else text.decode() for text in texts_in_splits(path, 1)] == TEXTS
    unexamined = splits.FileSplit(CorpusFile(LocalPath(str(path)).stat()), 0)
    assert sum(len(part.texts) for part in splits.read_split(unexamined, ReadSettings())) == len(TEXTS)
    tokens = write(tmp_path / "tokens", columnar(kind, pa.table({"tokens": [["a b"], None, ["c", "d"]]})))
    assert read(tokens) == [[["a b"]], [["c", "d"]]]
    with pytest.raises(CoocError, match="cannot be read as"):
        read(write(tmp_path / "cut", content[:-30]))
    for at in range(8, len(content), 37):
        with contextlib.suppress(CoocError):
            read(write(tmp_path / "damaged", content[:at] + b"\x7f" + content[at + 1 :]))


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.txt", '1\t"Hot" tea\n2\tMilk, cold, fresh\n', "2"),
        ("a.csv", '"3","x","Hot tea"\n"4","y","Milk, cold, fresh"\n', "3"),
        ("a.csv", "Hot tea;good\nMilk, cold, fresh;bad\n", "1"),
        ("a.csv", "id,post\n1,Hot tea\n2,Milk cold fresh\n", "2"),
        ("a.tsv", "label\treview\ngood\tHot tea\nbad\tMilk cold fresh\n", "2"),
        ("a.csv", "0,1\nx,Hot tea\ny,Milk cold fresh\n", "1"),
        ("a.csv", "id,2020\n1,Hot tea\n2,Milk cold fresh\n", "2020"),
    ],
)
def test_a_column_by_its_number(tmp_path, name, content, column):
    assert sentences(write(tmp_path / name, content), text_column=column) == ["hot tea", "milk cold fresh"]


def test_a_table_without_a_header_has_numbered_fields_and_is_refused_without_its_column(tmp_path):
    path = write(tmp_path / "a.txt", "1\tHot tea.\n2\tCold milk.\n")
    assert fields(path, text_column="2") == [{"1": "1"}, {"1": "2"}]
    for options in ({}, {"text_column": "3"}):
        with pytest.raises(CoocError, match="text_column"):
            read(path, **options)


def baskets_in(path, **options):
    return [set(items) for (items,) in read(path, format="baskets", **options)]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("tea,whole milk\ntea\nfigs,tea\n", {}),
        ("order_id,item\n1,tea\n1,whole milk\n2,tea\n3,figs\n3,tea\n", {}),
        ("Item;Price;InvoiceNo\ntea;1;A\ntea;1;B\nfigs;2;C\nwhole milk;1;A\ntea;1;C\n", {}),
        ("7\ttea\n7\twhole milk\n8\ttea\n9\tfigs\n9\ttea\n", {}),
        ("bon,ware\n7,tea\n7,whole milk\n8,tea\n9,figs\n9,tea\n", {}),
        ("basket,n,ware\na,1,tea\na,1,whole milk\nb,1,tea\nc,2,figs\nc,1,tea\n", {"text_column": "ware"}),
        ('id,items\n1,"tea, whole milk"\n2,tea\n3,"figs,tea"\n', {}),
        ("tea,whole milk,figs\n1,1,0\n1,0,0\n1,0,1\n", {}),
        (",tea,whole milk,figs\n0,True,True,False\n1,True,False,False\n2,True,False,True\n", {}),
        ('"tea","whole milk","figs"\n"1",TRUE,TRUE,FALSE\n"2",TRUE,FALSE,FALSE\n"3",TRUE,FALSE,TRUE\n', {}),
        ("order_id;tea;whole milk;figs\n11;2;1;0\n12;1;0;0\n13;3;0;1\n", {}),
        ("tea,whole milk,figs\n1.0,1e+00,0.00\n1.0,,0.0\n1.0,0.0,1.0\n", {}),
        ("1,tea,whole milk\n2,tea\n3,figs,tea\n", {}),
        ("Item 1,Item 2\ntea,whole milk\ntea,\nfigs,tea\n", {}),
    ],
)
def test_baskets_in_every_shape(tmp_path, content, options):
    assert baskets_in(write(tmp_path / "a.csv", content), **options) == [
        {"tea", "whole milk"},
        {"tea"},
        {"figs", "tea"},
    ]


@pytest.mark.parametrize("content", ["1,2\n1,3\n2,3\n", "0,1,2\n0,1\n1,2\n", "x,y\nx,t\ny,n\n", "i1,i2\ni1,i3\n"])
def test_items_that_are_numbers_or_letters_stay_items(tmp_path, content):
    assert baskets_in(write(tmp_path / "a.csv", content)) == [set(line.split(",")) for line in content.split()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Member_number,Date,itemDescription\n1,May,tea\n1,June,figs\n", "Call that column 'basket'"),
        ("1,tea,2\n1,figs,1\n2,tea,1\n", "Name those two columns"),
        ("Sales\ntea,figs,milk\n1,1,0\n0,0,1\n", "a column for each item"),
        ("tea,figs,milk,note\n1,1,0,a\n0,0,1,b\n", "a column for each item"),
        ("Sales\norder_id,item\n1,tea\n1,figs\n", "lines above its header"),
        ("order_id,item\n1,tea\n1,figs,ripe\n", "3 cells where there are 2"),
    ],
)
def test_baskets_that_are_in_doubt_are_refused(tmp_path, content, message):
    with pytest.raises(CoocError, match=message):
        baskets_in(write(tmp_path / "a.csv", content))


def test_many_long_baskets_must_be_sorted(tmp_path, monkeypatch):
    monkeypatch.setattr(baskets, "_MOST_HELD_ITEMS", 4)
    content = "order_id,item\n" + "".join(f"{n},tea\n{n},w{n}\n" for n in range(9))
    assert baskets_in(write(tmp_path / "a.csv", content)) == [{"tea", f"w{n}"} for n in range(9)]
    with pytest.raises(CoocError, match="Sort it by column 1"):
        baskets_in(write(tmp_path / "a.csv", content + "0,figs\n"))
