import random

import pytest

from cooc.query.concordance import files
from tests import reference
from tests.harness import write


def test_lines_show_the_text_as_written_with_the_query_aligned(cooc):
    write("c.txt", "No steam.\n\nHot TEA, please!\nA cup of green tea\x1b[2J.\n")
    first, second = cooc("lines", "c.txt", "--word", "tea").out.splitlines()[-2:]
    assert first.index("TEA") == second.index("tea")
    assert first.split() == ["Hot", "TEA", ",", "please!", "c.txt:3"] and "\x1b" not in second


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("coffee", "COﬀEE"),
        ("café", "CAFE\u0301"),
        ("chocolate", "choco\u00adlate"),
        ("istanbul", "İstanbul"),
        ("茶", "茶很好"),
        ("北*", "北京大学"),
        ("กาแฟ", "iPhoneกาแฟ"),
        ("ทำงาน", "ฉันท\u0e4d\u0e32งาน"),
        ("データ", "ﾃﾞｰﾀ"),
        ("bold", "𝐁𝐨𝐥𝐝"),
        ("abc", "ＡＢＣ"),
        ("كتاب", "كتــاب"),
        ("don't", "DON’T"),
        ("eau", "l’eau"),
        ("2", "km²"),
        ("word", "wo\u2060rd"),
        ("https://x.org/a?b=1", "(https://x.org/a?b=1)"),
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


def test_runs_of_letters_are_found_by_their_own_rule(cooc):
    write("c.txt", "绿茶好 don't\n")
    for word in ("茶", "don"):
        assert len(cooc.json("lines", "c.txt", "--word", word, "--tokenizer", "letters")) == 1
        assert cooc.json("lines", "c.txt", "--word", word) == []


def test_near_equals_brute_force_on_all_cores(cooc, monkeypatch):
    monkeypatch.setattr(files, "_SPLIT_BYTES", 1000)
    monkeypatch.setattr(files, "_READ_ALONE_BYTES", 0)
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


def test_a_large_corpus_is_read_only_until_a_word_has_enough_lines(cooc, monkeypatch):
    monkeypatch.setattr(files, "_SPLIT_BYTES", 20)
    monkeypatch.setattr(files, "_READ_ALONE_BYTES", 10)
    write("c/a.jsonl", '{"text": "tea tea"}\n')
    write("c/b.jsonl", '{"text": "tea"}\nbroken\n')
    assert len(cooc.json("lines", "c", "--word", "tea", "-n", 2)) == 2
    assert "malformed" in cooc.refuses("lines", "c", "--word", "tea", "-n", 3)


def test_a_phrase_near_a_phrase_equals_brute_force(cooc):
    letters = random.Random(3).choices("abcd", k=700)
    write("c.txt", " ".join(f"{letter}{at}" for at, letter in enumerate(letters)))
    found = cooc.json("lines", "c.txt", "--word", "a* b*", "--near", "c* d*", "--window", "6,3", "-n", 999)
    text = "".join(letters)
    expected = [
        f"a{at} b{at + 1}"
        for at in range(len(text))
        if text[at : at + 2] == "ab" and ("cd" in text[max(0, at - 7) : at] or "cd" in text[at + 2 : at + 6])
    ]
    assert [row["node"] for row in found] == expected and len(expected) > 10


@pytest.mark.timeout(60)
def test_many_wildcards_on_a_long_token_do_not_stall(cooc):
    write("c.txt", "a" * 1000 + " aaaaaab")
    assert [row["node"] for row in cooc.json("lines", "c.txt", "--word", "*a*a*a*a*a*b")] == ["aaaaaab"]


@pytest.mark.parametrize("options", [(), ("--tokenizer", "letters"), ("--language", "en", "--lemma")])
def test_a_joined_phrase_is_found_as_the_text_has_it(cooc, options):
    write("c.txt", "Health care costs rise\nhealth and care costs\nour health_care costs\nhealth care\n")
    found = cooc.json("lines", "c.txt", *options, "--word", "health_care")
    assert [row["node"] for row in found] == ["Health care", "health_care", "health care"]
    near = cooc.json("lines", "c.txt", *options, "--word", "costs", "--near", "health_care", "--window", "1,0")
    assert [row["document"] for row in near] == [1, 3]
    in_a_row = cooc.json("lines", "c.txt", *options, "--word", "health_care costs")
    assert [row["node"] for row in in_a_row] == ["Health care costs", "health_care costs"]


def test_a_question_mark_in_an_address_is_no_wildcard(cooc):
    write("c.txt", "https://x.org/a/b=1\nhttps://x.org/a?b=1\n")
    assert [row["document"] for row in cooc.json("lines", "c.txt", "--word", "https://x.org/a?b=1")] == [2]
