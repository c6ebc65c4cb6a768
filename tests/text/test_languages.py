"""Lemmas and stop lists by themselves. Expected lemmas are a dictionary's headwords, or a treebank's."""

import re

import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cooc.text import lemmas, terms
from cooc.text.languages import DICTIONARIES, LANGUAGES
from cooc.text.stop_words import stop_words_of
from cooc.text.terms import Spelling
from tests.kernels.splitting import split


@pytest.mark.parametrize(
    ("spelling", "text", "expected"),
    [
        ({}, "The Wars were ended; children went", "the war be end child go"),
        ({}, "nation's nation’s Zorblax's men's it's we're didn't", "nation nation zorblax man it we do"),
        ({}, "growing developed gone United States US", "grow develop go united state us"),
        ({}, "1990s 25th etc. https://x.org/cats cats@x.org", "1990s 25th etc https://x.org/cats cats@x.org"),
        ({}, "found founded", "find founded"),
        ({}, "civil_wars", "civil_war"),
        ({"keep_case": True}, "wars in Paris", "war in Paris"),
        ({"on_whitespace": True}, "Wars ( _ ) n't 's", "war ( _ ) not 's"),
        ({"lemma_language": "de"}, "Die Häuser der Schule", "der haus der schule"),
        (
            {"lemma_language": "de"},
            "Arbeit Markt Begriff Rang Macht Betrieb",
            "arbeit markt begriff rang macht betrieb",
        ),
        ({"lemma_language": "de"}, "Schulen Tage Punkte Karten Gemeinden", "schule tag punkt karte gemeinde"),
        ({"lemma_language": "de"}, "ist hat haben sagte sagen gehen waren", "sein haben haben sagen sagen gehen sein"),
        ({"lemma_language": "de"}, "gehalten verlieh ersten Aufgaben", "halten verleihen erst aufgabe"),
        ({"lemma_language": "de", "keep_case": True}, "Macht macht", "Macht machen"),
        ({}, "Wales AIDS Americans indians times jeans", "wales aids american indian time jeans"),
        ({"lemma_language": "ru"}, "Франции Германия Индию тем том", "франция германия индия тот тот"),
        ({"lemma_language": "uk"}, "Франції", "франція"),
        ({"lemma_language": "fr"}, "Paris je j'ai d'eau", "paris je je avoir de eau"),
        ({"lemma_language": "ca"}, "L'home s'ha m'ha", "el home s haver m haver"),
        ({"lemma_language": "it"}, "è", "essere"),
        ({"lemma_language": "tr", "has_dotless_i": True}, "dedi diyor de", "demek demek de"),
        ({"lemma_language": "fr"}, "L'état qu'on aime", "le état que on aimer"),
        ({"lemma_language": "tr", "has_dotless_i": True}, "IRMAKLAR İstanbul'da", "ırmak istanbul"),
    ],
)
def test_lemmas_of_the_corpus_and_of_a_look_up(spelling, text, expected):
    spelling = {"lemma_language": "en"} | spelling
    assert split([text], **spelling) == [expected.split()]
    assert Spelling(**spelling).words(text) == expected.split()


def test_each_different_word_is_looked_up_once(monkeypatch):
    asked = []
    monkeypatch.setattr(lemmas.Lemmatizer, "_lemma", lambda _, word: asked.append(word) or word.rstrip("s"))
    monkeypatch.setattr(terms, "_lemmatizer", terms.cache(terms._lemmatizer.__wrapped__))
    for _task in range(2):
        assert split(["Cafés CAFÉS cafés"] * 50, chunk_tokens=10, lemma_language="en") == [["café"] * 3] * 50
    assert asked.count("cafés") == 1


@pytest.mark.parametrize(
    ("language", "file"), [("en", "en-pud.conllu"), ("de", "plain-de.txt"), ("ru", "plain-ru.txt")]
)
def test_a_lemma_is_its_own_lemma(data, language, file):
    spelling = Spelling(lemma_language=language)
    found = set(spelling.words(" ".join(set((data / "formats" / file).read_text().split()))))
    assert [lemma for lemma in found if re.fullmatch(r"[\w']+", lemma) and spelling.term(lemma) != lemma] == []


def test_english_lemmas_are_those_of_a_treebank(data):
    rows = [line.split("\t") for line in (data / "formats/en-pud.conllu").read_text().splitlines()]
    gold = [(row[1], row[2].lower()) for row in rows if row[0].isdigit() and any(map(str.isalnum, row[1]))]
    spelling = Spelling(lemma_language="en", on_whitespace=True)
    assert sum(spelling.term(form) == lemma for form, lemma in gold) >= 0.97 * len(gold) > 10_000


def test_the_listed_dictionaries_are_those_of_simplemma():
    assert set(DICTIONARIES.values()) == SUPPORTED_LANGUAGES & LANGUAGES | {"hbs"}


@pytest.mark.parametrize(
    ("language", "function_words", "content_words"),
    [
        ("en", "the of and we don't would upon", "world new work people year state make good let"),
        ("de", "der und dass wurde ab seit", "welt neu arbeit jahr machen weg"),
        ("fr", "le les l qu ils", "monde nouveau travail état été avion somme"),
        ("es", "el de que", "mundo nuevo trabajo estado sentido"),
        ("hu", "az és ő", "világ új munka cikk"),
        ("ru", "и в это который которыми также однако свой своих", "мир новый работа человек жизнь"),
        ("it", "d s m t n v com cos", "mondo nuovo lavoro"),
        ("tr", "değil sonra önce kendi", "dünya yeni iş"),
        ("nb", "og ikke", "verden ny arbeid"),
    ],
)
def test_a_stop_list_has_function_words_alone(language, function_words, content_words):
    listed = stop_words_of(language)
    assert listed >= set(function_words.split()) and listed.isdisjoint(content_words.split())


@pytest.mark.parametrize(("language", "content_words"), [("ru", "тема большой"), ("es", "ir"), ("pt", "ir pelar")])
def test_the_lemmas_of_function_words_are_no_content_words(language, content_words):
    hidden = Spelling(lemma_language=language).lemmas(list(stop_words_of(language)))
    assert set(hidden).isdisjoint(content_words.split())
