"""Where a default would misread a file, it is refused, and the setting that the message names reads it in silence."""

import random
import textwrap

import pytest

from cooc.corpus import survey
from cooc.errors import CoocError
from tests.corpus.test_formats import read, words
from tests.harness import manifest, write

PROSE = (
    "The ferry left the harbour before dawn, and nobody on the quay knew when it would be back. Two gulls followed it "
    "as far as the lighthouse. By noon the wind had turned, so the captain made for the nearest island, where a farmer "
    "sold him bread, cheese and a barrel of rather doubtful water. "
)
WRAPPED = textwrap.fill(PROSE * 4, 72) + "\n"
TOKENS = "Dogs bark . Cats purr , and sleep .".split()


def random_lines(least_words, most_words, ending=""):
    rng = random.Random(1)
    vocabulary = PROSE.replace(".", "").lower().split()
    lines = (" ".join(rng.choices(vocabulary, k=rng.randint(least_words, most_words))) for _ in range(200))
    return "".join(line + ending + "\n" for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        WRAPPED,
        WRAPPED.upper(),
        textwrap.fill(random_lines(5, 9), 80),
        textwrap.fill(PROSE, 60) + "\n",
        textwrap.fill("_NN ".join(random_lines(5, 9).split()), 80),
    ],
    ids=["prose", "capitals", "no punctuation", "short", "tagged"],
)
def test_wrapped_text_needs_its_document_named(tmp_path, text):
    path, notices = write(tmp_path / "c.txt", text), []
    with pytest.raises(CoocError, match=r"hard-wrapped.*document='paragraph'"):
        read(path)
    assert len(read(path, notices=notices, document="paragraph")) == 1
    assert len(read(path, notices=notices, document="line")) == len(text.splitlines())
    assert not notices


@pytest.mark.parametrize(
    "text",
    [
        random_lines(12, 12),
        random_lines(11, 14),
        "".join(f"{PROSE[start : start + size].lower()}x\n" for start, size in enumerate((8, 100, 97, 85, 81, 76, 99))),
        random_lines(12, 12, ending="."),
        random_lines(10, 12).title(),
        "".join(f"ticket {n} was closed. the customer is happy with item {n * n}\n" for n in range(50)),
        "".join(f"\t{sentence}.\n" for sentence in PROSE.split(".")[:-1]),
        "tea\ncoffee\nmilk\n" * 20,
    ],
    ids=["fixed words", "like lengths", "ragged", "sentences", "headlines", "a log", "indented", "single words"],
)
def test_lines_that_are_documents_are_not_refused(tmp_path, text):
    assert len(read(write(tmp_path / "c.txt", text))) == len(text.splitlines())


def test_a_wrapped_file_is_refused_by_the_task_that_first_sees_it(cooc, monkeypatch):
    monkeypatch.setattr(survey, "_SAMPLE_FILES", 1)
    for name in "acdefg":
        write(f"c/{name}.txt", "tea time\n" * 300)
    write("c/b.txt", WRAPPED)
    assert "b.txt is hard-wrapped" in cooc.refuses("count", "c", "--all-pairs", "--out", "counts")


def test_counts_by_line_agree_whether_or_not_that_was_named(cooc):
    options = ("--all-pairs", "--min-count", 1, "--out")
    cooc("count", write("a.txt", "tea time\n"), *options, "default")
    cooc("count", write("b.txt", WRAPPED), "--document", "line", *options, "named")
    cooc("merge", "default", "named", "--out", "both")
    assert [manifest(name)["settings"]["document"] for name in ("default", "named", "both")] == ["line"] * 3


@pytest.mark.parametrize(
    ("text", "way_out", "expected"),
    [
        ("Dogs\tNNS\nbark\tVBP\n\nCats\tNNS\n", {"format": "vrt"}, "dogs bark cats"),
        ("Dogs\tNNS\n</s>\n<s>\nbark\tVBP\n", {"format": "vrt"}, "dogs bark"),
        ("\n".join(TOKENS * 2), {"format": "vrt"}, "dogs bark cats purr and sleep " * 2),
        (
            "".join(f"{token} X\n" for token in TOKENS),
            {"format": "text"},
            "dogs x bark x x cats x purr x x and x sleep x x",
        ),
        ("id\tpost\n7\thot tea\n", {"format": "tsv", "text_column": "post"}, "hot tea"),
        ("7\ta\n8\tb", {"format": "text"}, "7 a 8 b"),
    ],
)
def test_columns_are_not_taken_for_plain_text(tmp_path, text, way_out, expected):
    path, notices = write(tmp_path / "c.txt", text), []
    with pytest.raises(CoocError, match=f"format='{way_out['format']}'"):
        read(path)
    assert (words(read(path, notices=notices, **way_out)), notices) == (expected.split(), [])


