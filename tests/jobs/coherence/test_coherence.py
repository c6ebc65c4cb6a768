import csv
import json
from collections import Counter
from itertools import combinations, pairwise
from math import log
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import cooc as api
from cooc.errors import CoocError
from cooc.lists.topics.files import read_topics
from cooc.lists.topics.values import topics_in
from cooc.scan import task as scan
from cooc.store.local import LocalPath
from cooc.text.terms import Spelling
from tests import reference
from tests.harness import manifest, write

CORPUS = reference.random_corpus(seed=6, documents=30, words=60)
CORPUS += [[sentence for document in CORPUS for sentence in document]]  # longer than the widest window
WORDS = sorted({word for document in CORPUS for sentence in document for word in sentence})
TOPICS = [WORDS[first::7][:4] for first in range(7)]


def terms_in_windows(width):
    """Each window's words, and the pairs of them that are neighbours in a sentence. With 0 it is a document."""
    windows = []
    for document in CORPUS:
        tokens = [(word, number) for number, sentence in enumerate(document) for word in sentence]
        size = width or len(tokens)
        for first in range(max(1, len(tokens) - size + 1)):
            window = tokens[first : first + size]
            phrases = {f"{x} {y}" for (x, one), (y, other) in pairwise(window) if one == other}
            windows.append(phrases | {word for word, _ in window})
    return windows


def by_definition(topic):
    def shares(width):
        windows = terms_in_windows(width)
        return lambda *words: sum(set(words) <= window for window in windows) / len(windows)

    narrow, wide, whole = map(shares, (10, 110, 0))
    pairs = list(combinations(topic, 2))

    def pmi(p, x, y):
        return log((p(x, y) + 1e-12) / (p(x) * p(y))) if p(x) and p(y) else 0

    def cosine(one, other):
        return one @ other / np.linalg.norm(one) / np.linalg.norm(other) if one.any() else 0

    def given_earlier(earlier, later):
        return (whole(earlier, later) + 1e-12) / whole(earlier) if whole(earlier) and whole(later) else 1e-12

    def npmi(p, x, y):
        return pmi(p, x, y) / -log(p(x, y) + 1e-12)

    vectors = np.array([[npmi(wide, x, y) for y in topic] for x in topic])
    return {
        "c_npmi": mean(npmi(narrow, x, y) for x, y in pairs),
        "c_uci": mean(pmi(narrow, x, y) for x, y in pairs),
        "c_v": mean(cosine(v, sum(vectors)) for v in vectors),
        "u_mass": mean(log(given_earlier(earlier, later)) for earlier, later in pairs),
    }


def read_csv(path):
    with open(path) as stream:
        return list(csv.DictReader(stream))


def test_coherence_equals_its_definition(cooc, monkeypatch):
    monkeypatch.setattr(scan, "CHUNK_TOKENS", 50)
    write("topics.txt", "\n".join(map(" ".join, [*TOPICS, ["zzz", *TOPICS[0][:3], "w0"], ["w0", "yyy"], ["w0"]])))
    options = "--topics topics.txt --top-n 4 --partitions 2 --out found".split()
    assert "zzz, yyy" in cooc("coherence", write("c.txt", reference.as_lines(CORPUS)), *options).err
    *found, lone = read_csv("found/coherence.csv")
    for row, topic in zip(found, [*TOPICS, ["zzz", *TOPICS[0][:3]], ["w0", "yyy"]], strict=True):
        expected = by_definition(topic) | {"coverage": mean(word in WORDS for word in topic)}
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected)
    assert list(lone.values()) == ["w0", "1.0", "", "", "", ""]


def test_words_that_the_corpus_lacks_earn_nothing():
    # war and peace share one of two windows, so their N is ln 2 / ln 2. Ten words make 45 pairs.
    unknown = [f"zz{letter}" for letter in "abcdefgh"]
    found = api.coherence(["war peace", "tea cup"], [["war", "peace", *unknown], unknown], engine="process")
    columns = ["coverage", "c_npmi", "c_uci", "c_v", "u_mass"]
    assert list(found.loc[0, columns]) == pytest.approx([0.2, 1 / 45, log(2) / 45, 0.2, 44 / 45 * log(1e-12)])
    assert list(found.loc[1, columns]) == pytest.approx([0, 0, 0, 0, log(1e-12)])


def test_a_term_of_several_words_is_a_phrase_and_changes_no_other_term(cooc, monkeypatch):
    monkeypatch.setattr(scan, "CHUNK_TOKENS", 50)
    bigrams = Counter(" ".join(pair) for document in CORPUS for sentence in document for pair in pairwise(sentence))
    (first, _), (second, _) = bigrams.most_common(2)
    topics = [[first, first.split()[0], WORDS[9], second], [WORDS[3], "zzz w0", second], TOPICS[0]]
    write("topics.txt", "\n".join(map(",".join, topics)))
    cooc("coherence", write("c.txt", reference.as_lines(CORPUS)), "--topics", "topics.txt", "--out", "found")
    for row, topic in zip(read_csv("found/coherence.csv"), topics, strict=True):
        expected = by_definition(topic)
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected)
    assert [float(row["coverage"]) for row in read_csv("found/coherence.csv")] == [1, 2 / 3, 1]


