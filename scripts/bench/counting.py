"""The suites for the count job."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

from bench import corpora
from bench.floor import CORES
from bench.results import against_rival, ratios, seconds_of
from bench.timing import Timings, timed
from bench.workbench import AT_SPAN_11, COOC, RIVALS, WITH_POSITIONS, Workbench

_FOURFOLD = "all pairs at span 11, corpus × 4"
_TENFOLD = "WordSim's pairs, corpus × 10"


def pairs(bench: Workbench) -> None:
    """all pairs at span 11 on four copies, and a check that every count is four times that of one copy"""
    against_rival(_FOURFOLD, "GloVe", None, seconds_of(bench.span_11_fourfold()), "at least 8")
    bench.span_11(bench.engine)
    _check_multiple("span-11", "span-11-fourfold", 4)


def pairs_glove(bench: Workbench) -> None:
    """that count against GloVe's counter (--glove)"""
    ours = seconds_of(bench.span_11_fourfold())
    against_rival(_FOURFOLD, "GloVe", _glove(bench, 4, is_harmonic=False), ours, "at least 8")


def positions(bench: Workbench) -> None:
    """positions, and then GloVe's files, against GloVe's counter (--glove)"""
    counted = seconds_of(bench.positions())
    options = ("--window", 10, "--weight", "harmonic", "--format", "glove", "--out", "glove")
    exported = timed("export glove, which has no engine", COOC, "export", "positions", *options)
    bench.tell_floor(exported, [Path("positions/position_pairs")], Path("glove"))
    shutil.rmtree("glove")
    ours = {engine: seconds + exported.wall for engine, seconds in counted.items()}
    against_rival("positions and GloVe's files", "GloVe", _glove(bench, 1, is_harmonic=True), ours, "at least 3")


def quanteda(bench: Workbench) -> None:
    """positions on a quarter of the files against quanteda's fcm, if the Rscript on the PATH has it"""
    quarter = corpora.some_files(bench.corpus, slice(None, None, 4), Path("quarter"))
    ours = seconds_of(bench.run("positions-of-a-quarter", "count", [quarter], WITH_POSITIONS, keep=False))
    rival = None
    if bench.runs_rivals and _has_quanteda():
        text = corpora.tokenized(quarter, Path("quarter.txt"))
        timing = timed("quanteda", "Rscript", RIVALS / "quanteda_fcm.R", text, 5, CORES)
        print(f"     {timing.output.strip()}")
        rival = timing.wall
    against_rival("positions at ±10, a quarter of the files", "quanteda", rival, ours, "at least 4")


def listed(bench: Workbench) -> None:
    """WordSim-353's pairs on ten copies"""
    against_rival(_TENFOLD, "DuckDB", None, seconds_of(_listed_tenfold(bench)), "at least 8")


def listed_duckdb(bench: Workbench) -> None:
    """that count against DuckDB"""
    ours = seconds_of(_listed_tenfold(bench))
    script = (sys.executable, RIVALS / "duckdb_listed.py")
    rival = bench.rival("DuckDB", *script, bench.copies(10), bench.wordsim, "duckdb-listed")
    against_rival(_TENFOLD, "DuckDB", rival, ours, "at least 8")


def windows(bench: Workbench) -> None:
    """all pairs at span 11 with sentence windows, against without"""
    plain = bench.span_11()
    windowed = bench.run("windows", "count", [bench.corpus], (*AT_SPAN_11, "--sentence-window", 3), keep=False)
    ratios("with sentence windows / without", seconds_of(windowed), seconds_of(plain), "at most 2")


def groups(bench: Workbench) -> None:
    """all pairs at span 11 in 100 and in 5,000 groups, against without"""
    plain = bench.span_11()
    for number in (100, 5000):
        ratios(f"in {number:,} groups / without", seconds_of(bench.in_groups(number)), seconds_of(plain), "at most 1.5")


def _listed_tenfold(bench: Workbench) -> Timings:
    options = ("--pairs", bench.wordsim, "--sentence-window", 0)
    return bench.run("listed-tenfold", "count", [bench.copies(10)], options, keep=False)


def _has_quanteda() -> bool:
    if not shutil.which("Rscript"):
        return False
    return subprocess.run(["Rscript", "-e", "library(quanteda)"], capture_output=True).returncode == 0


def _glove(bench: Workbench, times: int, is_harmonic: bool) -> float | None:
    """Times vocab_count and cooccur, on tokenized text."""
    if bench.glove is None or not bench.runs_rivals:
        return None
    text = Path("for-glove.txt")
    with text.open("wb") as stream:
        stream.writelines([bench.tokenized.read_bytes()] * times)
    glove = shlex.quote(str(bench.glove))
    script = (
        f"{glove}/vocab_count -min-count {5 * times} < {text} > vocab.txt && {glove}/cooccur -window-size 10 "
        f"-distance-weighting {int(is_harmonic)} -vocab-file vocab.txt < {text} > cooccurrence.bin"
    )
    seconds = timed("GloVe, which uses one core", "sh", "-c", script).wall
    text.unlink()
    Path("cooccurrence.bin").unlink()
    return seconds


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
            raise RuntimeError(f"The counts in {multiple}/{table} are wrong.")
        print(f"     {table}: all {digests[0][0]:,} rows are exactly {times} times as large")
