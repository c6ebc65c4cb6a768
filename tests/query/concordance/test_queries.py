"""Generated queries against a brute force, and what a mistaken query is told."""

import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

import cooc as api
from cooc.errors import CoocError
from cooc.query.concordance import matching
from cooc.query.concordance.time_limit import time_limit
from tests import reference
from tests.harness import divide_finely, write
from tests.query.concordance.kept import WHOLE_DOCUMENT, count, places_of, write_corpus

CORPUS = reference.random_corpus(seed=27, documents=14, words=12)
DOCUMENTS = reference.pieces_of(CORPUS)
WORDS = [*sorted({word for tokens in DOCUMENTS for word in tokens}), "absent"]


class Step(NamedTuple):
    text: str
    holds: object  # a function of a word
    least: int = 1
    most: int = 1


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        divide_finely(monkeypatch, task_cost=30_000)
        return count(write_corpus(tmp_path_factory.mktemp("text") / "c.jsonl", CORPUS), engine="process")


def random_pattern(rng):
    one, other = rng.choices(WORDS, k=2)
    return rng.choice(["w0", one, f"{one}|{other}", f"{one[0]}.*", f".{one[-1]}", "[wé][0-4]", r"\w1\d?"])


def random_condition(rng, depth=0):
    kind = rng.choice(["=", "=", "!=", *(["&", "|", "!"] if depth < 2 else [])])
    if kind in ("=", "!="):
        pattern = random_pattern(rng)
        return f'word{kind}"{pattern}"', lambda word: bool(re.fullmatch(pattern, word)) == (kind == "=")
    (first, holds), (second, also_holds) = random_condition(rng, depth + 1), random_condition(rng, depth + 1)
    if kind == "!":
        return f"!({first})", lambda word: not holds(word)
    combine = all if kind == "&" else any
    return f"({first} {kind} {second})", lambda word: combine([holds(word), also_holds(word)])


def random_cql_step(rng):
    kind = rng.random()
    if kind < 0.25:
        text, holds = "[]", lambda word: True
    elif kind < 0.6:
        pattern = random_pattern(rng)
        text, holds = f'"{pattern}"', lambda word: re.fullmatch(pattern, word)
    else:
        condition, holds = random_condition(rng)
        text = f"[{condition}]"
    repetitions = [("", 1, 1)] * 4 + [("?", 0, 1), ("{2}", 2, 2), ("{0,3}", 0, 3), ("{1,2}", 1, 2), ("{2,4}", 2, 4)]
    suffix, least, most = rng.choice(repetitions)
    return Step(text + suffix, holds, least, most)


def random_plain_step(rng):
    one, other = rng.choices(WORDS, k=2)
    text = rng.choice(["w0", one, f"{one}|{other}", f"{one[0]}*", f"?{one[-1]}", "*", f"{one}|{other[0]}*"])
    return Step(text, lambda word: re.fullmatch(text.replace("*", ".*").replace("?", "."), word))


def random_query(rng):
    while True:
        random_step = rng.choice([random_cql_step, random_cql_step, random_plain_step])
        steps = [random_step(rng) for _ in range(rng.randint(1, 4))]
        if any(step.least for step in steps):
            return " ".join(step.text for step in steps), steps


def ends_from(tokens, start, steps):
    """Tries every way in which the steps can take tokens."""
    if not steps:
        yield start
        return
    for times in range(steps[0].least, steps[0].most + 1):
        if start + times <= len(tokens) and all(map(steps[0].holds, tokens[start : start + times])):
            yield from ends_from(tokens, start + times, steps[1:])


def hits_of(steps):
    return [
        (number, start, min(ends))
        for number, tokens in enumerate(DOCUMENTS, 1)
        for start in range(len(tokens))
        if (ends := list(ends_from(tokens, start, steps)))
    ]


