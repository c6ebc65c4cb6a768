"""Fields, tags and ready-made tokens, as `cooc lines` and `cooc inspect` see them without Spark."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.harness import write

TABLE = [["file", "party", "speaker"], ["a.txt", "d", "Müller, A."], ["b", "r", "007"]]
SAVED = {
    "clean": b'file,party,speaker\na.txt,d,"M\xc3\xbcller, A."\nb,r,007\n',
    "excel": "\ufeffsep=;\r\nSpeeches;;\r\nfile;party;speaker\r\na.txt ;d;Müller, A.\r\nb;r;007\r\n;;\r\n".encode(),
    "windows": "speaker\tfile\tparty\r\nMüller, A.\tc\\a.txt\td\r\n007\tb.txt\tr\r\n".encode("cp1252"),
    "unicode text": "\n".join(map("\t".join, TABLE)).encode("utf-16"),
}


def nodes(cooc, *arguments):
    return [row["right"].strip() for row in cooc.json("lines", "--word", "tea", *arguments)]


def shown_words(cooc, *arguments):
    return [line.strip() for line in cooc("inspect", *arguments).out.splitlines() if line.startswith("    ")]


@pytest.mark.parametrize("saved", SAVED)
def test_metadata_as_spreadsheets_save_it(cooc, saved):
    for name in "abc":
        write(f"c/{name}.txt", f"tea {name}")
    options = ["c", "--metadata", write("files.csv", SAVED[saved]), "--where"]
    found = [nodes(cooc, *options, where) for where in ('speaker="Müller, A."', "speaker=007", "party=\\N")]
    assert found == [["a"], ["b"], ["c"]]
    assert "speaker has 007" in cooc.refuses("lines", "--word", "tea", *options, "speaker=7")


def test_a_cell_of_the_metadata_may_hold_a_line_break(cooc):
    for name in "ab":
        write(f"c/{name}.txt", f"tea {name}")
    options = ["c", "--metadata", write("files.csv", 'file,note,year\na,"one\ntwo",1990\nb,,2000\n'), "--where"]
    assert nodes(cooc, *options, "year=1990") == ["a"]
    write("files.csv", 'file,note,year\na,"one,1990\nb,,2000\n')
    assert "line 2: a quote is not closed" in cooc.refuses("lines", "--word", "tea", *options, "year=1")


def test_fields_of_paths_partitions_and_records(cooc):
    for folder, word, day in (
        ("kind=a%2Fb", "one", "2020-09-30"),
        ("kind=__HIVE_DEFAULT_PARTITION__", "two", "2020-10-01"),
    ):
        write(f"c/{folder}/{len(folder)}_x.jsonl", f'{{"text": "tea {word}", "day": "{day}"}}')
    assert nodes(cooc, "c", "--where", "kind=a/b") == ["one"]
    assert nodes(cooc, "c", "--where", "day=2020-10..2021") == nodes(cooc, "c", "--where", "kind=\\N") == ["two"]
    assert nodes(cooc, "c", "--path-pattern", r"(?P<size>\d+)_x", "--where", "size=9..11") == ["one"]
    assert "Fields for --group-by: file, kind, day." in cooc("inspect", "c").out
    assert "fits none of the files" in cooc.refuses("inspect", "c", "--path-pattern", "(?P<x>zzz)")
    assert "The first have file, kind, day" in cooc.refuses("lines", "c", "--word", "tea", "--where", "dya=1")


def test_values_that_look_like_something_else(cooc):
    for name in "ab":
        write(f"c/{name}.txt", f"tea {name}")
    write("files.csv", 'file,title,by,part\na.txt,Speech # 1,Smith,1.1\nb.txt,Other,"Smith, J",1.10\n')
    options = ["c", "--metadata", "files.csv", "--where"]
    assert nodes(cooc, *options, "part=1.1") == nodes(cooc, *options, "by=Smith") == ["a"]
    assert 'by="Smith, J"' in cooc.refuses("lines", "--word", "tea", *options, "by=Smith, J")
    assert "2020-06-30" in cooc.refuses("lines", "--word", "tea", *options, "part=1/1/2020..6/30/2020")


def test_tags_keep_their_case_and_punctuation_has_none(cooc):
    write("a.vrt", "<text>\n<s>\nHot\tJJ\thot\nteas\tNNS\ttea\nand/or\tCC\tand/or\n.\tSENT\t.\n</s>\n</text>\n")
    assert shown_words(cooc, "a.vrt", "--tags") == ["hot/JJ teas/NNS and/or/CC"]
    assert shown_words(cooc, "a.vrt", "--tags", "--lemma") == ["hot/JJ tea/NNS and/or/CC"]
    words = [("1-2", "Del", "_"), ("1", "De", "ADP"), ("2", "el", "DET"), ("3", "té", "NOUN")]
    write("a.conllu", "".join(f"{n}\t{form}\t_\t{tag}" + "\t_" * 6 + "\n" for n, form, tag in words))
    assert shown_words(cooc, "a.conllu", "--tags") == ["de/ADP el/DET té/NOUN"]
    assert "--tags needs vertical" in cooc.refuses("inspect", write("a.txt", "tea"), "--tags")


@pytest.mark.parametrize(
    "saved",
    [
        "Whole Milk,rolls/buns \n",
        '\ufeff"Whole  Milk", rolls/buns,,\r\n,,,\r\n',
        "Whole Milk;rolls/buns;\r\n",
        "Whole Milk\trolls/buns",
    ],
)
def test_baskets_are_trimmed_and_lowered_but_never_split(cooc, saved):
    shown = cooc("inspect", write("b.csv", saved), "--format", "baskets").out
    assert "2 tokens" in shown and "    whole milk rolls/buns\n" in shown


def test_lists_of_strings_are_tokens(cooc):
    pq.write_table(pa.table({"tokens": [None, [], [" New York", None, "", "U.S.\n"]]}), "a.parquet")
    write("a.jsonl", '{"tokens": [" New York", null, "", "U.S.\\n"]}')
    for file in ("a.parquet", "a.jsonl"):
        assert "2 tokens, 1 sentences\n    new york u.s.\n" in cooc("inspect", file).out
