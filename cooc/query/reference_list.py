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
from cooc.text.terms import PHRASE_JOINT

_LEAST_COVERAGE = 0.9  # a list that has the words of so many of the focus's tokens lacks little of its own corpus
_LEAST_WORDS_TO_JUDGE = 1000  # in a shorter text, the commonest words may well be its topic's


class ReferenceList(NamedTuple):
    words: pa.Table  # `word` and `f`
    tokens: int
    unlisted: int  # the most that a word can have which the list lacks
    incomparable: list[str]  # words of the focus that the list's maker has cut in two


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
    in_focus = Counter(dict(zip(focus["word"].to_pylist(), focus["f"].to_pylist(), strict=True)))
    _require_same_spelling(counts, in_focus, listed.frequencies, file)
    incomparable = []
    if listed.has_clitics_apart and not counts.spelling.on_whitespace:
        incomparable = [word for word in in_focus if "'" in word and word not in listed.frequencies]
    if incomparable:
        environment.notify(f"{file} lists clitics apart, so words such as {incomparable[0]} are left out.")
    if tokens is None and listed.least > 1:
        _require_coverage(in_focus, listed.frequencies, file, listed.least)
    is_whole = tokens == summed or (tokens is None and listed.least == 1)
    words = pa.table({"word": pa.array(list(listed.frequencies), pa.string()), "f": list(listed.frequencies.values())})
    return ReferenceList(words, tokens or summed, 0 if is_whole else listed.least, incomparable)


def _require_same_spelling(counts: StoredCounts, focus: Counter[str], listed: Counter[str], file: Location) -> None:
    """Refuses a list that was made by other rules, whose differences would pass for the best keywords."""
    if counts.spelling.keep_case and all(word == word.lower() for word in listed):
        raise CoocError(f"{file} has no capitals, and {counts.folder} has. Count without `keep_case`.")
    if counts.spelling.phrases and not any(PHRASE_JOINT in word for word in listed):
        raise CoocError(f"{file} has no joined phrases, and {counts.folder} has. Count without `phrases`.")
    if _has_english_lemmas(listed) and _has_english_forms(focus):
        raise CoocError(f"{file} lists lemmas. Count with `language='en'` `lemma=True`, or use a list of word forms.")
    if len(focus) >= _LEAST_WORDS_TO_JUDGE:
        lacking = [word for word, _ in focus.most_common(10) if word not in listed]
        if len(lacking) > 5:
            raise CoocError(
                f"{file} lacks most of the commonest words of {counts.folder}, such as {', '.join(lacking[:3])}. "
                "Use a list of the same language that has its function words too."
            )


def _has_english_lemmas(words: Counter[str]) -> bool:
    return words["be"] > 100 * (1 + words["is"] + words["was"])


def _has_english_forms(words: Counter[str]) -> bool:
    return words["the"] > 0 and words["is"] + words["was"] > words["be"] / 10


def _require_coverage(focus: Counter[str], listed: Counter[str], file: Location, least: int) -> None:
    coverage = sum(f for word, f in focus.items() if word in listed) / focus.total()
    if coverage < _LEAST_COVERAGE:
        raise CoocError(
            f"{file} has no word with a frequency below {least:,}, and lacks the words of {1 - coverage:.0%} of these "
            "tokens, so its sum may be far from the size of its corpus. Give that size as `reference_tokens`."
        )
