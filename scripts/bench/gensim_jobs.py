"""The suites whose rival is gensim. It gets cooc's tokens, and only its own work is timed."""

import subprocess
import sys
from pathlib import Path

from bench import corpora
from bench.results import against_rival
from bench.timing import median_seconds, timed
from bench.workbench import COOC, RIVALS, Workbench

_SHARE = 16  # gensim reads one file in so many, and its time is multiplied


def phrases(bench: Workbench) -> None:
    """cooc phrases against two passes of gensim's Phrases"""
    ours = bench.job("cooc phrases", "phrases", bench.corpus, "--out", "phrases")
    against_rival("phrases", "gensim", _gensim(bench, "phrases"), {bench.engine: ours.wall}, "at least 3")


def coherence(bench: Workbench) -> None:
    """four measures for the topics of --topics against gensim's c_npmi"""
    if bench.topics is None:
        print("  skipped: pass --topics FILE")
        return
    ours = bench.job("cooc coherence", "coherence", bench.corpus, "--topics", bench.topics, "--out", "coherence")
    rival = _gensim(bench, "coherence", "coherence/coherence.csv")
    against_rival("coherence", "gensim", rival, {bench.engine: ours.wall}, "at least 10")


def vectors(bench: Workbench) -> None:
    """from raw text to exported vectors against word2vec, and a second cooc similar"""
    options = ("--measure", "embedding_cosine")
    counted = bench.positions(bench.engine)[bench.engine]
    exported = timed("export vectors", COOC, "export", "positions", *options, "--out", "vectors")
    print(f"  cooc similar, again: {median_seconds(COOC, 'similar', 'positions', 'coffee', *options):.2f} s")
    ours = {bench.engine: counted.wall + exported.wall}
    against_rival("vectors", "word2vec", _gensim(bench, "word2vec"), ours, "at least 10")


def _gensim(bench: Workbench, task: str, *more: str) -> float | None:
    if not bench.runs_rivals:
        return None
    part = corpora.some_files(bench.corpus, slice(None, None, _SHARE), Path("for-gensim"))
    text = corpora.tokenized(part, Path("for-gensim.txt"))
    command = [sys.executable, str(RIVALS / "gensim_tasks.py"), task, str(text), *more]
    seconds = float(subprocess.run(command, check=True, capture_output=True).stdout)
    print(f"  gensim's {task}: {seconds:.1f} s on 1/{_SHARE} of the text, so about {seconds * _SHARE:,.0f} s")
    return seconds * _SHARE
