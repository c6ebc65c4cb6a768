"""Each look-up's default answer, recounted from the raw text by brute force."""

import math
import random
from collections import Counter
from fnmatch import fnmatchcase

import numpy as np
import pytest
from scipy import optimize, stats

from tests.harness import rows, write

LEAST = 5  # the default of --min-count
ENTRIES = {"go": "go/*", "gov*": "gov*/*", "tea/N": "tea/N", "w?x": "w?x/*"}  # and the forms that each stands for


def random_documents(seed):
    """Each has a year, a party and words. `govx` is too rare to be paired, and `new` appears late."""
    rng = random.Random(seed)
    common = ["the/D", "go/V", "go/N", "tea/N", "gov/N", "govern/V", "wax/N", "wix/N", *(f"w{n}/N" for n in range(12))]
    documents = []
    for number in range(36):
        year, party = 1990 + number // 3, rng.choice("dr")
        weights = [8, *(3 / (1 + rank % 5) for rank in range(len(common) - 1))]
        weights[3] *= 6 if party == "d" else 1
        words = rng.choices(common, weights, k=rng.randint(40, 70))
        if year > 1997:
            words += ["new/A", "w1/N"] * (year - 1997)
        if number % 12 == 0:
            words.append("govx/N")
        documents.append((year, party, words))
    return documents


@pytest.fixture(params=[1, 2, 3])
def documents(request, cooc):
    made = random_documents(request.param)
    lines = ["<!-- #vrt positional-attributes: word pos -->"]
    for year, party, words in made:
        lines += [f'<text year="{year}" party="{party}">', *(word.replace("/", "\t") for word in words), "</text>"]
    cooc("count", write("c.vrt", "\n".join(lines)), *"--all-pairs --tags --group-by year,party --out counts".split())
    return made


def frequencies(documents):
    return Counter(word for _, _, words in documents for word in words)


def forms_of(entry, documents, least=1):
    pattern = ENTRIES.get(entry, f"{entry}/*")
    return {word for word, f in frequencies(documents).items() if fnmatchcase(word, pattern) and f >= least}


def meetings(forms, part, whole):
    """How often each paired word stands within five tokens of one of the forms."""
    paired = forms_of("*", whole, LEAST)
    return Counter(
        other
        for _, _, words in part
        for at, word in enumerate(words)
        if word in forms
        for other in words[max(0, at - 5) : at] + words[at + 1 : at + 6]
        if other in paired
    )


def log_dice(both, x, y):
    return 14 + math.log2(2 * both / (x + y)) if both else -math.inf


def signed_g2(both, x, y, tokens):
    table = [[both, 10 * x - both], [10 * y - both, 10 * (tokens - x - y) + both]]
    g2 = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return math.copysign(g2, both - 10 * x * y / tokens)


def expected_top(entry, part, whole):
    f, forms = frequencies(part), forms_of(entry, whole, LEAST)
    f_x = sum(f[form] for form in forms)
    met = {word: n for word, n in meetings(forms, part, whole).items() if n >= 3}
    scores = {word: log_dice(n, f_x, f[word]) for word, n in met.items()}
    return [(word, met[word], pytest.approx(scores[word])) for word in sorted(met, key=lambda w: (-scores[w], w))[:20]]


def test_top_and_pair(cooc, documents):
    recent = [document for document in documents if document[0] >= 1995 and document[1] == "d"]
    for part, where in ((documents, []), (recent, ["--where", "year=1995..", "--where", "party=d"])):
        f = frequencies(part)
        for entry in ENTRIES:
            found = cooc.json("top", "counts", entry, *where)
            assert [(row["y"], row["n_xy"], row["log_dice"]) for row in found] == expected_top(entry, part, documents)
            assert found[0]["f_x"] == sum(f[form] for form in forms_of(entry, documents))

            forms = forms_of(entry, documents, LEAST)
            met, f_x = meetings(forms, part, documents), sum(f[form] for form in forms)
            pair = cooc.json("pair", "counts", entry, "go", *where)
            both, f_y = met["go/V"] + met["go/N"], f["go/V"] + f["go/N"]
            assert (pair["n_xy"], pair["llr_signed"]) == (both, pytest.approx(signed_g2(both, f_x, f_y, f.total())))

            signed = {word: signed_g2(n, f_x, f[word], f.total()) for word, n in met.items() if n >= 3}
            by_llr = cooc.json("top", "counts", entry, "--measure", "llr", "-n", 99, *where)
            assert [signed[row["y"]] for row in by_llr] == pytest.approx(sorted(signed.values(), reverse=True))
            assert min(signed.values()) < 0


def test_top_for_each_year_and_party(cooc, documents):
    found = cooc.json("top", "counts", "gov*", "--per", "year", "--per", "party")
    expected = [
        (str(year), party, *row)
        for year, party in sorted({document[:2] for document in documents})
        for row in expected_top(
            "gov*", [document for document in documents if document[:2] == (year, party)], documents
        )
    ]
    assert [tuple(row[name] for name in ("year", "party", "y", "n_xy", "log_dice")) for row in found] == expected


