import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import sparse

from tests import reference
from tests.harness import ROOT, scores, write

CORPUS = reference.random_corpus(seed=5, documents=60, words=40)
COUNTED = reference.count(CORPUS, [4], min_count=3)
WORDS = sorted(
    (word for word, (f, *_) in COUNTED["words"].items() if f >= 3), key=lambda w: (-COUNTED["words"][w][0], w)
)


def dense_ppmi():
    counts = np.zeros((len(WORDS), len(WORDS)))
    for (x, y, _), (f, _) in COUNTED["span_pairs"].items():
        counts[WORDS.index(x), WORDS.index(y)] = counts[WORDS.index(y), WORDS.index(x)] = f
    joint, contexts = counts / counts.sum(), counts.sum(axis=0) ** 0.75
    with np.errstate(divide="ignore"):
        return np.maximum(0, np.log(joint / joint.sum(axis=1, keepdims=True) / (contexts / contexts.sum())))


def all_cosines(vectors):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units @ units.T


EXPECTED = {"ppmi_cosine": all_cosines(dense_ppmi()), "svd_cosine": all_cosines(np.linalg.svd(dense_ppmi())[0][:, :5])}


def count_corpus(cooc, out):
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), "--all-pairs", "--spans=4", "--min-count=3", "--out", out)


@pytest.mark.parametrize("is_remote", [False, pytest.param(True, marks=pytest.mark.spark)])
def test_scores_equal_dense_linear_algebra(request, is_remote):
    cooc = request.getfixturevalue("cooc_on_spark" if is_remote else "cooc")
    counts = "viewfs://test/mount/context" if is_remote else "counts"
    count_corpus(cooc, counts)
    pairs = "".join(f"{x},{y},{len(x + y)}\n" for x in WORDS[::4] for y in [*WORDS[::3], "absent"])
    options = ("--measures", "ppmi_cosine,svd_cosine", "--dimensions", 5)
    cooc("score", counts, "--benchmark", f"similarity:{write('p.csv', pairs)}", *options, "--out", "scores")
    for (x, y, _), row in scores("scores").items():
        for name, expected in EXPECTED.items():
            assert row[name] == (
                None if y == "absent" else pytest.approx(expected[WORDS.index(x), WORDS.index(y)], abs=1e-3)
            )
    cooc("evaluate", "scores", "--resamples", 10, "--out", "results")
    assert "p,spearman,svd_cosine,4," in Path("results/results.csv").read_text()


def test_neighbours_and_exports(cooc):
    count_corpus(cooc, "counts")
    for name, expected in EXPECTED.items():
        cooc("export", "counts", "--measure", name, "--dimensions", 5, "--out", name)
        nearest = {WORDS[at]: expected[7, at] for at in np.argsort(-expected[7])[1:4]}
        for source in ("counts", name):
            said = cooc(
                "similar", source, WORDS[7], "--measure", name, "--dimensions", 5, "-n", 3, "--format", "json"
            ).out
            assert {row["y"]: row[name] for row in json.loads(said)} == pytest.approx(nearest, abs=1e-3)
    assert Path("ppmi_cosine/vocabulary.txt").read_text().split() == WORDS
    assert sparse.load_npz("ppmi_cosine/matrix.npz").toarray() == pytest.approx(dense_ppmi(), abs=1e-5)
    vectors = KeyedVectors.load_word2vec_format("svd_cosine/embeddings.txt")
    assert vectors.similarity(WORDS[1], WORDS[9]) == pytest.approx(EXPECTED["svd_cosine"][1, 9], abs=1e-3)


@pytest.mark.parametrize("measure", ["sci", "cpmid", "dn_xy"])
def test_an_exported_matrix_holds_the_score_jobs_values(cooc, measure):
    counts = ROOT / "tests/fixtures/format-1/all-pairs"
    cooc("export", counts, "--measure", measure, "--span", 3, "--out", "matrix")
    ranking = ("--top-k", 1000, "--by", measure, "--min-pair-count", 1)
    cooc("score", counts, *ranking, "--measures", measure, "--out", "scores")
    words, matrix = Path("matrix/vocabulary.txt").read_text().split(), sparse.load_npz("matrix/matrix.npz").tocoo()
    found = {(words[x], words[y]): value for x, y, value in zip(matrix.row, matrix.col, matrix.data, strict=True)}
    assert found == pytest.approx({key[:2]: row[measure] for key, row in scores("scores").items() if key[2] == 3})


def test_embeddings_follow_their_recipe_and_are_kept(cooc, monkeypatch):
    """With as many dimensions as words the SVD is exact, so it can be compared with NumPy's."""
    cooc(
        "count",
        write("c.txt", reference.as_lines(CORPUS)),
        *"--all-pairs --min-count 3 --positions 10 --out counts".split(),
    )
    counted, f = reference.positions(CORPUS, 10), np.array([COUNTED["words"][word][0] for word in WORDS])
    by_chance = np.outer(f, f**0.75 / (f**0.75).sum())

    def sides(*window):
        return np.array([[reference.in_window(counted, x, y, *window)[:2] for y in WORDS] for x in WORDS]).transpose(
            2, 0, 1
        )

    near, wide = np.log(np.maximum(np.hstack(sides(2, 2, "harmonic") / 1.5 / by_chance), 1)), sides(10, 10).sum(axis=0)
    left, strengths, _ = np.linalg.svd(np.log1p(wide / 20 / by_chance))
    topical = (left * strengths**0.25)[:, 1:][:, strengths[1:] > 1e-3 * strengths[0]]
    cosines = (all_cosines(np.linalg.svd(near, full_matrices=False)[0]) + 0.75 * all_cosines(topical)) / 1.75
    lifts = wide * COUNTED["totals"]["tokens"] / 20 / np.outer(f, f)
    related = cosines + 0.05 * np.log(np.maximum(lifts, 1)) * (1 - np.eye(len(f)))

    write("pairs.csv", "".join(f"{WORDS[5]},{word}\n" for word in WORDS))
    cooc("score", "counts", "--pairs", "pairs.csv", "--measures", "embedding_cosine,relatedness", "--out", "scores")
    found = scores("scores")
    for measure, expected in (("embedding_cosine", cosines), ("relatedness", related)):
        assert [found[WORDS[5], word, 10][measure] for word in WORDS] == pytest.approx(expected[5], abs=1e-3)
    monkeypatch.setattr("cooc.vectors.embedding.embedded", lambda *_: pytest.fail("the vectors were not kept"))
    cooc("export", "counts", "--measure", "relatedness", "--out", "exported")
    for source in ("counts", "exported"):
        nearest = {
            row["y"]: row["relatedness"]
            for row in cooc.json("similar", source, WORDS[5], "--measure", "relatedness", "-n", 99)
        }
        assert nearest == pytest.approx(
            {word: n for word, n in zip(WORDS, related[5], strict=True) if word != WORDS[5]}, abs=1e-3
        )
