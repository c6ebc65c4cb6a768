"""Files that invite a silent misreading, with the right values worked by hand."""

import bz2
import gzip
import json
import lzma
import random
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.corpus import records, splits
from cooc.corpus.compression import zstd
from cooc.corpus.formats import delimited, joiner
from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.preview import preview
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import survey
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests.corpus.samples import BY_FORMAT, parquet
from tests.corpus.test_formats import EXPECTED, read, words
from tests.harness import ROOT, run, write


def texts_in_splits(path, split_bytes, **options):
    settings = ReadSettings(**options)
    (file,) = survey([LocalPath(str(path))], settings, print)
    parts = [part for split in splits.splits_of(file, split_bytes) for part in splits.read_split(split, settings)]
    return [text for part in parts for text in part.texts.to_pylist()]


def conllu(*rows):
    return "".join(f"{n}\t{form}\t{lemma}" + "\t_" * 7 + "\n" for n, (form, lemma) in enumerate(rows, 1)) + "\n"


def vertical(*rows, before=""):
    return before + "<text>\n<s>\n" + "".join("\t".join(row.split()) + "\n" for row in rows) + "</s>\n</text>\n"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("love ❤\ufe0f tea\nlove ❤\ufe0ftea", {}, "love tea love tea"),
        ("葛\U000e0100城 \u0301tea", {"tokenizer": "letters"}, "葛 城 tea"),
        ("葛\U000e0100城 \u0301tea", {}, "葛城 tea"),
        ("co\ufb00ee coffee \ufb01ne", {}, "coffee coffee fine"),
        ("co\ufb00ee ❤\ufe0f", {"tokenizer": "whitespace"}, "coffee ❤"),
        ("choco\u00ad\nlate", {"document": "paragraph"}, "chocolate"),
        ("choco\u00ad \r\n  late", {"document": "file", "sentences": "line"}, "chocolate"),
        ("choco\u00ad\n\nlate", {"document": "file"}, "choco late"),
        ('{"text": "choco\\u00ad\\nlate"}', {}, "chocolate"),
        ("ILIK ılık İYİ iyi I\u0307yi", {"turkish": True}, "ılık ılık iyi iyi iyi"),
        ("ILIK", {}, "ilik"),
        ("a b\n\ufeffa b\ufeffa", {"tokenizer": "whitespace"}, "a b a b a"),
    ],
)
def test_characters_that_are_not_what_they_seem(tmp_path, text, options, expected):
    assert words(read(write(tmp_path / "c", text), **options)) == expected.split()


@pytest.mark.parametrize("name", [name for name in BY_FORMAT if name not in ("mediawiki", "tei")])
def test_files_with_byte_order_marks_joined_by_cat(tmp_path, monkeypatch, name):
    path = write(tmp_path / "joined", BY_FORMAT[name].replace("\n", "\r\n").encode("utf-8-sig") * 3)
    assert read(path) == EXPECTED * 3
    whole = texts_in_splits(path, 10**6)
    for size in (1, 2, 50):
        monkeypatch.setattr(splits, "READ_BYTES", size)
        assert texts_in_splits(path, 13 * size) == whole


@pytest.mark.timeout(30)
def test_a_million_marks_are_skipped_at_once(tmp_path):
    tally = Counter()
    assert words(read(write(tmp_path / "c", "one a" + "\u0301\u0323" * 1_000_000 + " two"), tally)) == ["one", "two"]
    assert tally["overlong_tokens_skipped"] == 1


