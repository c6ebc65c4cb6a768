"""What surrounds a text, or marks it up, is not counted. The right words are worked out by hand."""

import gzip
import json
from collections import Counter
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooc as api
from cooc.corpus import splits
from cooc.corpus.formats.loose_xml import attributes_of
from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.markup import texts_without_markup, without_markup
from cooc.corpus.preview import preview
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import survey, with_tokenizer
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests.corpus.samples import columnar, warc_record
from tests.corpus.test_formats import read, words
from tests.harness import write


def sentences(path, **options):
    """Returns each document as one text, with a slash between its sentences."""
    return [" / ".join(map(" ".join, document)) for document in read(path, **options)]


def fields(path, **options):
    settings = ReadSettings(**options)
    files = survey([LocalPath(str(path))], settings, print)
    return [dict(found.fields) for file in files for found in preview(file, with_tokenizer(settings, files), Counter())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("salt &amp; pepper<br />caf&eacute;", "salt & pepper\ncafé"),
        ("&#233;&#xE9;&amp;eacute; &amp;amp; a&nbsp b", "ééé & a\xa0 b"),
        ("&lt;b&gt;bold&lt;/b&gt;", "bold"),
        ("<P CLASS=x><a href='u?a=1&b=2' hidden>H</a>ot</p>", "\nHot\n"),
        ('a<!-- b -->c<script type="x">if (d < e) f()</script>g<img src="h>i"/>j', "a c g j"),
        (r"one\ntwo\r\n\tthree A:\nFour", "one\ntwo\nthree A:\nFour"),
    ],
)
def test_markup_is_removed(text, expected):
    assert without_markup(text.encode()).decode() == expected


@pytest.mark.parametrize(
    "text",
    [
        "<unk> and vector<int> <3",
        "a < b, a <b and c> d, i<a or b>3",
        "R&D; AT&T &notes; x?a=1&copy=2&amp=3",
        r"C:\new\names docs\src\new $\nu \neq \nabla$",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text.encode()).decode() == text


@given(st.lists(st.none() | st.lists(st.sampled_from("a &amp ; <b > < \\ n & <!-- -->".split())).map("".join)))
def test_the_search_for_markup_misses_no_text(texts):
    with mock.patch("cooc.corpus.markup._WINDOW_BYTES", 7):
        found = texts_without_markup(pa.array(["&lt;", *texts], pa.string())[1:]).cast(pa.binary()).to_pylist()
    assert [text or b"" for text in found] == [without_markup((text or "").encode()) for text in texts]


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", ["<!--", "<script>", '<a b="', "<a b=c ", "&amp", "<p ", "\\", " a='", "-{", "__a"])
def test_unclosed_markup_does_not_stall(piece):
    text = piece * 100_000
    assert without_markup(f"{text} end".encode()).endswith(b"end")
    assert plain_text(f"{text}\nend", frozenset()).endswith("end")
    assert len(attributes_of(text)) <= 1


SCRAPED = r"salt &amp; pepper<br />caf&eacute;\nbar"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", SCRAPED),
        ("a.csv", f"id,text\n1,{SCRAPED}\n"),
        ("a.jsonl", json.dumps({"text": SCRAPED})),
        ("a.json", json.dumps([SCRAPED])),
        ("a.arrow", columnar("arrow", pa.table({"text": [SCRAPED]}))),
        ("a.wet", warc_record("conversion", SCRAPED)),
    ],
    ids=lambda value: value[:7] if isinstance(value, str) else "",
)
def test_markup_is_no_word_unless_it_is_kept(tmp_path, name, content):
    path = write(tmp_path / name, content)
    assert words(read(path)) == ["salt", "pepper", "café", "bar"]
    assert words(read(path, keep_markup=True)) == ["salt", "amp", "pepper", "br", "caf", "eacute", "nbar"]


def test_texts_in_memory_and_their_lines_lose_their_markup_too():
    for keep_markup, tokens in ((False, 4), (True, 7)):
        corpus = api.Corpus([SCRAPED], keep_markup=keep_markup, engine="process")
        assert corpus.count(all_pairs=True, min_count=1).totals["tokens"] == tokens
        assert (len(corpus.lines("café")), len(corpus.lines("amp"))) == (not keep_markup, keep_markup)


def test_ready_made_tokens_are_left_alone(tmp_path):
    assert words(read(write(tmp_path / "a.jsonl", '{"tokens": ["<s>", "a&amp;b"]}'))) == ["<s>", "a&amp;b"]


SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>We met</i>
in

2
00:00:03,000 --> 00:00:04,000 X1:1 X2:9
[door slams]
1985

3
00:00:05,000 --> 00:00:06,000
<font color="red">at sea.</font>
- Yes &amp; no.
"""
VTT = """WEBVTT - a film
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start
<v Ann Lee>We <c.loud>met</c> in</v>