def test_outliers_are_left_out_of_the_mean_and_topics_keep_their_ids(cooc):
    table = "Topic,Count,Name,Representation\n-1,9,-1_war_tea,\"['war', 'tea']\"\n"
    table += "0,5,0_war_peace,\"['war', 'peace', '']\"\n7,2,7_tea_cup,\"['tea', 'cup']\"\n"
    corpus = write("c.txt", "war peace\ntea cup\n")
    assert "Topic -1" in cooc("coherence", corpus, "--topics", write("t.csv", table), "--out", "found").err
    rows = read_csv("found/coherence.csv")
    assert [(row["id"], bool(row["c_npmi"])) for row in rows] == [("-1", False), ("0", True), ("7", True)]
    assert manifest("found")["means"]["c_npmi"] == pytest.approx(1)  # each pair shares its one window of two


@pytest.mark.parametrize(
    ("saved", "topics", "ids"),
    [
        ('(3, \'0.490*"trees" + -0.167*"system" + 1e-05*"u.s"\')', [["trees", "system", "u.s"]], ["3"]),
        (
            'topic #4 (0.5): -0.4*"a" + 0.1*"b"\ntopic #2 (0.5): -0.4*"c" + -0.1*"d"',
            [["a", "b"], ["c", "d"]],
            ["4", "2"],
        ),
        ('id,words\n5,"0.4*""a"" + -0.1*""b"""\n', [["a", "b"]], ["5"]),
        ("0\t0.5\tu.s don't foo,bar \n1\t0.25\t\n", [["u.s", "don't", "foo,bar"], []], ["0", "1"]),
        ('0\t5\t"type a;b\n1\t2.5E-4\n', [['"type', "a;b"], []], ["0", "1"]),
        ('#aaa b c\nd "type f\n"g h "i\n', [["#aaa", "b", "c"], ["d", '"type', "f"], ['"g', "h", '"i']], []),
        ('"new york" city\nsun moon\n', [["new york", "city"], ["sun", "moon"]], []),
        ("tax 1,000 u.s\nfoo,bar baz qux\n", [["tax", "1,000", "u.s"], ["foo,bar", "baz", "qux"]], []),
        ("new york,los angeles,san diego\n", [["new york", "los angeles", "san diego"]], []),
        ("Topic -1: a b\nTopic 0: c d\n", [["a", "b"], ["c", "d"]], ["-1", "0"]),
        ('{"-1": [["a", 0.1], ["b", 0.1]], "0": [["c", 0.1], ["d", 0.1]]}', [["a", "b"], ["c", "d"]], ["-1", "0"]),
        ("topic,term\n-1,a\n-1,b\n4,c\n4,d\n", [["a", "b"], ["c", "d"]], ["-1", "4"]),
    ],
)
def test_every_term_and_id_is_kept_as_written(tmp_path, saved, topics, ids):
    found = read_topics(LocalPath(str(write(tmp_path / "topics", saved))), lambda _: None)
    assert (found, found.ids) == (topics, ids)


def test_an_empty_topic_keeps_its_row(cooc):
    topics = write("keys", "0\t0.5\t\n1\t0.5\twar peace\n")
    cooc("coherence", write("c.txt", "war peace\ntea\n"), "--topics", topics, "--out", "found")
    assert [(row["id"], row["topic"], row["u_mass"] == "") for row in read_csv("found/coherence.csv")] == [
        ("0", "", True),
        ("1", "war peace", False),
    ]


def test_bertopics_frame():
    found = topics_in(pd.DataFrame({"Topic": [-1, 0], "Count": [9, 5], "Representation": TWO}))
    assert (found, found.ids) == (TWO, ["-1", "0"])


def test_rated_topics_are_a_benchmark(cooc):
    ratings = [2.5, 1, 3, 1.5, 2, 2.8, 1.2, 1.1]
    topics = [*TOPICS, [*TOPICS[2][:2], "yyy", "zzz"]]
    rated = (f"{' '.join(topic)}\t9\t{rating}\n" for topic, rating in zip(topics, ratings, strict=True))
    write("rated.tsv", "topic\ttop-5\ttop-10\n" + "".join(rated))
    write("c.txt", reference.as_lines(CORPUS))
    study = 'corpus = "c.txt"\nout = "o"\nbenchmarks = ["topics:rated.tsv"]\n'
    study += '[count]\nsentence_window = 0\n[score]\nmeasures = ["pmi"]'
    cooc("run", write("study.toml", study))
    scores = list(map(by_definition, topics))
    expected = {name: spearmanr([score[name] for score in scores], ratings).statistic for name in scores[0]}
    assert {row["measure"]: float(row["value"]) for row in read_csv("o/results/results.csv")} == pytest.approx(expected)
    assert {float(row["coverage"]) for row in read_csv("o/results/results.csv")} == {7.5 / 8}
    assert "<h2>Topic coherence</h2>" in Path("o/results/report.html").read_text()


