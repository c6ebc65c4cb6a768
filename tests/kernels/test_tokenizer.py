import sys
from collections import Counter
from unittest import mock

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.errors import CoocError
from cooc.kernels import batches, tokenizer
from cooc.kernels.vocabulary import Vocabulary
from cooc.text.documents import Documents
from cooc.text.terms import LETTER_RULES, TOKEN_RULES, Spelling
from tests import reference
from tests.kernels.splitting import split

TRICKY = (
    "aZ9 .,!\n\t'ΣσİIıßéẞ\u0301\u0338=\u00ad\u200c\u200d\u00a0中文〇あ\u1100\u1161\u212b\u2adc\x00😀न्\ufe0f\ufb01\ufeff"
)
texts = st.text(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), max_size=40)


@given(st.lists(texts, max_size=6), st.booleans(), st.booleans(), st.sampled_from([2, 1000]))
def test_agrees_with_a_regular_expression(documents, keep_case, on_whitespace, chunk_tokens):
    spelling = {"keep_case": keep_case, "on_whitespace": on_whitespace}
    expected = [reference.tokenize(text, **spelling) for text in documents]
    assert split(documents, chunk_tokens=chunk_tokens, rules=LETTER_RULES, **spelling) == list(filter(None, expected))
    assert [Spelling(rules=LETTER_RULES, **spelling).words(text) for text in documents] == expected


@given(texts)
def test_a_document_that_is_normalised_in_slices(text):
    with mock.patch("cooc.text.repair._SLICE_BYTES", 2):
        assert split([text], rules=LETTER_RULES) == list(filter(None, [reference.tokenize(text)]))


def test_every_code_point_agrees_with_a_regular_expression():
    codes = [code for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]
    documents = [f"a{chr(code)}b" for code in codes if code < 0x20100 or code % 251 == 0 or 0xE0000 <= code < 0xE0200]
    assert split(documents, rules=LETTER_RULES) == [reference.tokenize(text) for text in documents]


@given(
    st.lists(
        st.binary(max_size=30)
        | st.lists(st.sampled_from(b"a. \xc3\xa9\xe4\xb8\xed\xa0\xf0\xf4\x90\xc0\x80")).map(bytes)
    ),
    st.booleans(),
)
def test_arbitrary_bytes_are_repaired_as_python_repairs_them(documents, on_whitespace):
    tally = Counter()
    expected = [reference.tokenize(data.decode(errors="replace"), on_whitespace=on_whitespace) for data in documents]
    assert split(documents, tally=tally, on_whitespace=on_whitespace, rules=LETTER_RULES) == list(
        filter(None, expected)
    )
    escaped = "".join(data.decode(errors="surrogateescape") for data in documents)
    assert tally["invalid_bytes_repaired"] == sum("\udc80" <= character <= "\udcff" for character in escaped)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("café cafe\u0301", ["café", "café"]),
        ('cat, cat. "Cat"', ["cat", "cat", "cat"]),
        ("no\u00a0break cat's", ["no", "break", "cat", "s"]),
        ("İstanbul ΟΔΟΣ", ["istanbul", "οδος"]),
        ("co\u00adop\u00ad می\u200cروم", ["coop", "می\u200cروم"]),
        ("中文abc字", ["中", "文", "abc", "字"]),
    ],
)
def test_runs_of_letters_stay_whole(text, tokens):
    assert split([text], rules=LETTER_RULES) == [tokens]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("One here. Two? Three! four", "one here / two / three / four"),
        ("a. b. a. c.", "a / b / a / c"),
        ("Pi is 3.14 or .5 at example.org. Yes", "pi is 3 14 or 5 at example org / yes"),
        ("Dr. J. Doe of the U.S. came, e.g. late. He left", "dr j doe of the u s came e g late / he left"),
        ("See No. 5. No. It is fine", "see no 5 / no / it is fine"),
        ("Pens etc. are cheap, inks etc. They sell", "pens etc are cheap inks etc / they sell"),
        ('He said "Go." She went', "he said go / she went"),
        ("Heading\nText\r\n\r\n... more", "heading / text / more"),
        ("Known.[1][2] Next one.\n[3] Note", "known 1 2 / next one / 3 note"),
        ("एक। दो 好。吗", "एक / दो 好 / 吗"),
    ],
)
def test_sentences(text, sentences):
    assert " / ".join(map(" ".join, split([text], "sentences", rules=LETTER_RULES))) == sentences
    with_unicode_words = " / ".join(map(" ".join, split([text], "sentences")))
    assert with_unicode_words.replace(".", " ") == sentences


