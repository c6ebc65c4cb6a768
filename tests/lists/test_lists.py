import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.errors import CoocError
from cooc.lists.benchmarks.loading import KINDS
from cooc.lists.benchmarks.rated import read_rated
from cooc.lists.readers import read_pairs, read_phrases, read_stop_words, read_terms, read_words
from cooc.lists.topics.files import read_topics
from cooc.store.local import LocalPath
from cooc.text.terms import LETTER_RULES, Spelling
from tests.harness import write

CLEAN = "Café,null,1.5\nnan,true,2.25\nleft,right,10\n"
EXPECTED = [("café", "null", 1.5), ("nan", "true", 2.25), ("left", "right", 10)]


def load(reader, folder, content, notices=None, **spelling):
    file = LocalPath(str(write(folder / "list.csv", content)))
    return reader(file, Spelling(**spelling), ([] if notices is None else notices).append)


def read_topics_only(file, spelling, notify):
    return read_topics(file, notify)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ","),
        '"Café","null","1,5"\n"nan","true","2,25"\n"left","right","10"\n',
        "Word 1,Word 2,Human (mean)\n" + CLEAN,
        "premier,second,note\n" + CLEAN,
        "My ratings,,\n,,\nx,y,score\n" + CLEAN,
        "Ratings, spring term\nword1,word2,score\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# a comment, with a comma\n\n" + CLEAN.replace("\n", ",,\n,,\n"),
        ",word1,word2,score\n" + "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
        "score,x,y\n1.5,Café,null\n2.25,nan,true\n10,left,right\n",
        "y,x,n_ratings,mean\nnull,Café,3,1.5\ntrue,nan,3,2.25\nright,left,4,10\n",
        '"word1" "word2" "score"\n"1" "Café" "null" 1.5\n"2" "nan" "true" 2.25\n"3" "left" "right" 10\n',
        "0,1,2\n" + CLEAN.replace("10", "10 # a remark"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
    ],
)
def test_a_list_as_spreadsheets_save_it(tmp_path, content):
    assert load(read_pairs, tmp_path, content) == [item[:2] for item in EXPECTED]
    assert [(item.x, item.y, item.gold) for item in load(read_rated, tmp_path, content)] == EXPECTED


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("left,right\ncat,dog\n", [("left", "right"), ("cat", "dog")]),
        ("cat,dog\nx,y\n", [("cat", "dog"), ("x", "y")]),
        ("x,y\ncat,dog\n", [("cat", "dog")]),
        ("ice cream,X-ray\n", [("ice cream", "x ray")]),
        ("1984,2001\n", [("1984", "2001")]),
    ],
)
def test_the_first_row_is_data_unless_it_is_plainly_a_header(tmp_path, content, expected):
    assert load(read_pairs, tmp_path, content) == expected


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_pairs, "a,b\nlonely\nc,d\n", "line 2: a pair needs two"),
        (read_pairs, "lonely\na,b\nc,d\n", "line 1: a pair needs two"),
        (read_pairs, "a b\nice cream cone\nc d\n", "line 2: spaces cannot tell"),
        (read_pairs, 'a,b\n"c,d\ne,f\n', "line 2: a quote is not closed"),
        (read_pairs, "a,b\nWashington, D.C.,capital\nc,d\n", "line 2: this line has more cells"),
        (read_rated, "a,b,NA\nc,d,1\ne,f,2\n", "line 1: column 3 needs a number"),
        (read_rated, "a,b,1\nword1,word2,score\ne,f,2\n", "line 2: this looks like a header"),
        (read_pairs, "# nothing\n", "no entries"),
        (read_pairs, b"PK\x03\x04", "Save the sheet as CSV"),
        (read_rated, "a,b,1\nc,d,high\ne,f,2\n", "line 2: column 3 needs a number"),
        (read_rated, "a,b,1\nc,d,nan\ne,f,2\n", "line 2: column 3 needs a number"),
        (read_rated, "a,b,1,5\nc,d,2,25\n", "line 1: a decimal comma"),
        (read_rated, "a;b;1.5\nc;d;1,234\n", "line 2: this score has a comma"),
        (read_words, "cat,dog\nsun,moon\n", "line 1: a word list has one word"),
        (read_words, "war\n#peace\n", "line 2: '#peace' may be a comment or an entry"),
        (read_pairs, "#peace,war\ncat,dog\n", "line 1: '#peace,war' may be a comment or an entry"),
        (read_topics_only, "#my two topics here\na b c\nd e f\n", "line 1: this may be a comment or a topic"),
        (read_words, "flu\ncovid-19\nvitamin-a\n", "2 of its entries would be several: 'covid 19', 'vitamin a'"),
        (read_words, "My best words\nnull\ncat\n", "would be several: 'my best words'"),
        (read_words, "node\nedge\n", "line 1: this may be a header or an entry"),
        (read_pairs, "ice cream cone\na b\nc d\n", "line 1: spaces cannot tell"),
        (read_pairs, "cat dog\na,b\nc,d\n", "line 1: a pair needs two"),
        (read_pairs, "cat,dog\nword1,word2\nc,d\n", "line 2: this looks like a header"),
        (read_pairs, "noun,cat,dog\nnoun,sun,moon\n", "line 1: any two of these columns"),
        (read_pairs, "p1,cat,pet\np2,dog,pet\n", "line 1: any two of these columns"),
        (read_rated, "a,b,1.5,2.5\nc,d,3.5,4.5\n", "line 1: column 3 or 4 may hold the score"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(tmp_path, reader, content, message):
    with pytest.raises(CoocError, match=message):
        load(reader, tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        "Null\ncat\n",
        "word\nnull\n\ncat\n",
        "id;word\n1;null\n2;cat\n",
        "null 12\ncat 3\n",
        "null, cat",
        "My best words\nword\nnull\ncat\n",
        "# My best words\nnull\ncat\n",
        "term frequency\nnull 12\ncat 3\n",
    ],
)
def test_word_lists(tmp_path, content):
    assert load(read_words, tmp_path, content) == ["cat", "null"]