@pytest.mark.parametrize("seed", range(4))
def test_lines_equal_brute_force(counts, seed):
    rng, with_hits = random.Random(seed), 0
    for _ in range(40):
        query, steps = random_query(rng)
        lines, expected = counts.lines(query=query, all=True, **WHOLE_DOCUMENT), hits_of(steps)
        assert places_of(lines) == expected, query
        assert (lines.attrs["hits"], lines.attrs["documents"]) == (len(expected), len({hit[0] for hit in expected}))
        with_hits += bool(expected)
    assert with_hits > 20


def test_the_frequencies_of_matches_equal_brute_force(counts):
    rng = random.Random(5)
    for _ in range(40):
        query, steps = random_query(rng)
        documents = {}
        for number, start, end in hits_of(steps):
            if number % 2:
                documents.setdefault(" ".join(DOCUMENTS[number - 1][start:end]), []).append(number)
        found = counts.frequencies(query=query, all=True, where="part=odd")
        expected = {match: (len(numbers), len(set(numbers))) for match, numbers in documents.items()}
        assert {row.word: (row.f, row.d) for row in found.itertuples()} == expected, query
        assert found.f.is_monotonic_decreasing


def test_the_collocates_of_hits_equal_brute_force(counts):
    rng = random.Random(6)
    for _ in range(30):
        (query, steps), left, right = random_query(rng), rng.randint(0, 3), rng.randint(1, 12)
        hits = hits_of(steps)
        if not hits:
            continue
        before, after = Counter(), Counter()
        for number, start, end in hits:
            before.update(DOCUMENTS[number - 1][max(0, start - left) : start])
            after.update(DOCUMENTS[number - 1][end : end + right])
        found = counts.top(query=query, window=(left, right), min_pair_count=1, n=99)
        expected = {word: (len(hits), before[word], after[word]) for word in before + after}
        assert {row.y: (row.f_x, row.n_left, row.n_right) for row in found.itertuples()} == expected, query


@pytest.mark.parametrize(
    ("query", "nodes"),
    [
        ('"war" []{0,3} "peace"', ["War, war and peace", "war and peace"]),
        ("“WAR” “and”", ["war and"]),
        ("'war' []", ["War, war", "war and"]),
        ('[word="pea"]', []),
        ('"peace" "then"', []),
        ('"u\\.s"', ["U.S"]),
        ('"\\w+ž"', ["Muž"]),
        ("pea?? and", ["peace and"]),
        ('"İn.*"', ["İngiliz"]),
        ('"[a-c]n."', ["and", "and"]),
        ("war | peace and", ["war and", "peace and"]),
    ],
)
def test_queries_worked_by_hand(query, nodes):
    corpus = api.Corpus(["War, war and peace and peace", "Then a U.S. Muž, İngiliz."])
    assert corpus.lines(query=query).node.tolist() == nodes


