"""The rules about words. Lists and look-ups follow them here, so that no compiler has to start."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from cooc.text.boundaries import Bounds, word_bounds
from cooc.text.characters import (
    BYTE_ORDER_MARK,
    ITEM_SEPARATOR,
    JOINERS,
    SOFT_HYPHEN,
    TATWEEL,
    is_ideograph,
    is_mark,
    is_word_character,
)
from cooc.text.normal_form import normal_form, with_plain_apostrophes
from cooc.text.repair import mended, with_am_composed, with_broken_words_joined

# Goes up with any change to what a token is. Counts record it, and are looked up by the rules that made them.
TOKEN_RULES = 3  # Unicode's words, and plain apostrophes in a tagger's tokens
FIRST_RULES = 1  # runs of letters, in text that is only normalised to NFC
LETTER_RULES = 2  # runs of letters in mended text. `letters`, `whitespace` and `items` have not changed since
PHRASE_JOINT = "_"
_LETTER_OR_NUMBER = re.compile(r"[^\W_]")
_BETWEEN_SPACES = re.compile(r"\S+")
_ITEM = re.compile(rf"\S(?:[^{ITEM_SEPARATOR}]*\S)?")
_CLINGING = '"“”„«»,;:!?'
_LIST_SYNTAX = " \t\n'\"[](),;"  # what clings to the words of a printed list

Place = tuple[str, int, int]  # a word, and where its token starts and ends in a text


@dataclass(frozen=True)
class Spelling:
    """How text becomes words."""

    on_whitespace: bool = False
    keep_case: bool = False
    is_tagged: bool = False  # the tokens are a tagger's, and its punctuation was left out
    has_dotless_i: bool = False
    rules: int = TOKEN_RULES
    has_lemmas: bool = False  # lemmas are counted: a tagged file's own, or a dictionary's
    has_tags: bool = False  # a word is followed by a slash and its tag
    has_items: bool = False  # tokens come ready-made, and may hold spaces
    phrases: frozenset[str] = field(default=frozenset(), repr=False)  # each is joined into one word
    lemma_language: str | None = None  # words are counted under their lemmas in this language's dictionary

    @cached_property
    def has_word_boundaries(self) -> bool:
        """Returns whether tokens are Unicode's words, rather than runs of letters or given ones."""
        return self.rules > LETTER_RULES and not self.on_whitespace

    @cached_property
    def has_plain_apostrophes(self) -> bool:
        """Returns whether `don’t` is counted as `don't`."""
        return self.has_word_boundaries or (self.is_tagged and self.rules > LETTER_RULES)

    @property
    def has_other_forms(self) -> bool:
        """Returns whether a token may be counted as something else than its form: as a lemma, or with a tag."""
        return self.has_lemmas or self.has_tags

    def word(self, token: str) -> str:
        """Returns a token in the form and the case of the counted words."""
        if self.has_word_boundaries:
            token = normal_form(token)
        elif token.strip(SOFT_HYPHEN):
            token = token.replace(SOFT_HYPHEN, "")
        if self.is_tagged and self.has_plain_apostrophes:
            token = with_plain_apostrophes(token)
        if self.has_items:
            token = " ".join(token.replace(BYTE_ORDER_MARK, " ").split())
        if self.keep_case:
            return token
        tag = ""
        if self.has_tags and "/" in token:
            slash = token.rindex("/")
            token, tag = token[:slash], token[slash:]
        if self.has_dotless_i:
            token = token.replace("I", "ı")
        token = token.replace("İ", "i").lower()
        if self.has_word_boundaries:
            token = unicodedata.normalize("NFC", token)  # some accents compose only with a small letter
        return token + tag

    def lemmas(self, words: list[str]) -> list[str]:
        """Returns what each word is counted under: its lemma, or itself where no dictionary is used."""
        return list(map(_lemmatizer(self.lemma_language, self.keep_case, self.has_dotless_i), words))

    def loses_clitic(self, word: str) -> bool:
        """Returns whether a word is counted without its English clitic, as `can't` is under `can`."""
        return self.lemma_language == "en" and "'" in word and "'" not in self.lemmas([word])[0]

    def cleaned(self, text: str) -> str:
        """Returns the text as it is when its tokens are cut: normalised, and with broken words joined."""
        if self.rules == FIRST_RULES:
            return unicodedata.normalize("NFC", text)
        text = mended(with_broken_words_joined(text.encode(errors="replace")).decode())
        if self.has_word_boundaries:
            text = with_am_composed(text.encode()).decode()
        return text.replace(BYTE_ORDER_MARK, " ")

    def places(self, cleaned: str) -> Iterator[Place]:
        """Yields each word of a cleaned text, with where its token starts and ends."""
        lemma_of = _lemmatizer(self.lemma_language, self.keep_case, self.has_dotless_i)
        stretches = _ITEM if self.has_items else _BETWEEN_SPACES
        for stretch in stretches.finditer(cleaned):
            text, start = stretch[0], stretch.start()
            if self.on_whitespace or (text.isascii() and text.isalnum()):
                token = tagged_token(text) if self.is_tagged else text
                if token:
                    yield lemma_of(self.word(token)), start, stretch.end()
            else:
                for first, end in self._token_bounds(text):
                    yield lemma_of(self.word(text[first:end])), start + first, start + end

    def words(self, text: str) -> list[str]:
        """Returns the words of a text, with each of the phrases joined into one."""
        return self.with_phrases_joined([word for word, _, _ in self.places(self.cleaned(text))])

    def with_phrases_joined(self, words: list[str]) -> list[str]:
        return list(self._joining_phrases(words)) if self.phrases else words

    def term(self, entry: str) -> str:
        """Returns a word, a phrase with single spaces between its words, or "" for an entry without a token."""
        return " ".join(self.words(entry))

    def whole_term(self, entry: str) -> str:
        """Returns the term, or the entry itself if a sign at an end would be lost: a model's `c++` is not `c`."""
        cleaned = self.cleaned(entry).strip(_LIST_SYNTAX)
        places = list(self.places(cleaned))
        if not places:
            return entry
        _, start, _ = places[0]
        _, _, end = places[-1]
        is_whole = start == 0 and cleaned[end:] in ("", ".")  # an abbreviation's last stop is no such sign
        return self.term(cleaned) if is_whole else entry

    def readings(self, entry: str) -> list[str]:
        """Returns the entry and, if it may be a joined phrase such as `health_care`, that phrase as a text has it."""
        if self.has_items or PHRASE_JOINT not in entry.strip(PHRASE_JOINT) or "://" in entry:
            return [entry]
        return [entry, entry.replace(PHRASE_JOINT, " ")]

    @property
    def separator(self) -> str:
        """Returns the character that separates the words of a phrase."""
        return ITEM_SEPARATOR if self.has_items else " "

    def is_phrase(self, term: str) -> bool:
        return self.separator in term

    def untagged(self, word: str) -> str:
        """Returns the word without its tag, if it has one."""
        stem = word.rpartition("/")[0]
        return stem if self.has_tags and stem else word

    def _token_bounds(self, text: str) -> Iterable[Bounds]:
        """Returns where each token starts and ends in a text without spaces."""
        if not self.has_word_boundaries:
            return _letter_runs(text, marks_may_lead=self.rules == FIRST_RULES)
        if text.isalpha() and max(text) < TATWEEL:  # the alphabets up to there have no boundary between two letters
            return [(0, len(text))]
        return word_bounds(text)

    @cached_property
    def _longest_phrase(self) -> int:
        return max(phrase.count(" ") for phrase in self.phrases) + 1

    def _joining_phrases(self, words: list[str]) -> Iterator[str]:
        """Yields the words from left to right, joining the longest phrase that starts at each."""
        at = 0
        while at < len(words):
            length = min(self._longest_phrase, len(words) - at)
            while length > 1 and " ".join(words[at : at + length]) not in self.phrases:
                length -= 1
            yield PHRASE_JOINT.join(words[at : at + length])
            at += length


