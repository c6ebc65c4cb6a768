"""A tagger's tokens are the same word with either apostrophe, as the words of plain text are."""

from urllib.request import ProxyHandler, build_opener

import pytest

import cooc as api
from tests.harness import write
from tests.query.concordance.test_tagged import WRITERS, keep, nodes_of

SENTENCE = "I/I/PRON don't/don't/AUX and/and/CCONJ you/you/PRON DON’T/don’t/AUX ’/’/PUNCT"


def write_corpus(name):
    return write(name, WRITERS[name]([[SENTENCE]] * 5))


def keep_by_earlier_rules(cooc, monkeypatch, corpus):
    with monkeypatch.context() as patch:
        patch.setattr("cooc.corpus.settings.TOKEN_RULES", 2)
        return keep(cooc, corpus, out="earlier")


@pytest.mark.parametrize("counted", [[], ["--lemma"], ["--tags"]], ids=" ".join)
@pytest.mark.parametrize("name", WRITERS)
def test_either_apostrophe_finds_both(cooc, name, counted):
    keep(cooc, write_corpus(name), *counted)
    commonest = cooc.json("frequencies", "kept")[0]
    assert (commonest["word"].removesuffix("/AUX"), commonest["f"]) == ("don't", 10)
    for query in ("don't", "don’t", "don’*", '"don’t"', '"don’.*"', '[lemma="don’t"]'):
        assert nodes_of(cooc, "kept", query) == ["don't", "DON’T"] * 5


def test_counts_that_kept_them_apart_are_looked_up_so_and_not_merged(cooc, monkeypatch):
    earlier = keep_by_earlier_rules(cooc, monkeypatch, write_corpus("c.vrt"))
    assert nodes_of(cooc, earlier, "don’t") == ["DON’T"] * 5
    later = keep(cooc, write_corpus("c.conllu"))
    assert "earlier was counted under older token rules" in cooc.refuses("merge", earlier, later, "--out", "total")


def test_counts_that_kept_them_apart_still_take_their_corpus(cooc, monkeypatch):
    corpus = write_corpus("c.vrt")
    with monkeypatch.context() as patch:
        patch.setattr("cooc.corpus.settings.TOKEN_RULES", 2)
        counts = api.count(corpus, out="earlier", all_pairs=True, min_count=1)
    explorer = counts.explore(corpus, port=0)
    try:
        page = build_opener(ProxyHandler({})).open(f"{explorer.address}&word=you&with=and").read().decode()
        assert "5 hits of" in page
    finally:
        explorer.stop()
