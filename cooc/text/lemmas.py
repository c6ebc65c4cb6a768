"""A word's lemma, from simplemma's dictionaries. It depends on the word alone, never on its context."""

import re
from collections.abc import Callable
from functools import lru_cache

from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy

from cooc.text.boundaries import word_bounds
from cooc.text.languages import DICTIONARIES
from cooc.text.lemma_corrections import corrections_for

_REMEMBERED_WORDS = 1 << 19
_NUMBER_OR_ADDRESS = re.compile(r"[\d/@.:]")
_ENGLISH_CLITIC = re.compile(r"(?:'(?:s|m|d|re|ve|ll))+$", re.IGNORECASE)


class Lemmatizer:
    """A lemma is always its own lemma, so a word that is copied from an answer into a list or a look-up is found."""

    def __init__(self, language: str, spell: Callable[[str], str]) -> None:
        """`spell` gives a dictionary's entry the case and the form that the counted words have."""
        self._language = DICTIONARIES[language]
        self._spell = spell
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
        entry = self._strategy.get_lemma(word, self._language)
        # Without its capital, a German noun such as `Schule` is taken for a form of the verb `schulen`.
        if self._language == "de" and entry in (f"{word}n", f"{word}en") and self._is_german_noun(word.capitalize()):
            return word
        return entry

    def _is_german_noun(self, word: str) -> bool:
        return self._dictionary.exact_lemma(word, "de") == word
