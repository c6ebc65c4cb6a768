"""Kept text and queries on tagged files: the text as it was written, and the file's columns whatever was counted."""

import random
import re
from collections import Counter
from itertools import pairwise

import pytest

from cooc.counts.text import tables
from tests.harness import divide_finely, rows, write

# A token is form/lemma/tag, and ~ before it says that no space precedes it.
DOCUMENTS = [
    [
        "She/she/PRON went/go/VERB home/home/ADV ~,/,/PUNCT and/and/CCONJ saw/see/VERB saws/saw/NOUN ~././PUNCT",
        "“/“/PUNCT ~Go/go/VERB home/home/NOUN ~!/!/PUNCT ~”/”/PUNCT",
    ],
    ["The/the/DET saw/saw/NOUN goes/go/VERB on/on/ADP 5/5/NUM ~%/percent/SYM ~././PUNCT"],
]
COUNTED = [[], ["--lemma"], ["--tags"], ["--lemma", "--tags"]]
each_count = pytest.mark.parametrize("counted", COUNTED, ids=" ".join)


def tokens_of(sentence):
    """Returns the form, lemma and tag of each token, and whether the next one clings to it."""
    tokens = sentence.split()
    clings = [token.startswith("~") for token in tokens[1:]]
    return [(*token.lstrip("~").split("/"), glued) for token, glued in zip(tokens, [*clings, False], strict=True)]


def conllu_line(number, form, lemma="_", tag="_", misc="_", relation="_", other_tag="_"):
    return "\t".join([str(number), form, lemma, tag, other_tag, "_", "_", relation, "_", misc]) + "\n"


def as_conllu(documents):
    text = ""
    for document in documents:
        text += "# newdoc\n"
        for sentence in document:
            for number, (form, lemma, tag, glued) in enumerate(tokens_of(sentence), 1):
                text += conllu_line(number, form, lemma, tag, "SpaceAfter=No" if glued else "_")
            text += "\n"
    return text


def as_vertical(documents):
    text = ""
    for document in documents:
        text += "<text>\n"
        for sentence in document:
            lines = [f"{form}\t{tag}\t{lemma}\n" + "<g/>\n" * glued for form, lemma, tag, glued in tokens_of(sentence)]
            text += f"<s>\n{''.join(lines)}</s>\n"
        text += "</text>\n"
    return text


def as_tei(documents):
    text = "<teiCorpus>"
    for document in documents:
        text += "<TEI><text><body>"
        for sentence in document:
            text += "<s>\n"
            for form, lemma, tag, glued in tokens_of(sentence):
                element = "pc" if tag == "PUNCT" else "w"
                join = ' join="right"' if glued else ""
                text += f'<{element} lemma="{lemma}" pos="{tag}"{join}>{form}</{element}>\n'
            text += "</s>"
        text += "</body></text></TEI>"
    return text + "</teiCorpus>"


def as_word_tag(documents):
    lines = [" ".join(document) for document in documents]
    return "".join(
        " ".join(f"{form}_{tag}_{lemma}" for form, lemma, tag, _ in tokens_of(line)) + "\n" for line in lines
    )


WRITERS = {"c.conllu": as_conllu, "c.vrt": as_vertical, "c.tei": as_tei, "c.txt": as_word_tag}


def lines_of(cooc, source, query, *options):
    found = cooc.json("lines", source, "--query", query, "--all", *options)
    return [f"{line['left']}<{line['node']}>{line['right']}" for line in found]


def nodes_of(cooc, source, query, *options):
    return [line["node"] for line in cooc.json("lines", source, "--query", query, "--all", *options)]


def frequencies_of(cooc, *options):
    return [(row["word"], row["f"], row["d"]) for row in cooc.json("frequencies", "kept", *options)]


def keep(cooc, *arguments, out="kept"):
    cooc("count", *arguments, "--keep-text", "--all-pairs", "--min-count", 1, "--out", out)
    return out


@each_count
@pytest.mark.parametrize("name", ["c.conllu", "c.vrt", "c.tei"])
def test_lines_show_the_text_as_it_was_written(cooc, name, counted):
    write(name, WRITERS[name](DOCUMENTS))
    for source, options in ((keep(cooc, name, *counted), []), (name, counted)):
        assert lines_of(cooc, source, '[lemma="go"]', *options) == [
            "She <went> home, and saw saws. “Go home!”",
            "She went home, and saw saws. “<Go> home!”",
            "The saw <goes> on 5%.",
        ]
        assert lines_of(cooc, source, '"home" [tag="CCONJ"]?', "--context", "sentence", *options) == [
            "She went <home>, and saw saws.",
            "“Go <home>!”",
        ]


