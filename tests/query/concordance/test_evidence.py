"""The lines behind a number are the ones that it counted."""

import random
from itertools import permutations

import pytest

import cooc as api
from tests import reference
from tests.harness import divide_finely, write
from tests.query.concordance.kept import count, write_corpus

FORMS = "the go goes went Going tea teas green hot is are".split()
LEMMAS = dict.fromkeys(["goes", "went", "going"], "go") | {"teas": "tea", "is": "be", "are": "be"}
PHRASES = ["the go", "green tea", "the the go"]


def english(seed):
    return [
        [[FORMS[int(word[1:])] for word in sentence] for sentence in document]
        for document in reference.random_corpus(seed, documents=12, words=len(FORMS))
    ]


def as_counted(corpus, lemma, phrases):
    lemmas = LEMMAS if lemma else {}
    counted = [
        [[lemmas.get(word.lower(), word.lower()) for word in sentence] for sentence in document] for document in corpus
    ]
    return reference.with_phrases_joined(counted, phrases) if phrases else counted


@pytest.mark.parametrize("seed", range(8))
def test_a_pairs_lines_hold_its_cooccurrences(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    lemma, phrases, within_sentences = bool(seed & 1), PHRASES if seed & 2 else None, bool(seed & 4)
    max_doc_tokens = rng.choice([None, 7])
    corpus = english(seed)
    file = write_corpus(tmp_path / "c.jsonl", corpus)
    reading, joining = {"language": "en", "lemma": lemma}, {"phrases": phrases, "within_sentences": within_sentences}
    divide_finely(monkeypatch, task_cost=10**9)
    counts = count(file, spans=[4], positions=4, max_doc_tokens=max_doc_tokens, **reading, **joining)

    counted = as_counted(corpus, lemma, phrases)
    words = sorted({word for document in counted[::2] for sentence in document for word in sentence})
    pairs = [("the", "the"), *rng.sample(list(permutations(words, 2)), 9), *(("the_go", "the"),) * bool(phrases)]
    for x, y in pairs:
        where, chosen = rng.choice([((), counted), ("part=odd", counted[::2])])
        window = rng.randint(0, 4), rng.randint(1, 4)
        n_left, n_right, _ = reference.in_window(reference.positions(chosen, 4, within_sentences), x, y, *window)
        lines = counts.lines(x, near=y, window=window, where=where, all=True)
        number = counts.pair(x, y, window=window, where=where, measures="log_dice")["n_xy"]
        assert lines.attrs["cooccurrences"] == number == n_left + n_right, (x, y)
        of_corpus = api.Corpus(file, **reading).lines(x, near=y, window=window, where=where, all=True, **joining)
        assert of_corpus.values.tolist() == lines.drop(columns="part").values.tolist()
        for distance, n in counts.pair(x, y, by_distance=True, window=2, where=where).items():
            assert counts.lines(x, near=y, distance=distance, where=where).attrs["cooccurrences"] == n, (x, y)

        if x != y:
            pieces = reference.pieces_of(chosen, max_doc_tokens)
            lines = counts.lines(x, near=y, span=4, where=where, all=True)
            number = counts.pair(x, y, span=4, where=where, measures="log_dice")["f_xy"]
            assert len(lines) == number == sum(reference.span_count(piece, x, y, 4) for piece in pieces), (x, y)
        frequency = sum(tokens.count(x) for tokens in reference.pieces_of(chosen))
        assert len(counts.lines(x, where=where, all=True)) == frequency


def test_the_lines_of_a_listed_phrase_hold_its_count(tmp_path):
    corpus = reference.random_corpus(seed=3, documents=30, words=4)
    pairs = [("w0 w0", "é1"), ("w0 é1", "w0"), ("é1 w0", "w0 я2")]
    counts = count(write_corpus(tmp_path / "c.jsonl", corpus), all_pairs=False, min_count=None, pairs=pairs, spans=[5])
    for x, y in pairs:
        expected = sum(reference.span_count(tokens, x, y, 5) for tokens in reference.pieces_of(corpus))
        assert len(counts.lines(x, near=y, all=True)) == counts.pair(x, y)["f_xy"] == expected > 3


def test_a_wildcards_lines_leave_out_the_forms_that_were_not_paired():
    counts = api.count(["govern well", "govern well", "governs well"], all_pairs=True, min_count=2, keep_text=True)
    assert len(counts.lines("govern*", near="well")) == counts.pair("govern*", "well")["n_xy"] == 2
    assert len(counts.lines("govern*")) == 3


def test_a_basket_is_one_line_however_far_apart_and_however_often(cooc):
    fillers = ",".join(f"item {number}" for number in range(20))
    write("b.csv", f"sour cream,{fillers},herbs\nherbs,sour cream,herbs\nherbs,milk\n")
    cooc("count", "b.csv", *"--format baskets --all-pairs --min-count 1 --keep-text --out counts".split())
    lines = cooc.json("lines", "counts", "--word", "herbs", "--near", "sour cream")
    assert [line["document"] for line in lines] == [1, 2] and lines[1]["right"] == ", sour cream, herbs"
    assert cooc.json("pair", "counts", "herbs", "sour cream")["w_xy"] == 2


@pytest.mark.parametrize("within_sentences", [False, True])
def test_the_collocates_of_a_words_hits_are_those_of_the_counts(tmp_path, within_sentences):
    file = write_corpus(tmp_path / "c.jsonl", reference.random_corpus(seed=4))
    counts = count(file, min_count=8, within_sentences=within_sentences)
    for options in ({}, {"window": (2, 7), "weight": "harmonic", "where": "part=odd"}, {"measure": "mi"}):
        stored, found = counts.top("é1", n=99, **options), counts.top(query='"é1"', n=99, **options)
        assert len(stored) > 5 and list(found.y) == list(stored.y)
        assert found.iloc[:, 2:].to_numpy() == pytest.approx(stored.iloc[:, 2:].to_numpy())


def test_a_match_has_the_lines_that_its_frequency_counted():
    counts = api.count(
        ["Go home. She went home, went out.", "He went on"],
        all_pairs=True,
        min_count=1,
        keep_text=True,
        language="en",
        lemma=True,
    )
    for query, expected in (
        ('[lemma="go"] []', {"went home": 1, "go home": 1, "went on": 1, "went out": 1}),
        ("go *", {"go home": 2, "go on": 1, "go out": 1}),
    ):
        listed = counts.frequencies(query=query)
        assert dict(zip(listed.word, listed.f, strict=True)) == expected
        assert {match: len(counts.lines(query=query, match=match)) for match in expected} == expected
    assert counts.lines(query='[lemma="go"] []', match="went home").node.tolist() == ["went home"]
    assert counts.lines(query="went out", match="tea").empty
