"""The default tokenizer. Expected words are worked out by hand, or are ICU's."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cooc.kernels import words
from cooc.kernels.arrays import buffers_of
from cooc.kernels.word_kinds import UNSETTLED, kind_table
from cooc.text.terms import Spelling
from tests import reference
from tests.kernels.splitting import split

# No capital, no vowel, no underscore and no address, so that no adjustment applies.
UNADJUSTED = "bzßж19٣ .,;:·'’‘\"-\n\u0301\u00ad\u200c\u200d\u200e\u2060אב״׳ب،한국ᄀ中文あア²½😀🏽ⓩ"
ADJUSTED = [
    *"aelLZÉ19 .,'’_@:/-(\n\u0301\u202f\u200d\ufeffאกั한中。ـ",
    "qu",
    "dell",
    "http://",
    ".org",
    "U.S",
    "\u0e4d\u0e32",
]
adjusted_texts = st.lists(st.sampled_from(ADJUSTED) | st.characters(codec="utf-8"), max_size=25).map("".join)


def as_written(texts):
    """Each text's tokens before they are normalised."""
    text, offsets = buffers_of(pa.array([Spelling().cleaned(text) for text in texts], pa.string()))
    starts, ends, firsts = words.find_words(text, offsets, Counter())
    data = text.tobytes()
    tokens = [data[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return [tokens[first:after] for first, after in pairwise(firsts)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Can't can’t people's O’Brien o'clock 'tis dogs'", "can't can't people's o'brien o'clock tis dogs"),
        ("L'eau c’est qu'il jusqu'à dell'arte l'homme", "l eau c est qu il jusqu à dell arte l homme"),
        ("aujourd'hui all's Dell's c'mon UN's", "aujourd'hui all's dell's c'mon un's"),
        ("3.5 1,000,000 1, 2 3.x 5% $4", "3.5 1,000,000 1 2 3 x 5 4"),
        ("U.S. e.g. e-mail end.Start USA.The U.S.Army", "u.s e.g e mail end start usa the u.s army"),
        ("J.R.R.Tolkien z.B. конец.Начало example.org", "j.r.r tolkien z.b конец начало example.org"),
        ("col·lecció צה״ל п’ять пʼять", "col·lecció צה״ל п'ять п'ять"),
        (
            "See https://example.org/a?b=1, or (http://x.org/A_(b)).",
            "see https://example.org/a?b=1 or http://x.org/a_(b)",
        ),
        ("<Ann.Lee+x@example.org>. @ann a@b josé@x.es", "ann.lee+x@example.org ann a b josé@x.es"),
        ("見てhttps://example.org/a見て", "見 て https://example.org/a 見 て"),
        ("ＡＢＣ 𝐛𝐨𝐥𝐝 ﬂour كتــاب ـــ ｺｰﾋｰ km²", "abc bold flour كتاب コーヒー km 2"),
        ("ฉันชอบกาแฟ ปี2563 iPhoneรุ่น", "ฉัน ชอบ กาแฟ ปี 2563 iphone รุ่น"),
        ("私はコーヒーが好きです。北京大学的学生", "私 は コーヒー が 好き です 北京 大学 的 学生"),
        ("한국어를 2020년", "한국어를 2020 년"),
        ("नमस्ते दुनिया café cafe\u0301 İstanbul ΟΔΟΣ J\u030c", "नमस्ते दुनिया café café istanbul οδος ǰ"),
        ("co\u00adop\u00ad می\u200cروم\u200c word\u200e 葛\U000e0100", "coop می\u200cروم word 葛"),
        ("snake_case _stressed_ ___ no\u00a0break quoi\u202f? a\ufeffb", "snake_case stressed no break quoi a b"),
    ],
)
def test_words_of_the_corpus_and_of_a_look_up(text, expected):
    assert split([text]) == [expected.split()]
    assert Spelling().words(text) == expected.split()


@settings(max_examples=400)
@given(st.lists(st.text(UNADJUSTED, max_size=12), max_size=8))
def test_the_boundaries_are_those_of_icu(texts):
    assert as_written(texts) == list(map(reference.icu_words, texts))


def test_every_character_that_the_kernel_settles_behaves_as_in_icu():
    settled = map(chr, np.flatnonzero(kind_table() & UNSETTLED == 0))
    contexts = "{0} b{0}b 1{0}1 b.{0} {0}:b 1,{0} {0}'b {0}{0} {0}\" 한{0} {0}한 !{0}b"
    texts = [contexts.format(character) for character in settled]
    compared = zip(texts, as_written(texts), map(reference.icu_words, texts), strict=True)
    assert [text[0] for text, found, expected in compared if found != expected] == []
    assert len(texts) > 20_000


def test_an_ordinary_word_is_one_word_to_icu_too():
    letters = [letter for letter in map(chr, range(0x640)) if letter.isalpha()]
    assert [letter for letter in letters if len(reference.icu_words(f"b{letter}b")) != 1] == []


@settings(max_examples=600)
@given(st.lists(adjusted_texts, max_size=5), st.booleans(), st.booleans(), st.sampled_from([2, 1000]))
def test_the_corpus_and_a_look_up_agree(texts, keep_case, has_dotless_i, chunk_tokens):
    spelling = {"keep_case": keep_case, "has_dotless_i": has_dotless_i}
    expected = [Spelling(**spelling).words(text) for text in texts]
    assert split(texts, chunk_tokens=chunk_tokens, **spelling) == list(filter(None, expected))


def test_no_character_makes_a_word_that_is_empty_or_holds_a_space():
    codes = (code for code in range(0xA0, 0x20000) if unicodedata.decomposition(chr(code)))
    for document in split([f"{chr(code)} b{chr(code)}b" for code in codes]):
        assert all(word.split() == [word] for word in document), document


@given(st.lists(st.binary(max_size=30) | adjusted_texts.map(lambda text: text.encode()[:-1])))
def test_arbitrary_bytes_are_read_as_python_repairs_them(documents):
    expected = [Spelling().words(data.decode(errors="replace")) for data in documents]
    assert split(documents) == list(filter(None, expected))


def test_a_thai_word_is_the_same_when_it_is_typed_as_it_is_stored():
    stored = split(["ฉันทำงาน"])[0]
    assert stored == ["ฉัน", unicodedata.normalize("NFKC", "ทำงาน")]
    assert split(["".join(stored)]) == [stored] and Spelling().words(stored[1]) == stored[1:]


def test_japanese_is_cut_alike_whatever_a_process_has_read_before():
    program = "from cooc.text.terms import Spelling; print(*map(Spelling().term, ['ーです', '日本']))"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout == "ー です 日本\n"


def test_ordinary_prose_needs_no_icu(monkeypatch):
    monkeypatch.setattr(words, "word_bounds", None)
    assert len(split(["“It's 3.5,” said Dr. O’Brien (U.S.)—l'été; это так. नमस्ते 한국어 @ann a_b 😀"])[0]) == 14


def test_an_overlong_address_is_skipped_and_its_neighbours_stay():
    tally = Counter()
    assert split([f"a (http://x.org/{'y' * 1000})b c"], tally=tally) == [["a", "b", "c"]]
    assert +tally == {"overlong_tokens_skipped": 1}


@pytest.mark.timeout(120)
@pytest.mark.parametrize("unit", ["a@", "a.", "http://", "http://(", "l'a", "a_", "ก1", "A.B", "x@a-"])
def test_a_long_stretch_without_spaces_does_not_stall(unit):
    assert split([f"first {unit * 50_000}@ last"])[0][-1] == "last"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It ended.Then it began", "it ended / then it began"),
        (
            "See https://example.org/a?b=1.C now. Mail a@x.org. Bye",
            "see https://example.org/a?b=1.c now / mail a@x.org / bye",
        ),
        ("A Ph.D. came to the U.S. in 1,999. He'd. 5 left", "a ph d came to the u.s in 1,999 / he'd / 5 left"),
        ("私は学生です。好きですか？はい", "私 は 学生 です / 好き です か / はい"),
    ],
)
def test_sentences(text, sentences):
    assert " / ".join(map(" ".join, split([text], "sentences"))) == sentences


@pytest.mark.parametrize("language", ["de", "hi", "ru", "tr", "zh"])
def test_real_text_has_the_words_of_icu_wherever_no_adjustment_applies(data, language):
    stretches = (data / f"formats/plain-{language}.txt").read_text().split()[:20_000]
    texts = [stretch for stretch in stretches if not re.search(r"[.'’_@]\w|_|://", stretch)]
    assert as_written(texts) == list(map(reference.icu_words, texts))
    assert len(texts) > 0.8 * len(stretches)


def test_stretches_are_handed_to_icu_in_batches(monkeypatch):
    monkeypatch.setattr(words, "_STRETCHES_AT_ONCE", 2)
    assert split(["北京 a 大学 ™ ™ ™ ™ b 学生", "m² c"]) == [["北京", "a", "大学", "b", "学生"], ["m", "2", "c"]]


@given(st.lists(st.lists(st.text("aZ9.,:;'\"_@/-(é\u0301\n", max_size=7), max_size=30).map(" ".join), max_size=3))
def test_stretches_of_ascii_are_cut_alike_wherever_they_lie_in_a_mask(texts):
    expected = [Spelling().words(text) for text in texts]
    assert split(texts) == list(filter(None, expected))
