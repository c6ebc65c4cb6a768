"""The tables and the lists of docs/words.md say what the code does."""

import re

import pytest

from cooc.errors import CoocError
from cooc.text.languages import DICTIONARIES, LANGUAGES
from cooc.text.stop_words import stop_words_of
from cooc.text.terms import Spelling
from tests.harness import ROOT

PAGE = (ROOT / "docs/words.md").read_text()


def test_the_examples_of_tokens():
    table = PAGE[PAGE.index("| text | words |") :].partition("\n\n")[0]
    rows = [re.findall("`([^`]+)`", "|".join(row.split("|")[1:3])) for row in table.splitlines()[2:]]
    assert rows and [[text, *Spelling().words(text)] for text, *_ in rows] == rows


def test_the_lists_of_languages():
    with_lemmas, with_stop_list = (block.split() for block in re.findall(r"(?:^    .*\n)+", PAGE, re.MULTILINE))
    assert with_lemmas == sorted(DICTIONARIES)
    assert all(map(stop_words_of, with_stop_list))
    for language in LANGUAGES.difference(with_stop_list):
        with pytest.raises(CoocError):
            stop_words_of(language)