@pytest.mark.parametrize("measure", ["log_dice", "llr"])
def test_each_words_best_partners_are_the_rows_of_top(cooc, documents, measure):
    cooc("score", "counts", "--top-k", 20, "--by", measure, "--out", "best")
    for word in ("tea/N", "the/D", "new/A"):
        stored = sorted((row for row in rows("best/scores") if row["x"] == word), key=lambda row: row["rank"])
        found = cooc.json("top", "counts", word, "--measure", measure)
        assert [{name: row[name] for name in found[0]} for row in stored] == found


def poisson_growth(years, counts, tokens):
    """Maximises the likelihood over both parameters."""
    times, counts, tokens = np.array(years) - np.mean(years), np.array(counts), np.array(tokens)

    def negative_log_likelihood(parameters):
        return -stats.poisson.logpmf(counts, tokens * np.exp(parameters[0] + parameters[1] * times)).sum()

    best = optimize.minimize(negative_log_likelihood, [-3, 0], method="Nelder-Mead", options={"xatol": 1e-7})
    return math.expm1(best.x[1])


def test_trends(cooc, documents):
    years = sorted({year for year, _, _ in documents})
    parts = [[document for document in documents if document[0] == year] for year in years]
    tokens = [frequencies(part).total() for part in parts]
    for entry in ("gov*", "new"):
        counts = [sum(frequencies(part)[form] for form in forms_of(entry, documents)) for part in parts]
        found = cooc.json("trend", "counts", entry, "--per", "year")
        assert [(row["year"], row["f"]) for row in found] == list(zip(map(str, years), counts, strict=True))
        assert found[0]["p_value"] == pytest.approx(stats.kendalltau(years, np.divide(counts, tokens)).pvalue)
        assert found[0]["growth"] == pytest.approx(poisson_growth(years, counts, tokens), abs=1e-4)

    counts = [meetings({"w1/N"}, part, documents)["w2/N"] for part in parts]
    both_occur = [
        (year, max(-99, log_dice(n, f["w1/N"], f["w2/N"])))
        for year, n, f in zip(years, counts, map(frequencies, parts), strict=True)
        if f["w1/N"] and f["w2/N"]
    ]
    found = cooc.json("trend", "counts", "w1", "w2", "--per", "year")
    assert [row["n_xy"] for row in found] == counts
    assert found[0]["p_value"] == pytest.approx(stats.kendalltau(*zip(*both_occur, strict=True)).pvalue)
    assert found[0]["growth"] == pytest.approx(poisson_growth(years, counts, tokens), abs=1e-4)


def reliable_keywords(focus, reference):
    words, share = set(focus + reference), focus.total() / (focus.total() + reference.total())
    return {
        word: (focus[word], reference[word])
        for word in words
        if stats.binomtest(focus[word], focus[word] + reference[word]).proportion_ci(1 - 0.05 / len(words)).low > share
    }


def test_keywords(cooc, documents):
    focus, others = ([d for d in documents if d[0] >= 1993 and d[1] == party] for party in "dr")
    expected = reliable_keywords(frequencies(focus), frequencies(others))
    assert "tea/N" in expected
    for against in ("party=r", "party=d,r"):  # the focus is never a part of its reference
        question = ("keywords", "counts", "--where", "party=d", "--where", "year=1993..", "--against", against)
        assert {row["word"]: (row["f_focus"], row["f_reference"]) for row in cooc.json(*question)} == expected
    near = [meetings({"the/D"}, part, documents) for part in (focus, others)]
    found = cooc.json(*question, "--near", "the")
    assert {row["word"]: (row["f_focus"], row["f_reference"]) for row in found} == reliable_keywords(*near)


@pytest.mark.parametrize("seed", [1, 2])
def test_baskets_of_more_than_ten_items(cooc, seed):
    rng, items = random.Random(seed), [f"item {number}" for number in range(40)]
    listed = [rng.choices(items, k=rng.randint(1, 35)) for _ in range(60)]
    baskets = list(map(set, listed))
    cooc("count", write("b.csv", "\n".join(map(",".join, listed))), *"--format baskets --all-pairs --out b".split())

    def holding(*wanted):
        return sum(set(wanted) <= basket for basket in baskets)

    def lift(x, y):
        return holding(x, y) * len(baskets) / (holding(x) * holding(y))

    found = cooc.json("top", "b", "item 1", "-n", 99)
    partners = [item for item in items if item != "item 1" and holding("item 1", item) >= 3]
    assert {row["y"]: row["lift"] for row in found} == pytest.approx({y: lift("item 1", y) for y in partners})
    assert [row["lift"] for row in found] == sorted((row["lift"] for row in found), reverse=True)
    cooc("score", "b", "--out", "scores")
    for row in rng.sample(rows("scores/scores"), 10):
        x, y = row["x"], row["y"]
        for answer in (row, cooc.json("pair", "b", x, y)):
            assert (answer["f_x"], answer["frequency"]) == (holding(x), holding(x, y))
            assert answer["pmi"] == pytest.approx(math.log(lift(x, y)))
    assert "a basket may hold several" in cooc.refuses("top", "b", "item 1*")
    assert "no order" in cooc.refuses("top", "b", "item 1", "--window", 5)
    assert "no order" in cooc.refuses("count", "b.csv", *"--format baskets --all-pairs --spans 5 --out o".split())