NOTE checked by
the editor

2
00:03.000 --> 00:04.000
1985 at sea. Yes &amp; no.
"""
ROLLING = "WEBVTT\n\n00:01.000 --> 00:02.000\nWe<00:01.500><c> met in</c>\n\n00:02.000 --> 00:03.000\nWe met in\n"
ROLLING += "1985<00:02.500><c> at sea. Yes, no.</c>\n"
ASS = "[Script Info]\nTitle: Film\n[Events]\nFormat: Layer, Start, End, Style, Name, ML, MR, MV, Effect, Text\n"
ASS += "Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\\i1}We met\\Nin 1985\n"
ASS += "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,unheard\n"
ASS += "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,at sea. Yes, no.\n"
MICRODVD = "{1}{1}25.0\n{10}{50}{y:i}We met|in 1985\n{60}{90}at sea. Yes, no.\n"
SBV = "0:00:01.000,0:00:02.000\nWe met in\n1985 at\n\n0:00:03.000,0:00:04.000\nsea. Yes, no.\n"


@pytest.mark.parametrize(
    "content",
    [SRT, SRT.replace("\n", "\r\n").encode("utf-16"), SRT.replace("\n", "\n\n"), VTT, ROLLING, ASS, SBV, MICRODVD],
    ids=["srt", "windows", "double spaced", "vtt", "rolling", "ass", "sbv", "microdvd"],
)
def test_subtitles_are_their_spoken_words(tmp_path, content):
    assert sentences(write(tmp_path / "film", content)) == ["we met in 1985 at sea / yes no"]


def response(body, content_type="text/html", status="200 OK", url="http://example.org/b"):
    http = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    return warc_record("response", http, "application/http; msgtype=response", url)


CRAWL = [
    warc_record("warcinfo", "software: crawler", "application/warc-fields"),
    warc_record("conversion", "Hot tea\r\n\r\nWARC/1.0 in a text"),
    warc_record("request", "GET / HTTP/1.1\r\n\r\n", "application/http; msgtype=request"),
    response("<title>T</title><p>café".encode("cp1252"), "text/html; charset=ISO-8859-1"),
    response(b"\x89PNG", "image/png"),
    response(b"<p>Not found", status="404 Not Found"),
]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_crawl_has_a_document_for_each_page(tmp_path, pack):
    path, tally = write(tmp_path / "crawl", b"".join(map(pack, CRAWL))), Counter()
    found = read(path, tally, tokenizer="whitespace")
    assert found == [[["hot", "tea"], ["warc/1.0", "in", "a", "text"]], [["café"]]]
    assert tally["non_text_records_skipped"] == 2
    assert [own["url"] for own in fields(path)] == ["http://example.org/a", "http://example.org/b"]


@pytest.mark.parametrize(
    "content",
    [CRAWL[1][:-9], CRAWL[1][:40], CRAWL[1].replace(b"Hot", b"Very hot") * 2, CRAWL[1].replace(b"Hot tea", b"") * 2],
    ids=["cut in the text", "cut in the header", "longer", "shorter"],
)
def test_a_record_of_another_length_is_refused(tmp_path, content):
    with pytest.raises(CoocError, match=r"crawl is truncated.*Content-Length"):
        read(write(tmp_path / "crawl", content))


def test_a_page_in_an_undeclared_encoding_is_not_misread(tmp_path):
    path = write(tmp_path / "crawl", response("<p>Un café crème".encode("cp1252")))
    with pytest.raises(CoocError, match="encoding='cp1252'"):
        read(path)
    assert words(read(path, encoding="cp1252")) == ["un", "café", "crème"]


BOOK = "The Project Gutenberg eBook of Tea\n\nLicence words.\n\n*** START OF {0} PROJECT GUTENBERG EBOOK\nTEA ***\n\n"
BOOK += "Hot tea.\n\nCold milk.\n\n{1}*** END OF {0} PROJECT GUTENBERG EBOOK TEA ***\n\nMore licence.\n"


@pytest.mark.parametrize("book", [BOOK.format("THE", ""), BOOK.format("THIS", "End of Project Gutenberg's Tea\n\n")])
def test_a_book_from_project_gutenberg_loses_its_licence(tmp_path, monkeypatch, book):
    notices = []
    assert sentences(write(tmp_path / "a.txt", book), notices=notices) == ["hot tea", "cold milk"]
    assert "START and END" in notices[0]
    page = "<html><body><p>" + book.replace("\n\n", "</p>\n<p>")
    assert sentences(write(tmp_path / "a.html", page)) == ["hot tea / cold milk"]
    monkeypatch.setattr(splits, "READ_BYTES", 7)
    assert sentences(write(tmp_path / "two.txt", book * 2), document="paragraph") == ["hot tea", "cold milk"] * 2


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Green_JJ tea_NN", {}, ["green tea"]),
        ("green/JJ tea/NN", {"tags": True}, ["green/JJ tea/NN"]),
        ("\tThe/at e-mail/nn came/vbd ./.\n\n\tIt/pps went/vbd", {}, ["the e-mail came", "it went"]),
        ("1\\/2/CD cup/NN -LRB-/-LRB- hot/JJ ./. Drink/VB", {}, ["1/2 cup hot / drink"]),
        ("<s> Hot_AJ0\ntea_NN1 </s>\n\nMilk_NN1", {"document": "paragraph"}, ["hot tea", "milk"]),
        ("Hot_ADJ\ntea_NOUN ._PUNCT\n\nMilk_NOUN", {"document": "file"}, ["hot tea / milk"]),
        ("Green_JJ tea_NN", {"format": "text", "tokenizer": "whitespace"}, ["green_jj tea_nn"]),
        ("log_in sign_in", {"tokenizer": "whitespace"}, ["log_in sign_in"]),
        ("new_york los_angeles and/or km/h", {"tokenizer": "whitespace"}, ["new_york los_angeles and/or km/h"]),
    ],
)
def test_words_with_their_tags(tmp_path, text, options, expected):
    assert sentences(write(tmp_path / "a.txt", text), **options) == expected


PAGE = """<!DOCTYPE html><html lang="fr"><head><meta charset="iso-8859-1"><title>The
title</title><style>p { color: red }</style><script>if (a < b) go()</script></head>
<body><nav><a href="/">Home</a></nav><h1>Café</h1><p>Hot
<b>t</b>ea &amp; a < b<br>milk<!-- unseen --><p hidden>unseen<table><tr><td>one<td>two</table>&lt;em&gt;"""


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_page_is_what_a_browser_shows(tmp_path, encoding):
    path = write(tmp_path / "page", PAGE.encode(encoding))
    assert sentences(path) == ["café / hot tea a b / milk / one / two / em"]
    assert fields(path) == [{"language": "fr", "title": "The title"}]


@pytest.mark.timeout(60)
def test_deep_nesting_is_read_or_refused_at_once(tmp_path):
    assert sentences(write(tmp_path / "a.html", "<div>" * 100_000 + "tea")) == ["tea"]
    for name, content in {"a.xml": "<TEI><text>" + "<div>" * 100_000, "a.json": "[" * 100_000}.items():
        with pytest.raises(CoocError, match=r"nest|depth|neither"):
            read(write(tmp_path / name, content))


TEI = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY drink "tea">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="t1"><teiHeader><fileDesc>
<titleStmt><title>On <hi>Tea</hi></title><author><forename>Ann</forename><surname>Lee</surname></author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt><sourceDesc><date when="1850">mid-century</date></sourceDesc>
</fileDesc></teiHeader><text><front><p>Contents</p></front><body><div><head>Café</head><p><hi>H</hi>ot
&drink;<note>A remark.</note> with choco-
<lb break="no"/>late &mdash; <choice> <sic>adn</sic> <corr>and</corr> </choice><pb/>cr&egrave;me</p></div>
</body></text></TEI>
"""
BNC = """<bncDoc xml:id="A00"><teiHeader><fileDesc><titleStmt><title> Tea </title></titleStmt></fileDesc>
<profileDesc><creation date="1991">1991-09</creation></profileDesc></teiHeader><wtext type="NEWS"><p>
<s n="1"><w c5="NN2" hw="cat" pos="SUBST">Cats </w><w c5="VDD" hw="do" pos="VERB">did</w><w c5="XX0" hw="not"
pos="ADV">n't</w><c c5="PUN">.</c></s><s n="2"><mw c5="AV0"><w c5="PRF" hw="of" pos="PREP">Of </w><w c5="NN1"
hw="course" pos="SUBST">course</w></mw><gap desc="name"/></s></p></wtext></bncDoc>
"""


