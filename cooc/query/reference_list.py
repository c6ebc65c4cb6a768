"""A frequency list as the reference of a comparison. Such a list often lacks its rarer words."""

from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.lists.frequencies import read_frequency_list
from cooc.query.settings import KeywordSettings
from cooc.store.environment import Environment
from cooc.store.location import Location

_LEAST_COVERAGE = 0.9  # a list that has the words of so many of the focus's tokens lacks little of its own corpus


class ReferenceList(NamedTuple):
    words: pa.Table  # `word` and `f`
    tokens: int
    unlisted: int  # the most that a word can have which the list lacks


def reference_list(
    environment: Environment, counts: StoredCounts, focus: pa.Table, file: Location, settings: KeywordSettings
) -> ReferenceList:
    for name in ("near", "against"):
        if getattr(settings, name):
            raise CoocError(f"`{name}` needs counts as the reference, and {file} is a frequency list. Drop it.")
    listed = read_frequency_list(file, counts.spelling, environment.notify)
    summed = listed.frequencies.total()
    tokens = settings.reference_tokens or listed.tokens
    if tokens and tokens < summed:
        raise CoocError(f"{file} adds up to {summed:,} tokens, so `reference_tokens` cannot be {tokens:,}.")
    if tokens is None and listed.least > 1:
        _require_coverage(focus, listed.frequencies, file, listed.least)
    is_whole = tokens == summed or (tokens is None and listed.least == 1)
    words = pa.table({"word": pa.array(list(listed.frequencies), pa.string()), "f": list(listed.frequencies.values())})
    return ReferenceList(words, tokens or summed, 0 if is_whole else listed.least)


def _require_coverage(focus: pa.Table, listed: Counter[str], file: Location, least: int) -> None:
    frequencies = dict(zip(focus["word"].to_pylist(), focus["f"].to_pylist(), strict=True))
    coverage = sum(f for word, f in frequencies.items() if word in listed) / sum(frequencies.values())
    if coverage < _LEAST_COVERAGE:
        raise CoocError(
            f"{file} has no word with a frequency below {least:,}, and lacks the words of {1 - coverage:.0%} of these "
            "tokens, so its sum may be far from the size of its corpus. Give that size as `reference_tokens`."
        )