def test_sentences_by_line_and_in_tokenized_text():
    assert split(["a. b\nc"], "sentences", sentences="line") == [["a", "b"], ["c"]]
    assert split(["Mr. X ran . It ended. so"], "sentences", on_whitespace=True) == [
        ["mr.", "x", "ran", "."],
        ["it", "ended."],
        ["so"],
    ]


@pytest.mark.parametrize("rules", [LETTER_RULES, TOKEN_RULES])
def test_an_overlong_token_is_skipped_and_tallied(rules):
    tally = Counter()
    assert split([f"a {'x' * 1001} {'y' * 1000}", "...", None], tally=tally, rules=rules) == [["a", "y" * 1000]]
    assert +tally == {"overlong_tokens_skipped": 1, "empty_documents_skipped": 2}


def test_an_overlong_document_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(CoocError, match="the limit is"):
        split(["eleven long"])


def test_a_full_vocabulary_starts_afresh(monkeypatch):
    monkeypatch.setattr(tokenizer, "_MAX_WORDS", 600)
    documents = [" ".join(f"É{n}x{i}" for i in range(50)) for n in range(40)]
    assert split(documents, chunk_tokens=120) == [text.lower().split() for text in documents]


@given(st.lists(st.text("ab\0", max_size=20)), st.lists(st.text("ab\0", max_size=20)))
def test_vocabulary_behaves_like_a_dict(added, sought):
    vocabulary, ids = Vocabulary(capacity=1), {}
    assert vocabulary.add(pa.array(added, pa.string())).tolist() == [ids.setdefault(word, len(ids)) for word in added]
    assert vocabulary.find(pa.array(sought, pa.string())).tolist() == [ids.get(word, -1) for word in sought]
    assert vocabulary.words().to_pylist() == list(ids)


def test_vocabulary_tells_words_apart_by_any_byte_and_by_their_length():
    lengths = [*range(20), 254, 255, 256, 257]
    words = [f"{'a' * before}{middle}{'a' * after}" for before in lengths for middle in "a\0" for after in lengths]
    vocabulary, ids = Vocabulary(capacity=1), {}
    expected = [ids.setdefault(word, len(ids)) for word in words * 2]
    assert vocabulary.add(pa.array(words * 2)).tolist() == expected
    spelled, offsets = vocabulary.spelled_out(vocabulary.find(pa.array(words)))
    assert (bytes(spelled).decode(), offsets[-1]) == ("".join(words), sum(map(len, words)))


@given(st.lists(st.lists(texts | st.sampled_from(["b " * 150, "\u00ad \n "]), max_size=8).map("".join), max_size=3))
def test_mending_stretches_gives_what_mending_whole_documents_gives(documents):
    expected = [Spelling().words(text) for text in documents]
    assert split(documents) == list(filter(None, expected))


@given(st.lists(st.text("ab9 \t\n.é", max_size=200), max_size=3))
def test_tokens_between_spaces_are_cut_alike_wherever_they_lie_in_a_mask(documents):
    assert split(documents, on_whitespace=True) == [text.split() for text in documents if text.strip()]


def test_vocabulary_numbers_many_words_in_the_order_of_their_first_appearance():
    drawn = np.random.default_rng(0).zipf(1.2, 30_000).tolist()
    words = ["same-first-bytes"[: number % 17] + str(number) * (number % 3) for number in drawn]
    ids = {}
    assert Vocabulary(capacity=4).add(pa.array(words)).tolist() == [ids.setdefault(word, len(ids)) for word in words]


def test_small_parts_are_gathered_unless_their_sentences_end_in_other_ways():
    def part(text, sentence_per_line, group):
        return Documents(pa.array([text]), sentence_per_line, groups=np.array([group]))

    corpus = [part("a", False, 0), Documents(pa.array([], pa.string())), part("b", False, 1), part("c", True, 2)]
    found = batches.batches_of(corpus, 1000)
    assert [(batch.texts.to_pylist(), batch.sentence_per_line, batch.groups.tolist()) for batch in found] == [
        ([b"a", b"b"], False, [0, 1]),
        ([b"c"], True, [2]),
    ]
