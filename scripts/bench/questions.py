"""The suites for positions, groups, lines and the explorer."""

import re
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from bench import corpora
from bench.timing import median_seconds, ratio, timed
from bench.workbench import AT_SPAN_11, COOC, Workbench

_WORDS = ("aardvark", "coffee", "water", "the")


def positions(bench: Workbench) -> None:
    """positions and GloVe's files against GloVe's own counter (--glove), and look-ups with a window"""
    options = ("--window", 10, "--weight", "harmonic", "--format", "glove", "--out", "glove")
    ours = bench.positions_once.wall + timed("cooc export --format glove", COOC, "export", "positions", *options).wall
    if bench.glove:
        glove = shlex.quote(str(bench.glove))
        corpora.tokenized(bench.corpus, bench.work / "tokenized.txt", 1)
        script = (
            f"{glove}/vocab_count -min-count 5 < tokenized.txt > vocab.txt && {glove}/cooccur -window-size 10 "
            "-vocab-file vocab.txt < tokenized.txt > cooccurrence.bin"
        )
        ratio("cooc / GloVe", ours / timed("GloVe, harmonic weights", "sh", "-c", script).wall, "at most 1")
        Path("cooccurrence.bin").unlink()
    Path("glove/cooccurrence.bin").unlink()
    for word in _WORDS:
        on_span = median_seconds(COOC, "top", "positions", word, "--span", 10)
        windowed = median_seconds(COOC, "top", "positions", word)
        ratio(f"{word}: in a window {windowed:.2f} s / on a span {on_span:.2f} s", windowed / on_span, "at most 2")


def groups(bench: Workbench) -> None:
    """all pairs in 100 and in 5,000 groups, and look-ups among them"""
    corpus, plain = corpora.with_groups(bench.corpus, bench.work / "grouped"), bench.all_pairs_once
    for field in ("hundred", "thousands"):
        grouped = bench.logged(
            f"cooc, all pairs, --group-by {field}", field, "count", corpus, *AT_SPAN_11, "--group-by", field
        )
        ratio("grouped / plain", grouped.wall / plain.wall, "at most 2.5" if field == "hundred" else "none")
    for word in _WORDS:
        usual = median_seconds(COOC, "top", "pairs-1", word)
        for more in (("--where", "hundred=0..49"), ("--per", "hundred")):
            seconds = median_seconds(COOC, "top", "hundred", word, *more)
            ratio(f"{word}: {more[0]} {seconds:.2f} s / plain {usual:.2f} s", seconds / usual, "under 3")


def lines(bench: Workbench) -> None:
    """20 lines of a common word, and a whole scan for a rare one"""
    for word in ("water", "coffee", "zyzzyva"):
        print(
            f"  cooc lines --word {word}: {median_seconds(COOC, 'lines', bench.corpus, '--word', word):.2f} s",
            flush=True,
        )


def explorer(bench: Workbench) -> None:
    """a word's whole page from a warm server against cooc top, and the same while a concordance scans the corpus"""
    _ = bench.positions_once
    command = [COOC, "explore", "positions", "--corpus", bench.corpus, "--port", "0", "--no-browser"]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = re.findall(r"http://\S+", server.stdout.readline())[0]

        def seconds_for(query: str) -> float:
            started = time.perf_counter()
            build_opener(ProxyHandler({})).open(f"{address}&{query}").read()
            return time.perf_counter() - started

        try:
            seconds_for("word=tea")
            for word in _WORDS:
                first, again = seconds_for(f"word={word}"), seconds_for(f"word={word}")
                typed = median_seconds(COOC, "top", "positions", word, "--window", 5)
                ratio(
                    f"{word}: page {first:.2f} s (again {again:.3f} s) / cooc top {typed:.2f} s",
                    first / typed,
                    "at most 1",
                )
            with ThreadPoolExecutor(1) as pool:
                slow = pool.submit(seconds_for, "view=lines&word=zyzzyva")
                time.sleep(0.3)
                print(
                    f"  a page took {seconds_for('word=cocoa'):.2f} s beside a scan of {slow.result():.1f} s",
                    flush=True,
                )
        finally:
            server.terminate()