@pytest.mark.parametrize(
    "content",
    [
        " | A list, with remarks.\n\nde     |  from, of\nla | the\n | es  is left out\nque el\n",
        "de | from, of\nla | the\nque | who, that\nel | the\n",
        "word | count\nde | 4\nla | 3\nque | 2\nel | 1\n",
    ],
)
def test_a_stop_list_with_remarks_after_bars(tmp_path, content):
    assert load(read_stop_words, tmp_path, content) == {"de", "la", "que", "el"}


def test_a_legacy_encoding_gets_a_notice(tmp_path):
    notices = []
    load(read_pairs, tmp_path, CLEAN.encode("cp1252"), notices)
    assert "Windows-1252" in notices[0]


pieces = st.sampled_from(
    [
        b"a",
        b"word1",
        b"x",
        b"1",
        b"2.5",
        b",",
        b";",
        b"\t",
        b" ",
        b"\n",
        b"\n",
        b'"',
        b"#",
        b"|",
        b"\xff\xfe",
        b"random",
    ]
)


@pytest.mark.parametrize("reader", [read_pairs, read_words, *KINDS.values()])
@given(st.lists(pieces | st.binary(max_size=2), max_size=30))
def test_arbitrary_bytes_give_entries_or_a_clear_refusal(tmp_path_factory, reader, content):
    with contextlib.suppress(CoocError):
        assert load(reader, tmp_path_factory.getbasetemp(), b"".join(content))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1939,war,noun\n", [("1939", "war")]),
        ("1914,war,noun\n1939,peace,noun\n", [("1914", "war"), ("1939", "peace")]),
        ("1,cat,dog\n2,sun,moon\n203,,,\n", [("cat", "dog"), ("sun", "moon")]),
        ("id,x,y,score\n7,cat,dog,1\n8,,,\n9,,,\n3,a,b,2\n4,c,d,3\n", [("cat", "dog"), ("a", "b"), ("c", "d")]),
        ("cat-n,dog-n,45\nrun-v,x-ray-n,3\n", [("cat", "dog"), ("run", "x ray")]),
        ("cat_NOUN,old/JJ\n", [("cat", "old")]),
        ("vitamin-a,carrot\n", [("vitamin a", "carrot")]),
    ],
)
def test_numbers_are_words_and_tags_are_not(tmp_path, content, expected):
    assert load(read_pairs, tmp_path, content) == expected


def test_a_similarity_set_with_tags(tmp_path):
    assert [item[1:4] for item in load(read_rated, tmp_path, "cat-n,dog-n,45\n")] == [("cat", "dog", 45)]


@pytest.mark.parametrize("content", ["covid 19\nflu\n", "covid 19\nflu\nboeing 747\n"])
def test_a_number_after_a_space_belongs_to_its_entry(tmp_path, content):
    assert {"covid 19", "flu"} <= set(load(read_terms, tmp_path, content))


@pytest.mark.parametrize("content", ["word,frequency\n", "Term\tCount\n", "id;word\n"])
def test_a_header_alone_is_no_word_list(tmp_path, content):
    with pytest.raises(CoocError, match="has no words"):
        load(read_words, tmp_path, content)


@pytest.mark.parametrize(
    "content",
    ["7,cat,dog,8.5\n3,tea,milk,5.0\n", "id,first,second\n1,cat,dog\n2,tea,milk\n", ",a,b\n0,cat,dog\n1,tea,milk\n"],
)
def test_a_column_of_ids_holds_no_words(tmp_path, content):
    assert load(read_pairs, tmp_path, content) == [("cat", "dog"), ("tea", "milk")]


def test_dropping_tags_gets_a_notice(tmp_path):
    notices = []
    load(read_pairs, tmp_path, "cat-n,cat-n\nrun-v,run-v\n", notices)
    assert "-n' is read as 'cat'" in notices[0]


