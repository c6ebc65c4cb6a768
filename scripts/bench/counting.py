"""The suites for the count job."""

import shlex
import shutil
import sys

import duckdb

from bench import corpora
from bench.timing import ratio, timed
from bench.workbench import AT_SPAN_11, RIVALS, Workbench


def listed(bench: Workbench) -> None:
    """WordSim-353's pairs against plain Spark SQL and DuckDB"""
    ratio("Spark SQL / cooc", bench.spark_sql.wall / bench.listed_once.wall, "at least 5")
    bench.count("cooc, with windows and BCM", bench.corpus, "windows", "--pairs", bench.wordsim)
    ours = bench.listed(10)
    rival = timed(
        "DuckDB, corpus × 10", sys.executable, RIVALS / "duckdb_sql.py", bench.times(10), bench.wordsim, "duckdb"
    )
    ratio("DuckDB / cooc", rival.wall / ours.wall, "at least 5")


def pairs(bench: Workbench) -> None:
    """all pairs at span 11 against GloVe's counter (needs --glove)"""
    if bench.glove is None:
        print("  skipped: pass --glove FOLDER")
        return
    glove = shlex.quote(str(bench.glove))
    for times, target in ((1, 1), (4, 4.6)):
        ours = bench.all_pairs_once if times == 1 else bench.all_pairs(times)
        corpora.tokenized(bench.corpus, bench.work / "tokenized.txt", times)
        script = (
            f"{glove}/vocab_count -min-count {5 * times} < tokenized.txt > vocab.txt && {glove}/cooccur "
            "-window-size 10 -distance-weighting 0 -vocab-file vocab.txt < tokenized.txt > cooccurrence.bin"
        )
        ratio(
            "GloVe / cooc", timed(f"GloVe, corpus × {times}", "sh", "-c", script).wall / ours.wall, f"at least {target}"
        )
        (bench.work / "cooccurrence.bin").unlink()


def windows(bench: Workbench) -> None:
    """what sentence windows and BCM cost, and one huge document"""
    options = ("--spans", 11, "--sentence-window", 3)
    every = bench.count("cooc, all pairs, with windows", bench.corpus, "pairs-windows", "--all-pairs", *options)
    ratio("with windows / without", every.wall / bench.all_pairs_once.wall, "at most 3.5")
    words = dict.fromkeys(line.split(",")[0].lower() for line in bench.wordsim.read_text().splitlines()[1:])
    (bench.work / "words.txt").write_text("\n".join(list(words)[:100]))
    some = bench.count("cooc, 100 words, with windows", bench.corpus, "words-windows", "--words", "words.txt", *options)
    ratio("100 words / all pairs", some.wall / every.wall, "at most 0.5")
    line = corpora.one_line(bench.corpus, bench.work / "line.txt", 10**8)
    bench.count("cooc, all pairs, one document of 100 MB", line, "line", *AT_SPAN_11)


def scale(bench: Workbench) -> None:
    """the corpus read 18 times, in both scopes; and 10 million distinct words"""
    ratio("time for 18 times the text", bench.listed(18).wall / bench.listed_once.wall, "at most 18")
    _check_multiple("listed-1", "listed-18", 18)
    ratio("time for 18 times the text", bench.all_pairs(18).wall / bench.all_pairs_once.wall, "at most 18")
    _check_multiple("pairs-1", "pairs-18", 18)
    zipfian = corpora.zipfian(bench.work / "zipfian", 10_000_000, 50_000_000)
    for least in (5, 1):
        label = f"cooc, 10M distinct words in 50M tokens, --min-count {least}"
        bench.logged(label, f"zipf-{least}", "count", zipfian, *AT_SPAN_11, "--min-count", least)
    options = ("--top-k", 3, "--by", "log_dice", "--measures", "log_dice")
    bench.logged("cooc score --top-k 3, on those 10M words", "zipf-best", "score", "zipf-1", *options)
    shutil.rmtree("zipf-best")


def _check_multiple(single: str, multiple: str, times: int) -> None:
    """Compares a sum of the rows' hashes, since joining the tables would take longer than counting them."""
    for table, key, counts in (("words", "word", ("f", "d")), ("span_pairs", "x, y, span", ("f_xy", "d_xy"))):
        digests = [
            duckdb.execute(
                f"SELECT count(*), sum(hash({key}, {', '.join(f'{factor} * {name}' for name in counts)})) "
                f"FROM '{folder}/{table}/*.parquet'"
            ).fetchall()[0]
            for folder, factor in ((single, times), (multiple, 1))
        ]
        if digests[0] != digests[1]:
            sys.exit(f"The counts in {multiple}/{table} are wrong.")
        print(f"  -> {table}: all {digests[0][0]:,} rows are exactly {times} times as large")
