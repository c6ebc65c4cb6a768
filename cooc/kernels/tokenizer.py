"""From documents in UTF-8 to chunks of word ids. Python sees a different form once, never each token."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from string import punctuation
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.kernels.arrays import Array, GrowingArray, buffers_of, strings_of
from cooc.kernels.batches import batches_of
from cooc.kernels.chunk import Chunk, Written, join_bounds, renumber
from cooc.kernels.mending import with_suspects_mended
from cooc.kernels.sentences import mark_sentences
from cooc.kernels.tokens import find_tokens, lower_ascii
from cooc.kernels.unicode import role_table
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.words import find_words
from cooc.kernels.written import AnnotationReader
from cooc.text.abbreviations import ABBREVIATIONS
from cooc.text.annotation import ANNOTATION
from cooc.text.characters import LINE_BREAK, TERMINATOR
from cooc.text.documents import Documents
from cooc.text.repair import normalised, with_am_composed
from cooc.text.terms import Spelling

_BATCH_BYTES = 2 << 20  # what the passes over one batch share stays in the processor's cache
_MAX_WORDS = 2_000_000
_MAX_SPELLED_BYTES = 64 << 20
_MOST_KEPT_BYTES_PER_TOKEN = 12  # text with hardly any words must not fill the memory
_ENDINGS = {"auto": TERMINATOR | LINE_BREAK, "line": LINE_BREAK}
_ABBREVIATED_FORMS = {
    form + stop: before
    for word, before in ABBREVIATIONS.items()
    for form in (word, word.capitalize())
    for stop in ("", ".")
}


class _Tokenized(NamedTuple):
    """What is known of a batch, beside its tokens."""

    documents: Array
    sentences: Array
    groups: Array | None
    written: Written | None
    annotated: dict[str, Array]  # the ids of the attributes that a tagged file gives


class Tokenizer:
    """Tokenizes the documents of one task.

    Kernels intern each token as it is written, apart from the case of ASCII letters. Python then
    spells each new non-ASCII form once, exactly as it spells a look-up, and finds each new word's lemma once.
    """

    def __init__(self, spelling: Spelling, sentences: str | None, tally: Counter[str]) -> None:
        """`sentences` is "auto", "line", or None to leave documents whole."""
        self._spelling, self._tally = spelling, tally
        self._sentences = None if spelling.has_items else sentences
        self._roles = role_table(spelling.on_whitespace, spelling.has_items)
        self._abbreviations = np.array(list(_ABBREVIATED_FORMS.values()), np.uint8)
        self._annotations: AnnotationReader | None = None  # of the open chunk
        self._start_vocabulary()

    def chunks(self, corpus: Iterable[Documents], chunk_tokens: int) -> Iterator[Chunk]:
        """Ends a chunk once it has `chunk_tokens` tokens. Ids hold until the vocabulary outgrows its bound."""
        parts: list[_Tokenized] = []
        forms = GrowingArray(chunk_tokens + _BATCH_BYTES)
        kept_bytes = 0
        for batch in batches_of(self._tallied(corpus), min(_BATCH_BYTES, chunk_tokens * 4)):
            parts.append(self._tokenize(batch, forms))
            if parts[-1].written:
                kept_bytes += parts[-1].written.texts.nbytes
            is_full = len(self._forms) > _MAX_WORDS or self._forms.spelled_bytes > _MAX_SPELLED_BYTES
            is_long = max(forms.size, kept_bytes // _MOST_KEPT_BYTES_PER_TOKEN) >= chunk_tokens
            if forms.size and (is_long or is_full):
                yield self._drain(parts, forms.drain())
                kept_bytes = 0
            if is_full:
                self._start_vocabulary()
        if forms.size:
            yield self._drain(parts, forms.drain())

    def _start_vocabulary(self) -> None:
        self._forms = Vocabulary.of(pa.array(list(_ABBREVIATED_FORMS)))
        self._word_of_form = np.empty(0, np.int32)
        self._spelling_of_form = np.empty(0, np.int32)  # its word, before any lemma takes that one's place

    def _drain(self, parts: list[_Tokenized], forms: Array) -> Chunk:
        documents, sentences, groups, written, annotated = map(list, zip(*parts, strict=True))
        parts.clear()
        self._spell_new_forms()
        kept = None if written[0] is None else self._joined(written, annotated, forms)
        return Chunk(
            self._forms.words(),
            renumber(forms, self._word_of_form, in_place=True),  # new memory would take longer than this
            join_bounds(documents),
            join_bounds(sentences),
            groups=None if groups[0] is None else np.concatenate(groups),
            written=kept,
        )

    def _joined(self, parts: list[Written], annotated: list[dict[str, Array]], forms: Array) -> Written:
        texts, origins, starts, ends, _ = zip(*parts, strict=True)
        known = {}
        if self._spelling.lemma_language:
            known = {"form": self._spelling_of_form, "lemma": self._word_of_form}
        elif self._spelling.has_other_forms:
            known = {"form": self._word_of_form}
        words = self._forms.words()
        attributes = {name: pa.DictionaryArray.from_arrays(renumber(forms, ids), words) for name, ids in known.items()}
        if self._annotations:
            attributes = self._annotations.attributes(annotated, list(map(len, starts)), attributes)
            self._annotations = None
        starts, ends = np.concatenate(starts), np.concatenate(ends)
        return Written(pa.concat_arrays(texts), pa.concat_tables(origins), starts, ends, attributes)

    def _spell_new_forms(self) -> None:
        """Finds the word of each new form. A word that this adds is itself a new form the next time."""
        known = len(self._word_of_form)
        forms = self._forms.words()[known:]
        word_of_form = np.arange(known, len(self._forms), dtype=np.int32)
        needs_python = pc.invert(pc.string_is_ascii(forms))
        if self._spelling.has_dotless_i:
            needs_python = pc.or_(needs_python, pc.match_substring(forms, "I"))
        are_all_special = self._spelling.has_tags or self._spelling.has_items
        foreign = np.flatnonzero(needs_python.to_numpy(zero_copy_only=False) | are_all_special)
        spelled = _words_of(forms.take(foreign).to_pylist(), self._spelling)
        word_of_form[foreign] = self._forms.add(pa.array(spelled, pa.string()))
        if self._spelling.lemma_language:
            self._spelling_of_form = np.append(self._spelling_of_form, word_of_form)
            words = self._forms.words().take(word_of_form).to_numpy(zero_copy_only=False).tolist()
            word_of_form = self._forms.add(pa.array(self._spelling.lemmas(words), pa.string()))
        self._word_of_form = np.append(self._word_of_form, word_of_form)

    def _tokenize(self, batch: Documents, chunk_forms: GrowingArray) -> _Tokenized:
        """Appends the batch's tokens to `chunk_forms`, and returns the rest."""
        mend = partial(self._cleaned, tally=self._tally)
        text, offsets = with_suspects_mended(*buffers_of(batch.texts), self._roles, mend)
        starts, ends, firsts = self._find_tokens(text, offsets)
        has_tokens = np.diff(firsts) > 0
        documents = firsts[np.append(has_tokens, True)]
        written = None
        annotated: dict[str, Array] = {}
        if batch.origins is not None:
            shifts = np.repeat(offsets[:-1].astype(np.int32), np.diff(firsts))
            texts = strings_of(text, offsets).filter(has_tokens)
            written = Written(texts, batch.origins.filter(has_tokens), starts - shifts, ends - shifts, {})
            if ANNOTATION in batch.origins.column_names:
                self._annotations = self._annotations or AnnotationReader(self._spelling, self._cleaned)
                written, annotated = self._annotations.as_written(written, batch.texts.filter(has_tokens), documents)

        folded = text.copy() if self._sentences or written else text  # both need the capitals
        if not (self._spelling.keep_case or self._spelling.has_tags):
            lower_ascii(folded, ord("I") * self._spelling.has_dotless_i)
        forms = self._forms.add_stretches(folded, starts, ends)
        chunk_forms.append(forms)
        self._tally["empty_documents_skipped"] += len(firsts) - len(documents)
        groups = None if batch.groups is None else batch.groups[has_tokens]
        if not self._sentences:
            return _Tokenized(documents, documents, groups, written, annotated)

        endings = _ENDINGS["line" if batch.sentence_per_line else self._sentences]
        opens = np.zeros(len(forms), np.bool_)
        mark_sentences(text, starts, ends, firsts, forms, self._abbreviations, self._roles, endings, opens)
        return _Tokenized(documents, np.append(np.flatnonzero(opens), len(forms)), groups, written, annotated)

    def _find_tokens(self, text: Array, offsets: Array) -> tuple[Array, Array, Array]:
        """Returns where each token starts and ends, and each document's first token."""
        if self._spelling.has_word_boundaries:
            return find_words(text, offsets, self._tally)
        most_tokens = offsets[-1] // 2 + len(offsets)
        starts, ends = np.empty(most_tokens, np.int32), np.empty(most_tokens, np.int32)
        firsts = np.empty_like(offsets)
        self._tally["overlong_tokens_skipped"] += find_tokens(text, offsets, self._roles, starts, ends, firsts)
        return starts[: firsts[-1]], ends[: firsts[-1]], firsts

    def _tallied(self, corpus: Iterable[Documents]) -> Iterator[Documents]:
        for documents in corpus:
            if documents.tally:
                self._tally.update(documents.tally)
            yield documents

    def _cleaned(self, text: bytes, tally: Counter[str]) -> bytes:
        text = normalised(text, tally)
        return with_am_composed(text) if self._spelling.has_word_boundaries else text


def _words_of(forms: list[str], spelling: Spelling) -> list[str]:
    """Returns each form's word. Most are their own, since spelling leaves each of their characters as it is."""
    changeable = {character for character in set("".join(forms)) if not _always_stays(character, spelling)}
    return [form if changeable.isdisjoint(form) else spelling.word(form) for form in forms]


def _always_stays(character: str, spelling: Spelling) -> bool:
    """What becomes of a mark, a space or an invisible character depends on its neighbours, so none of those does."""
    within_word = f"a{character}a"
    return (character.isalnum() or character in punctuation) and spelling.word(within_word) == within_word
