from collections import Counter
from itertools import combinations, permutations, product
from unittest import mock

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.errors import CoocError
from cooc.kernels import distances, overlaps
from cooc.kernels.chunk import Chunk
from cooc.kernels.listed import ListedCounter
from cooc.kernels.neighbours import NeighbourCounter
from cooc.kernels.overlaps import WindowCounter
from cooc.kernels.pair_index import PairIndex
from cooc.kernels.positions import count_words
from cooc.kernels.row_keys import RowKeys, composite_keys, distances_in, words_in
from cooc.kernels.rows import Workspace, pack_blocks, pack_row
from cooc.kernels.sums import RowSums
from cooc.kernels.windows import Windows
from tests import reference

WORDS = list("abcde")
corpora = st.lists(
    st.lists(st.lists(st.sampled_from("aaabbcde"), min_size=1, max_size=6), min_size=1, max_size=6),
    min_size=1,
    max_size=4,
)
terms = st.lists(st.sampled_from("aabc"), min_size=1, max_size=3).map(" ".join)
spans = st.lists(st.integers(2, 9), min_size=1, max_size=3, unique=True).map(sorted)


def chunk_of(corpus, words=WORDS):
    sentences = [sentence for document in corpus for sentence in document]
    ids = {word: index for index, word in enumerate(words)}
    return Chunk(
        pa.array(words, pa.large_string()),
        np.array([ids[word] for sentence in sentences for word in sentence], np.int32),
        np.cumsum([0, *(sum(map(len, document)) for document in corpus)]),
        np.cumsum([0, *map(len, sentences)]),
    )


def entries_of(blocks, columns):
    sums = RowSums(columns)
    for block in blocks:
        sums.add(block)
    return {
        (x, y): (f, d)
        for entries in sums.drain()
        for x, y, f, d in zip(*(field.tolist() for field in entries), strict=True)
    }


@pytest.mark.parametrize(
    ("tokens", "span", "expected"),
    [
        ("x x y y", 9, 1),
        ("x y x y", 9, 2),
        ("x y x", 9, 1),
        ("x y y x", 9, 2),
        ("x . y", 2, 0),
        ("x . y", 3, 1),
        ("x . . . . y x", 3, 1),
        ("x y x y x", 4, 2),
    ],
)
def test_occurrences_do_not_overlap(tokens, span, expected):
    chunk = chunk_of([[tokens.split()]], ["x", "y", "."])
    listed = ListedCounter(["x", "y"], np.array([[0, 1]]), [span])
    listed.add(chunk, chunk.documents)
    by_row = entries_of(NeighbourCounter(chunk.tokens, chunk.documents, 3).rows(np.zeros(1, np.int32), span, True), 3)
    assert reference.span_count(tokens.split(), "x", "y", span) == expected
    assert tuple(listed.pair_counts[0, 0]) == by_row.get((0, 1), (0, 0)) == (expected, min(expected, 1))


@given(corpora, st.none() | st.integers(1, 7))
def test_word_counts(corpus, cut):
    chunk = chunk_of(corpus)
    f, d = count_words(chunk.tokens, chunk.cut_documents(cut), len(WORDS))
    expected = reference.count(corpus, [], max_doc_tokens=cut)["words"]
    assert {word: (f[i], d[i], None) for i, word in enumerate(WORDS) if f[i]} == expected


@given(corpora, st.lists(terms, min_size=2, max_size=6, unique=True).map(sorted), spans, st.none() | st.integers(1, 9))
def test_listed_words_and_phrases(corpus, terms, spans, cut):
    chunk, pairs = chunk_of(corpus), list(combinations(range(len(terms)), 2))
    counter = ListedCounter(terms, np.array(pairs), spans)
    counter.add(chunk, chunk.cut_documents(cut))
    found = {
        (terms[x], terms[y], span): tuple(counts)
        for (x, y), by_span in zip(pairs, counter.pair_counts.tolist(), strict=True)
        for span, counts in zip(spans, by_span, strict=True)
        if any(counts)
    }
    assert found == reference.count(corpus, spans, pairs=combinations(terms, 2), max_doc_tokens=cut)["span_pairs"]
    for term, (f, d) in zip(terms, counter.phrase_counts, strict=True):
        seen = [len(reference.occurrences(document, term)) for document in reference.pieces_of(corpus, cut)]
        assert " " not in term or (f, d) == (sum(seen), sum(map(bool, seen)))


