"""`score` of every pair and of given ones, `top`, `pair` and `export` agree with each other and with brute force."""

import json
import math
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import cooc as api
from cooc.counts import paired, range_reader, row_groups
from cooc.jobs.score import counted
from cooc.kernels import best
from cooc.measures.catalog import MEASURES, is_distance
from cooc.store.tables import SLIDING_WINDOW_PAIRS, span_pairs
from tests import reference
from tests.harness import close_to, scores, write
from tests.query.test_lookups import from_json

SHOWN = "pmi,dice,sci,cpmid,ngd,llr,nss,dn_xy,bcm"


@pytest.mark.parametrize(
    ("seed", "options", "by"),
    [
        (1, "--all-pairs --min-count 2 --spans 2,5 --sentence-window 2", "bcm"),
        (2, "--all-pairs --min-count 1 --min-pair-count 2 --spans 3,4,9", "ngd"),
        (3, "--words words.txt --min-count 2 --spans 4 --sentence-window 3", "sci"),
        (4, "--pairs pairs.csv --spans 2,6", "dice"),
    ],
)
def test_every_way_to_a_score_gives_the_same(cooc, monkeypatch, seed, options, by):
    corpus, rng = reference.random_corpus(seed, documents=12, words=24), random.Random(seed)
    words = sorted({word for document in corpus for sentence in document for word in sentence})
    listed = rng.sample(words, 6)
    write("words.txt", "\n".join(listed))
    write("pairs.csv", "".join(f"{x},{y}\n{y},{x}\n" for x, y in rng.sample(list(combinations(words, 2)), 90)))
    write("every.csv", "".join(f"{x},{y}\n" for x in words for y in words))
    monkeypatch.setattr(row_groups, "_SMALLEST_TASK_ROWS", 1)
    monkeypatch.setattr(counted, "_CANDIDATES_PER_BLOCK", 1)  # it travels with the task
    cooc("count", write("c.txt", reference.as_lines(corpus)), *options.split(), "--partitions", seed, "--out", "counts")
    cooc("score", "counts", "--measures", SHOWN, "--pairs", "every.csv", "--out", "given")
    cooc("score", "counts", "--measures", SHOWN, "--out", "every")
    cooc("score", "counts", "--measures", SHOWN, "--top-k", 3, "--by", by, "--min-pair-count", 2, "--out", "best")
    given, every, kept = scores("given"), scores("every"), scores("best")
    assert len(every) > 40
    assert every == {key: close_to(given[key]) for key in every}
    for (x, y, span), row in rng.sample(sorted(given.items()), 25):
        found = from_json(cooc("pair", "counts", x, y, "--span", span, "--format", "json").out)
        assert {name: found[name] for name in row} == close_to(row)

    both, span = MEASURES[by].inputs[0], min(key[2] for key in given)
    met = {key: row for key, row in given.items() if key[0] != key[1] and row[both]}
    assert {(*sorted(key[:2]), key[2]) for key in met} <= {(*sorted(key[:2]), key[2]) for key in every}
    ranked = {}
    for (x, y, at), row in met.items():
        if row[both] >= 2 and ("--words" not in options or x in listed):
            ranked.setdefault((x, at), []).append((row[by] if is_distance(by) else -row[by], y))
    assert kept == {
        (x, y, at): close_to(given[x, y, at] | {"rank": rank})
        for (x, at), partners in ranked.items()
        for rank, (_, y) in enumerate(sorted(partners)[:3], 1)
    }
    for x in [x for x, at in ranked if at == span][:4]:
        top = cooc("top", "counts", x, *f"--measure {by} --span {span} --min-pair-count 2 -n 3 --format json".split())
        assert [row["y"] for row in json.loads(top.out)] == [y for _, y in sorted(ranked[x, span])[:3]]

    cooc("export", "counts", "--measure", by, "--span", span, "--out", "matrix")
    spelled, matrix = (
        Path("matrix/vocabulary.txt").read_text().splitlines(),
        sparse.load_npz("matrix/matrix.npz").tocoo(),
    )
    exported = {
        (spelled[x], spelled[y]): value for x, y, value in zip(matrix.row, matrix.col, matrix.data, strict=True)
    }
    assert exported == pytest.approx({key[:2]: row[by] for key, row in met.items() if key[2] == span})
    for (x, y, at), row in kept.items():
        assert row["f_xy"] == sum(reference.span_count(piece, x, y, at) for piece in reference.pieces_of(corpus))
        if by == "bcm":
            assert row["bcm"] == pytest.approx(reference.dn(corpus, 2, x, y) * reference.dn(corpus, 2, y, x))


