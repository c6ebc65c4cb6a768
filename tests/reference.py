"""Slow and obvious implementations that share no code with cooc.

A corpus is a list of documents, a document a list of sentences, and a sentence a list of words.
"""

import math
import random
import unicodedata
from collections import Counter
from itertools import combinations

import regex
from icu4py.breakers import WordBreaker

_HAN = r"[[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]&&[\p{L}\p{N}]]"
_PART = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_HAN}]"
_TOKEN = regex.compile(rf"{_HAN}|(?!\p{{M}}){_PART}+(?:[\u00ad\u200c\u200d]+{_PART}+)*", regex.VERSION1)


def _mended(text):
    text = regex.sub(r"\p{Variation_Selector}", "", text).replace("\ufeff", " ")
    for ligature, letters in zip("ﬀﬁﬂﬃﬄﬅﬆ", "ff fi fl ffi ffl st st".split(), strict=True):
        text = text.replace(ligature, letters)
    return unicodedata.normalize("NFC", regex.sub("\u00ad[ \t]*(\r\n?|\n)[ \t]*", "\u00ad", text))


def tokenize(text, keep_case=False, on_whitespace=False):
    """Runs of letters, or what stands between spaces."""
    text = _mended(text)
    # The regex module may know a newer Unicode than this Python does.
    assigned = "".join(" " if unicodedata.category(character) == "Cn" else character for character in text)
    tokens = [
        token.replace("\u00ad", "") or token for token in (text.split() if on_whitespace else _TOKEN.findall(assigned))
    ]
    return tokens if keep_case else [token.replace("İ", "i").lower() for token in tokens]


def icu_words(text):
    """ICU's words as they are written, with no adjustment but that any space separates."""
    segments = (segment for stretch in _mended(text).split() for segment in WordBreaker(stretch, "root"))
    return [segment for segment in segments if any(map(str.isalnum, segment.strip("\u0640\uff9e\uff9f")))]


def random_corpus(seed, documents=40, words=30):
    rng = random.Random(seed)
    vocabulary = [f"{'wéя'[rank % 3]}{rank}" for rank in range(words)]
    weights = [1 / (rank + 1) ** 1.2 for rank in range(words)]
    return [
        [rng.choices(vocabulary, weights, k=rng.randint(1, 8)) for _ in range(rng.randint(1, 7))]
        for _ in range(documents)
    ]


def as_lines(corpus):
    return "".join("! ".join(map(" ".join, document)) + "\n" for document in corpus)


def occurrences(tokens, term):
    words = term.split()
    return [(at, at + len(words) - 1) for at in range(len(tokens)) if tokens[at : at + len(words)] == words]


def span_count(tokens, x, y, span):
    """The largest set of disjoint occurrences, by dynamic programming over all of them."""
    intervals = [
        (earlier[0], later[1])
        for a in occurrences(tokens, x)
        for b in occurrences(tokens, y)
        for earlier, later in [sorted([a, b])]
        if 0 < later[0] - earlier[1] < span
    ]
    best = [0] * (len(tokens) + 1)
    for at in range(len(tokens)):
        best[at + 1] = max([best[at], *(best[start] + 1 for start, end in intervals if end == at)])
    return best[-1]


def windows_of(corpus, width):
    return [
        {word for sentence in document[first : first + width] for word in sentence}
        for document in (corpus if width else [])
        for first in range(max(1, len(document) - width + 1))
    ]


def pieces_of(corpus, max_doc_tokens=None):
    flat = [[word for sentence in document for word in sentence] for document in corpus]
    return [
        tokens[at : at + (max_doc_tokens or len(tokens))]
        for tokens in flat
        for at in range(0, len(tokens), max_doc_tokens or len(tokens))
    ]


def count(corpus, spans, width=0, pairs=None, words=None, min_count=1, min_pair_count=1, max_doc_tokens=None):
    pieces, windows = pieces_of(corpus, max_doc_tokens), windows_of(corpus, width)
    f = Counter(word for piece in pieces for word in piece)
    if pairs is None:
        pairs = combinations([word for word in f if f[word] >= min_count], 2)
    pairs = {tuple(sorted(pair)) for pair in pairs if pair[0] != pair[1] and (words is None or set(pair) & set(words))}
    span_pairs = {}
    for x, y in pairs:
        holding = [piece for piece in pieces if x.split()[0] in piece and y.split()[0] in piece]
        for span in spans:
            found = [span_count(piece, x, y, span) for piece in holding]
            if sum(found) >= min_pair_count:
                span_pairs[x, y, span] = sum(found), sum(map(bool, found))
    shared = {(x, y): sum(x in window and y in window for window in windows) for x, y in pairs}
    return {
        "totals": {"tokens": f.total(), "documents": len(pieces), "windows": len(windows) or None},
        "words": {
            word: (n, sum(word in piece for piece in pieces), sum(word in window for window in windows) or None)
            for word, n in f.items()
        },
        "span_pairs": span_pairs,
        "window_pairs": {pair: (n,) for pair, n in shared.items() if n >= min_pair_count},
    }


def dn(corpus, width, x, y):
    windows = windows_of(corpus, width)

    def strength(t):
        holding = [window for window in windows if t in window]
        return sum(x in window for window in holding) * math.log(len(windows) / len(holding))

    strongest = max(map(strength, set().union(*windows) - {x}))
    return strength(y) / strongest if strongest else 0.0


def positions(corpus, farthest, within_sentences=False):
    """How often y stands at each signed distance from x."""
    runs = [sentence for document in corpus for sentence in document] if within_sentences else pieces_of(corpus)
    return Counter(
        (x, y, other - at)
        for run in runs
        for at, x in enumerate(run)
        for other, y in enumerate(run)
        if 0 < abs(other - at) <= farthest
    )


def in_window(counted, x, y, left, right, weight="flat"):
    """n_left, n_right and k, from the result of `positions`."""
    weigh = {
        "flat": lambda d, size: 1,
        "harmonic": lambda d, size: 1 / d,
        "linear": lambda d, size: (size - d + 1) / size,
    }
    sides = [
        [(sign * d, weigh[weight](d, size)) for d in range(1, size + 1)] for sign, size in ((-1, left), (1, right))
    ]
    return *(sum(counted[x, y, d] * w for d, w in side) for side in sides), sum(w for side in sides for _, w in side)


def in_units(corpus, unit):
    """The corpus with a token, a sentence or a document as each sentence."""
    if unit == "sentence":
        return corpus
    return [[[word] for word in tokens] if unit == "token" else [tokens] for tokens in pieces_of(corpus)]


def with_phrases_joined(corpus, phrases):
    longest_first = "|".join(sorted(phrases, key=lambda phrase: -phrase.count(" ")))
    pattern = regex.compile(rf"(?<!\S)(?:{longest_first})(?!\S)")
    return [
        [pattern.sub(lambda found: found[0].replace(" ", "_"), " ".join(sentence)).split() for sentence in document]
        for document in corpus
    ]
