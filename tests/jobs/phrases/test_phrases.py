from collections import Counter

import pytest

from cooc.jobs.phrases import counting
from tests import reference
from tests.harness import keyed, write


def test_every_frequent_ngram_is_counted_exactly(cooc, monkeypatch):
    monkeypatch.setattr(counting, "CHUNK_TOKENS", 100)
    monkeypatch.setattr(counting, "_TOKENS_PER_BUCKET", 800)
    corpus = reference.random_corpus(seed=4, documents=120, words=200)
    corpus += corpus[:9]
    options = "--min-count 2 --max-length 5 --partitions 2 --out found".split()
    cooc("phrases", write("c.txt", reference.as_lines(corpus)), *options)
    ngrams = [
        [" ".join(words[at : at + n]) for words in document for n in range(2, 6) for at in range(len(words) - n + 1)]
        for document in corpus
    ]
    f, d = Counter(ngram for own in ngrams for ngram in own), Counter(ngram for own in ngrams for ngram in set(own))
    expected = {ngram: (ngram.count(" ") + 1, n, d[ngram]) for ngram, n in f.items() if n >= 2}
    assert {phrase: row[:3] for phrase, row in keyed("found/phrases", 1).items()} == expected
    assert max(length for length, _, _ in expected.values()) == 5


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        ("c.txt", "Row {}: pears, plums.\n", [], set()),
        ("c.txt", "hot tea,cold milk; figs (ripe pears) plums，{}\n", [], {"hot tea", "cold milk", "ripe pears"}),
        ("c.txt", "hot tea , cold milk, figs (ripe) {}\n", ["--tokenizer", "whitespace"], {"hot tea", "cold milk,"}),
        ("c.txt", "the EU:s,ö:ä x: {}\n", [], {"the eu:s", "ö:ä x"}),
        ("c.txt", "see http://x.org:80/a_(b),c (w{})\n", [], {"see http://x.org:80/a_(b),c"}),
        ("c.txt", "the EU:s,{}\n", ["--tokenizer", "letters"], {"the eu"}),
        ("c.vrt", "<text>\nhot\tA\ntea\tN\n,\tP\nmilk\tN\nw{}\tN\n</text>\n", [], {"hot tea"}),
    ],
)
def test_a_phrase_crosses_no_comma_colon_or_bracket(cooc, name, text, options, expected):
    cooc("phrases", write(name, "".join(map(text.format, range(10)))), *options, "--out", "found")
    assert set(keyed("found/phrases", 1)) == expected


def test_an_edited_list_is_not_overwritten(cooc):
    command = ("phrases", write("c.txt", "Ice cream melts.\n" * 9), "--out", "found", "--overwrite")
    cooc(*command)
    cooc(*command)
    edited = write("found/phrases.txt", "my own term\n")
    assert "has been edited" in cooc.refuses(*command)
    assert edited.read_text() == "my own term\n"