def test_a_letter_at_the_end_of_a_few_entries_is_no_tag(tmp_path):
    assert load(read_pairs, tmp_path, "vitamin-A,hepatitis-A\n") == [("vitamin a", "hepatitis a")]
    assert load(read_words, tmp_path, "vitamin-a\n", on_whitespace=True, is_tagged=True) == ["vitamin-a"]


def test_the_ways_out_give_every_entry_of_a_word_list(tmp_path):
    content = '"#peace"\ncovid-19\nvitamin-a\n'
    assert load(read_words, tmp_path, content, on_whitespace=True) == ["#peace", "covid-19", "vitamin-a"]
    phrases = frozenset(load(read_phrases, tmp_path, content))
    assert load(read_words, tmp_path, content, phrases=phrases) == ["covid_19", "peace", "vitamin_a"]


@pytest.mark.parametrize(
    ("reader", "content", "expected"),
    [
        (read_words, "word\nnode\nedge\n", ["edge", "node"]),
        (read_words, "node,12\nedge,5\n", ["edge", "node"]),
        (read_phrases, "long term\nnew york\n", ["long term", "new york"]),
        (read_topics_only, "#aaa b c\n# a comment\nd e f\n", [["#aaa", "b", "c"], ["d", "e", "f"]]),
        (read_pairs, "My pairs\n\ncat,dog\nsun,moon\n", [("cat", "dog"), ("sun", "moon")]),
        (read_pairs, "cat,dog,easy\nsun,moon,easy\n", [("cat", "dog"), ("sun", "moon")]),
        (read_pairs, "cat,dog,from the pilot study\n", [("cat", "dog")]),
    ],
)
def test_no_first_entry_is_lost(tmp_path, reader, content, expected):
    assert load(reader, tmp_path, content) == expected


def test_tagged_counts_need_tagged_entries(tmp_path):
    tagged = {"on_whitespace": True, "is_tagged": True, "has_tags": True}
    assert load(read_pairs, tmp_path, "Hot/JJ,tea/NN\n", **tagged) == [("hot/JJ", "tea/NN")]
    for content in ("hot/JJ,tea\n", "hot/JJ,green tea/NN\n"):
        with pytest.raises(CoocError, match=r"tea.*has no tag"):
            load(read_pairs, tmp_path, content, **tagged)


@pytest.mark.parametrize(
    "words",
    [
        "café cœur où à créée aujourd\u2019hui",
        "größe äpfel öl",
        "año ¿qué? acción",
        "ação pôr",
        "città più è",
        "hääyö smør",
        "don\u2019t “tea” it\u2019s",
        "tea\xa0 ¥ cup",
        "naïve",
        "Zürich piñata",
    ],
)
def test_western_languages_are_read_from_windows_1252(tmp_path, words):
    content = words.replace(" ", "\n")
    assert load(read_terms, tmp_path, content.encode("cp1252")) == load(read_terms, tmp_path, content)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("война", "cp1251"),
        ("он", "cp1251"),
        ("война", "koi8_r"),
        ("πόλεμος", "cp1253"),
        ("שלום", "cp1255"),
        ("łąka", "cp1250"),
        ("čaj", "cp1250"),
        ("się", "cp1250"),
        ("řeka", "cp1250"),
        ("město", "cp1250"),
        ("barış", "cp1254"),
        ("战争", "gb18030"),
        ("お茶", "cp932"),
        ("café", "mac_roman"),
        ("café", "cp850"),
    ],
)
def test_a_list_in_another_legacy_encoding_is_refused(tmp_path, word, encoding):
    with pytest.raises(CoocError, match=r"its line 2 would read .* Save it again as UTF-8"):
        load(read_words, tmp_path, f"tea\n{word}\n".encode(encoding))


@pytest.mark.parametrize("entry", ["covid-19", "vitamin-a", "c++"])
def test_a_stop_word_that_would_hide_other_words_is_refused(tmp_path, entry):
    with pytest.raises(CoocError, match="would hide"):
        load(read_stop_words, tmp_path, f"the\n{entry}\n")
    assert load(read_stop_words, tmp_path, f"the\n{entry}\n", on_whitespace=True) == {"the", entry}


def test_a_stop_word_may_have_apostrophes_stops_and_parts_that_are_listed(tmp_path):
    content = "don't\netc.\n'll\n--\nso-so\nso\n"
    assert load(read_stop_words, tmp_path, content, rules=LETTER_RULES) == {"don", "t", "etc", "ll", "so"}


def test_a_remark_is_not_taken_for_a_header(tmp_path):
    with pytest.raises(CoocError, match="remove the remark"):
        load(read_stop_words, tmp_path, "milk | word\nvitamin | noun\n")
    assert load(read_stop_words, tmp_path, "milk\nvitamin | noun\n") == {"milk", "vitamin"}
    assert load(read_stop_words, tmp_path, "rank | word\n1 | milk\n") == {"milk"}
