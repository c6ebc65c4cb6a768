"""Finds words in the tables that have a row for each."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from itertools import count

import numpy as np

from cooc.counting.stored import StoredCounts
from cooc.counting.vocabulary import frequent_words
from cooc.errors import CoocError
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader

_CANDIDATES = 100_000


def term_of(counts: StoredCounts, entry: str) -> str:
    term = counts.spelling.term(entry)
    if (wildcard := re.search(r"\*|\?(?=\w)", entry)) and wildcard[0] not in term:
        raise CoocError(f"Look-ups have no wildcards, and {entry!r} would find {term!r} alone. Give one word.")
    return term


def rows_of(table: list[Part], words: Collection[str]) -> dict[str, tuple[float, ...]]:
    """The numbers in each word's row, with NaN for null. The files' first row groups hold the frequent words."""
    missing, parts = set(words), list(table)
    found: dict[str, tuple[float, ...]] = {}
    for group in count():
        for part in list(parts if missing else ()):
            with part.open() as reader:
                if group not in reader.groups:
                    parts.remove(part)
                elif len(missing) != 1 or reader.may_hold(group, "word", next(iter(missing))):
                    found |= _rows_in(reader, group, missing)
                    missing -= found.keys()
        if not (missing and parts):
            break
    return found


def _rows_in(reader: PartReader, group: int, words: set[str]) -> dict[str, tuple[float, ...]]:
    spelled, *columns = (column.combine_chunks() for column in reader.read(group).columns)
    hits = {word: row for row, word in enumerate(spelled.to_pylist()) if word in words}
    if not (hits and columns):
        return dict.fromkeys(hits, ())
    rows = np.fromiter(hits.values(), np.int64)
    values = [[np.nan] * len(rows) if column.null_count else numbers(column)[rows].tolist() for column in columns]
    return dict(zip(hits, zip(*values, strict=True), strict=True))


def unknown_word(counts: StoredCounts, word: str) -> CoocError:
    """Offers near spellings among the more frequent words."""
    least = max(1, counts.totals["tokens"] // 10_000_000)
    tables = frequent_words(counts.parts["words"], least)
    known = [row for table in tables for row in zip(table["f"].to_pylist(), table["word"].to_pylist(), strict=True)]
    alike = [other for _, other in sorted(known, reverse=True)[:_CANDIDATES] if abs(len(other) - len(word)) <= 2]
    near = get_close_matches(word, alike, n=5, cutoff=0.7)
    hint = f"Near spellings: {', '.join(near)}." if near else "Check the spelling."
    return CoocError(f"{word!r} is not in the corpus. {hint}")
