"""What the kernel makes of a tagger's usual tokens is what the rule for any token makes of them."""

import string

from hypothesis import given
from hypothesis import strategies as st

from cooc.corpus.formats.tagged import decoded, encoded, final_snippet, final_snippets


def agree(tokens):
    return decoded(final_snippets(encoded(tokens), True, " ")) == [final_snippet(token, True) for token in tokens]


@given(st.lists(st.text('aZ9.,"!(- \té“\udcff', max_size=6)))
def test_any_tokens(tokens):
    assert agree(tokens)


def test_each_character_beside_a_letter():
    assert agree([f"a{chr(code)}" for code in [*range(0xD800), *range(0xE000, 0x10000)]])


def test_each_sign_of_ascii_at_each_place():
    assert agree([shape.format(sign) for sign in string.printable for shape in ("{}", "{}a", "a{}", "a{}b.", "a.{}")])
