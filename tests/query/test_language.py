"""A language and a tokenizer are followed by every job and every question."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cooc as api
from tests.harness import ROOT, manifest, write

TEXT = "The wars ended.\nA war ends the nation's hopes.\nNations don't end wars.\n"
LEMMAS = ("--language", "en", "--lemma")
EVERY_PAIR = ("--all-pairs", "--min-count", 1)
FORMAT_2 = ROOT / "tests/fixtures/format-2"


def frequencies(folder):
    return pd.read_parquet(f"{folder}/words").set_index("word")["f"].to_dict()


@pytest.fixture
def lemmas(cooc):
    cooc("count", write("c.txt", TEXT), *LEMMAS, *EVERY_PAIR, "--out", "lemmas")
    return "lemmas"


def test_lemmas_are_counted_and_lists_follow_them(cooc_on_each_engine):
    cooc = cooc_on_each_engine
    pairs = write("pairs.csv", "Wars,ends\n")
    cooc("count", write("c.txt", TEXT), *LEMMAS, "--pairs", pairs, "--spans", 2, "--out", "counts")
    assert frequencies("counts") == {"the": 2, "war": 3, "end": 3, "a": 1, "nation": 2, "hope": 1, "do": 1}
    cooc("score", "counts", "--pairs", write("other.csv", "ended,WAR\n"), "--out", "scores")
    assert pd.read_parquet("scores/scores")[["x", "y", "f_xy"]].to_numpy().tolist() == [["end", "war", 3]]
    described = manifest("counts")
    assert described["settings"]["language"] == "en"
    assert set(described["libraries"]) == {"unicode", "icu", "simplemma"}


def test_look_ups_and_inspection_give_lemmas(cooc, lemmas):
    row = cooc.json("pair", lemmas, "Wars", "ended", "--window", 1)
    assert (row["x"], row["y"], row["n_xy"]) == ("war", "end", 3)
    assert cooc.json("pair", lemmas, "nat*", "hopes", "--window", 1)["n_xy"] == 1
    assert "nation do end war" in cooc("inspect", "c.txt", *LEMMAS).out


def test_a_look_up_loads_only_what_its_word_needs(lemmas):
    def loaded_for(word):
        program = f"from cooc.cli.main import main; import sys; main(['top', 'lemmas', {word!r}]); print(*sys.modules)"
        printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
        return {"simplemma", "icu4py", "numba", "whoosh"} & set(printed.stdout.split())

    assert (loaded_for("War"), loaded_for("wars")) == (set(), {"simplemma"})


@pytest.mark.parametrize(
    ("options", "nodes"),
    [
        (["--word", "war"], ["wars", "war", "wars"]),
        (["--word", "Wars ended"], ["wars ended", "war ends"]),
        (["--word", "nat*", "--near", "hoped"], ["nation's"]),
    ],
)
def test_lines_find_every_form_of_a_lemma(cooc, options, nodes):
    found = cooc.json("lines", write("c.txt", f"\n...\n{TEXT}"), *LEMMAS, *options)
    assert [row["node"] for row in found] == nodes


def test_phrases_of_lemmas_are_joined_and_found(cooc):
    phrases = write("phrases.txt", "wars ended\n")
    cooc("count", write("c.txt", TEXT), *LEMMAS, *EVERY_PAIR, "--phrases", phrases, "--out", "counts")
    assert frequencies("counts")["war_end"] == 2
    for entry in ("war ends", "wars_ended"):
        assert cooc.json("pair", "counts", entry, "the")["f_x"] == 2


def test_topics_are_lemmas_too(cooc):
    cooc("coherence", write("c.txt", TEXT), *LEMMAS, "--topics", write("t.txt", "warring hoped\n"), "--out", "out")
    assert pd.read_csv("out/coherence.csv")["coverage"].tolist() == [1]


def test_texts_in_memory_take_a_language(tmp_path):
    counts = api.count(TEXT.splitlines(), tmp_path / "c", all_pairs=True, min_count=1, language="en", lemma=True)
    assert set(counts.top("Wars", window=1, min_pair_count=1, stop_words="en").y) == {"end"}
    with pytest.raises(api.CoocError, match="language='en'"):
        api.count(TEXT.splitlines(), tmp_path / "d", all_pairs=True, lemma=True)


def test_a_tagged_file_keeps_its_own_lemmas_in_any_language(cooc):
    write("a.conllu", "1\tfounded\tfound" + "\t_" * 7 + "\n\n")
    for language in ("en", "ja"):
        options = ("--lemma", "--language", language)
        cooc("count", "a.conllu", *options, *EVERY_PAIR, "--out", language)
        assert frequencies(language) == {"found": 1}
        assert len(cooc.json("lines", "a.conllu", *options, "--word", "found")) == 1


def test_turkish_is_lowered_by_its_own_rules(cooc):
    cooc("count", write("c.txt", "IRMAK ırmak İZ\n"), "--language", "TR", *EVERY_PAIR, "--out", "counts")
    assert frequencies("counts") == {"ırmak": 2, "iz": 1}
    assert cooc.json("pair", "counts", "Irmak", "İz")["f_x"] == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lemma", "--language en"),
        ("--lemma --language th", "These have one: ar, bg, bs"),
        ("--language english", "two-letter code"),
        ("--language de --turkish", "Drop one of them"),
        ("--language en --lemma-column 2", "--lemma-column needs vertical"),
    ],
)
def test_what_cannot_be_done_is_refused(cooc, options, message):
    assert message in cooc.refuses("count", write("c.txt", TEXT), *options.split(), "--all-pairs", "--out", "o")


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ((), {"ended", "nations", "end"}),
        (LEMMAS, {"end", "nation", "hope"}),
        (("--keep-case",), {"ended", "Nations", "end"}),
        (("--tokenizer", "letters"), {"ended", "nations", "end"}),
    ],
)
def test_a_languages_stop_list_hides_its_function_words(cooc, options, shown):
    cooc("count", write("c.txt", TEXT), *options, *EVERY_PAIR, "--out", "counts")
    rows = cooc.json("top", "counts", "wars", "--min-pair-count", 1, "--stop-words", "en")
    assert {row["y"] for row in rows} == shown


def test_an_export_takes_a_stop_list_and_a_file_is_named_by_its_path(cooc, lemmas):
    network = ("--format", "graphml", "--word", "war", "--min-pair-count", 1)
    cooc("export", lemmas, *network, "--stop-words", "en", "--out", "en")
    (file,) = Path("en").glob("*.graphml")
    assert '"nation"' in file.read_text() and '"the"' not in file.read_text()
    write("de", "hopes\n")
    rows = cooc.json("top", lemmas, "war", "--min-pair-count", 1, "--stop-words", "./de")
    assert {row["y"] for row in rows} == {"the", "end", "a", "nation", "do"}
    assert "only for da, de, en" in cooc.refuses("top", lemmas, "war", "--stop-words", "th")


def test_a_word_that_icu_cuts_otherwise_when_it_stands_alone_is_found(cooc, monkeypatch):
    cooc("count", write("c.txt", "北京大学 好\n"), *EVERY_PAIR, "--out", "counts")
    monkeypatch.setattr("cooc.text.boundaries._segments", list)
    assert cooc.json("pair", "counts", "北京", "好")["n_xy"] == 1


@pytest.mark.parametrize("command", [("merge", "--out", "sum"), ("keywords",)])
def test_counts_with_different_words_are_neither_merged_nor_compared(cooc, lemmas, command):
    for name, options in {
        "forms": (),
        "letters": ("--tokenizer", "letters"),
        "french": ("--language", "fr", "--lemma"),
        "later": LEMMAS,
    }.items():
        cooc("count", write(f"{name}.txt", "Other wars.\n"), *options, *EVERY_PAIR, "--out", name)
    write("later/manifest.json", json.dumps(manifest("later") | {"libraries": {"simplemma": "9.0"}}))
    assert "differ in --lemma" in cooc.refuses(*command, lemmas, "forms")
    assert "differ in --language" in cooc.refuses(*command, lemmas, "french")
    assert "and 9.0" in cooc.refuses(*command, lemmas, "later")
    assert "forms with --tokenizer letters" in cooc.refuses(*command, "forms", "letters")


def test_a_count_of_letters_adds_to_a_total_of_the_second_format(cooc):
    total, alike = FORMAT_2 / "all-pairs", (*EVERY_PAIR, "--spans", "3,10", "--sentence-window", 3)
    cooc("count", write("day.txt", "The tea's 3.5\n"), *alike, "--out", "words")
    assert "words with --tokenizer letters" in cooc.refuses("merge", total, "words", "--out", "sum")
    cooc("count", "day.txt", *alike, "--tokenizer", "letters", "--out", "letters")
    for name, parts in {"sum": (total, "letters"), "reversed": ("letters", total)}.items():
        cooc("merge", *parts, "--out", name)
        assert frequencies(name)["tea"] == frequencies(total)["tea"] + 1
        assert "'tea s' is a phrase" in cooc.refuses("top", name, "tea's")
    assert cooc.json("pair", "words", "tea’s", "3.5")["f_xy"] == 1


def test_given_tokens_keep_the_rules_that_stored_totals_have(cooc):
    cooc("count", write("c.txt", "ＡＢ don’t\n"), "--tokenizer", "whitespace", *EVERY_PAIR, "--out", "counts")
    assert frequencies("counts") == {"ａｂ": 1, "don’t": 1}
    assert manifest("counts")["token_rules"] == manifest(FORMAT_2 / "all-pairs")["token_rules"]


def test_a_topics_joined_phrase_and_abbreviation_are_found(cooc):
    write("c.txt", "Health care in the U.S. has a file_name\nNo more\n")
    cooc("coherence", "c.txt", "--topics", write("t.txt", "health_care U.S. file_name no_care\n"), "--out", "out")
    assert manifest("out")["lacking_words"] == ["no_care"]


@pytest.mark.parametrize("options", [(), ("--language", "tr")])
def test_turkish_function_words_are_hidden_in_any_case(cooc, options):
    cooc("count", write("c.txt", "İçin NASIL çay Su\n"), "--keep-case", *options, *EVERY_PAIR, "--out", "counts")
    assert [row["y"] for row in cooc.json("top", "counts", "çay", "--min-pair-count", 1, "--stop-words", "TR")] == [
        "Su"
    ]


def test_a_languages_name_points_to_its_code_unless_it_is_a_file(cooc, lemmas):
    command = ("top", lemmas, "war", "--min-pair-count", 1, "--stop-words", "english")
    assert "--stop-words en" in cooc.refuses(*command)
    write("english", "hopes\n")
    assert "hope" not in {row["y"] for row in cooc.json(*command)}


def test_a_refusal_names_the_setting_that_was_typed(cooc):
    for name, options in {"plain": (), "tr": ("--language", "tr"), "letters": ("--tokenizer", "letters")}.items():
        cooc("count", write("c.txt", TEXT), *options, *EVERY_PAIR, "--out", name)
    assert "differ in --language: tr and none" in cooc.refuses("keywords", "tr", "plain")
    assert "differ in --tokenizer: letters and unicode" in cooc.refuses("keywords", "plain", "letters")


def test_a_listed_phrase_is_asked_for_without_a_window(cooc):
    pairs = write("pairs.csv", "x,y\nthe wars,ended\n")
    cooc("count", write("c.txt", TEXT), "--pairs", pairs, "--positions", 5, "--out", "counts")
    printed = cooc("pair", "counts", "the wars", "ended", "--window", 5)
    assert "Drop --window" in printed.out + printed.err
    assert cooc.json("pair", "counts", "the wars", "ended")["status"] == "ok"
