"""Variants of the formats, as other programs write them. The right words are worked out by hand."""

import json

import pyarrow as pa
import pytest

import cooc as api
from cooc.corpus import splits
from cooc.errors import CoocError
from tests.corpus.samples import columnar
from tests.corpus.test_framing import fields, sentences
from tests.corpus.test_tables import baskets_in
from tests.harness import write

TWO = ["green tea", "hot milk"]


@pytest.mark.parametrize(
    "content",
    [
        '"V1","V2"\n"tea","whole milk"\n"figs",NA\n',
        '"","V1","V2"\n"1","tea","whole milk"\n"2","figs",NA\n',
        '"V1","V2"\n"1","tea","whole milk"\n"2","figs",NA\n',
        "tea,whole milk,NA\nfigs,NA,NA\n",
        "Item(s),Item 1,Item 2\n2,tea,whole milk\n1,figs,\n",
        ",order_id,item1,item2\n0,7,tea,whole milk\n1,8,figs,\n",
        '"items"\n"{tea,whole milk}"\n"{figs}"\n',
        '"","items"\n"1","{tea,whole milk}"\n"2","{figs}"\n',
        "{tea,whole milk}\n{figs}\n",
        ",order_id,tea,whole milk,figs\n0,101,1,1,0\n1,102,0,0,1\n",
        "tea,whole milk,figs,order_id\n1,1,0,101\n0,0,1,102\n",
    ],
)
def test_what_frames_baskets_is_no_item(tmp_path, content):
    assert baskets_in(write(tmp_path / "a.csv", content)) == [{"tea", "whole milk"}, {"figs"}]


def test_items_that_look_like_framing_stay_items(tmp_path):
    assert baskets_in(write(tmp_path / "a.csv", '"V1","V2"\n"NA",NA\n')) == [{"na"}]
    assert baskets_in(write(tmp_path / "a.csv", "tea,ticket\n1,0\n1,1\n")) == [{"tea"}, {"tea", "ticket"}]


@pytest.mark.parametrize(
    ("content", "header", "expected"),
    [
        ("1,101\n1,102\n2,101\n", "basket,item", [{"101", "102"}, {"101"}]),
        ("1,2\n1,3\n2,1\n2,3\n", "basket,item", [{"2", "3"}, {"1", "3"}]),
        ("tea,1\nmilk,1\ntea,2\n", "item,basket", [{"tea", "milk"}, {"tea"}]),
        ("ann,tea\nann,milk\nbob,tea\nbob,jam\n", "basket,item", [{"tea", "milk"}, {"tea", "jam"}]),
    ],
)
def test_a_header_settles_the_shape_of_baskets(tmp_path, content, header, expected):
    with pytest.raises(CoocError, match=r"'basket' and 'item'.*'item1', 'item2'"):
        baskets_in(write(tmp_path / "a.csv", content))
    assert baskets_in(write(tmp_path / "a.csv", f"{header}\n{content}")) == expected
    by_line = [set(line.split(",")) for line in content.split()]
    assert baskets_in(write(tmp_path / "a.csv", f"item1,item2\n{content}")) == by_line


@pytest.mark.parametrize("item", ["tea", "101"])
def test_ids_in_the_second_column_of_an_unknown_header_are_refused(tmp_path, item):
    with pytest.raises(CoocError, match="'basket' and 'item'"):
        baskets_in(write(tmp_path / "a.csv", f"Artikel,Bon\n{item},1\n102,1\n{item},2\n"))