def test_tei_gives_its_body_and_its_header_as_fields(tmp_path):
    path = write(tmp_path / "a.xml", TEI.encode("latin-1"))
    assert sentences(path) == ["café / hot tea with chocolate and crème"]
    assert fields(path) == [{"id": "t1", "title": "On Tea", "author": "Ann Lee", "date": "1850"}]


def test_the_words_of_the_bnc_have_lemmas_and_tags(tmp_path):
    path = write(tmp_path / "A00.xml", BNC)
    assert sentences(path) == ["cats did n't / of course"]
    assert sentences(path, lemma=True, tags=True) == ["cat/SUBST do/VERB not/ADV / of/PREP course/SUBST"]
    assert fields(path) == [{"id": "A00", "title": "Tea", "date": "1991", "type": "NEWS"}]


def test_a_contraction_in_tei_counts_as_written_or_as_its_lemmas(tmp_path):
    body = '<w>del<w norm="de" lemma="de"/><w norm="el" lemma="el"/></w> <w lemma="mar">mares</w><pc>.</pc>'
    path = write(tmp_path / "a.xml", f"<TEI><text><body>{body}<w>Sol</w></body></text></TEI>")
    assert (sentences(path), sentences(path, lemma=True)) == (["del mares / sol"], ["de el mar / sol"])


