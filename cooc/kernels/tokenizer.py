"""From documents in UTF-8 to chunks of word ids. Python sees a different form once, never each token."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.errors import CoocError
from cooc.kernels.arrays import Array, buffers_of
from cooc.kernels.chunk import Chunk, join_bounds, renumber
from cooc.kernels.sentences import mark_sentences
from cooc.kernels.tokens import find_tokens, lower_ascii
from cooc.kernels.unicode import flag_suspects, role_table
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.words import find_words
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.abbreviations import ABBREVIATIONS
from cooc.text.characters import LINE_BREAK, TERMINATOR
from cooc.text.documents import Documents
from cooc.text.repair import normalised, with_am_composed
from cooc.text.terms import Spelling

_BATCH_BYTES = 2 << 20  # what the passes over one batch share stays in the processor's cache
_MAX_WORDS = 2_000_000
_MAX_SPELLED_BYTES = 64 << 20
_ENDINGS = {"auto": TERMINATOR | LINE_BREAK, "line": LINE_BREAK}
_ABBREVIATED_FORMS = {
    form + stop: before
    for word, before in ABBREVIATIONS.items()
    for form in (word, word.capitalize())
    for stop in ("", ".")
}


class _Tokenized(NamedTuple):
    tokens: Array
    documents: Array
    sentences: Array
    groups: Array | None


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
        self._start_vocabulary()

    def chunks(self, corpus: Iterable[Documents], chunk_tokens: int) -> Iterator[Chunk]:
        """Ends a chunk once it has `chunk_tokens` tokens. Ids hold until the vocabulary outgrows its bound."""
        parts: list[_Tokenized] = []
        size = 0
        for documents in corpus:
            self._tally.update(documents.tally)
            for first, texts in _batches(documents.texts, min(_BATCH_BYTES, chunk_tokens * 4)):
                groups = None if documents.groups is None else documents.groups[first : first + len(texts)]
                parts.append(self._tokenize(texts, documents.sentence_per_line, groups))
                size += len(parts[-1].tokens)
                is_full = len(self._forms) > _MAX_WORDS or self._forms.spelled_bytes > _MAX_SPELLED_BYTES
                if size and (size >= chunk_tokens or is_full):
                    yield self._drain(parts)
                    size = 0
                if is_full:
                    self._start_vocabulary()
        if size:
            yield self._drain(parts)

    def _start_vocabulary(self) -> None:
        self._forms = Vocabulary.of(pa.array(list(_ABBREVIATED_FORMS)))
        self._word_of_form = np.empty(0, np.int32)

    def _drain(self, parts: list[_Tokenized]) -> Chunk:
        tokens, documents, sentences, groups = map(list, zip(*parts, strict=True))
        parts.clear()
        self._spell_new_forms()
        words = renumber(np.concatenate(tokens), self._word_of_form)
        joined_groups = None if groups[0] is None else np.concatenate(groups)
        return Chunk(self._forms.words(), words, join_bounds(documents), join_bounds(sentences), joined_groups)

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
        spelled = [self._spelling.word(form) for form in forms.take(foreign).to_pylist()]
        word_of_form[foreign] = self._forms.add(pa.array(spelled, pa.string()))
        if self._spelling.lemma_language:
            words = self._forms.words().take(word_of_form).to_numpy(zero_copy_only=False).tolist()
            word_of_form = self._forms.add(pa.array(self._spelling.lemmas(words), pa.string()))
        self._word_of_form = np.append(self._word_of_form, word_of_form)

    def _tokenize(self, texts: pa.Array, sentence_per_line: bool, groups: Array | None) -> _Tokenized:
        text, offsets = self._clean(texts)
        starts, ends, firsts = self._find_tokens(text, offsets)
        folded = text.copy() if self._sentences else text  # sentence rules need the capitals
        if not (self._spelling.keep_case or self._spelling.has_tags):
            lower_ascii(folded, ord("I") * self._spelling.has_dotless_i)
        forms = self._forms.add_stretches(folded, starts, ends)
        documents = firsts[np.append(np.diff(firsts) > 0, True)]
        self._tally["empty_documents_skipped"] += len(firsts) - len(documents)
        groups = None if groups is None else groups[np.diff(firsts) > 0]
        if not self._sentences:
            return _Tokenized(forms, documents, documents, groups)

        endings = _ENDINGS["line" if sentence_per_line else self._sentences]
        opens = np.zeros(len(forms), np.bool_)
        mark_sentences(text, starts, ends, firsts, forms, self._abbreviations, self._roles, endings, opens)
        return _Tokenized(forms, documents, np.append(np.flatnonzero(opens), len(forms)), groups)

    def _find_tokens(self, text: Array, offsets: Array) -> tuple[Array, Array, Array]:
        """Returns where each token starts and ends, and each document's first token."""
        if self._spelling.has_word_boundaries:
            return find_words(text, offsets, self._tally)
        most_tokens = offsets[-1] // 2 + len(offsets)
        starts, ends = np.empty(most_tokens, np.int32), np.empty(most_tokens, np.int32)
        firsts = np.empty_like(offsets)
        self._tally["overlong_tokens_skipped"] += find_tokens(text, offsets, self._roles, starts, ends, firsts)
        return starts[: firsts[-1]], ends[: firsts[-1]], firsts

    def _clean(self, texts: pa.Array) -> tuple[Array, Array]:
        """The documents as valid, mended UTF-8. Python sees only the few that may need work."""
        text, offsets = buffers_of(texts)
        suspect = np.empty(len(texts), np.bool_)
        flag_suspects(text, offsets, self._roles, suspect)
        if not suspect.any():
            return text, offsets
        mended = [normalised(document, self._tally) for document in texts.filter(suspect).to_pylist()]
        if self._spelling.has_word_boundaries:
            mended = list(map(with_am_composed, mended))
        return buffers_of(pc.replace_with_mask(texts, pa.array(suspect), pa.array(mended, texts.type)))


def _batches(texts: pa.Array, batch_bytes: int) -> Iterator[tuple[int, pa.Array]]:
    texts = texts.cast(pa.large_binary())
    if texts.null_count:
        texts = texts.fill_null(b"")
    sizes = pc.binary_length(texts).to_numpy()
    if len(sizes) and sizes.max() > MAX_DOCUMENT_BYTES:
        raise CoocError(
            f"A document has {sizes.max() >> 20} MiB; the limit is {MAX_DOCUMENT_BYTES >> 20} MiB. "
            "Split it into several records."
        )
    firsts = np.flatnonzero(np.diff(np.cumsum(sizes) // batch_bytes, prepend=-1))
    for first, after in zip(firsts, [*firsts[1:], len(texts)], strict=False):
        yield int(first), texts[first:after]
