import random

import pytest

from cooc.query.concordance import search
from tests import reference
from tests.harness import write


def test_lines_show_the_text_as_written_with_the_node_aligned(cooc):
    write("c.txt", "No steam.\n\nHot TEA, please!\nA cup of green tea\x1b[2J.\n")
    first, second = cooc("lines", "c.txt", "--word", "tea").out.splitlines()
    assert first.index("TEA") == second.index("tea")
    assert first.split() == ["Hot", "TEA", ",", "please!", "c.txt:3"] and "\x1b" not in second


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("coffee", "COﬀEE"),
        ("café", "CAFE\u0301"),
        ("chocolate", "choco\u00adlate"),
        ("istanbul", "İstanbul"),
        ("茶", "绿茶好"),
        ("한국", "\u1112\u1161\u11ab\u1100\u116e\u11a8"),
        ("ångström", "\u212bngström"),
        ("λόγος", "Λ\u1f79ΓΟΣ"),
        ("govern*", "the Government's"),
        ("anti-*", "the anti-war vote"),
        ("New York", "new-york"),
        ("שלום", "אמר שלום"),
    ],
)
def test_every_spelling_that_counts_is_found(cooc, word, text):
    assert len(cooc.json("lines", write("c.txt", f"none\n{text}\n"), "--word", word)) == 1


def test_near_equals_brute_force_on_all_cores(cooc, monkeypatch):
    monkeypatch.setattr(search, "_PIECE_BYTES", 1000)
    monkeypatch.setattr(search, "_READ_ALONE_BYTES", 0)
    corpus = reference.random_corpus(seed=8, documents=80)
    left, right = random.Random(8).sample(range(1, 5), 2)
    options = f"--word é1 --near я2 --window {left},{right} -n 999".split()
    found = cooc.json("lines", write("c.txt", reference.as_lines(corpus)), *options)
    expected = [
        number
        for number, tokens in enumerate(reference.pieces_of(corpus), 1)
        for at, word in enumerate(tokens)
        if word == "é1" and "я2" in tokens[max(0, at - left) : at + right + 1]
    ]
    assert [row["document"] for row in found] == expected and len(expected) > 20


def test_it_stops_when_it_has_enough(cooc):
    write("c/a.jsonl", '{"text": "tea tea"}\n')
    write("c/b.jsonl", '{"text": "tea"}\nbroken\n')
    assert len(cooc.json("lines", "c", "--word", "tea", "-n", 2)) == 2
    assert "malformed" in cooc.refuses("lines", "c", "--word", "tea", "-n", 3)
