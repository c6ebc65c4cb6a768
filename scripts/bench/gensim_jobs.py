"""The suites whose rival is gensim. It gets cooc's tokens, and only its own work is timed."""

import subprocess
import sys

from bench import corpora
from bench.timing import median_seconds, ratio, timed
from bench.workbench import COOC, RIVALS, Workbench

_SHARE = 16  # gensim reads one file in so many, and its time is multiplied


def phrases(bench: Workbench) -> None:
    """cooc phrases against two passes of gensim's Phrases"""
    ours = bench.logged("cooc phrases", "phrases", "phrases", bench.corpus)
    ratio("gensim / cooc", _gensim(bench, "phrases") / ours.wall, "at least 3")


def coherence(bench: Workbench) -> None:
    """four measures for the topics of --topics against gensim's c_npmi"""
    if bench.topics is None:
        print("  skipped: pass --topics FILE")
        return
    ours = bench.job("cooc coherence", "coherence", bench.corpus, "--topics", bench.topics, "--out", "coherence")
    ratio("gensim / cooc", _gensim(bench, "coherence", "coherence/coherence.csv") / ours.wall, "at least 10")


def vectors(bench: Workbench) -> None:
    """from raw text to exported vectors against word2vec, and a second cooc similar"""
    options = ("--measure", "embedding_cosine")
    ours = (
        bench.positions_once.wall
        + timed("cooc export, vectors", COOC, "export", "positions", *options, "--out", "vectors").wall
    )
    print(f"  cooc similar, again: {median_seconds(COOC, 'similar', 'positions', 'coffee', *options):.2f} s")
    ratio("cooc / word2vec", ours / _gensim(bench, "word2vec"), "at most 0.1")


def _gensim(bench: Workbench, task: str, *more: object) -> float:
    part = bench.work / "part"
    part.mkdir(exist_ok=True)
    for file in sorted(bench.corpus.glob("*.parquet"))[::_SHARE]:
        if not (part / file.name).exists():
            (part / file.name).symlink_to(file)
    command = [
        sys.executable,
        RIVALS / "gensim_tasks.py",
        task,
        corpora.tokenized(part, bench.work / "part.txt", 1),
        *more,
    ]
    seconds = float(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)
    print(
        f"  gensim's {task}: {seconds:.1f} s on 1/{_SHARE} of the text, so about {seconds * _SHARE:,.0f} s", flush=True
    )
    return seconds * _SHARE
