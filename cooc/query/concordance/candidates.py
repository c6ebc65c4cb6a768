"""Rules out, without making a Python object of any token, the documents that cannot hold some words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.text.characters import LIGATURES, SOFT_HYPHEN, TATWEEL, is_ideograph, is_mark
from cooc.text.documents import Documents
from cooc.text.terms import Spelling
from cooc.text.wildcards import pattern_of

# What may stand between the letters of a word until the text has been mended and the word normalised.
_DROPPED = rf"(?:[\pM\p{{Cf}}\x{{180F}}\x{{FF9E}}\x{{FF9F}}{TATWEEL}]|{SOFT_HYPHEN}\s*)*"
# Characters that NFC turns into others.
_COMPATIBILITY_IDEOGRAPHS = r"\x{F900}-\x{FAFF}\x{2F800}-\x{2FA1F}"
_POLYTONIC_GREEK = r"\x{1F71}-\x{1FFD}"
# Where the characters are that NFKC turns into others.
_COMPATIBILITY_RANGES = ((0xA0, 0x3400), (0xA600, 0xAC00), (0xFB00, 0x10800), (0x1CC00, 0x1FC00))
_FIRST_UNSPACED = "\u0e00"  # from Thai on, a word may touch a Latin one
_CHUNK_TOKENS = 1 << 20


def candidates(texts: pa.Array, words: list[str], spelling: Spelling) -> Iterator[int]:
    """Yields the positions of the documents that may hold all the words, which may have wildcards."""
    if spelling.lemma_language:
        yield from _with_lemmas(texts, words, spelling)
        return
    texts = texts.cast(pa.large_binary()).view(pa.large_string())
    first, *others = (_prefilter(word, spelling) for word in words)
    for at in pc.indices_nonzero(pc.match_substring_regex(texts, first)).to_pylist():
        if all(pc.match_substring_regex(texts[at : at + 1], other)[0].as_py() for other in others):
            yield at


def _with_lemmas(texts: pa.Array, lemmas: list[str], spelling: Spelling) -> Iterator[int]:
    """Tokenizes as a count does, since no pattern for `go` finds `went`."""
    from cooc.kernels.tokenizer import Tokenizer  # deferred: other searches start no compiler

    numbered = Documents(texts, groups=np.arange(len(texts)))
    for chunk in Tokenizer(spelling, None, Counter()).chunks([numbered], _CHUNK_TOKENS):
        assert chunk.groups is not None
        holds_all = np.ones(len(chunk.groups), np.bool_)
        for lemma in lemmas:
            fits = pc.match_substring_regex(chunk.words, f"^{pattern_of(lemma)}$").to_numpy(zero_copy_only=False)
            holds_all &= np.logical_or.reduceat(fits[chunk.tokens], chunk.documents[:-1])
        yield from chunk.groups[holds_all].tolist()


@lru_cache
def _prefilter(word: str, spelling: Spelling) -> str:
    """Returns a regular expression that every document with the word matches, however it is written there."""
    word = spelling.untagged(word)
    literal = max(re.split(r"[*?_ ]", word), key=len)
    variants = _variants(spelling.has_word_boundaries)
    pattern = _DROPPED.join(f"(?:{_forms_of(letter, variants)})" for letter in literal)
    is_whole_word = literal == word and not spelling.on_whitespace and word.isalpha() and max(word) < _FIRST_UNSPACED
    if is_whole_word:
        pattern = f"(?:^|[^a-z0-9]){pattern}(?:$|[^a-z0-9])"
    letters = set(unicodedata.normalize("NFKD", literal.lower().replace("ı", "i")))
    ligatures = "".join(found for plain, found in variants.items() if len(plain) > 1 and letters & set(plain))
    return f"(?i){pattern}|[{ligatures}]" if ligatures else f"(?i){pattern}"


def _forms_of(letter: str, variants: dict[str, str]) -> str:
    """Returns a regular expression for whatever lowering and normalising may turn into this letter."""
    if letter in "iıI":
        return f"[iıİI{variants.get('i', '')}{variants.get('ı', '')}]"
    if letter == "'":
        return "['’‘ʼ＇]"
    decomposed = unicodedata.normalize("NFD", letter)
    parts = decomposed[0] if is_mark(decomposed[-1]) else decomposed  # a Hangul syllable has several letters
    spelled_out = "".join(f"[{re.escape(part)}{variants.get(part.lower(), '')}]" for part in parts)
    if letter.isascii():
        return spelled_out
    others = _COMPATIBILITY_IDEOGRAPHS if is_ideograph(letter) else _POLYTONIC_GREEK
    return f"[{letter}{others}]|{spelled_out}"


@cache
def _variants(in_nfkc: bool) -> dict[str, str]:
    """Returns the characters that normalising spells otherwise, by that spelling, decomposed and in lower case."""
    characters = list(LIGATURES)
    if in_nfkc:
        characters = [chr(code) for low, high in _COMPATIBILITY_RANGES for code in range(low, high)]
    variants: dict[str, str] = defaultdict(str)
    for character in filter(unicodedata.decomposition, characters):
        plain = unicodedata.normalize("NFKD", character)
        stands_in_words = character.isalnum() or len(plain) == 1  # unlike … and ™
        if stands_in_words and plain != unicodedata.normalize("NFD", character):
            variants[plain.lower()] += character
    return dict(variants)