@each_count
@pytest.mark.parametrize("name", WRITERS)
def test_cql_tests_the_columns_whichever_was_counted(cooc, name, counted):
    keep(cooc, write(name, WRITERS[name](DOCUMENTS * 5)), *counted)
    assert nodes_of(cooc, "kept", '"saw"') == ["saw", "saw"] * 5
    assert nodes_of(cooc, "kept", '[lemma="saw"]') == ["saws", "saw"] * 5
    assert nodes_of(cooc, "kept", '[word="go.*" & lemma="go"]') == ["Go", "goes"] * 5
    assert nodes_of(cooc, "kept", '[tag="VERB"] [tag!="AD."]') == ["saw saws", "Go home"] * 5


@each_count
def test_the_text_changes_no_count(cooc, counted):
    for name, written in WRITERS.items():
        keep(cooc, write(name, written(DOCUMENTS * 5)), *counted, out=f"kept-{name}")
        cooc("count", name, *counted, "--all-pairs", "--min-count", 1, "--out", f"bare-{name}")
        for table in ("words", "position_pairs"):
            assert rows(f"kept-{name}/{table}") == rows(f"bare-{name}/{table}")


def test_word_tag_has_its_brackets_and_slashes_back(cooc):
    write("c.txt", "The_DT band_NN -LRB-_-LRB- AC\\/DC_NNP -RRB-_-RRB- 's_POS song_NN ._.\n" * 5)
    keep(cooc, "c.txt", "--tags")
    assert lines_of(cooc, "kept", '"AC/DC" "\'s"')[0] == "The band ( <AC/DC ) 's> song ."
    assert "c.txt has no lemmas" in cooc.refuses("lines", "kept", "--query", '[lemma="song"]')


def test_the_bnc_has_its_spaces_within_its_elements(cooc):
    words = '<w hw="yes" pos="INTJ">Yes</w><c>, </c><c>‘</c><w hw="it" pos="PRON">it </w><w hw="be" pos="VERB">is</w>'
    write("c.xml", f"<bncDoc><wtext><s>{words}<c>.</c><c>’</c></s></wtext></bncDoc>")
    assert lines_of(cooc, "c.xml", '[lemma="be"]') == ["Yes, ‘it <is>.’"]


CONTRACTIONS = {
    "c.conllu": conllu_line(1, "Vai", "ir", "VERB")
    + conllu_line("2-3", "à")
    + conllu_line(2, "a", "a", "ADP")
    + conllu_line(3, "a", "o", "DET")
    + conllu_line(4, "casa", "casa", "NOUN")
    + conllu_line(4.1, "vai", "ir", "VERB")
    + conllu_line("5-6", "dele", misc="SpaceAfter=No")
    + conllu_line(5, "de", "de", "ADP")
    + conllu_line(6, "ele", "ele", "PRON")
    + conllu_line(7, ".", ".", "PUNCT"),
    "c.tei": '<TEI><text><body><s><w lemma="ir" pos="VERB">Vai</w> <w>à<w norm="a" lemma="a" pos="ADP"/>'
    '<w norm="a" lemma="o" pos="DET"/></w> <w lemma="casa" pos="NOUN">casa</w> <w>dele'
    '<w norm="de" lemma="de" pos="ADP"/><w norm="ele" lemma="ele" pos="PRON"/></w><pc>.</pc></s></body></text></TEI>',
}


@each_count
@pytest.mark.parametrize("name", CONTRACTIONS)
def test_a_contraction_is_shown_for_each_of_its_words(cooc, name, counted):
    keep(cooc, write(name, CONTRACTIONS[name]), *counted)
    assert lines_of(cooc, "kept", '[tag="ADP"]') == ["Vai <à> casa dele.", "Vai à casa <dele>."]
    assert lines_of(cooc, "kept", '[lemma="o"] "casa"') == ["Vai <à casa> dele."]
    assert nodes_of(cooc, "kept", '[tag!="ADP" & tag!="DET|PRON"]') == ["Vai", "casa"]
    assert nodes_of(cooc, "kept", '"ele"') == (["dele"] if counted else [])
    assert nodes_of(cooc, "kept", '"dele"') == ([] if counted else ["dele"])