@given(corpora, st.integers(2, 9), st.booleans())
def test_neighbours_with_a_dropped_word(corpus, span, later_only):
    chunk = chunk_of(corpus)
    tokens = np.where(chunk.tokens == 4, -1, chunk.tokens).astype(np.int32)
    found = entries_of(
        NeighbourCounter(tokens, chunk.documents, 4).rows(np.arange(4, dtype=np.int32), span, later_only), 4
    )
    counted = reference.count(corpus, [span], pairs=combinations("abcd", 2))["span_pairs"]
    expected = {(WORDS.index(x), WORDS.index(y)): counts for (x, y, _), counts in counted.items()}
    assert found == expected | ({} if later_only else {(y, x): counts for (x, y), counts in expected.items()})


@pytest.mark.parametrize("span", [2, 12, 13, 24, 25, 60])
@pytest.mark.parametrize("later_only", [True, False])
def test_neighbours_in_spans_that_fill_several_masks(span, later_only):
    random = np.random.default_rng(span)
    corpus = [[random.choice(WORDS, length, p=[0.8, 0.1, 0.04, 0.03, 0.03]).tolist()] for length in (150, 1, 23, 90)]
    chunk = chunk_of(corpus)
    counter = NeighbourCounter(chunk.tokens, chunk.documents, 5)
    found = entries_of(counter.rows(np.arange(5, dtype=np.int32), span, later_only), 5)
    counted = reference.count(corpus, [span], pairs=combinations(WORDS, 2))["span_pairs"]
    expected = {(WORDS.index(x), WORDS.index(y)): counts for (x, y, _), counts in counted.items()}
    assert found == expected | ({} if later_only else {(y, x): counts for (x, y), counts in expected.items()})


@given(corpora, st.integers(1, 6), st.booleans(), st.sampled_from([1, 20, 1000]))
def test_distances_with_a_dropped_word_in_any_number_of_walks(corpus, farthest, later_only, room):
    chunk = chunk_of(corpus)
    tokens = np.where(chunk.tokens == 4, -1, chunk.tokens).astype(np.int32)
    with mock.patch.object(distances, "_GATHERED_PARTNERS", room):
        counter = distances.DistanceCounter(tokens, chunk.documents, 4, RowKeys.of_words(tokens, 4))
    found = {}
    for (key, y), (n, _) in entries_of(counter.rows(np.arange(4, dtype=np.int32), farthest, later_only), 4).items():
        found[WORDS[words_in(np.int64(key))], WORDS[y], distances_in(key)] = n
    expected = Counter()
    for document in corpus:
        words = [word for sentence in document for word in sentence]
        for (i, x), (j, y) in permutations(enumerate(words), 2):
            if abs(j - i) <= farthest and "e" not in (x, y) and (x <= y or not later_only):
                expected[x, y, j - i] += 1
    assert found == expected


@given(corpora, st.integers(1, 5), st.sampled_from([3, 500, 9000]))
def test_windows(corpus, width, vocabulary):
    """The size of the vocabulary decides which rows are gathered as dense ones."""
    windows, expected = Windows(chunk_of(corpus), width), reference.windows_of(corpus, width)
    assert windows.total == len(expected)
    assert windows.word_counts.tolist() == [sum(word in window for window in expected) for word in WORDS]
    columns = "dab"
    counter = WindowCounter(windows, np.array([columns.find(word) for word in WORDS], np.int32), vocabulary)
    entries = entries_of(counter.rows(np.arange(5, dtype=np.int32)), vocabulary)
    found = {(WORDS[t], columns[x]): w for (t, x), (w, _) in entries.items()}
    assert found == Counter((t, x) for window in expected for t in window for x in window & set(columns) if t != x)


@given(corpora, st.integers(1, 5), st.sampled_from([5, 9000]), st.sampled_from([1, 3, 1000]))
def test_windows_with_later_words_while_the_earlier_ones_are_forgotten(corpus, width, vocabulary, at_once):
    every_word = np.arange(5, dtype=np.int32)
    with mock.patch.object(overlaps, "_VISITS_AT_ONCE", at_once):
        counter = WindowCounter(Windows(chunk_of(corpus), width), every_word, vocabulary)
    blocks = [rows for word in np.split(every_word, 5) for rows in counter.rows(word, later_only=True)]
    found = {(WORDS[x], WORDS[y]): w for (x, y), (w, _) in entries_of(blocks, vocabulary).items()}
    windows = reference.windows_of(corpus, width)
    assert found == Counter(pair for window in windows for pair in combinations(sorted(window), 2))