def test_a_vertical_file_with_unknown_documents_names_the_choices(tmp_path):
    path, notices = write(tmp_path / "c", "<corpus>\n" + "<speech>\n<s>\na\tX\n</s>\n</speech>\n" * 2), []
    with pytest.raises(CoocError, match="Pass `document_element='speech'`, or `document='file'`"):
        read(path)
    assert read(path, notices=notices, document_element="speech") == [[["a"]], [["a"]]]
    assert read(path, notices=notices, document="file") == [[["a"], ["a"]]]
    assert not notices
    with pytest.raises(CoocError, match=r"has no <speach>.*<speech>"):
        read(path, document_element="speach")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<file name="1">\na\tX\n</file>\n<file name="2">\nb\tX\n</file>\n', [[["a"]], [["b"]]]),
        ("<file>\n<text>\na\tX\n</text>\n<text>\nb\tX\n</text>\n</file>\n", [[["a"]], [["b"]]]),
        ("<p>\n<s>\n<name>\na\tX\n</name>\n</s>\n<s>\nb\tX\n</s>\n</p>\n", [[["a"], ["b"]]]),
    ],
)
def test_vertical_documents_that_need_no_setting(tmp_path, text, expected):
    notices = []
    assert (read(write(tmp_path / "c", text), notices=notices), notices) == (expected, [])


def test_a_named_element_may_first_stand_far_from_the_start(tmp_path):
    path, notices = write(tmp_path / "c", "<front>\n" + "a\tX\n" * 20_000 + "<speech>\nb\tX\n</speech>\n"), []
    assert (read(path, notices=notices, document_element="speech")[1:], notices) == ([[["b"]]], [])


def test_a_file_is_read_once_and_under_its_own_name_whatever_links_to_it(cooc, tmp_path):
    write("c/real/x.txt", "tea one")
    write("outside.txt", "tea two")
    for link, target in {"c/a.txt": "real/x.txt", "c/alias": "real", "c/y.txt": "../outside.txt", "door": "c"}.items():
        (tmp_path / link).symlink_to(target)
    for corpus in ("c", "door"):
        sources = [row["source"] for row in cooc.json("lines", corpus, "--word", "tea")]
        assert sources == [f"{corpus}/real/x.txt", f"{corpus}/y.txt"]


@pytest.mark.parametrize(
    "text",
    ["Un café crème", "plain words\n" * 5000 + "naïve café\n" * 4 + "plain words\n" * 5000],
    ids=["short", "sparse"],
)
def test_a_few_letters_of_another_encoding_are_not_dropped(tmp_path, text):
    path = write(tmp_path / "c.txt", text.encode("cp1252"))
    with pytest.raises(CoocError, match="encoding='cp1252'"):
        read(path)
    assert "café" in words(read(path, encoding="cp1252"))


@pytest.mark.parametrize(
    ("content", "options"),
    [("review\nnice\ntext\nmore\n", {}), ("id,type,message\n1,text,hello\n2,image,cat\n", {"text_column": "text"})],
)
def test_rows_are_not_taken_for_a_title(tmp_path, content, options):
    with pytest.raises(CoocError, match="may be its header, but so may line 1"):
        read(write(tmp_path / "a.csv", content), **options)


def test_numbers_in_the_metadata_are_not_taken_for_the_files_names(cooc):
    for number in (1, 2, 3):
        write(f"c/{number}.txt", "tea")
    search = ("lines", "c", "--word", "tea", "--metadata", "files.csv", "--where", "genre=news")
    for table in (
        "rating,name,genre\n3,1.txt,news\n1,2.txt,blog\n2,3.txt,blog\n",
        "rating,file,genre\n3,1,news\n1,2,blog\n2,3,blog\n",
    ):
        write("files.csv", table)
        assert [row["source"] for row in cooc.json(*search)] == ["c/1.txt"]
    write("files.csv", "rating,name,genre\n3,1,news\n1,2,blog\n2,3,blog\n")
    assert "'rating' and 'name' of files.csv could both name the files" in cooc.refuses(*search)
