"""A word's lemma, from simplemma's dictionaries. It depends on the word alone, never on its context."""

import re
from collections.abc import Callable
from functools import lru_cache

from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy

from cooc.text.boundaries import word_bounds
from cooc.text.languages import DICTIONARIES
from cooc.text.lemma_corrections import GERMAN_VERB_FORMS, corrections_for

_REMEMBERED_WORDS = 1 << 19
_NUMBER_OR_ADDRESS = re.compile(r"[\d/@.:]")
_GERMAN_PREFIX = re.compile("ab|an|auf|aus|be|ein|ent|er|hin|mit|nach|um|unter|über|ver|vor|weiter|zu")
_ENGLISH_CLITIC = re.compile(r"(?:'(?:s|m|d|re|ve|ll))+$", re.IGNORECASE)


class Lemmatizer:
    """A lemma is always its own lemma, so a word that is copied from an answer into a list or a look-up is found."""

    def __init__(self, language: str, spell: Callable[[str], str], keeps_case: bool) -> None:
        """`spell` gives a dictionary's entry the case and the form that the counted words have."""
        self._language = DICTIONARIES[language]
        self._spell = spell
        self._keeps_case = keeps_case
        self._corrections = corrections_for(language)
        self._dictionary = DictionaryLookupStrategy()
        # Guessing at unlisted words takes most of the time, and English has too few endings to gain by it.
        self._strategy = self._dictionary if language == "en" else DefaultStrategy()
        self.lemma = lru_cache(_REMEMBERED_WORDS)(self._lemma)

    def _lemma(self, word: str) -> str:
        if not word.isalpha():
            if self._language == "en":
                word = _ENGLISH_CLITIC.sub("", word) or word
            if not word or _NUMBER_OR_ADDRESS.search(word):
                return word
            if "_" in word:  # as in a phrase, whose words become lemmas before they are joined
                return "_".join(map(self.lemma, word.split("_")))
        lemma = self._listed_lemma(word)
        if lemma != word and self._listed_lemma(lemma) != lemma:
            return word  # `founded` leads to `found`, which itself is counted as `find`
        return lemma

    def _listed_lemma(self, word: str) -> str:
        """Returns what the dictionary gives if that is a single word, and else the word itself."""
        entry = self._entry(word)
        if entry is None or entry == word:
            return word
        lemma = self._spell(entry)
        return lemma if lemma.isalpha() or list(word_bounds(lemma)) == [(0, len(lemma))] else word

    def _entry(self, word: str) -> str | None:
        if word.lower() in self._corrections:
            corrected = self._corrections[word.lower()]
            return word if corrected == word.lower() else corrected
        if len(word) == 1:  # the dictionary would take the Catalan article `l` for `litre`
            return None
        entry = self._strategy.get_lemma(word, self._language)
        if self._language == "tr" and entry == "de" and word.lower() != "de":
            return "demek"  # the stem of this verb is spelt like a particle
        if entry and entry.islower() and not self._keeps_case:
            capitalised = self._dictionary.exact_lemma(word.capitalize(), self._language)
            if capitalised and capitalised[0].isupper() and self._has_lost_capital(word, entry, capitalised):
                return capitalised
        return entry

    def _has_lost_capital(self, word: str, entry: str, capitalised: str) -> bool:
        """Returns whether a lowered word is more likely a form of the noun or the name than of the lower-case entry.

        As a rule it is not: `times` and `том` are seldom names.
        """
        if self._language == "de":
            return _is_german_noun(word, entry, capitalised)
        if self._language == "en":
            return entry == word  # `americans` is listed as it is, and only `Americans` as a plural
        if self._language in ("ru", "uk"):  # `Франции` is the country's form, rather than that of the element `франций`
            return entry.endswith("й") and capitalised.endswith(("ия", "ія")) and word[:3] == capitalised[:3].lower()
        return False


def _is_german_noun(word: str, verb: str, noun: str) -> bool:
    if word in GERMAN_VERB_FORMS or not verb.endswith("n"):
        return False
    if word == verb and _GERMAN_PREFIX.match(word):  # `verleihen` is more common than the plural of `Verleih`
        return False
    if word.endswith("en") and word not in (verb, f"{noun.lower()}n"):  # a participle, as `gehalten` is
        return False
    # The shorter is the one that the other is made from: `Tag` gave `tagen`, but `gehen` gave `Gehen`.
    return len(noun) < len(verb) and len(noun) <= len(word)