def test_a_word_in_parts_is_found_whole(cooc):
    parts = conllu_line(1, "Some", "something", "PRON") + conllu_line(2, "thing", "_", "X", relation="goeswith")
    keep(cooc, write("c.conllu", parts + conllu_line(3, "fell", "fall", "VERB")), "--lemma")
    assert lines_of(cooc, "kept", '"something" [lemma="fall"]') == ["<Some thing fell>"]


@pytest.mark.parametrize(
    "options", [[], ["--lemma"], ["--tokenizer", "whitespace"], ["--lemma", "--tokenizer", "unicode"]]
)
def test_tokens_that_are_mended_or_dropped_shift_no_others(cooc, options):
    odd = ["cafe\u0301", "\ufb01ne", "b\udcffd", "x" * 5000, "two words", "cut\u00ad.", "\ufe0f"]
    sentences = [conllu_line(1, "it", "it", "PRON") + conllu_line(2, form, form, "X") for form in odd]
    sentences.insert(-1, conllu_line(1, "-", "-", "PUNCT") + conllu_line(2, "off", "off", "X"))
    text = "\n".join([*sentences, conllu_line(1, "Ends", "end", "VERB")])
    keep(cooc, write("c.conllu", text.encode(errors="surrogateescape")), "--encoding", "utf-8", *options)
    assert nodes_of(cooc, "kept", '[tag="VERB"]') == ["Ends"]
    assert set(nodes_of(cooc, "kept", '[tag="PRON"]')) == {"it"}
    assert lines_of(cooc, "kept", '[lemma="café"]', "--context", "sentence") == ["it <café>"]


def test_an_attribute_that_a_file_lacks_is_refused(cooc, monkeypatch):
    monkeypatch.setattr(tables, "_INDEX_POSITIONS", 2)
    write("all/full.conllu", as_conllu(DOCUMENTS))
    write("all/bare.conllu", conllu_line(1, "went", other_tag="VBD") + conllu_line(2, "home", other_tag="NN"))
    for source in (keep(cooc, "all"), "all"):
        message = cooc.refuses("lines", source, "--query", '[lemma="go"]')
        assert "all/bare.conllu has no lemmas" in message and "--lemma-column" in message
        assert nodes_of(cooc, source, '[tag="VBD|DET"]') == ["went", "The"]
    write("c.vrt", "<text>\n<s>\nwent\nhome\n</s>\n</text>\n")
    assert "--tag-column" in cooc.refuses("lines", "c.vrt", "--query", '[tag="VERB"]')
    assert "--tokenizer" in cooc.refuses("lines", "all/full.conllu", "--tokenizer", "unicode", "--query", '[tag="X"]')


def test_a_query_for_a_tag_that_no_word_has_lists_those_there_are(cooc):
    keep(cooc, write("c.conllu", as_conllu(DOCUMENTS[1:])))
    hint = "No word has the tag 'NN.*'. Choose from ADP, DET, NOUN, NUM, VERB."
    query = ("kept", "--query", '"the" [word="saw" & tag="NN.*"]')
    assert hint in cooc("lines", *query).err
    assert hint in cooc("frequencies", *query).out
    assert hint in cooc.refuses("top", *query)
    for without_hit in ('"the" [tag="verb"]', '"on" "the" [tag!="NN"]'):
        assert cooc("lines", "kept", "--query", without_hit).err.strip() == f"No line has {without_hit}."


def test_a_word_with_a_tag_that_has_no_line_is_told_why(cooc):
    corpus = write("c.conllu", as_conllu(DOCUMENTS[1:]))
    for out, options in (("plain", []), ("tagged", ["--tags"])):
        cooc("count", corpus, "--all-pairs", "--keep-text", *options, "--out", out)
        assert "Choose from ADP, DET, NOUN, NUM, VERB." in cooc("lines", out, "--word", "saw/NN").err
    assert 'Give the query [word="saw" & tag="NOUN"].' in cooc("lines", "plain", "--word", "saw/NOUN").err
    assert cooc("lines", "tagged", "--word", "saw/VERB").err.strip() == "No line has 'saw/VERB'."
    cooc("count", write("c.txt", "this and that\n"), "--all-pairs", "--keep-text", "--out", "untagged")
    assert cooc("lines", "untagged", "--word", "and/or").err.strip() == "No line has 'and/or'."


