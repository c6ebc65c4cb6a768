"""A frequency list as the reference of `keywords`, in the forms that corpus tools and spreadsheets give it."""

import math

import pytest

import cooc as api
from tests.harness import write

LISTS = {
    "a header": "word,frequency\nthe,3000\ntea,1\nwar,999\n",
    "no header": "the\t3000\ntea\t1\nwar\t999\n",
    "uniq -c": "   3000 the\n    999 war\n      1 tea\n",
    "ranks": "1\tthe\t3000\n2\twar\t999\n3\ttea\t1\n",
    "AntConc": "Type\tRank\tFreq\tRange\nthe\t1\t3000\t9\nwar\t2\t999\t4\ntea\t3\t1\t1\n",
    "remarks": "#Word Types: 3\n#Word Tokens: 4000\n1\t3000\tthe\n2\t999\twar\n3\t1\ttea\n",
    "a title": '"corpus","news"\n"subcorpus","-"\n"Item","Frequency"\n"the",3000\n"war",999\n"tea",1\n',
    "R's row names": '"feature" "frequency"\n"1" "the" 3000\n"2" "war" 999\n"3" "tea" 1\n',
    "a spreadsheet": "\ufeffWord;Freq\r\nthe;3.000\r\nwar;999\r\ntea;1\r\n;\r\n",
    "thousands": 'word,f\nthe,"3,000"\nwar,999\ntea,1\n',
    "an exponent": "word,f\nthe,3e+03\nwar,999\ntea,1\n",
    "a total": "word,f\nthe,3000\nwar,999\ntea,1\nTotal,4000\n",
    "another header": "Wort;Anzahl\nthe;3000\nwar;999\ntea;1\n",
    "both cases": "word,f\nThe,1000\nthe,2000\nWAR,999\ntea,1\n",
    "punctuation": 'word\tf\nthe\t3000\n"\t70\n.\t500\nwar\t999\ntea\t1\n',
}


@pytest.fixture
def keywords(cooc):
    cooc("count", write("c.txt", "the tea\n" * 40 + "the cup\n" * 10), "--all-pairs", "--out", "counts")
    return lambda *arguments: {row["word"]: row for row in cooc.json("keywords", "counts", *arguments, "--all-words")}


@pytest.mark.parametrize("form", LISTS)
def test_each_form_gives_the_same_keywords(keywords, form):
    found = keywords(write("list.csv", LISTS[form]))
    assert [found[word]["f_reference"] for word in ("the", "tea", "cup")] == [3000, 1, 0]
    assert found["tea"]["log_ratio"] == pytest.approx(math.log2((40 / 100) / (1 / 4000)))


def test_coocs_own_list_equals_its_counts(cooc, keywords):
    cooc("count", write("other.txt", "the war\n" * 90 + "=the tea"), "--all-pairs", "--out", "other")
    write("list.csv", cooc("frequencies", "other", "--all", "--format", "csv").out)
    assert keywords("list.csv") == keywords("other")


def test_a_list_that_is_cut_off_makes_no_keywords_of_the_words_that_it_lacks(cooc, keywords):
    write("list.csv", "word,f\nthe,3000\nwar,900\n")
    assert "--reference-tokens" in cooc.refuses("keywords", "counts", "list.csv")
    found = keywords("list.csv", "--reference-tokens", 9000)
    assert found["the"]["log_ratio"] == pytest.approx(math.log2((50 / 100) / (3000 / 9000)))
    assert found["cup"]["lrc"] == 0  # it may have up to 900 of 9,000 tokens there, and has 10 of 100 here


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("the\ntea\nwar\n", "word and frequency"),
        ("the,30,12\ntea,1,1\nwar,9,4\n", "unclear which columns"),
        ("word,frequency\nthe,0.75\ntea,0.25\n", "whole number"),
        ("the\tabout 3000\nwar\t999\ntea\t1\n", "whole number"),
        ("the\t1\nof\t2\nand\t3\ntea\t4\n", "ranks"),
        ("word,frequency\n", "no word"),
    ],
)
def test_an_unclear_list_is_refused(cooc, keywords, content, said):
    assert said in cooc.refuses("keywords", "counts", write("list.csv", content))


@pytest.mark.parametrize(
    ("options", "content", "said"),
    [
        ("--keep-case", "the,900\nis,400\nw1,1\n", "--keep-case"),
        ("--phrases phrases.txt", "the,900\nis,400\nw1,1\n", "--phrases"),
        ("", "the,900\nbe,400\nw1,1\n", "--lemma"),
        ("", "tea,900\nw1,1\n", "function words"),
    ],
)
def test_a_list_by_other_rules_is_refused(cooc, options, content, said):
    write("c.txt", "The cup of hot tea is on a tray by it. " * 9 + " ".join(f"w{number}" for number in range(1000)))
    write("phrases.txt", "hot tea\n")
    cooc("count", "c.txt", "--all-pairs", *options.split(), "--out", "counts")
    assert said in cooc.refuses("keywords", "counts", write("list.csv", content))


def test_words_that_a_list_has_cut_in_two_are_no_keywords(cooc):
    cooc("count", write("c.txt", "don't spill the tea\n" * 50), "--all-pairs", "--out", "counts")
    write("list.csv", "the,9000\ndo,900\nn't,500\nspill,1\n")
    assert sorted(row["word"] for row in cooc.json("keywords", "counts", "list.csv")) == ["spill", "tea"]


def test_a_frame_of_frequencies_is_a_list_too():
    focus, other = (api.count([text], all_pairs=True) for text in ("the tea " * 50, "the war " * 50))
    assert focus.keywords(other.frequencies(all=True)).equals(focus.keywords(other))