@pytest.mark.parametrize(
    "layout", [conllu, lambda *rows: vertical(*(f"{form} X {lemma}" for form, lemma in rows))], ids=["conllu", "vrt"]
)
def test_a_taggers_tokens_stay_tokens(tmp_path, layout):
    rows = [
        ("kirjakauppa", "kirja#kauppa"),
        ("Sie", "Sie|sie|sie"),
        (",", ","),
        ("7", "[number]-m"),
        ("E-mail", "e-mail"),
    ]
    path = write(tmp_path / "c", layout(*rows, ("U.S.", "U.S."), ("3.14", "3.14")))
    assert words(read(path, lemma=True)) == ["kirja#kauppa", "sie|sie|sie", "[number]-m", "e-mail", "u.s.", "3.14"]
    assert words(read(path)) == ["kirjakauppa", "sie", "7", "e-mail", "u.s.", "3.14"]
    assert words(read(path, tokenizer="unicode"))[3:5] == ["e", "mail"]
    assert words(read(path, tokenizer="whitespace"))[2] == ","


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            vertical("Dogs N dog-n", "12 C @card@", "Blorgs N <unknown>", "ran V run-v", ". P .", "far R far-r"),
            {"lemma": True},
            [[["dog", "12", "blorgs", "run", "far"]]],
        ),
        (vertical("Dogs N dog-n", "12 C @card@-m"), {"lemma": True}, [[["dog", "12"]]]),
        (vertical("Farmers Farmers farmer NOUN"), {"lemma": True}, [[["farmer"]]]),
        *[
            (
                vertical("1 Cats cat", "2 ran run", before="<!-- #vrt positional-attributes: ref word lemma -->\n"),
                options,
                [[row]],
            )
            for options, row in (({}, ["cats", "ran"]), ({"lemma": True}, ["cat", "run"]))
        ],
        (vertical("1 Cats cat", "2 ran run"), {"word_column": 2}, [[["cats", "ran"]]]),
        ("<speech>\na\tX\n</speech>\n<speech>\nb\tX\n</speech>\n", {"document_element": "speech"}, [[["a"]], [["b"]]]),
        ("<text>\nNew York\tN\n" + "is\tV\n.\tP\n" * 5 + "</text>\n", {}, [[["new_york", "is"], *[["is"]] * 4]]),
        *[
            ("# global.columns = ID UPOS FORM LEMMA\n1\tNOUN\tCats\tcat\n2\tVERB\tran\trun\n\n", options, [[row]])
            for options, row in (({}, ["cats", "ran"]), ({"lemma": True}, ["cat", "run"]))
        ],
        ("# global.columns = FORM NE\nRome\tLOC\n\nfell\tO\n", {}, [[["rome"], ["fell"]]]),
    ],
)
def test_tagged_layouts(tmp_path, content, options, expected):
    assert read(write(tmp_path / "c", content), **options) == expected


@pytest.mark.parametrize(
    ("content", "options", "way_out"),
    [
        (vertical("1 Cats cat", "2 ran run"), {}, "word_column"),
        (vertical("Farmerz Farmers farmer", "ranne ran run"), {"lemma": True}, "Columns 2 and 3.*lemma_column"),
        (vertical("a b", before="<!-- #vrt positional-attributes: word pos -->\n"), {"lemma": True}, "lemma_column"),
        ("# global.columns = ID FORM\n1\ta\n\n# global.columns = FORM ID\n2\t1\n", {}, "other columns half-way"),
    ],
)
def test_a_layout_that_could_mean_two_things_names_its_option(tmp_path, content, options, way_out):
    with pytest.raises(CoocError, match=way_out):
        read(write(tmp_path / "c", content), **options)


def test_the_document_limit_counts_a_taggers_tokens_and_not_its_columns(tmp_path, monkeypatch):
    path = write(tmp_path / "c", conllu(("a", "a"), ("b", "b")) * 1000)
    monkeypatch.setattr(splits, "READ_BYTES", 100)
    for module in (records, joiner):
        monkeypatch.setattr(module, "MAX_DOCUMENT_BYTES", 6000)
    assert read(path) == [[["a", "b"]] * 1000]
    monkeypatch.setattr(joiner, "MAX_DOCUMENT_BYTES", 4000)
    with pytest.raises(CoocError, match="# newdoc"):
        read(path)