@pytest.mark.timeout(60)
def test_tei_reads_no_other_file_and_expands_no_bomb(tmp_path):
    secret = write(tmp_path / "secret", "classified").as_uri()
    definitions = write(tmp_path / "a.dtd", '<!ENTITY x "classified">').as_uri()
    bomb = '<!ENTITY e0 "lol">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for doctype in (
        f'[<!ENTITY x SYSTEM "{secret}">]',
        f'SYSTEM "{definitions}"',
        f'[<!ENTITY % more SYSTEM "{definitions}"> %more;]',
        f'[{bomb}<!ENTITY x "&e10;">]',
    ):
        path = write(tmp_path / "a.xml", f"<!DOCTYPE TEI {doctype}><TEI><text><body>a &x;</body></text></TEI>")
        with pytest.raises(CoocError, match="cannot be read as XML"):
            read(path)


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("<text id=a1 year=2020>", {"id": "a1", "year": "2020"}),
        ("""<text year = "2021" title="a "b" c" by='d e'>""", {"year": "2021", "title": 'a "b" c', "by": "d e"}),
        (f'<text note="{"x" * 6000}" year="2022">', {"note": "x" * 6000, "year": "2022"}),
    ],
    ids=["bare", "spaced", "long"],
)
def test_a_vertical_files_attributes(tmp_path, tag, expected):
    assert fields(write(tmp_path / "a.vrt", f"{tag}\ntea\tN\n</text>\n")) == [expected]


def test_lemmas_as_the_corpus_workbench_writes_them(tmp_path):
    rows = "Hundar\t|hund|\nsprang\t|springa|sprang|\nBlorg\t__UNDEF__\nkatter\t|katt|\nXyz\t|\n"
    found = read(write(tmp_path / "a.vrt", f"<text>\n{rows}</text>\n"), lemma=True)
    assert words(found) == ["hund", "springa", "blorg", "katt", "xyz"]


def test_documents_inherit_the_attributes_around_them(cooc):
    text = '<text id="{}">\n<name type="x">\ntea\tN\n</name>\ntime\tN\n</text>\n'.format
    content = f'<corpus year="2020" id="c">\n<sitting date="May">\n{text(1)}{text(2)}</sitting>\n{text(3)}</corpus>\n'
    shared = {"year": "2020", "corpus_id": "c"}
    assert fields(write("a.vrt", content)) == [
        {"id": "1", "date": "May", **shared},
        {"id": "2", "date": "May", **shared},
        {"id": "3", **shared},
    ]
    assert len(cooc.json("lines", "a.vrt", "--word", "tea", "--where", "date=May")) == 2
    counts = api.count("a.vrt", all_pairs=True, min_count=1, spans=2, group_by="date", partitions=3, engine="process")
    assert counts.where(date="May").pair("tea", "time")["f_xy"] == 2


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("__NOTOC__a __EXPECTED_UNCONNECTED_PAGE__ __БЕЗ_ОГЛАВЛЕНИЯ__ __init__", "a __init__"),
        (
            "-{zh-hans:one; zh-hant:two}- -{three}- -{H|zh-cn:a;zh-tw:b}- -{A|zh-tw:four}- -{R|a:b}-",
            "one three four a:b",
        ),
    ],
)
def test_wiki_directives_are_as_a_reader_sees_them(tmp_path, markup, text):
    assert plain_text(markup, frozenset()).split() == text.split()
    extracted = write(tmp_path / "a", f'<doc id="1">\n{markup}\n</doc>\n')
    assert words(read(extracted, tokenizer="whitespace")) == text.split()


def test_the_parts_of_a_split_word_go_together(tmp_path):
    rows = [("Never", "nevertheless", "advmod"), ("the", "_", "goeswith"), ("less", "_", "goeswith")]
    rows += [("tea", "teapot", "root"), ("pots", "_", "goeswith"), ("broke", "break", "dep")]
    lines = (
        f"{n}\t{form}\t{lemma}\tX\t_\t_\t0\t{relation}\t_\t_\n" for n, (form, lemma, relation) in enumerate(rows, 1)
    )
    path = write(tmp_path / "a.conllu", "".join(lines))
    assert words(read(path)) == ["nevertheless", "teapots", "broke"]
    assert words(read(path, lemma=True, tags=True)) == ["nevertheless/X", "teapot/X", "break/X"]
