"""What the suites share. Every time is that of a whole process, from its input to its output on disk."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bench import corpora, floor
from bench.timing import Timing, Timings, timed

ROOT, RIVALS = Path(__file__).parents[2], Path(__file__).parent / "rivals"
COOC = Path(sys.executable).parent / "cooc"
AT_SPAN_11 = ("--all-pairs", "--spans", 11)
WITH_POSITIONS = ("--all-pairs", "--positions", 10)


@dataclass
class Workbench:
    """Relative paths lie in a temporary folder. Figures that are given for one engine alone take the first."""

    corpus: Path
    benchmarks: Path
    engines: Sequence[str]
    runs_rivals: bool
    measures_floors: bool
    glove: Path | None
    topics: Path | None
    speeches: Path | None
    treebank: Path | None
    _timings: dict[tuple[str, str], Timing] = field(default_factory=dict)  # by output and engine

    def warm_up(self) -> None:
        """The kernels compile once, which is not what is being timed."""
        Path("warm.toml").write_text(
            "[count]\nall_pairs = true\nspans = [3, 9]\nsentence_window = 2\npositions = 10\ngroup_by = 'file'\n"
            "[score]\ntop_k = 1\nby = 'pmi'"
        )
        timed("", COOC, "run", "warm.toml", "--corpus", self.tiny, "--out", "warm")
        timed("", COOC, "score", "warm/counts", "--measures", "pmi,log_dice", "--out", "warm-scores")
        timed("", COOC, "export", "warm/counts", "--window", 10, "--format", "glove", "--out", "warm-glove")
        Path("other.txt").write_text("Tiger and love.\n" * 9)
        days = ("--all-pairs", "--min-count", 1, "--group-by", "file", "--deduplicate")
        for text, out in ((self.tiny, "warm-total"), ("other.txt", "warm-day")):
            timed("", COOC, "count", text, *days, "--out", out)
        timed("", COOC, "merge", "warm-total", "warm-day", "--out", "warm-total", "--overwrite")
        timed("", COOC, "compare", "warm-total", "--where", "file=other.txt", "--out", "warm-changes")
        timed("", COOC, "phrases", self.tiny, "--out", "warm-phrases")
        timed("", COOC, "export", "warm/counts", "--measure", "embedding_cosine", "--out", "warm-vectors")
        timed("", COOC, "run", ROOT / "tests/fixtures/study/study.toml", "--out", "warm-study")

    @cached_property
    def tiny(self) -> Path:
        file = Path("tiny.txt")
        file.write_text("Love and sex. Tiger or café.\n" * 9)
        return file

    @cached_property
    def tokenized(self) -> Path:
        return corpora.tokenized(self.corpus, Path("tokenized.txt"))

    @property
    def wordsim(self) -> Path:
        return self.benchmarks / "wordsim353" / "combined.csv"

    @property
    def engine(self) -> str:
        return self.engines[0]

    def copies(self, times: int) -> Path:
        return corpora.repeated(self.corpus, times, Path(f"corpus-{times}"))

    def span_11(self, *engines: str) -> Timings:
        return self.run("span-11", "count", [self.corpus], AT_SPAN_11, engines)

    def span_11_fourfold(self, *engines: str) -> Timings:
        return self.run("span-11-fourfold", "count", [self.copies(4)], (*AT_SPAN_11, "--min-count", 20), engines)

    def positions(self, *engines: str) -> Timings:
        """The count that --all-pairs gives by default."""
        return self.run("positions", "count", [self.corpus], WITH_POSITIONS, engines)

    def in_groups(self, number: int, *engines: str) -> Timings:
        corpus = corpora.with_groups(self.corpus, number, Path(f"corpus-in-{number}-groups"))
        return self.run(f"{number}-groups", "count", [corpus], (*AT_SPAN_11, "--group-by", "part"), engines)

    def run(
        self,
        out: str,
        command: str,
        inputs: Sequence[Path],
        options: Sequence[object],
        engines: Sequence[str] = (),
        keep: bool = True,
    ) -> Timings:
        """Times a job on these engines, or else on all. One that has been run for the same `out` is not run again.

        With `keep`, the folder `out` then holds what the first engine wrote.
        """
        engines = engines or self.engines
        for engine in engines:
            if (out, engine) in self._timings:
                continue
            is_first = all(out != earlier for earlier, _ in self._timings)
            folder = Path(out if is_first else f"{out}-again")
            timing = self.job(f"{command} {out}", command, *inputs, *options, "--out", folder, engine=engine)
            self._timings[out, engine] = timing
            if is_first:
                self.tell_floor(timing, inputs, folder)
            if not (keep and is_first):
                shutil.rmtree(folder)
        return {engine: self._timings[out, engine] for engine in engines}

    def job(self, label: str, command: str, *arguments: object, engine: str | None = None) -> Timing:
        engine = engine or self.engine
        return timed(f"{label}, {engine}", COOC, command, "--engine", engine, *arguments)

    def rival(self, label: str, *command: object) -> float | None:
        """Returns its time, or None if rivals are left out."""
        return timed(label, *command).wall if self.runs_rivals else None

    def tell_floor(self, timing: Timing, inputs: Sequence[Path], out: Path) -> None:
        if self.measures_floors and all(any(folder.rglob("*.parquet")) for folder in inputs):
            reading, writing = floor.reading(inputs), floor.writing(out)
            least = reading.seconds + writing.seconds
            print(
                f"     floor {least:.1f} s: reading {reading}, writing {writing}; took {timing.wall / least:.1f}× that"
            )