def test_a_short_line_is_counted_as_without_the_text(cooc):
    write("c.vrt", as_vertical(DOCUMENTS * 5).replace("home\tADV\thome", "home", 1))
    assert nodes_of(cooc, keep(cooc, "c.vrt"), '[lemma="home" & tag="_"]') == ["home"]


def test_a_vertical_file_gives_the_same_names_and_fields_wherever_it_is_split(cooc, monkeypatch):
    monkeypatch.setattr("cooc.query.concordance.files._SPLIT_BYTES", 200)
    texts = [as_vertical(DOCUMENTS[1:]).replace("<text>", f'<text id="t{at}">') for at in range(6)]
    books = [f'<book title="{title}">\n{"".join(texts[at : at + 3])}</book>\n' for at, title in ((0, "B"), (3, "A"))]
    write("c.vrt", "".join(books))
    for source in (keep(cooc, "c.vrt", "--partitions", 3), "c.vrt"):
        found = cooc.json("lines", source, "--query", "goes")
        assert [line["name"] for line in found] == ["t0", "t1", "t2", "t3", "t4", "t5"]
    found = cooc.json("lines", "c.vrt", "--query", "goes", "--sort", "title")
    assert [line["document"] for line in found] == [4, 5, 6, 1, 2, 3]


def test_plain_text_has_the_lemmas_of_a_dictionary_and_no_tags(cooc):
    keep(cooc, write("c.txt", "She went home.\nHe goes, too.\n"), "--language", "en", "--lemma")
    assert lines_of(cooc, "kept", '[lemma="go"]') == ["She <went> home.", "He <goes>, too."]
    assert nodes_of(cooc, "kept", '"went"') == ["went"]
    assert nodes_of(cooc, "kept", "went") == ["went", "goes"]
    assert "c.txt has no tags" in cooc.refuses("lines", "kept", "--query", '[tag="VERB"]')
    assert "c.txt has no tags" in cooc.refuses("frequencies", "kept", "--tag", "VERB")


@pytest.mark.parametrize("options", [[], ["--deduplicate"]])
def test_plain_and_tagged_files_in_one_count(cooc, options):
    write("all/a.conllu", as_conllu(DOCUMENTS))
    write("all/b.txt", "They have gone, too.\n")
    keep(cooc, "all", "--language", "en", "--lemma", *options)
    assert nodes_of(cooc, "kept", '[lemma="go"]') == ["went", "Go", "goes", "gone"]
    assert nodes_of(cooc, "kept", '"went|gone"') == ["went", "gone"]
    assert "all/b.txt has no tags" in cooc.refuses("lines", "kept", "--query", '[tag="VERB"]')


def test_a_phrase_joins_its_forms_its_lemmas_and_its_tags(cooc):
    keep(cooc, write("c.conllu", as_conllu(DOCUMENTS)), "--lemma", "--phrases", write("phrases.txt", "go home\n"))
    assert nodes_of(cooc, "kept", '[lemma="go_home"]') == ["went home", "Go home"]
    assert nodes_of(cooc, "kept", '[word="went_home" & tag="VERB_ADV"]') == ["went home"]


@each_count
def test_frequencies_of_cql_are_those_of_the_forms(cooc, counted):
    keep(cooc, write("c.conllu", as_conllu(DOCUMENTS)), *counted)
    assert frequencies_of(cooc, "--query", '[lemma="go"]') == [("go", 1, 1), ("goes", 1, 1), ("went", 1, 1)]
    assert frequencies_of(cooc, "--query", '"home|saw"') == [("home", 2, 1), ("saw", 2, 2)]


def test_frequencies_of_plain_words_and_of_a_tag_are_those_of_what_was_counted(cooc):
    keep(cooc, write("c.conllu", as_conllu(DOCUMENTS)), "--lemma")
    assert frequencies_of(cooc, "--query", "go *") == [("go home", 2, 1), ("go on", 1, 1)]
    assert frequencies_of(cooc, "--tag", "N*") == [("saw", 2, 2), ("5", 1, 1), ("home", 1, 1)]
    assert frequencies_of(cooc, "--tag", "noun", "--stop-words", write("stop.txt", "saw\n")) == [("home", 1, 1)]
    assert "Choose from ADP, ADV, CCONJ" in cooc.refuses("frequencies", "kept", "--tag", "NN")


