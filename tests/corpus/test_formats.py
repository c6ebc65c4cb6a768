"""The readers, without Spark."""

import bz2
import contextlib
import gzip
import html
import io
import lzma
import textwrap
import unicodedata
from collections import Counter
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.corpus import bzip2, splits
from cooc.corpus.compression import zstd
from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.preview import preview
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import survey, with_tokenizer
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests import reference
from tests.corpus.samples import BY_FORMAT, DOCUMENTS, parquet
from tests.harness import write

EXPECTED = [[reference.tokenize(sentence) for sentence in document] for document in DOCUMENTS]
SAVED = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text[:50].encode()) + gzip.compress(text[50:].encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd": lambda text: zstd.compress(text.encode()),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16 crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be gzip": lambda text: gzip.compress(("\ufeff" + text).encode("utf-16-be")),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


def read(path, tally=None, notices=None, **options):
    settings, tally = ReadSettings(**options), Counter() if tally is None else tally
    files = survey([LocalPath(str(path))], settings, ([] if notices is None else notices).append)
    return [document.sentences for file in files for document in preview(file, with_tokenizer(settings, files), tally)]


def words(documents):
    return [word for document in documents for sentence in document for word in sentence]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", BY_FORMAT)
def test_the_same_text_in_every_format_compression_and_encoding(tmp_path, name, saved):
    assert read(write(tmp_path / "no extension", SAVED[saved](BY_FORMAT[name]))) == EXPECTED


@pytest.mark.parametrize("split_bytes", [1, 7, 100])
@pytest.mark.parametrize("name", BY_FORMAT)
def test_no_record_is_lost_or_doubled_wherever_a_file_is_cut(tmp_path, monkeypatch, name, split_bytes):
    path = write(tmp_path / "file", SAVED["crlf"](BY_FORMAT[name]))
    (file,) = survey([LocalPath(str(path))], ReadSettings(), print)
    monkeypatch.setattr(splits, "READ_BYTES", split_bytes * 3)
    parts = [part for split in splits.splits_of(file, split_bytes) for part in splits.read_split(split, ReadSettings())]
    found = [reference.tokenize(text.decode()) for part in parts for text in part.texts.to_pylist()]
    assert found == [words([document]) for document in EXPECTED]


@given(
    st.lists(st.lists(st.sampled_from([b"a", b"bc", b"</p>", b"</", b"p>"])).map(b"".join), min_size=1, max_size=8),
    st.integers(1, 150),
)
def test_the_parts_of_a_bzip2_file_are_whole_records_that_add_up_to_it(streams, step):
    stored = b"".join(map(bz2.compress, streams))
    extents = [range(at, at + step) for at in range(0, len(stored), step)]
    parts = list(filter(None, (b"".join(bzip2.records_in(io.BytesIO(stored), extent, b"</p>")) for extent in extents)))
    assert b"".join(parts) == b"".join(streams)
    assert all(part.endswith(b"</p>") for part in parts[:-1])


def test_folders_are_read_whatever_their_files_are_called(tmp_path):
    names = ["_under", "a[1].txt", "a1.txt", "sp ace:colon", "key=value/x", "deep/er/x.gz"]
    for number, name in enumerate([*names, ".hidden", "_SUCCESS", ".git/config", "_temporary/0"]):
        write(tmp_path / name, f"w{number}")
    assert sorted(words(read(tmp_path))) == [f"w{number}" for number in range(len(names))]
    assert words(read(tmp_path / "a[1].txt")) == ["w1"]
    assert words(read(tmp_path / "a?.txt")) == ["w2"]


def test_hard_wrapped_text(tmp_path):
    paragraphs = [" ".join(sentence for document in DOCUMENTS for sentence in document)] * 2
    wrapped = write(tmp_path / "wrapped", "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in paragraphs))
    notices = []
    unwrapped = read(write(tmp_path / "unwrapped", "\n".join(paragraphs)), notices=notices)
    assert read(wrapped, notices=notices, document="paragraph") == unwrapped
    assert read(wrapped, notices=notices, document="file") == [unwrapped[0] + unwrapped[1]]
    assert len(read(wrapped, notices=notices, document="line")) == len(wrapped.read_text().splitlines()) - 1
    assert not notices
    with pytest.raises(CoocError, match="document='paragraph'"):
        read(wrapped)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Le café était fermé, et la crème brûlée déjà mangée à midi.\n" * 3, "cp1252"),
        ("Съешь ещё этих мягких французских булок, да выпей же чаю. Это было очень давно.\n" * 5, "cp1251"),
        ("plain words here\n", "utf-16-le"),
    ],
)
def test_another_encoding_is_refused_with_its_name_and_then_read(tmp_path, text, encoding):
    path = write(tmp_path / "c.txt", text.encode(encoding))
    with pytest.raises(CoocError, match=f"encoding='{encoding}'"):
        read(path)
    assert words(read(path, encoding=encoding)) == reference.tokenize(text)