def test_long_baskets_have_the_fields_that_their_lines_share(tmp_path):
    path = write(tmp_path / "a.csv", "id,basket,item,year,price\n7,1,tea,2020,3\n8,1,milk,2020,4\n9,2,tea,2021,3\n")
    options = {"format": "baskets", "engine": "process"}
    counting = {"all_pairs": True, "min_count": 1, **options}
    counts = api.count(path, group_by="year", **counting)
    assert [counts.where(year=year).totals["tokens"] for year in (2020, 2021)] == [2, 1]
    assert api.count(path, where="year=2020", **counting).totals["tokens"] == 2
    assert len(api.Corpus(path, **options).lines("tea")) == 2
    assert len(api.Corpus(path, **options).lines("tea", where="year=2021")) == 1
    with pytest.raises(CoocError, match="price"):
        api.count(path, group_by="price", **counting)
    with pytest.raises(CoocError, match="price"):
        api.Corpus(path, **options).lines("tea", where="price=3")
    write(path, "basket,item,year\n" + "1,tea,2020\n" * 3000 + "1,milk,2021\n")
    with pytest.raises(CoocError, match="both '2020' and '2021' as the year of basket '1'"):
        api.count(path, group_by="year", **counting)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    ("value", "column"),
    [
        ({"text": TWO, "year": [1990, 2000]}, None),
        ({"review": TWO}, "review"),
        ({"tokens": [["green", "tea"], ["hot", "milk"]]}, None),
        ({"columns": ["text", "year"], "index": [0, 1], "data": [[TWO[0], 1990], [TWO[1], 2000]]}, None),
        ({"train": [{"text": TWO[0]}], "test": [{"text": TWO[1]}]}, None),
        ({"train": [{"review": TWO[0]}], "test": [{"review": TWO[1]}]}, "review"),
        ({"a.txt": TWO[0], "b.txt": TWO[1]}, None),
        ([{"content": {"rendered": f"<p>{text}</p>"}} for text in TWO], "content.rendered"),
        ({"content": "of May", "tweets": [{"text": text} for text in TWO]}, "text"),
    ],
)
def test_json_in_other_shapes(tmp_path, value, column, indent):
    assert sentences(write(tmp_path / "a.json", json.dumps(value, indent=indent)), text_column=column) == TWO


def test_the_fields_of_wrapped_json(tmp_path):
    assert fields(write(tmp_path / "a.json", json.dumps({"text": TWO, "n": [1, 2]}))) == [{"n": 1}, {"n": 2}]
    path = write(tmp_path / "a.json", json.dumps({"train": [{"text": "a"}], "test": [{"text": "b"}]}))
    assert fields(path) == [{"part": "train"}, {"part": "test"}]


def test_columns_on_a_line_that_is_longer_than_the_head(tmp_path):
    path = write(tmp_path / "a.json", json.dumps({"text": [text + " " * 3_000_000 for text in TWO]}))
    assert sentences(path) == TWO


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"content": "of May", "tweets": [{"text": "tea"}]}, "text_column='text'.*text_column='content'"),
        ([["green tea", 1990]], "orient='records'"),
        ([{"content": {"rendered": "tea"}}], "'content.rendered'"),
        ({"Ann": "green tea", "Bob": "hot milk"}, "save them as an array"),
    ],
)
def test_json_that_is_in_doubt_is_refused(tmp_path, value, message):
    with pytest.raises(CoocError, match=message):
        sentences(write(tmp_path / "a.json", json.dumps(value)))


def test_other_xml_keeps_all_its_text(tmp_path):
    content = """<?xml version="1.0"?><!-- <html> --><rss><title a=">">green
    t<b>ea</b></title><style>caf&#233;</style><body><![CDATA[<p>hot milk</p>]]></body></rss>"""
    assert sentences(write(tmp_path / "a.xml", content), format="html") == ["green tea / café / hot milk"]


CUE = "1\n00:00:00,000 --> 00:00:00,900\ngreen tea\n\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<body style="display:none">green <b style="color:red; DISPLAY: none">secret</b> tea'),
        ("a.html", '<p style="visibility:hidden">secret</p><p style="display:block">green tea'),
        ("a.sub", "[INFORMATION]\n[TITLE]Film\n[END INFORMATION]\n[SUBTITLE]\n00:00:01.00,00:00:02.00\ngreen[br]tea\n"),
        *(("a.srt", CUE + "2\n00:00:01,000 --> 00:00:02,000"[:end]) for end in (1, 4, 9, 17, 21)),
        ("a.xml", "<TEI><text><body><forename>Green</forename><surname>T</surname>ea</body></text></TEI>"),
    ],
)
def test_only_the_words_count(tmp_path, name, content):
    assert sentences(write(tmp_path / name, content)) == ["green tea"]