@pytest.mark.parametrize(
    ("query", "place", "said"),
    [
        ('"war" [word="peace"', '"peace"▶', "] has to come here"),
        ('"war" "peace', '▶"peace', "not closed"),
        ("[word=war]", "=▶war", "a word in quotes"),
        ('[pos="N"]', "[▶pos", "no attribute pos"),
        ('"war" []* "peace"', "[]▶*", "unlimited repetition"),
        ('"war" []{2,} "peace"', "[]▶{2,}", "unlimited repetition"),
        ('"war" within <s/>', "▶within", "within or containing"),
        ('<s> "war"', "▶<s>", "a structure"),
        ('"war"%c', "▶%c", "a flag"),
        ('("war" "and")?', "▶(", "a group of tokens"),
        ('"war" | "peace"', "▶|", "a choice between sequences"),
        ('a:[] "war"', "▶a:", "a label"),
        ('[word=="war"]', "▶=", "that comparison"),
        ('"war" []{3,1}', "▶{3,1}", "nothing can repeat"),
        ('"*ing"', '▶"*ing"', "no regular expression"),
        ('"united states"', '▶"united', 'Write "united" "states"'),
        ('"war" ","', '▶","', "Punctuation takes no position"),
        ("free.* speech", "free▶.*", "plain words take no regular expression"),
        ("{go}", "▶{go}", "lemma"),
        ("govern+", "govern▶+", "Write *"),
        ("the (cold)? war", "▶(cold", "optional word"),
        ("war <<5>> peace", "▶<<", "a gap"),
        ("!war", "▶!war", "any other word"),
        ("wa?", "wa▶?", "one more letter"),
        ("war,peace", "war▶,", "go|went"),
        ("10%", "10▶%", "Leave it out"),
        ("war_NN", "war▶_", "no tag"),
        ("cold war|civil war", "war▶|", "single words"),
        ('"self-.*"', '▶"self', "a hyphen parts"),
        ('"(Mr|Mrs)\\."', '▶"(Mr', "last full stop"),
        ("go| ", "go|▶", "a word is missing"),
    ],
)
def test_a_mistake_is_pointed_at(cooc, query, place, said):
    message = cooc.refuses("lines", write("c.txt", "war and peace"), "--query", query)
    assert place in message and said in message


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ('"war"? []{0,2}', "optional"),
        ('"war" []{0,500} "peace"', "100 tokens"),
        ("war " * 3000, "10,000 characters"),
        ("[" + "(" * 3000 + 'word="war"' + ")" * 3000 + "]", "parentheses"),
        ('[lemma="war"]', "no lemmas"),
        ('[tag="N"]', "no tags"),
        ("...", "needs a word"),
    ],
    ids=lambda value: value[:20],
)
def test_a_query_that_cannot_be_answered_is_refused(cooc, query, said):
    assert said in cooc.refuses("lines", write("c.txt", "war and peace"), "--query", query)


def test_a_query_that_would_run_away_is_stopped(counts, monkeypatch):
    with time_limit(-1), pytest.raises(CoocError, match="took too long"):
        counts.lines(query='"w0" []')
    monkeypatch.setattr(matching, "_MOST_POSITIONS_TRIED", 500)
    assert len(counts.lines(query='"w0" []'))
    with pytest.raises(CoocError, match="would run away"):
        counts.lines(query='[] []{0,40} [word!="w0"]')


@pytest.mark.timeout(60)
def test_a_pattern_does_not_backtrack():
    assert api.Corpus(["a" * 900 + " aab"]).lines(query='"(a*)*(a|aa)+b"').node.tolist() == ["aab"]


def test_a_negation_is_not_found_under_its_lemma():
    texts = ["We can go", "we can’t stay", "We could go"]
    counts = api.count(texts, language="en", lemma=True, all_pairs=True, min_count=1, keep_text=True)
    for source in (counts, api.Corpus(texts, language="en", lemma=True)):
        assert source.lines("can't").node.tolist() == ["can’t"]
        assert source.lines(query="we can't").node.tolist() == ["we can’t"]
    assert counts.top("we can't").y.tolist() == ["stay"]
    assert counts.frequencies("can't").f.tolist() == [1]


def test_cql_is_told_that_a_phrase_is_one_token():
    counts = api.count(["our health care plan"], phrases=["health care"], all_pairs=True, keep_text=True)
    with pytest.raises(CoocError, match="counted as one token"):
        counts.lines(query='"our" "health" "care"')
    assert counts.lines(query='"health_care" "plan"').node.tolist() == ["health care plan"]


def test_where_the_count_stays_within_sentences_so_do_the_hits():
    texts = ["For America. We stand.", "In America we stand."]
    counts = api.count(texts, within_sentences=True, all_pairs=True, min_count=1, keep_text=True)
    assert counts.lines("america we").document.tolist() == [2]
    assert api.Corpus(texts).lines("america we", within_sentences=True).document.tolist() == [2]
    assert counts.frequencies("america we").f.tolist() == [1] == counts.top("america we").f_x.unique().tolist()
    assert api.Corpus(texts).lines("america we").document.tolist() == [1, 2]
