"""Finds words in the tables that have a row for each."""

from collections.abc import Collection
from difflib import get_close_matches

import numpy as np

from cooc.errors import CoocError
from cooc.lookup.rows import Array, may_hold, numbers
from cooc.store.counts import StoredCounts
from cooc.store.location import Location
from cooc.store.manifest import data_files
from cooc.store.tables import frequent_words, open_parquet

_CANDIDATES = 100_000


def rows_of(table: Location, words: Collection[str]) -> dict[str, tuple[float, ...]]:
    """The numbers in each word's row, with NaN for null. The files' first row groups hold the frequent words."""
    missing = set(words)
    found: dict[str, tuple[float, ...]] = {}
    files = data_files(table)
    index = 0
    while missing and files:
        for file in list(files):
            with open_parquet(file) as parquet:
                if index >= parquet.num_row_groups:
                    files.remove(file)
                    continue
                if len(missing) == 1 and not may_hold(parquet.metadata.row_group(index), 0, next(iter(missing))):
                    continue
                spelled, *columns = (column.combine_chunks() for column in parquet.read_row_group(index).columns)
            hits = {word: row for row, word in enumerate(spelled.to_pylist()) if word in missing}
            rows: Array = np.fromiter(hits.values(), np.int64)
            values = [
                [np.nan] * len(rows) if column.null_count else numbers(column)[rows].tolist() for column in columns
            ]
            found.update(zip(hits, zip(*values, strict=True) if values else [()] * len(hits), strict=True))
            missing -= hits.keys()
        index += 1
    return found


def unknown_word(counts: StoredCounts, word: str) -> CoocError:
    """Offers near spellings among the more frequent words."""
    least = max(1, counts.totals["tokens"] // 10_000_000)
    parts = frequent_words(counts.folder / "words", least)
    known = [row for part in parts for row in zip(part["f"].to_pylist(), part["word"].to_pylist(), strict=True)]
    alike = {other: f for f, other in sorted(known, reverse=True)[:_CANDIDATES] if abs(len(other) - len(word)) <= 2}
    near = get_close_matches(word, list(alike), n=5, cutoff=0.7)
    hint = f"Near spellings: {', '.join(near)}." if near else "Check the spelling."
    return CoocError(f"{word!r} is not in the corpus. {hint}")