@pytest.mark.parametrize(
    ("counted", "options", "expected"),
    [
        ([], [], {"home": 2, "on": 1}),
        (["--lemma", "--tags"], [], {"home/ADV": 1, "home/NOUN": 1, "on/ADP": 1}),
        (["--tags"], ["--tag", "NOUN"], {"home/NOUN": 1}),
    ],
)
def test_the_collocates_of_a_lemma_are_the_counted_words(cooc, counted, options, expected):
    keep(cooc, write("c.conllu", as_conllu(DOCUMENTS)), *counted)
    found = cooc.json("top", "kept", "--query", '[lemma="go"]', "--window", "0,1", "--min-pair-count", 1, *options)
    assert {row["y"]: row["n_xy"] for row in found} == expected


def random_documents(seed):
    chance = random.Random(seed)

    def token():
        if chance.random() < 0.2:
            return "~,/,/PUNCT"
        lemma = chance.choice(["añ", "bo", "ki"])
        return f"{lemma}{chance.choice(['', 's', 'ED'])}/{lemma}/{chance.choice(['NOUN', 'VERB'])}"

    def sentence():
        return " ".join(["ki/ki/NOUN", *(token() for _ in range(chance.randrange(8)))])

    return [[sentence() for _ in range(chance.randint(1, 3))] for _ in range(30)]


def brute_force(documents):
    """Returns the lines of [lemma="bo"] [tag="VERB" & word!=".*s"]."""
    lines = []
    for document in documents:
        text, words = "", []
        for form, lemma, tag, glued in (token for sentence in document for token in tokens_of(sentence)):
            if tag != "PUNCT":
                words.append((form, lemma, tag, len(text)))
            text += form if glued else f"{form} "
        for (_, lemma, _, start), (form, _, tag, at) in pairwise(words):
            if lemma == "bo" and tag == "VERB" and not form.endswith("s"):
                lines.append(f"{text[:start]}<{text[start : at + len(form)]}>{text[at + len(form) :].rstrip()}")
    return lines


@pytest.mark.parametrize(("suffix", "counted"), [("conllu", ["--lemma"]), ("vrt", ["--tags"])])
def test_corpus_count_and_merge_equal_a_brute_force(cooc_on_each_engine, monkeypatch, suffix, counted):
    cooc = cooc_on_each_engine
    divide_finely(monkeypatch, task_cost=1_000_000)
    monkeypatch.setattr("cooc.corpus.splits.READ_BYTES", 300)
    first, second = random_documents(1), random_documents(2)
    for name, documents in (("a", first), ("b", second)):
        file = write(f"all/{name}.{suffix}", WRITERS[f"c.{suffix}"](documents))
        keep(cooc, file, *counted, "--partitions", 3, out=name)
    cooc("merge", "a", "b", "--out", "merged")
    query = '[lemma="bo"] [tag="VERB" & word!=".*s"]'
    expected = brute_force(first + second)
    assert len(expected) > 20
    assert lines_of(cooc, "merged", query, "--width", 999) == expected
    assert lines_of(cooc, "all", query, "--width", 999, *counted) == expected


def test_documents_that_are_left_out_take_their_annotations_along(cooc):
    documents = random_documents(3)
    text = "".join(as_conllu([own]).replace("newdoc", f"newdoc id = {at % 2}") for at, own in enumerate(documents * 2))
    keep(cooc, write("c.conllu", text), "--lemma", "--where", "id=1", "--deduplicate", "--partitions", 2)
    found = lines_of(cooc, "kept", '[lemma="bo"] [tag="VERB" & word!=".*s"]', "--width", 999)
    assert found and found == brute_force(documents[1::2])


@pytest.mark.slow
@each_count
def test_a_treebank_shows_its_own_sentences(cooc, data, counted):
    path = data / "formats" / "en-pud.conllu"
    expected = Counter()
    for sentence in path.read_text().split("\n\n"):
        if verbs := len(re.findall(r"^\d+\t[^\t]+\tgo\tVERB\t", sentence, re.MULTILINE)):
            expected[re.search("# text = (.*)", sentence)[1]] += verbs
    keep(cooc, path, *counted)
    found = cooc.json("lines", "kept", "--query", '[lemma="go" & tag="VERB"]', "--context", "sentence", "--all")
    assert expected and Counter(line["left"] + line["node"] + line["right"] for line in found) == expected
