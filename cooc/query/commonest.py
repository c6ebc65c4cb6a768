"""The commonest words, and the language that they point to."""

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.text.stop_words import CODES_BY_NAME, has_stop_words, stop_words_of

_ONCE_IN_TOKENS = 10_000_000  # a word that is rarer belongs to the long tail
_TELLING_WORDS = 30
_LEAST_SHARE = 0.3  # of their tokens. Running text has more than 0.8 on its language's list


def commonest(counts: StoredCounts) -> pa.Table:
    """Returns the word table's rows from the most frequent down, without a large corpus's long tail."""
    least = max(1, counts.manifest["totals"]["tokens"] // _ONCE_IN_TOKENS)
    rows = pa.concat_tables(counts.terms("words", least))
    return rows.sort_by([("f", "descending"), ("word", "ascending")])


def language_of_function_words(counts: StoredCounts, words: pa.Table) -> str | None:
    """Returns the language whose stop list fits: the count's own, or else the one that has its `commonest` words."""
    if counts.settings.has_baskets:
        return None
    if language := counts.settings.language:
        return language if has_stop_words(language) else None
    rows = [(counts.spelling.untagged(row["word"]).lower(), row["f"]) for row in words[:_TELLING_WORDS].to_pylist()]
    listed = {}
    for code in CODES_BY_NAME.values():
        stop_words = stop_words_of(code)
        listed[code] = sum(f for word, f in rows if word in stop_words)
    best = max(listed, key=listed.__getitem__)
    return best if listed[best] >= _LEAST_SHARE * sum(f for _, f in rows) else None
