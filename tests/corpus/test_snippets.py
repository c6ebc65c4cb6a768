"""What the lines of tagged files add to their documents. The kernel for usual tokens follows the rule for any."""

import string
from itertools import compress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.corpus import splits
from cooc.corpus.formats import joiner
from cooc.corpus.formats.snippets import final_snippet
from cooc.corpus.formats.tagged_cells import decoded, encoded
from cooc.kernels.tagged_tokens import usual_words
from tests.corpus.samples import BY_FORMAT, DOCUMENTS
from tests.corpus.test_formats import read
from tests.harness import write


def agree(tokens):
    words, is_usual = usual_words(encoded(tokens))
    return decoded(words.filter(is_usual)) == [final_snippet(token, True) for token in compress(tokens, is_usual)]


def test_a_word_with_clinging_signs_is_usual_and_punctuation_is_not():
    words, is_usual = usual_words(encoded(['"Café,"', "U.S.", "..."]))
    assert (decoded(words), is_usual.tolist()) == (["Café ", "U.S. ", ""], [True, True, False])


@given(st.lists(st.text('aZ9.,"!(- \té“\udcff', max_size=6)))
def test_any_tokens(tokens):
    assert agree(tokens)


def test_each_character_beside_a_letter():
    assert agree([f"a{chr(code)}" for code in [*range(0xD800), *range(0xE000, 0x10000)]])


def test_each_sign_of_ascii_at_each_place():
    assert agree([shape.format(sign) for sign in string.printable for shape in ("{}", "{}a", "a{}", "a{}b.", "a.{}")])


@pytest.mark.parametrize("format_name", ["vrt", "conllu"])
@pytest.mark.parametrize("options", [{}, {"lemma": True}, {"tags": True}])
def test_forgetting_the_snippets_changes_no_word(tmp_path, monkeypatch, format_name, options):
    file = write(tmp_path / f"c.{format_name}", BY_FORMAT[format_name])
    remembered = read(file, **options)
    monkeypatch.setattr(joiner, "_MOST_SNIPPETS", 10)
    monkeypatch.setattr(splits, "READ_BYTES", 100)
    assert read(file, **options) == remembered
    assert len(remembered) == len(DOCUMENTS)
