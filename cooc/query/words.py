"""From what a user types to the stored words: one, or several that are added up by a wildcard or over a word's tags."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from cooc.counts.groups import Subcorpora
from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import word_rows
from cooc.errors import CoocError
from cooc.query.answer import plural
from cooc.query.concordance.parsing import is_cql
from cooc.query.concordance.steps import Test
from cooc.store.buffers import Array
from cooc.text.wildcards import has_wildcards, pattern_of

_SPELLINGS_TRIED = 100_000
_SUGGESTED = 5
_FORMS_NAMED = 6


class QueryWord(NamedTuple):
    name: str
    forms: tuple[str, ...]  # the stored words whose pairs are added up, the most frequent first
    unpaired_forms: tuple[str, ...] = ()  # they match too, but the count did not pair them

    @classmethod
    def plain(cls, term: str) -> "QueryWord":
        return cls(term, (term,))

    @property
    def all_forms(self) -> tuple[str, ...]:
        return self.forms + self.unpaired_forms

    def described(self) -> str:
        """Returns its name, followed by the forms that it adds up."""
        if len(self.all_forms) == 1:
            return self.name
        named = ", ".join(self.all_forms[:_FORMS_NAMED])
        if len(self.all_forms) > _FORMS_NAMED:
            named += ", …"
        return f"{self.name} ({len(self.all_forms):,} forms: {named})"


class UnknownWord(CoocError):
    def __init__(self, word: str, near: Sequence[str]) -> None:
        self.word, self.near = word, near
        self.reason = f"{word!r} is not in the corpus."
        advice = f"Near spellings: {', '.join(near)}." if near else "Check the spelling."
        super().__init__(f"{self.reason} {advice}")


class UnpairedWord(CoocError):
    """A word that occurs, but that the count left out of its pairs."""


def query_word(counts: StoredCounts, entry: str, is_partner: bool = False) -> QueryWord:
    """Finds the stored words that an entry stands for. A partner need not be among the listed words of a count."""
    spelling = counts.spelling
    term = _term_of(counts, entry)
    is_pattern = has_wildcards(entry)
    if spelling.has_lemmas and not (spelling.lemma_language or is_pattern):
        _refuse_other_form(counts, term)
    if not (is_pattern or spelling.has_tags):
        return QueryWord.plain(term)
    # A stored word that is spelt just so wins: it may come with its tag, or a tokenizer may keep * and ? in words.
    has_lost_wildcards = is_pattern and not has_wildcards(term)
    if not has_lost_wildcards and word_rows(counts.parts["words"], {term: 0}):
        return QueryWord.plain(term)

    name = spelling.word(spelling.cleaned(entry.strip())) if is_pattern else term
    if matching := _matching_words(counts, name, least=1):
        return _sum_of_forms(counts, name, matching, is_partner)
    if is_pattern:
        raise CoocError(f"No word in {counts.folder} matches {entry!r}. Try a wider pattern.")
    return QueryWord.plain(term)


def is_query(counts: StoredCounts, entry: str) -> bool:
    """Returns whether an entry takes more than a look-up of one word: it has several, alternatives, or CQL."""
    spelling = counts.spelling
    if is_cql(entry) or "|" in entry:
        return not word_rows(counts.parts["words"], {spelling.word(entry.strip()): 0})
    if has_wildcards(entry) and len(entry.split()) > 1:
        return not spelling.has_items
    if counts.has_kept_text and spelling.loses_clitic(spelling.word(entry.strip())):
        return True
    return spelling.is_phrase(_term_of(counts, entry)) and not has_wildcards(entry)


def entries_in(counts: StoredCounts, typed: Sequence[str]) -> list[str]:
    """Returns the different words of lists with commas. A comma may also be part of a word, as in 1,000, or of CQL."""
    entries = []
    for text in typed:
        if "," not in text or is_cql(text) or word_rows(counts.parts["words"], {counts.spelling.word(text.strip()): 0}):
            entries.append(text)
        else:
            entries += [entry.strip() for entry in text.split(",") if entry.strip()]
    return list(dict.fromkeys(entries))


def require_stored_pair(counts: StoredCounts, *entries: str) -> None:
    """Refuses to score one pair with a phrase that only the kept text knows."""
    for entry in entries:
        if counts.spelling.is_phrase(_term_of(counts, entry)) and needs_the_text(counts, entry):
            raise CoocError(
                f"{entry!r} is a phrase that was not listed. `top()` scores its collocates, and `lines()` with `near` "
                "counts its meetings with one."
            )


def needs_the_text(counts: StoredCounts, entry: str) -> bool:
    """Returns whether a question about the entry is answered from kept text. A listed phrase has counts of its own."""
    if not (counts.has_kept_text and is_query(counts, entry)):
        return False
    is_plain = not (is_cql(entry) or "|" in entry or has_wildcards(entry))
    return not (is_plain and word_rows(counts.parts.get("phrases", []), {counts.spelling.term(entry): 0}))


def _term_of(counts: StoredCounts, entry: str) -> str:
    """Returns the entry's term. Where a dictionary has a say in that, a stored word that is spelt just so wins.

    A lemma is its own lemma, so this saves loading the dictionary. And ICU may cut a Thai word that stands alone
    otherwise than it did in its sentence.
    """
    spelling = counts.spelling
    word = spelling.word(spelling.cleaned(entry).strip())
    may_be_cut = spelling.has_word_boundaries and not entry.isascii() and len(entry.split()) == 1
    depends_on_dictionary = spelling.lemma_language or (may_be_cut and spelling.is_phrase(spelling.term(entry)))
    if depends_on_dictionary and word_rows(counts.parts["words"], {word: 0}):
        return word
    return spelling.term(entry)


def _refuse_other_form(counts: StoredCounts, term: str) -> None:
    """Refuses a word that the kept text has, but only under another lemma of its tagged files."""
    if not counts.has_kept_text or word_rows(counts.parts["words"], {term: 0}) or _matching_words(counts, term, 1):
        return
    from cooc.query.concordance.kept import in_each_segment  # deferred: a word that is found does without it

    form = Test("form", frozenset([term]))
    if any(in_each_segment(counts, lambda segment: len(segment.positions(form)))):
        raise CoocError(f'These counts hold lemmas, and {term!r} is a form. Give its lemma, or the query "{term}".')


def _sum_of_forms(counts: StoredCounts, name: str, matching: list[str], is_partner: bool) -> QueryWord:
    """Sets apart the forms that the count did not pair. If that is all of them, `require_paired` will say why."""
    paired = set(_matching_words(counts, name, counts.settings.min_count))
    if counts.has("listed_words") and not is_partner:
        listed = paired.intersection(counts.read("listed_words")["word"].to_pylist())
        if listed:
            paired = listed
    if not paired:
        return QueryWord(name, tuple(matching))
    forms = tuple(word for word in matching if word in paired)
    return QueryWord(name, forms, tuple(word for word in matching if word not in paired))


def occurrences(counts: StoredCounts, subcorpora: Subcorpora, forms: Sequence[str]) -> Array | None:
    """Returns how often the forms occur in each subcorpus, or None if the counts have no row for them.

    An item of baskets occurs once in each basket that holds it.
    """
    table = "phrases" if counts.spelling.is_phrase(forms[0]) else "words"
    rows = word_rows(counts.parts.get(table, []), dict.fromkeys(forms, 0))
    if not rows:
        return None
    subcorpus = subcorpora.of_rows(rows)
    amounts = rows["w" if counts.settings.has_baskets else "f"]
    return np.bincount(subcorpus[subcorpus >= 0], amounts[subcorpus >= 0], len(subcorpora.values)).astype(np.int64)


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
    if counts.chosen is not None and word_rows(counts.parts["words"], {word.forms[0]: 0}):
        return CoocError(f"{word.name!r} does not occur in the chosen groups. Choose others with `where`.")
    known: list[tuple[int, str]] = []
    for rows in counts.terms("words", least_of_frequent_words(counts)):
        known += zip(rows["f"].to_pylist(), rows["word"].to_pylist(), strict=True)
    commonest = sorted(known, reverse=True)[:_SPELLINGS_TRIED]
    spellings = dict.fromkeys(counts.spelling.untagged(spelled) for _, spelled in commonest)
    if counts.spelling.has_tags and (bare := counts.spelling.untagged(word.name)) in spellings:
        return UnknownWord(word.name, _matching_words(counts, bare, least=1)[:_SUGGESTED])
    # An item or a joined phrase may hold the word, as "whole milk" holds "milk".
    as_a_part = re.compile(f"(^|[ _/]){re.escape(word.name)}($|[ _/])")
    holding = [other for other in spellings if word.name in other and as_a_part.search(other)]
    alike = [other for other in spellings if abs(len(other) - len(word.name)) <= 2]
    near = dict.fromkeys([*holding, *get_close_matches(word.name, alike, cutoff=0.7, n=_SUGGESTED)])
    return UnknownWord(word.name, list(near)[:_SUGGESTED])


def least_of_frequent_words(counts: StoredCounts) -> int:
    """Returns a frequency that leaves out the long tail of a large corpus."""
    return max(1, counts.manifest["totals"]["tokens"] // 10_000_000)


def _matching_words(counts: StoredCounts, name: str, least: int) -> list[str]:
    """Returns the words that match, with any tag, and occur that often in the corpus. The most frequent come first."""
    import pyarrow.compute as pc  # deferred: a plain word does without it

    any_tag = "(/[^/]*)?" if counts.spelling.has_tags else ""
    pattern = f"^{pattern_of(name)}{any_tag}$"
    found = []
    for rows in counts.terms("words", least):
        found += rows.filter(pc.match_substring_regex(rows["word"], pattern)).to_pylist()
    return [row["word"] for row in sorted(found, key=lambda row: (-row["f"], row["word"]))]