def test_another_encoding_is_noticed_beyond_the_start(tmp_path):
    with pytest.raises(CoocError, match="encoding"):
        read(write(tmp_path / "c.txt", ("ascii\n" * 20_000 + "café crème brûlée\n" * 200).encode("cp1252")))


def test_a_declared_encoding_spares_the_files_in_utf8(tmp_path):
    write(tmp_path / "a", "café".encode("cp1252"))
    write(tmp_path / "sub/deep/b", "naïve")
    assert words(read(tmp_path / "**/*", encoding="cp1252")) == ["café", "naïve"]


def test_tables_without_a_telling_name(tmp_path):
    assert words(read(write(tmp_path / "a.txt", "ID\tText\tcreated at\n7\ta\tb\nID\tText\tcreated at\n"))) == ["a"]
    assert words(read(write(tmp_path / "b.txt", "id,post\n7,a\n"), text_column="post")) == ["a"]
    assert words(read(write(tmp_path / "c.txt", "Well, text, then\nmore, of, it\n")))[:2] == ["well", "text"]


def test_other_vertical_layouts(tmp_path):
    article = "<article>\n  <sentence>\nDogs\tdog-n\nran\trun-v\n  </sentence>\n"
    article += "  <sentence>\nfast\tfast-a\n  </sentence>\n</article>\n"
    assert read(write(tmp_path / "a", article * 2), lemma=True) == [[["dog", "run"], ["fast"]]] * 2


def test_stray_bytes_are_repaired_and_tallied(tmp_path):
    tally = Counter()
    assert words(read(write(tmp_path / "c.txt", b"caf\xc3\xa9 one\xfftwo \xc3 three"), tally)) == [
        "café",
        "one",
        "two",
        "three",
    ]
    assert tally["invalid_bytes_repaired"] == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"%PDF-1.7\n", "a.txt is a PDF"),
        ("a.txt", b"\x89PNG\r\n", "a.txt is an image"),
        ("a.docx", b"PK\x03\x04", "a.docx is truncated"),
        ("a.tgz", gzip.compress(b"x" * 257 + b"ustar\0"), "a.tgz is truncated"),
        ("a.bin", bytes(range(256)) * 4, "a.bin holds binary data"),
        ("a.xml", b"<rss><item>hi</item></rss>", "format='html'.*format='text'"),
        ("a.json", b'[\n {"text": "a"},\n {"text": "b"}\n', "a.json is not valid JSON"),
        ("a.jsonl", b'{"id": 1, "review": "a"}\n', "'id', 'review'.*text_column"),
        ("a.csv", b"content,body\na,b\n", "'content', 'body'.*text_column"),
        ("a.parquet", parquet()[:-20], "a.parquet cannot be read as Parquet"),
        *[("cut", SAVED[kind](BY_FORMAT["text"])[:-9], "cut is truncated") for kind in ("gzip", "bzip2", "xz", "zstd")],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(CoocError, match=message):
        read(write(tmp_path / name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}\n'),
        ("a.jsonl", '{"text": "a"}\n{"text": 5}\n{"text": "b"}\n'),
        ("a.jsonl", '{"text": "a"}\n' + "[" * 100_000 + '\n{"text": "b"}\n'),
        ("a.csv", "id,text\n1,a\n2,x,y\n3,b\n"),
        ("a.csv", 'id,text\n1,a\n2,"x\n3,b\n'),
        ("a", '<doc id="1">\na\n</doc>\n<doc id="2">\nx\n<doc id="3">\nb\n</doc>\n'),
        ("a.conllu", "1\ta" + "\t_" * 8 + "\n2\tx\n3\tb" + "\t_" * 8),
    ],
    ids=lambda value: value[:9],
)
def test_a_malformed_record_stops_the_job_or_is_tallied(tmp_path, name, content):
    path, tally = write(tmp_path / name, content), Counter()
    with pytest.raises(CoocError, match=f"{name} has a malformed.*skip_bad_records"):
        read(path)
    assert (words(read(path, tally, skip_bad_records=True)), tally["bad_records_skipped"]) == (["a", "b"], 1)


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    found = read(write(tmp_path / "a.tsv", 'id\ttext\n1\t"Go" he said\n2\t"open\n3\tshut"\n'))
    assert found == [[["go", "he", "said"]], [["open"]], [["shut"]]]