@cache
def _lemmatizer(language: str | None, keep_case: bool, has_dotless_i: bool) -> Callable[[str], str]:
    """Returns the function from a word to its lemma. A process keeps it, and what it has learnt, for all its tasks."""
    if language is None:
        return str
    from cooc.text.lemmas import Lemmatizer  # deferred: simplemma is slow to import

    return Lemmatizer(language, Spelling(keep_case=keep_case, has_dotless_i=has_dotless_i).word, keep_case).lemma


def tagged_token(form: str) -> str:
    """Returns a tagger's token as one word, without quotes or stops that cling to its ends; "" for punctuation."""
    stem = form.lstrip(_CLINGING).rstrip(_CLINGING + ".")
    if stem.isalnum():
        return stem
    if not _LETTER_OR_NUMBER.search(form):
        return ""
    form = "_".join(form.replace(BYTE_ORDER_MARK, " ").split()).strip(_CLINGING + SOFT_HYPHEN)
    stem = form.rstrip(_CLINGING + ".")
    return form if "." in stem else stem  # U.S. keeps its last stop


def _letter_runs(text: str, marks_may_lead: bool) -> Iterator[Bounds]:
    """Yields where each run of letters, marks and numbers starts and ends, and each Han ideograph."""
    start = None
    for at, character in enumerate(text + " "):
        stands_alone = is_ideograph(character)
        if character in JOINERS or (is_mark(character) and not marks_may_lead):
            continue  # it goes on with a token, but starts none
        if is_word_character(character) and not stands_alone:
            if start is None:
                start = at
            continue
        if start is not None:
            yield start, start + len(text[start:at].rstrip(JOINERS))
        if stands_alone:
            yield at, at + 1
        start = None
