"""From what a user types to the stored words: one, or several that are added up by a wildcard or over a word's tags."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.groups import Subcorpora
from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import word_rows
from cooc.errors import CoocError
from cooc.query.concordance.parsing import has_query_syntax, is_cql
from cooc.query.concordance.steps import Test
from cooc.store.buffers import Array
from cooc.text.wildcards import has_wildcards, pattern_of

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


def query_word(counts: StoredCounts, entry: str, is_partner: bool = False) -> QueryWord:
    """Finds the stored words that an entry stands for. A partner need not be among the listed words of a count."""
    spelling = counts.spelling
    term = term_of(counts, entry)
    is_pattern = has_wildcards(entry)
    if spelling.has_lemmas and not (spelling.lemma_language or is_pattern):
        _refuse_other_form(counts, term)
    if not (is_pattern or spelling.has_tags):
        return QueryWord.plain(term)
    # A stored word that is spelt just so wins: it may come with its tag, or a tokenizer may keep * and ? in words.
    has_lost_wildcards = is_pattern and not has_wildcards(term)
    if not has_lost_wildcards and is_stored(counts, term):
        return QueryWord.plain(term)

    name = spelling.word(spelling.cleaned(entry.strip())) if is_pattern else term
    if matching := matching_words(counts, name, least=1):
        return _sum_of_forms(counts, name, matching, is_partner)
    if is_pattern:
        raise CoocError(f"No word in {counts.folder} matches {entry!r}. Try a wider pattern.")
    return QueryWord.plain(term)


def is_query(counts: StoredCounts, entry: str) -> bool:
    """Returns whether an entry takes more than a look-up of one word: it has several, alternatives, or CQL."""
    spelling = counts.spelling
    if has_query_syntax(entry):
        return not is_stored(counts, spelling.word(entry.strip()))
    if has_wildcards(entry) and len(entry.split()) > 1:
        return not spelling.has_items
    if counts.has_kept_text and spelling.loses_clitic(spelling.word(entry.strip())):
        return True
    return spelling.is_phrase(term_of(counts, entry)) and not has_wildcards(entry)


def entries_in(counts: StoredCounts, typed: Sequence[str]) -> list[str]:
    """Returns the different words of lists with commas. A comma may also be part of a word, as in 1,000, or of CQL."""
    entries = []
    for text in typed:
        if "," not in text or is_cql(text) or is_stored(counts, counts.spelling.word(text.strip())):
            entries.append(text)
        else:
            entries += [entry.strip() for entry in text.split(",") if entry.strip()]
    return list(dict.fromkeys(entries))


def needs_the_text(counts: StoredCounts, entry: str) -> bool:
    """Returns whether a question about the entry is answered from kept text. A listed phrase has counts of its own."""
    if not (counts.has_kept_text and is_query(counts, entry)):
        return False
    if has_query_syntax(entry) or has_wildcards(entry):
        return True
    return not is_stored(counts, counts.spelling.term(entry), "phrases")


def is_stored(counts: StoredCounts, term: str, table: str = "words") -> bool:
    """Returns whether the table has a row for a term that is spelt just so."""
    return bool(word_rows(counts.parts.get(table, []), {term: 0}))


def term_of(counts: StoredCounts, entry: str) -> str:
    """Returns the entry's term. Where a dictionary has a say in that, a stored word that is spelt just so wins.

    A lemma is its own lemma, so this saves loading the dictionary. And ICU may cut a Thai word that stands alone
    otherwise than it did in its sentence.
    """
    spelling = counts.spelling
    word = spelling.word(spelling.cleaned(entry).strip())
    may_be_cut = spelling.has_word_boundaries and not entry.isascii() and len(entry.split()) == 1
    depends_on_dictionary = spelling.lemma_language or (may_be_cut and spelling.is_phrase(spelling.term(entry)))
    if depends_on_dictionary and is_stored(counts, word):
        return word
    return spelling.term(entry)


def _refuse_other_form(counts: StoredCounts, term: str) -> None:
    """Refuses a word that the kept text has, but only under another lemma of its tagged files."""
    if not counts.has_kept_text or is_stored(counts, term) or matching_words(counts, term, 1):
        return
    from cooc.query.concordance.kept import in_each_segment  # deferred: a word that is found does without it

    form = Test("form", frozenset([term]))
    if any(in_each_segment(counts, lambda segment: len(segment.positions(form)))):
        raise CoocError(f'These counts hold lemmas, and {term!r} is a form. Give its lemma, or the query "{term}".')


def _sum_of_forms(counts: StoredCounts, name: str, matching: list[str], is_partner: bool) -> QueryWord:
    """Sets apart the forms that the count did not pair. If that is all of them, `require_paired` will say why."""
    paired = set(matching_words(counts, name, counts.settings.min_count))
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


def matching_words(counts: StoredCounts, name: str, least: int) -> list[str]:
    """Returns the words that match, with any tag, and occur that often in the corpus. The most frequent come first."""
    import pyarrow.compute as pc  # deferred: a plain word does without it

    any_tag = "(/[^/]*)?" if counts.spelling.has_tags else ""
    pattern = f"^{pattern_of(name)}{any_tag}$"
    found = []
    for rows in counts.terms("words", least):
        found += rows.filter(pc.match_substring_regex(rows["word"], pattern)).to_pylist()
    return [row["word"] for row in sorted(found, key=lambda row: (-row["f"], row["word"]))]
