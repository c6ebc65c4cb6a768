"""The benchmarks. Every time is that of a whole process, from raw text to its output on disk."""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
from cooc.corpus.local import pieces_of, read_documents

from bench import corpora
from bench.timing import Timing, ratio, timed
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import survey
from cooc.kernels.tokenizer import Tokenizer
from cooc.settings.toml import parse_toml
from cooc.store.local import LocalPath
from cooc.text.documents import Documents

RIVALS = Path(__file__).parent / "rivals"
STUDY = Path(__file__).parents[2] / "conf" / "all-benchmarks.toml"
COOC = Path(sys.executable).parent / "cooc"
_DUMP = "test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@dataclass
class Suites:
    corpus: Path
    benchmarks: Path
    glove: Path | None
    work: Path

    def warm_up(self) -> None:
        """The kernels compile once for each installation, which is not what is being timed."""
        (self.work / "tiny.txt").write_text("Love and sex. Tiger or café.\n" * 9)
        self._count("", self.work / "tiny.txt", "tiny-1", "--all-pairs")
        self._count("", self.work / "tiny.txt", "tiny-2", "--pairs", self._wordsim)
        self._count("start-up: a count of nine lines", self.work / "tiny.txt", "tiny-3", "--all-pairs")

    def listed(self) -> None:
        """WordSim-353's pairs against plain Spark SQL and DuckDB"""
        rival = self._spark_sql
        ratio("Spark SQL / cooc", rival.wall / self._listed_once.wall, "at least 5")
        self._count("cooc, with windows and BCM", self.corpus, "windows", "--pairs", self._wordsim)
        tenfold = self._times(10)
        ours = self._count("cooc, corpus × 10", tenfold, "listed-10", "--pairs", self._wordsim, "--sentence-window", 0)
        rival = timed(
            "DuckDB, corpus × 10",
            sys.executable,
            RIVALS / "duckdb_sql.py",
            tenfold,
            self._wordsim,
            self.work / "duckdb",
        )
        ratio("DuckDB / cooc", rival.wall / ours.wall, "at least 2")

    def study(self) -> None:
        """every benchmark set at once against Spark SQL on WordSim-353 alone"""
        specs = parse_toml(STUDY.name, STUDY.read_bytes())["benchmarks"]
        sets = [f"--benchmark={spec.replace(':', f':{self.benchmarks}/', 1)}" for spec in specs]
        count = self._count("cooc count: all sets, 8 spans, windows, BCM", self.corpus, "study", *sets)
        score = timed("cooc score", COOC, "score", self.work / "study", "--out", self.work / "scores")
        evaluate = timed("cooc evaluate", COOC, "evaluate", self.work / "scores", "--out", self.work / "results")
        ratio("Spark SQL / count", self._spark_sql.wall / count.wall, "at least 1")
        ratio("Spark SQL / (score + evaluate)", self._spark_sql.wall / (score.wall + evaluate.wall), "at least 1")

    def pairs(self) -> None:
        """all pairs at span 11 against GloVe's counter (needs --glove)"""
        if self.glove is None:
            print("  skipped: pass --glove FOLDER")
            return
        for times, target in ((1, 1), (4, 2)):
            ours = self._all_pairs_once if times == 1 else self._all_pairs(times)
            text = corpora.tokenized(self.corpus, self.work / "tokenized.txt", times)
            paths = self.glove.resolve(), self.work, text
            glove, work, tokens = (shlex.quote(str(path)) for path in paths)
            script = (
                f"cd {work} && {glove}/vocab_count -min-count {5 * times} < {tokens} > vocab.txt && "
                f"{glove}/cooccur "
                f"-window-size 10 -distance-weighting 0 -vocab-file vocab.txt "
                f"< {tokens} > cooccurrence.bin"
            )
            rival = timed(f"GloVe, corpus × {times}", "sh", "-c", script)
            ratio("GloVe / cooc", rival.wall / ours.wall, f"at least {target}")
            (self.work / "cooccurrence.bin").unlink()

    def scale(self) -> None:
        """the corpus read 18 times, in both scopes; and 10 million distinct words"""
        once = self._listed_once
        many = self._count(
            "cooc, listed, corpus × 18", self._times(18), "listed-18", "--pairs", self._wordsim, "--sentence-window", 0
        )
        ratio("time for 18 times the text", many.wall / once.wall, "at most 18")
        self._check_multiple("listed-1", "listed-18", 18)
        once, many = self._all_pairs_once, self._all_pairs(18)
        ratio("time for 18 times the text", many.wall / once.wall, "at most 18")
        self._check_multiple("pairs-1", "pairs-18", 18)
        zipfian = corpora.zipfian(self.work / "zipfian", 10_000_000, 50_000_000)
        for least in (5, 1):
            self._count_all(
                f"cooc, 10M distinct words in 50M tokens, --min-count {least}", zipfian, f"zipf-{least}", least
            )
            words, tokens = duckdb.execute(
                "SELECT count(*), sum(f) FROM read_parquet(?)", [self._files(f"zipf-{least}", "words")]
            ).fetchall()[0]
            print(f"  -> {words:,} words, {tokens:,} tokens")
            shutil.rmtree(self.work / f"zipf-{least}")

    def costs(self) -> None:
        """work that has no rival: windows for all pairs, one huge document, scoring every pair"""
        windows = ("--all-pairs", "--spans", 11, "--sentence-window", 3)
        self._count("cooc, all pairs, with windows and BCM", self.corpus, "pairs-windows", *windows)
        line = corpora.one_line(self.corpus, self.work / "line.txt", 10**8)
        self._count("cooc, all pairs, one document of 100 MB", line, "line", "--all-pairs", "--spans", 11)
        _ = self._all_pairs_once
        for options in (["--measures", "pmi,log_dice"], ["--top-k", "20", "--by", "log_dice"]):
            label = f"cooc score {' '.join(options)}"
            timed(label, COOC, "score", self.work / "pairs-1", *options, "--out", self.work / "every-score")
            print(f"     {_stored_bytes(self.work / 'every-score') / 1e9:.2f} GB stored")
            shutil.rmtree(self.work / "every-score")

    def lookup(self) -> None:
        """cooc top against DuckDB fetching the word's rows"""
        _ = self._all_pairs_once
        query = "FROM read_parquet($1) WHERE x = $2 OR y = $2"
        query = f"import duckdb, sys; duckdb.execute('{query}', sys.argv[1:]).fetchall()"
        for word in ("aardvark", "coffee", "water", "the"):
            ours = _median_seconds(COOC, "top", self.work / "pairs-1", word)
            rival = _median_seconds(sys.executable, "-c", query, self._files("pairs-1", "span_pairs"), word)
            ratio(f"{word}: cooc {ours:.2f} s / DuckDB {rival:.2f} s", ours / rival, "at most 2")

    def formats(self) -> None:
        """tokens a second that one core reads and tokenizes, by format"""
        texts = [text for part in islice(corpora.texts_of(self.corpus), 2) for text in part.to_pylist()]
        files = list(corpora.in_every_format(texts, self.work))
        if gensim := find_spec("gensim"):
            files.append(Path(str(gensim.origin)).parent / _DUMP)
        settings = ReadSettings()
        warm_up = [Documents(pa.array(texts[:9]))]  # loads the kernels
        list(Tokenizer(settings.spelling, "auto", Counter()).chunks(warm_up, 10**7))
        for file in files:
            started, tally = time.perf_counter(), Counter[str]()
            source = survey([LocalPath(str(file))], settings, lambda _: None)[0].source
            documents = (
                part for piece in pieces_of(source, source.size) for part in read_documents(piece, settings, tally)
            )
            tokens = sum(
                len(chunk.tokens) for chunk in Tokenizer(settings.spelling, "auto", tally).chunks(documents, 10**7)
            )
            rate = tokens / (time.perf_counter() - started) / 1e6
            print(f"  {source.format:<14}{source.compression or '':<8}{rate:6.1f} M tokens/s", flush=True)

    @property
    def _wordsim(self) -> Path:
        return self.benchmarks / "wordsim353" / "combined.csv"

    @cached_property
    def _spark_sql(self) -> Timing:
        return timed(
            "Spark SQL", sys.executable, RIVALS / "spark_sql.py", self.corpus, self._wordsim, self.work / "sql"
        )

    @cached_property
    def _listed_once(self) -> Timing:
        """The median of three, since so short a run is mostly start-up, which varies most."""
        options = ("--pairs", self._wordsim, "--sentence-window", 0, "--overwrite")
        return sorted(self._count("cooc, listed, 8 spans", self.corpus, "listed-1", *options) for _ in range(3))[1]

    @cached_property
    def _all_pairs_once(self) -> Timing:
        return self._all_pairs(1)

    def _all_pairs(self, times: int) -> Timing:
        return self._count_all(f"cooc, all pairs, corpus × {times}", self._times(times), f"pairs-{times}", 5 * times)

    def _times(self, times: int) -> Path:
        return corpora.repeated(self.corpus, times, self.work / f"corpus-{times}")

    def _files(self, counts: str, table: str) -> str:
        return f"{self.work / counts / table}/*.parquet"

    def _count(self, label: str, corpus: Path, out: str, *options: object) -> Timing:
        return timed(label, COOC, "count", corpus, *options, "--out", self.work / out)

    def _count_all(self, label: str, corpus: Path, out: str, least: int) -> Timing:
        """Spark's event log gives the bytes moved and the merge tasks' balance."""
        log = self.work / f"events-{out}"
        log.mkdir()
        logging = [f"--conf=spark.eventLog.{setting}" for setting in ("enabled=true", "compress=false", f"dir={log}")]
        timing = self._count(label, corpus, out, "--all-pairs", "--spans", 11, "--min-count", least, *logging)
        lines = (
            line for file in log.rglob("*local-*") if file.is_file() and file.suffix != ".crc" for line in file.open()
        )
        tasks = [event for event in map(json.loads, lines) if event["Event"] == "SparkListenerTaskEnd"]
        by_stage = defaultdict(list)
        for task in tasks:
            by_stage[task["Stage ID"]].append(task["Task Metrics"]["Executor Run Time"])
        merges = by_stage[max(by_stage)]
        tokens = json.loads((self.work / out / "manifest.json").read_text())["totals"]["tokens"]
        shuffled = sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
        stored = _stored_bytes(self.work / out)
        print(
            f"     bytes a token: {shuffled / tokens:.2f} shuffled, {stored / tokens:.2f} stored; "
            f"the slowest of {len(merges)} merge tasks took {max(merges) / statistics.median(merges):.2f}× the median"
        )
        return timing

    def _check_multiple(self, single: str, multiple: str, times: int) -> None:
        for table, key, counts in (("words", "word", ("f", "d")), ("span_pairs", "x, y, span", ("f_xy", "d_xy"))):
            differs = " OR ".join(f"{times} * a.{name} IS DISTINCT FROM b.{name}" for name in counts)
            query = (
                f"SELECT count(*), count_if({differs}) FROM read_parquet(?) a FULL JOIN read_parquet(?) b USING ({key})"
            )
            both = [self._files(single, table), self._files(multiple, table)]
            [(rows, wrong)] = duckdb.execute(query, both).fetchall()
            print(f"  -> {table}: {wrong:,} of {rows:,} rows are not exactly {times} times as large")
            if wrong:
                sys.exit("The counts are wrong.")


def _stored_bytes(output: Path) -> int:
    return sum(file.stat().st_size for file in output.rglob("*.parquet"))


def _median_seconds(*command: object) -> float:
    seconds = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)