@pytest.mark.parametrize(
    "rows", ["Cats\tcat\tNNS\nran\trun\tVVD\nfar\t<unknown>\tRB\n", "Cats\tNNS\tcat\nran\tVVD\trun\nfar\tRB\tfar\n"]
)
def test_lemmas_are_found_in_either_column(tmp_path, rows):
    path = write(tmp_path / "a.vrt", f'<text id="1">\n<s>\n{rows}played\tplay\tplay\n</s>\n</text>\n')
    assert words(read(path, lemma=True)) == ["cat", "run", "far", "play"]


def test_conllu_contractions_and_empty_nodes(tmp_path):
    rows = [("1-2", "del", "_"), ("1", "de", "de"), ("2", "el", "el"), ("2.1", "ghost", "ghost"), ("3", "mares", "mar")]
    path = write(tmp_path / "a", "".join("\t".join(row) + "\t_" * 7 + "\n" for row in rows))
    assert (words(read(path)), words(read(path, lemma=True))) == (["del", "mares"], ["de", "el", "mar"])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''Bold''' [[cat]]s and [[Felis|big cats]]", "Bold cats and big cats"),
        ("a {{box|x={{inner}}|[[y]]}} b<ref name=z>gone</ref><ref name=z/> c<!-- no -->", "a b c"),
        ("a [[File:X.png|thumb|of [[cats]] [http://x.org y]]] [[Category:Z]] [[de:Katze]] b", "a b"),
        ("a\n{| class=x\n|-\n| cell\n{|\n| inner\n|}\n|}\nb", "a b"),
        ("[http://example.org site] http://example.org/x H<sub>2</sub>O<br>x&nbsp;y <math>\\pi</math>", "site H2O x y"),
        ("never {{closed and 1 < 2 > 0", "never closed and 1 < 2 > 0"),
    ],
)
def test_wiki_markup(markup, text):
    assert plain_text(markup, frozenset({"file", "category"})).split() == text.split()


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    ("opening", "closing"),
    [("{{", "}}"), ("[[a ", "]]"), ("<ref>", ""), ("<!--", ""), ("[//a ", ""), ("<b ", ""), ("\n{|", "\n|}")],
)
def test_deep_or_unclosed_markup_does_not_stall(opening, closing):
    assert plain_text(opening * 100_000 + closing * 100_000 + "\nend", frozenset()).endswith("end")


@pytest.mark.timeout(60)
def test_xml_entities_neither_expand_nor_read_files(tmp_path):
    secret = write(tmp_path / "secret", "classified")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY a "lol"><!ENTITY b "&a;&a;"><!ENTITY f SYSTEM "{secret.as_uri()}">]>'
    pages = "".join(f"<page><ns>0</ns><revision><text>{text}</text></revision></page>" for text in ("&b;", "&f;", "ok"))
    path, tally = write(tmp_path / "dump.xml", f"{doctype}\n<mediawiki>{pages}</mediawiki>"), Counter()
    assert (words(read(path, tally, skip_bad_records=True)), tally["bad_records_skipped"]) == (["ok"], 2)


FRAGMENTS = [
    b"\n",
    b"\t",
    b",",
    b'"',
    b"\r",
    b"\0",
    b"\xff",
    b"<page>",
    b"</page>",
    b"</doc>",
    b"<s>",
    b"&#x;",
    b"{{",
    b"1-2",
    b"\\ud800",
]


@pytest.mark.parametrize("name", BY_FORMAT)
@given(
    st.integers(0, 400),
    st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=6), max_size=12),
    st.integers(0, 400),
    st.booleans(),
)
def test_arbitrary_bytes_give_words_or_a_clear_refusal(tmp_path_factory, name, cut, noise, resume, lemma):
    sample = BY_FORMAT[name].encode()
    path = write(tmp_path_factory.getbasetemp() / "fuzzed", sample[:cut] + b"".join(noise) + sample[resume:])
    with contextlib.suppress(CoocError):
        found = words(read(path, format=name, skip_bad_records=True, lemma=lemma and name in ("vrt", "conllu")))
        assert all(word and " " not in word for word in found)


@pytest.mark.parametrize(
    ("file", "articles", "commonest"),
    [
        ("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2", 106, {"the", "of", "and"}),
        ("bgwiki-latest-pages-articles-shortened.xml.bz2", 1, {"на"}),
    ],
)
def test_real_dumps_leave_no_markup(gensim_data, file, articles, commonest):
    documents = read(gensim_data / file)
    frequent = [word for word, _ in Counter(words(documents)).most_common(500)]
    assert len(documents) == articles
    assert set(frequent[: len(commonest)]) == commonest
    assert not set(frequent) & set(
        "ref http www nbsp thumb px jpg cite url quot lt gt amp br align style категория".split()
    )


def sentence_f1(tmp_path, paragraphs):
    """Of the sentence ends inside each paragraph, whose sentences are joined by spaces."""
    found = read(write(tmp_path / "joined.txt", "\n".join(map(" ".join, paragraphs))))
    found = [[reference.tokenize(" ".join(sentence)) for sentence in paragraph] for paragraph in found]  # as gold is
    gold = [[reference.tokenize(sentence) for sentence in paragraph] for paragraph in paragraphs]
    ours, theirs = (
        {(n, end) for n, d in enumerate(side) for end in accumulate(map(len, d[:-1]))} for side in (found, gold)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def gold_paragraphs(path):
    text = path.read_text()
    if path.suffix == ".conllu":
        return [
            [line[9:] for line in part.split("\n") if line.startswith("# text = ")]
            for part in text.split("# newdoc")[1:]
        ]
    if path.suffix == ".txt":
        return [part.strip().split("\n") for part in text.strip().split("\n\n")]
    paragraphs = [part.partition("</p>")[0].split("</s>")[:-1] for part in text.split("\n<p")[1:]]
    tokens = [
        [[html.unescape(line.split("\t")[0]) for line in part.split("\n") if "\t" in line] for part in p]
        for p in paragraphs
    ]
    return [["".join(" " * (token not in ".,;:!?)") + token for token in sentence) for sentence in p] for p in tokens]


@pytest.mark.parametrize(
    ("file", "least"),
    [
        ("en-pud.conllu", 0.95),
        ("gum-wikipedia-bios.vrt", 0.9),
        ("plain-hi.txt", 0.9),
        ("plain-ru.txt", 0.9),
        ("plain-tr.txt", 0.9),
    ],
)
def test_sentence_splitting_against_treebanks(data, tmp_path, file, least):
    f1 = sentence_f1(tmp_path, gold_paragraphs(data / "formats" / file))
    print(f"{file}: F1 {f1:.3f}")
    assert f1 >= least
