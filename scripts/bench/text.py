"""The suite for the text behind the numbers."""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import pyarrow.parquet as pq

from bench import corpora
from bench.results import ratio, ratios, result, seconds_of
from bench.timing import median_seconds
from bench.workbench import COOC, RIVALS, WITH_POSITIONS, Workbench

_RARE_WORD = "aardvark"
# Each query, and its tokens as the rival takes them.
_QUERIES = {_RARE_WORD: [_RARE_WORD], "the": ["the"], '"freedom" "of" []': ["freedom", "of", "[]"]}
_PAGE_OCCURRENCES = 10_000
_PAGES = 5  # of each kind


def text(bench: Workbench) -> None:
    """--keep-text, the explorer's pages, and 20 sampled lines against DuckDB and on ten copies (medians of three)"""
    plain = bench.positions()
    kept = bench.run("with-text", "count", [bench.corpus], (*WITH_POSITIONS, "--keep-text"))
    ratios("with --keep-text / without", seconds_of(kept), seconds_of(plain), "at most 1.3")
    size = sum(map(corpora.parquet_bytes, Path("with-text").glob("text_*")))
    ratio(f"the kept text, {size / 1e6:.0f} MB / the corpus", size / corpora.parquet_bytes(bench.corpus), "at most 2.5")
    _time_lines(bench, "with-text")
    _time_pages("with-text")
    _time_lines_of_copies(bench)


def _seconds_of_lines(counts: str, query: str) -> float:
    return median_seconds(COOC, "lines", counts, "--query", query, "--sample", 20, runs=3)


def _time_lines(bench: Workbench, counts: str) -> None:
    table = corpora.token_table(bench.corpus, Path("tokens.parquet")) if bench.runs_rivals else None
    for query, tokens in _QUERIES.items():
        ours = _seconds_of_lines(counts, query)
        result(f"lines of {query}", f"{ours:.2f} s", "at most 1 s")
        if table:
            rival = median_seconds(sys.executable, RIVALS / "duckdb_lines.py", table, *tokens, runs=3)
            ratio(f"lines of {query}, DuckDB {rival:.2f} s / cooc", rival / ours, "above 1")


def _time_lines_of_copies(bench: Workbench) -> None:
    options = ("--pairs", bench.wordsim, "--sentence-window", 0, "--keep-text")
    seconds = {}
    for times in (1, 10):
        counts = f"text-of-{times}"
        bench.job(f"count {counts}", "count", bench.copies(times), *options, "--out", counts)
        seconds[times] = _seconds_of_lines(counts, _RARE_WORD)
    label = f"lines of {_RARE_WORD}, in ten copies {seconds[10]:.2f} s / in one {seconds[1]:.2f} s"
    ratio(label, seconds[10] / seconds[1], "at most 2")


def _time_pages(counts: str) -> None:
    """Every request is about another word, so that none is answered from what an earlier one found."""
    frequencies = pq.read_table(f"{counts}/words", columns=["word", "f"]).to_pandas().set_index("word").f
    words = iter((frequencies - _PAGE_OCCURRENCES).abs().sort_values().index)
    command = [str(COOC), "explore", counts, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            address = re.findall(r"http://\S+", server.stdout.readline())[0]
            for name, page in (
                ("a word's page", f"{address}&word="),
                ("a pair's page", f"{address}&with=new&word="),
                ("a page of lines", f"{address}&view=lines&word="),
                ("a page of sorted lines", f"{address}&view=lines&sort=right&word="),
            ):
                _seconds_of_request(page + quote(next(words)))  # to warm the server up
                seconds = []
                for word in (next(words) for _ in range(_PAGES)):
                    seconds.append(_seconds_of_request(page + quote(word)))
                    print(f"     {word}, {frequencies[word]:,} occurrences: {seconds[-1]:.2f} s")
                result(
                    name, f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s", "at most 0.3 s"
                )
        finally:
            server.terminate()


def _seconds_of_request(address: str) -> float:
    opener = build_opener(ProxyHandler({}))
    started = time.perf_counter()
    with opener.open(address) as response:
        response.read()
    return time.perf_counter() - started
