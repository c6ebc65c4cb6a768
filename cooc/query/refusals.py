"""Says why the counts have no answer about a word, and what would give one."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import word_rows
from cooc.errors import CoocError
from cooc.query.answer import plural
from cooc.query.commonest import commonest
from cooc.query.words import (
    QueryWord,
    is_query,
    is_stored,
    matching_words,
    needs_the_text,
    occurrences,
    query_word,
    term_of,
)

_SPELLINGS_TRIED = 100_000
_SUGGESTED = 5


class UnknownWord(CoocError):
    def __init__(self, word: str, near: Sequence[str]) -> None:
        self.word, self.near = word, near
        self.reason = f"{word!r} is not in the corpus."
        advice = f"Near spellings: {', '.join(near)}." if near else "Check the spelling."
        super().__init__(f"{self.reason} {advice}")


class UnpairedWord(CoocError):
    """A word that occurs, but that the count left out of its pairs."""


def require_stored_pair(counts: StoredCounts, *entries: str) -> None:
    """Refuses to score one pair with a phrase that only the kept text knows."""
    for entry in entries:
        if counts.spelling.is_phrase(term_of(counts, entry)) and needs_the_text(counts, entry):
            raise CoocError(
                f"{entry!r} is a phrase that was not listed. `top()` scores its collocates, and `lines()` with `near` "
                "counts its meetings with one."
            )


def require_known(counts: StoredCounts, entry: str) -> None:
    """Refuses a single word that the corpus lacks, and offers near spellings."""
    if not is_query(counts, entry):
        word = query_word(counts, entry)
        if occurrences(counts, counts.as_a_whole, word.all_forms) is None:
            raise unknown_word(counts, word)


def require_paired(counts: StoredCounts, word: QueryWord) -> None:
    """Says why a word can have no partners, if that is for any other reason than that it met none."""
    numbered = dict.fromkeys(word.forms, 0)
    if counts.spelling.is_phrase(word.name):
        if not word_rows(counts.parts.get("phrases", []), numbered):
            raise CoocError(
                f"{word.name!r} is a phrase. Count with `keep_text=True` to look up any phrase, or list it in "
                "`phrases` or `pairs`."
            )
        if counts.window:
            raise CoocError(
                f"{word.name!r} is a phrase, which has no positions. Ask for it on a `span` and with no `window`, "
                "or count it with `phrases`."
            )
        return
    found = occurrences(counts, counts.as_a_whole, word.forms)
    if found is None or not found[0]:
        raise unknown_word(counts, word)
    rows = word_rows(counts.parts["words"], numbered)
    most = int(rows.get("f_corpus", rows["f"]).max())
    if most < counts.settings.min_count:
        can_be_counted_now = counts.has_kept_text and not counts.settings.has_baskets
        advice = "Ask for it as a `query`." if can_be_counted_now else f"Count with `min_count={most}`."
        named = repr(word.name) if len(word.forms) == 1 else f"The commonest form of {word.name!r}"
        raise UnpairedWord(
            f"{named} occurs {plural(most, 'time')}, and only words that occur {counts.settings.min_count} times "
            f"were paired. {advice}"
        )
    if counts.has("listed_words") and not word_rows(counts.parts["listed_words"], numbered):
        raise UnpairedWord(
            f"{word.name!r} was not in the `words` of {counts.folder}. Add it there, or count with `all_pairs=True`."
        )


def require_summable(view: StoredCounts, word: QueryWord) -> None:
    """Refuses to add up the pairs of several forms wherever the sum would be wrong."""
    if len(word.forms) == 1:
        return
    one_form = f"Give one of them, such as {word.forms[0]!r}."
    if view.settings.has_baskets:
        raise CoocError(f"The items that match {word.name!r} cannot be added up: a basket may hold several. {one_form}")
    if view.scope.knows_its_pairs:
        raise CoocError(f"The forms of {word.name!r} cannot be added up: {view.folder} has listed pairs. {one_form}")
    if not view.window:
        raise CoocError(
            f"The forms of {word.name!r} cannot be added up on spans or sliding windows, where a partner would count "
            f"twice. {one_form} For the sum, use a measure such as log_dice. {view.advice_on_positions()}"
        )


def unknown_word(counts: StoredCounts, word: QueryWord) -> CoocError:
    """Returns the error for a word without occurrences. It offers near spellings among the more frequent words."""
    if not word.name:
        return CoocError("That has no letter or digit, so it is no word. Give a word.")
    if counts.chosen is not None and is_stored(counts, word.forms[0]):
        return CoocError(f"{word.name!r} does not occur in the chosen groups. Choose others with `where`.")
    frequent = commonest(counts)["word"][:_SPELLINGS_TRIED].to_pylist()
    spellings = dict.fromkeys(map(counts.spelling.untagged, frequent))
    if counts.spelling.has_tags and (bare := counts.spelling.untagged(word.name)) in spellings:
        return UnknownWord(word.name, matching_words(counts, bare, least=1)[:_SUGGESTED])
    # An item or a joined phrase may hold the word, as "whole milk" holds "milk".
    as_a_part = re.compile(f"(^|[ _/]){re.escape(word.name)}($|[ _/])")
    holding = [other for other in spellings if word.name in other and as_a_part.search(other)]
    alike = [other for other in spellings if abs(len(other) - len(word.name)) <= 2]
    near = dict.fromkeys([*holding, *get_close_matches(word.name, alike, cutoff=0.7, n=_SUGGESTED)])
    return UnknownWord(word.name, list(near)[:_SUGGESTED])