id_pairs = st.tuples(st.integers(0, 3), st.integers(0, 3))


@given(st.lists(id_pairs, unique=True), st.lists(id_pairs))
def test_pairs_are_found_in_any_order(listed, sought):
    def sides(pairs):
        return np.array(pairs, np.int32).reshape(-1, 2).T.copy()

    listed.sort(key=lambda pair: pair[0])
    found = PairIndex(*sides(listed), 4).find(*sides(sought))
    assert found.tolist() == [listed.index(pair) if pair in listed else -1 for pair in sought]


@pytest.mark.timeout(60)
def test_a_window_with_a_billion_pairs_is_refused():
    words = list(map(str, range(40_000)))
    with pytest.raises(CoocError, match="sentence_window=0"):
        WindowCounter(Windows(chunk_of([[words]], words), 3), np.arange(len(words), dtype=np.int32), len(words))


def packed(rows, columns):
    space = Workspace.create(columns, 2, np.int64)

    def fill(keys, ends):
        row = rows[keys[0]]
        space.touched[: len(row)] = list(row)
        for column, (f, d) in row.items():
            space.cells[column] = f, f - d
        ends[1] = pack_row(space, len(row), 0)
        return 1

    return pack_blocks(np.array(list(rows), np.int32), space, fill)


amounts = st.sampled_from([1, 1, 2, 15, 16, 128, 2**31, 2**55])
f_and_d = st.tuples(amounts, amounts).map(lambda both: (max(both), min(both)))
rows = st.dictionaries(st.integers(0, 4), st.dictionaries(st.integers(0, 3) | st.integers(0, 99_999), f_and_d))


@given(st.lists(rows, max_size=4), st.sampled_from([0, 10**6]))
def test_packed_rows_add_up_whenever_they_are_flushed(parts, budget):
    sums, expected = RowSums(100_000, budget), {}
    for part in parts:
        for block in packed(part, 100_000):
            sums.add(block)
        for key, row in part.items():
            for column, (f, d) in row.items():
                so_far = expected.get((key, column), (0, 0))
                expected[key, column] = so_far[0] + f, so_far[1] + d
    found = [((x, y), (f, d)) for entries in sums.drain() for x, y, f, d in zip(*entries, strict=True)]
    assert sorted(found) == sorted(expected.items())
    assert [x for (x, _), _ in found] == sorted(x for x, _ in expected)


@pytest.mark.parametrize("columns", [2, 3, 4, 2**10 - 1, 2**10, 2**10 + 1, 2**18 - 1, 2**18, 2**18 + 1])
def test_entries_survive_packing_on_both_sides_of_each_length(columns):
    counts = [(1, 1), (15, 12), (15, 11), (16, 16), (127, 127), (128, 1), (129, 1), (2**40, 2**14)]
    rows = {key: {columns - 1: last, 0: first} for key, (last, first) in enumerate(product(counts, repeat=2))}
    expected = {(key, column): pair for key, row in rows.items() for column, pair in row.items()}
    assert entries_of(packed(rows, columns), columns) == expected


def test_sums_too_many_for_one_yield_go_on_in_the_next():
    columns, keys = 40_000, 50
    block = next(packed({0: dict.fromkeys(range(columns), (2, 1))}, columns))
    sums = RowSums(columns)
    for key in [*range(keys), keys - 1]:
        sums.add(block._replace(keys=np.array([key], np.int32)))
    by_yield = [np.bincount(entries.rows, entries.counts, keys) for entries in sums.drain()]
    assert len(by_yield) > 1
    assert sum(by_yield).tolist() == [2 * columns] * (keys - 1) + [4 * columns]


def test_a_yield_of_sums_goes_on_to_the_end_of_a_word():
    """The first word's 45 rows hold 1.8 million entries, which is more than a yield has as a rule."""
    columns = 40_000
    block = next(packed({0: dict.fromkeys(range(columns), (1, 1))}, columns))
    sums = RowSums(columns)
    for word, group in [*product([0], range(45)), (1, 0)]:
        sums.add(block._replace(keys=composite_keys(np.array([word]), groups=group)))
    assert [np.unique(words_in(entries.rows)).tolist() for entries in sums.drain()] == [[0], [1]]