TWO = [["tea", "café", "2020"], ["war", "peace", "army"]]


@pytest.mark.parametrize(
    "saved",
    [
        "tea café 2020\nwar peace army\n",
        "\ufefftea, café, 2020,,\r\n\r\nwar,peace,army\r\n",
        "tea\tcafé\t2020\nwar\tpeace\tarmy".encode("utf-16"),
        "tea;café;2020\r\nwar;peace;army".encode("cp1252"),
        "0\t0.25\ttea café 2020 \n1\t0,5\twar peace army \n",
        "Topic 0: tea café 2020\nTopic #1: war peace army",
        ",word1,word2,word3\n0,tea,café,2020\n1,war,peace,army",
        "Topic,Count,Representation\n-1,9,\"['tea', 'café', '2020']\"\n0,5,\"['war', 'peace', 'army']\"",
        '(0, \'0.5*"tea" + 0.3*"café" + 0.2*"2020"\')\n(1, \'0.5*"war" + 0.3*"peace" + 0.1*"army"\')',
        "Topic #0:\ntea café 2020\nTopic #1:\nwar peace army",
        ",0,1,2\n0,tea,café,2020\n1,war,peace,army",
        "-1,tea,café,2020\n7,war,peace,army",
        "Topic 1,Topic 2\ntea,war\ncafé,peace\n2020,army",
        "topic,term,beta\n1,café,.2\n2,war,.9\n1,tea,.3\n2,peace,.5\n1,2020,.1\n2,army,.1",
        "Our topics,,\n,,\ntea,café,2020\nwar,peace,army",
        "```\ntea café 2020\nwar peace army\n```",
        json.dumps(TWO),
        "\n".join(json.dumps({"id": 1, "words": topic}) for topic in TWO),
        json.dumps({at: [[word, 0.1] for word in topic] for at, topic in enumerate(TWO)}),
    ],
)
def test_topics_as_people_save_them(tmp_path, saved):
    assert read_topics(LocalPath(str(write(tmp_path / "topics", saved))), lambda _: None) == TWO


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("author 1,000 client", ["author", "1,000", "client"]),
        ("phone at&amp;t bell", ["phone", "at&amp;t", "bell"]),
        ("a b c d ;e f g", ["a", "b", "c", "d", ";e", "f", "g"]),
        ("new york, 1,000, los angeles", ["new york", "1,000", "los angeles"]),
        ("new york;los angeles;san diego", ["new york", "los angeles", "san diego"]),
        ("2019,2020,year", ["2019", "2020", "year"]),
    ],
)
def test_a_comma_within_a_word_does_not_part_the_topic(tmp_path, cell, words):
    file = write(tmp_path / "topics", f"topic\trating\n{cell}\t1\nwar peace\t2\n")
    assert read_topics(LocalPath(str(file)), lambda _: None) == [words, ["war", "peace"]]


def test_a_word_keeps_the_signs_at_its_ends():
    given = ["Tea", "['Tea',", "New-York", "c++", "#if", "—"]
    assert list(map(Spelling().whole_term, given)) == ["tea", "tea", "new york", "c++", "#if", "—"]


def test_topics_as_libraries_give_them():
    weighted = [[(word, np.float32(0.1)) for word in topic] for topic in TWO]
    assert (
        topics_in(list(enumerate(weighted)))
        == topics_in(dict(enumerate(weighted, -1)))
        == topics_in(np.array(TWO))
        == TWO
    )
    assert topics_in([([(0.1, word) for word in topic], -1.5) for topic in TWO]) == TWO
    with pytest.raises(CoocError, match="not their ids"):
        topics_in([[1, 2, 3]])


@pytest.mark.parametrize(
    "saved",
    [
        """[(0,\n  '0.4*"tea" + -0.1*"new '\n  'york" '\n  '+ 0.1*"hot"'),\n (1,\n  '0.4*"milk" + 0.1*"cold"')]""",
        "0: tea (0.3), new york (0.2), hot (0.1)\n1: milk (0.3), cold (0.1)\n",
        'Topic 0: tea:0.3 "new york" hot:0.1\nTopic 1: milk:0.3 cold:0.1\n',
    ],
)
def test_weights_and_wrapping_are_no_part_of_a_topic(tmp_path, saved):
    found = read_topics(LocalPath(str(write(tmp_path / "topics", saved))), lambda _: None)
    assert (found, found.ids) == ([["tea", "new york", "hot"], ["milk", "cold"]], ["0", "1"])


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (",Topic,Count,Name\n0,-1,5,-1_is_hot\n1,0,3,0_green_tea_milk\n", "Representation"),
        ("tea 0.3, hot 0.1\nmilk 0.3, cold 0.1\n", "weights among its words"),
    ],
)
def test_names_and_weights_are_not_scored_as_words(tmp_path, saved, message):
    with pytest.raises(CoocError, match=message):
        read_topics(LocalPath(str(write(tmp_path / "topics", saved))), lambda _: None)
