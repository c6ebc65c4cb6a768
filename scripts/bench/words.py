"""The suite for the default tokenizer and for lemmas."""

import time
from collections import Counter
from itertools import islice
from pathlib import Path

import pyarrow as pa

from bench import corpora
from bench.results import ratio, ratios, seconds_of
from bench.workbench import WITH_POSITIONS, Workbench
from cooc.corpus.settings import ReadSettings
from cooc.kernels.tokenizer import Tokenizer
from cooc.text.documents import Documents

_LEMMAS = ("--language", "en", "--lemma")


def words(bench: Workbench) -> None:
    """the default tokenizer beside `letters`; counts with lemmas and without; with --treebank, how many are right"""
    texts = list(islice(corpora.texts_of(bench.corpus), 4))
    rates: dict[str, float] = {}
    for tokenizer in ("letters", "unicode") * 3:
        rates[tokenizer] = max(rates.get(tokenizer, 0), _rate(texts, tokenizer))
    label = f"millions of tokens a second on one core, unicode {rates['unicode']:.1f} / letters {rates['letters']:.1f}"
    ratio(label, rates["unicode"] / rates["letters"], "at least 0.85")
    for out, scope in (("listed", ("--pairs", bench.wordsim)), ("positions", WITH_POSITIONS)):
        plain = bench.run(out, "count", [bench.corpus], scope, [bench.engine])
        lemmas = bench.run(f"{out}-of-lemmas", "count", [bench.corpus], (*scope, *_LEMMAS), [bench.engine], keep=False)
        ratios(f"{out}, with lemmas / without", seconds_of(lemmas), seconds_of(plain), "at most 1.5")
    if bench.treebank:
        _report_accuracy(bench.treebank)


def _rate(texts: list[pa.Array], tokenizer: str) -> float:
    started = time.process_time()
    chunks = Tokenizer(ReadSettings(tokenizer=tokenizer).spelling, "auto", Counter()).chunks(
        map(Documents, texts), 10**7
    )
    return sum(len(chunk.tokens) for chunk in chunks) / (time.process_time() - started) / 1e6


def _report_accuracy(treebank: Path) -> None:
    """Compares with the lowered gold lemma of each of the treebank's words that has a letter or a number."""
    rows = [line.split("\t") for line in treebank.read_text(encoding="utf-8").splitlines()]
    gold = [(row[1], row[2].lower()) for row in rows if row[0].isdigit() and any(map(str.isalnum, row[1]))]
    for name, has_lemmas in (("the words themselves", False), ("their lemmas (target: 97%)", True)):
        spelling = ReadSettings(language="en", lemma=has_lemmas, tokenizer="whitespace").spelling  # its words as given
        right = sum(spelling.term(form) == lemma for form, lemma in gold)
        print(f"  right among {len(gold):,} words: {right / len(gold):.2%} of {name}")