@pytest.mark.parametrize("sign", ["_delta_log/0.json", ".hoodie/x", "_spark_metadata/0", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("given_as", ["", "data", "data/*.parquet"])
def test_a_managed_folder_is_refused_with_the_way_through(tmp_path, sign, given_as):
    write(tmp_path / sign, "{}")
    write(tmp_path / "data/dead.parquet", parquet())
    with pytest.raises(CoocError, match=r"cooc\.count\(spark\.read"):
        read(tmp_path / given_as)
    if not sign.startswith("_spark"):
        with pytest.raises(CoocError, match="Give it as `table`"):
            read(tmp_path / given_as)
    assert read(tmp_path / "data/dead.parquet") == EXPECTED


def test_a_file_in_mid_copy_is_passed_over(tmp_path):
    notices = []
    for name in ("metadata/whole.txt", "part.txt._COPYING_", "b.txt.crdownload"):
        write(tmp_path / name, name[0])
    assert words(read(tmp_path, notices=notices)) == ["m"]
    assert "b.txt.crdownload" in notices[0]
    assert words(read(tmp_path / "part.txt._COPYING_")) == ["p"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('id,text\n1,"she said \\"hot tea\\" twice"\n', {}, ["she said hot tea twice"]),
        ('id,text\n1,"5\\""\n2,"a \\", b\nc"\n3,"\\"d\\""\n', {}, ["5", "a b c", "d"]),
        ('id,text\n1,"C:\\new\\"\n2,"a ""b"""\n', {}, ["c new", "a b"]),
        ("Details,,,Values\nid,a,b,text\n1,,,tea\n", {}, ["tea"]),
        ("Details,,,Values\n\nid,a,b,post\n1,,,tea\n", {"text_column": "post"}, ["tea"]),
        ("sep=;\nid;text\n1;tea\n", {}, ["tea"]),
    ],
)
def test_csv_as_other_programs_write_it(tmp_path, monkeypatch, content, options, expected):
    for size in (10**6, 1):
        monkeypatch.setattr(splits, "READ_BYTES", size)
        assert [" ".join(words([one])) for one in read(write(tmp_path / "a.csv", content), **options)] == expected


def test_a_redirect_that_wikiextractor_left_is_tallied(tmp_path):
    write(
        tmp_path / "a",
        '<doc id="1" title="A &amp; B">\nA &amp; B\n\n</doc>\n<doc id="2" title="C">\nC\n\nText\n</doc>\n',
    )
    write(tmp_path / "b", json.dumps({"url": "?curid=1", "title": "D", "text": "D\n\n"}))
    tally = Counter()
    assert (words(read(tmp_path, tally)), tally["redirects_skipped"]) == (["c", "text"], 2)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("about {{formatnum:420}} goats", "about 420 goats"),
        ("{{convert|5|km|mi|abbr=on}} or {{Convert|5|to|10|kg|0}}", "5 km or 5 to 10 kg"),
        ("{{lang|fr|[[Eau|l'eau]]|italic=no}} {{lang-de|Wasser}}", "l'eau Wasser"),
        ("{{nowrap|1=a {{convert|2|m}}{{cn}}}} {{language list|x}} [[b|{{nowrap|c}}]]", "a 2 m c"),
    ],
)
def test_templates_that_show_text(markup, text):
    assert plain_text(markup, frozenset()).split() == text.split()


@given(
    st.lists(
        st.sampled_from("{{ }} [[ ]] | : \n{| \n|} <ref> </ref> <!-- --> <br/> '' nowrap lang é \x01 \x02 ]".split(" "))
    )
)
def test_any_markup_leaves_no_mark_behind(parts):
    assert not {"\x01", "\x02"} & set(plain_text("".join(parts), frozenset()))


PACKERS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zstd": zstd.compress}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
@pytest.mark.parametrize("split_bytes", [10**6, 40])
def test_padding_between_and_after_streams(tmp_path, pack, split_bytes):
    path = write(tmp_path / "c", pack(b"a\nb\n") + bytes(4) + pack(b"") + pack(b"c\n") + bytes(8))
    assert b"".join(texts_in_splits(path, split_bytes)) == b"a\nb\nc\n"


@pytest.mark.parametrize(("name", "split_bytes"), [("gzip", 10**6), ("xz", 10**6), ("bzip2", 10**6), ("bzip2", 200)])
def test_damage_anywhere_in_a_compressed_file_loses_no_text_in_silence(tmp_path, name, split_bytes):
    lines = [f"line {n}\n".encode() for n in range(30)]
    streams = [PACKERS[name](b"".join(lines[at : at + 10])) for at in (0, 10, 20)]
    stored, rng, refused = b"".join(streams), random.Random(0), 0
    for at in range(8, len(stored)):
        flipped = stored[:at] + bytes([stored[at] ^ 1 << rng.randrange(8)]) + stored[at + 1 :]
        is_between_streams = at in (len(streams[0]), len(stored) - len(streams[2]))
        for damaged in [flipped] if is_between_streams else [flipped, stored[:at]]:
            try:
                assert texts_in_splits(write(tmp_path / "c", damaged), split_bytes) == lines
            except CoocError:
                refused += 1
    assert refused > len(stored)


@pytest.mark.parametrize("lead", [0, 100_000])
def test_one_rule_for_a_declared_encoding_whatever_the_start_holds(tmp_path, lead):
    for name, encoding in (("a", "utf-8"), ("b", "cp1252")):
        write(tmp_path / name, ("." * lead + "\ncafé").encode(encoding))
    assert words(read(tmp_path, encoding="cp1252")) == ["café", "café"]