def test_pairs_can_be_left_out_by_their_count(spark, tmp_path):
    documents = spark.createDataFrame([("a b",), ("a b",), ("a c",)], "text string")
    counts = api.count(documents, tmp_path / "c", all_pairs=True, min_count=1, spans=[2, 3])
    for pairs in (None, [("a", "b"), ("a", "c"), ("b", "c")]):
        rows = api.score(counts, pairs, measures="pmi", min_pair_count=2).collect()
        assert sorted((row.x, row.y, row.span, row.pmi) for row in rows) == [
            ("a", "b", span, pytest.approx(math.log(2))) for span in (2, 3)
        ]


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 4), st.integers(0, 30)), st.sampled_from([-math.inf, 0.0, 1.0, 2.5, math.inf])
    ),
    st.integers(1, 8),
    st.integers(1, 9),
)
def test_the_best_partners_of_a_stream_with_ties(scored, k, step):
    items = list(scored.items())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(best, "_MOST_SLOTS_AT_FIRST", 1)
        partners = best.BestPartners(5, k, counts_per_pair=2)
        for some in (items[at : at + step] for at in range(0, len(items), step)):
            pairs = np.array([pair for pair, _ in some], np.int32)
            x, y = pairs.T.copy()
            partners.add(best.Candidates(x, y, np.array([score for _, score in some]), pairs.astype(float)))
    kept = partners.drain()
    found = list(zip(kept.words, kept.partners, strict=True))
    assert found == list(map(tuple, kept.counts))
    assert found == [
        (x, y) for x in range(5) for _, y in sorted((-score, y) for (own, y), score in items if own == x)[:k]
    ]


@pytest.mark.parametrize("seed", range(12))
def test_row_groups_of_any_size_align_to_the_stored_tables(tmp_path, monkeypatch, seed):
    """Without Spark, so that row groups, ranges and slices can all be tiny."""
    import pyarrow as pa

    from cooc.kernels.rows import Entries
    from cooc.store.local import LocalPath
    from cooc.store.parts import write_part

    rng, words = random.Random(seed), pa.array(sorted(f"{'wéя'[n % 3]}{n}" for n in range(25)))
    monkeypatch.setattr(paired, "ROW_GROUP_ROWS", rng.randint(1, 20))
    for name in ("_TASK_ROWS", "_SMALLEST_TASK_ROWS", "_ALIGNED_ROWS"):
        monkeypatch.setattr(range_reader if name == "_ALIGNED_ROWS" else row_groups, name, rng.randint(1, 150))
    parts, expected = [], {}
    for number, span in enumerate([3, 3, 7, None]):
        pairs = sorted(rng.sample(list(combinations(range(25), 2)), 120))
        counts = np.array([rng.randint(1, 9) for _ in pairs])
        for pair, n in zip(pairs, counts, strict=True):
            expected[(*pair, span)] = expected.get((*pair, span), 0) + n
        entries, table = (
            Entries(*np.array(pairs, np.int32).T.copy(), counts, counts),
            paired.PairTableEncoder(words, "span_pairs" if span else "window_pairs"),
        )
        runs = (Entries(*(field[at : at + 40] for field in entries)) for at in range(0, 120, 40))
        parts.append(
            write_part(
                LocalPath(str(tmp_path / str(number))), (group for run in runs for group in table.row_groups(run, span))
            )
        )
    tasks = row_groups.word_ranges(row_groups.row_groups_of(parts), cores=2)
    alignments = [alignment for task in tasks for alignment in range_reader.RangeReader(words).aligned(task)]
    for alignment in alignments[seed % 2 :: 2]:
        alignment.order_by_ranges_of_columns(rng.randint(1, 20))
    found = [
        ((x, y, span), n)
        for alignment in alignments
        for span in (3, 7, None)
        for x, y, n, _ in zip(*alignment.sums(span_pairs(span) if span else SLIDING_WINDOW_PAIRS), strict=True)
        if n
    ]
    assert (dict(found), len(found)) == (expected, len(expected))


@pytest.mark.parametrize("table", ["span_pairs", "window_pairs"])
def test_rare_pairs_have_row_groups_of_their_own(table):
    import pyarrow as pa

    from cooc.kernels.rows import Entries

    counts = np.array([1, 3, 2, 9, 1])
    entries = Entries(np.array([0, 0, 0, 1, 1], np.int32), np.array([1, 2, 3, 2, 3], np.int32), counts, counts)
    encoded = paired.PairTableEncoder(pa.array(list("abcd")), table).row_groups(entries, span=5)
    found = [[(row["x"], row["y"], row[rows.schema.names[-1]]) for row in rows.to_pylist()] for rows in encoded]
    assert found == [[("a", "c", 3), ("b", "c", 9)], [("a", "b", 1), ("a", "d", 2), ("b", "d", 1)]]