@pytest.mark.parametrize(
    "content",
    [
        "Green/JJ/green teas/NNS/tea 1/2/CD/1/2 ././.",
        "Green|green|ADJ teas|tea|NOUN 1/2|1/2|NUM",
        "Green_JJ_green teas_NNS_tea 1/2_CD_<unknown>",
        "Green|green|ADJ|Pos teas|tea|NOUN|Plur 1/2|1/2|NUM|Card",
    ],
)
def test_tokens_with_a_tag_and_a_lemma(tmp_path, content):
    path = write(tmp_path / "a.txt", content + "\n" + " ".join(content.split()[:2] * 10))
    assert (sentences(path)[0], sentences(path, lemma=True)[0]) == ("green teas 1/2", "green tea 1/2")
    assert sentences(path, tags=True)[0].split()[1] in ("teas/NNS", "teas/NOUN")


def test_line_references_are_no_words(tmp_path):
    path = write(tmp_path / "a.txt", "A01 0010 The_AT green_JJ\nA01 0020 tea_NN1 boils_VVZ\n")
    with pytest.raises(CoocError, match="document='file'"):
        sentences(path)
    assert sentences(path, document="file") == ["the green tea boils"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "id,text\n1,Green/JJ tea/NN\n"), ("a.jsonl", '{"text": "Green/JJ tea/NN"}')]
)
def test_tagged_text_in_a_table_is_refused(tmp_path, name, content):
    with pytest.raises(CoocError, match="tokenizer='whitespace'"):
        sentences(write(tmp_path / name, content))
    assert sentences(tmp_path / name, tokenizer="whitespace") == ["green/jj tea/nn"]


def test_a_short_first_row_is_not_taken_for_a_header(tmp_path):
    rows = "spam\tGreen tea\nham\tHot milk\n"
    assert sentences(write(tmp_path / "a.tsv", "ham\tOk\n" + rows), text_column="2") == ["ok", *TWO]
    path = write(tmp_path / "a.tsv", "other\tOk\n" + rows)
    with pytest.raises(CoocError, match="text_column='Ok'"):
        sentences(path, text_column="2")
    assert sentences(path, text_column="Ok") == TWO


def test_feather_1_is_refused_by_its_name(tmp_path):
    with pytest.raises(CoocError, match="Save it as Feather 2"):
        sentences(write(tmp_path / "a.feather", b"FEA1\0\0\0\0tea"))


SMALL_PRINT = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK TEA ***\n\n"


@pytest.mark.parametrize("start", [SMALL_PRINT, START, f"{SMALL_PRINT}Title\n\n{START}"])
def test_a_book_loses_its_licence_wherever_it_is_kept(tmp_path, start):
    book = f"The Project Gutenberg Etext\n\n{start}Green tea\n\nEnd of Project Gutenberg Etext\n\n" + "licence " * 1500
    saved = {
        "a.txt": book,
        "a.jsonl": json.dumps({"text": book}),
        "a.csv": f'text\n"{book}"\n',
        "a.arrow": columnar("arrow", pa.table({"text": [None, book]})),
    }
    for name, content in saved.items():
        assert sentences(write(tmp_path / name, content)) == ["green tea"]


def test_small_print_below_a_book_does_not_hide_it(tmp_path):
    assert sentences(write(tmp_path / "a.txt", f"Green tea\n\n{SMALL_PRINT}"))[0] == "green tea"


@pytest.mark.parametrize("size", [1, 2, 3, 1000])
def test_a_doubled_return_ends_one_line(tmp_path, monkeypatch, size):
    monkeypatch.setattr(splits, "READ_BYTES", size)
    path = write(tmp_path / "a.txt", b"green\r\r\ntea\r\r\n\r\r\nhot\r\r\nmilk\r\r\n")
    assert sentences(path, document="paragraph") == TWO