def test_a_quoted_cell_beyond_the_limit_gets_the_limits_message(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_DOCUMENT_BYTES", 5000)
    monkeypatch.setattr(splits, "READ_BYTES", 100)
    cell = 'a ""b""\n' * 500
    assert len(words(read(write(tmp_path / "a.csv", "id,text\n" + f'1,"{cell}"\n' * 3)))) == 3000
    with pytest.raises(CoocError, match="which is the limit"):
        read(write(tmp_path / "a.csv", f'id,text\n1,"{cell * 2}"\n'))


@pytest.mark.slow
@pytest.mark.timeout(120)
@pytest.mark.parametrize(
    ("name", "start", "filling"),
    [
        ("a.csv", 'id,text\n1,"', 'a ""b"" c\n'),
        ("a.jsonl", '{"text": "', "a b "),
        ("a.txt", "", "a b "),
        ("a.json", '[{"text": "', "a b "),
        ("a.html", "<html><p>", "a b " * 200 + "<br>"),
        ("a.xml", "<TEI><text><body>", "<p>" + "a b " * 200 + "</p>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n", "a b\n"),
        ("a.wet", "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 3000000000\r\n\r\n", "a b\n"),
        ("a.txt", "", "tea_NN is_VBZ "),
        ("a.xml", "<mediawiki><page>", "a b\n"),
        ("a.vrt", "<text>\n<s>\n", "a" * 99 + "\tX\n"),
    ],
)
def test_a_document_of_3_gb_is_refused_in_little_memory(tmp_path, name, start, filling):
    path = write(
        tmp_path / f"{name}.zst",
        zstd.compress(start.encode()) + zstd.compress(filling.encode() * (10**7 // len(filling))) * 300,
    )
    script = "import resource, sys; from cooc.cli.main import main; main(sys.argv[1:]); "
    script += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0] if sys.platform == 'linux' else 0)"
    outcome = run(sys.executable, "-c", script, "inspect", path, cwd=ROOT)
    assert "more than 256 MiB, which is the limit" in outcome.err
    assert int(outcome.out.split()[-1]) < 800_000  # KiB


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        (BY_FORMAT["jsonl"], {"id": 1}),
        (BY_FORMAT["csv"], {"id": "0"}),
        (parquet(), {"id": 0}),
        (BY_FORMAT["vrt"], {"id": "d"}),
        (BY_FORMAT["conllu"], {"id": "d"}),
        (BY_FORMAT["wikiextractor"], {"id": "1", "url": "?curid=1", "title": "T"}),
        (BY_FORMAT["mediawiki"], {"id": None, "title": "T"}),
    ],
    ids=lambda _: "",
)
def test_a_document_carries_its_source_and_its_fields(tmp_path, content, fields):
    (file,) = survey([LocalPath(str(write(tmp_path / "c", content)))], ReadSettings(), print)
    assert next(preview(file, ReadSettings(), Counter())).fields == fields
    assert {part.source.name for part in splits.read_split(splits.FileSplit(file, 0), ReadSettings())} == {
        str(tmp_path / "c")
    }


def test_a_cell_that_reads_text_is_no_header(tmp_path):
    path = write(tmp_path / "a.csv", "id,type,message\n1,text,hello there\n2,image,nice cat\n")
    with pytest.raises(CoocError, match="message"):
        texts_in_splits(path, 1000)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('1\t"Hello\n\n2\tmiddle\n\n3\tthe end"\n', ['"Hello', "middle", 'the end"']),
        ('1\t"first\n\tindented\nthird"\n2\tplain\n', ["first\n\tindented\nthird", "plain"]),
    ],
)
def test_an_open_quote_in_tsv_swallows_no_rows(tmp_path, rows, expected):
    assert texts_in_splits(write(tmp_path / "a.tsv", "id\ttext\n" + rows), 1000) == list(map(str.encode, expected))


def test_one_text_file_among_many_tagged_ones_is_noticed(tmp_path):
    for number in range(101):
        write(tmp_path / f"d{number:03}.conllu", conllu(("cats", "cat")))
    write(tmp_path / "notes.txt", "some notes\n")
    notices = []
    survey([LocalPath(str(tmp_path))], ReadSettings(), notices.append)
    assert "Tagged files are counted with other text" in notices[0]


def test_a_word_column_is_refused_for_conllu(tmp_path):
    with pytest.raises(CoocError, match="need vertical files"):
        texts_in_splits(write(tmp_path / "a.conllu", conllu(("cats", "cat"))), 1000, word_column=3)
