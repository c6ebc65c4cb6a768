import argparse
import os
import tempfile
from pathlib import Path

from bench import counting, elsewhere, engines, gensim_jobs, later_jobs, pipeline, questions, reading, words
from bench.workbench import Workbench

SUITES = {
    suite.__name__: suite
    for suite in (
        engines.start,
        engines.engines,
        later_jobs.scoring,
        later_jobs.merging,
        pipeline.pipeline,
        later_jobs.study,
        later_jobs.lookup,
        counting.windows,
        questions.positions,
        questions.groups,
        questions.lines,
        questions.explorer,
        gensim_jobs.phrases,
        gensim_jobs.coherence,
        gensim_jobs.vectors,
        reading.formats,
        words.words,
        elsewhere.cluster,
        counting.listed,
        counting.pairs,
        counting.scale,
    )
}

parser = argparse.ArgumentParser(
    prog="scripts/benchmark",
    description="Times cooc beside its rivals. Run it while the machine does nothing else.",
    epilog="suites:\n" + "\n".join(f"  {name:<11}{suite.__doc__}" for name, suite in SUITES.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("corpus", type=Path, help="a folder of Parquet files with a text column")
parser.add_argument("benchmarks", type=Path, help="the folder that cooc fetch fills, with TOEFL and ESL for `study`")
parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES), metavar="SUITE", help="(default: all)")
parser.add_argument(
    "--engine", choices=("process", "spark"), default="process", help="for the suites that do not compare the two"
)
parser.add_argument("--glove", type=Path, metavar="FOLDER", help="holds GloVe's vocab_count and cooccur")
parser.add_argument("--topics", type=Path, metavar="FILE", help="for the suite `coherence`")
parser.add_argument("--speeches", type=Path, metavar="FOLDER", help="a small corpus of text files, for `engines`")
parser.add_argument("--treebank", type=Path, metavar="FILE", help="English CoNLL-U with gold lemmas, for `words`")
arguments = parser.parse_args()

os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
with tempfile.TemporaryDirectory(prefix="cooc-bench-") as work:
    paths = (
        path and path.absolute()
        for path in (arguments.corpus, arguments.benchmarks, arguments.glove, arguments.topics, arguments.speeches)
    )
    bench = Workbench(Path(work), arguments.engine, *paths)
    bench.treebank = arguments.treebank and arguments.treebank.absolute()
    os.environ["COOC_CACHE"] = f"{work}/cache"
    os.chdir(work)
    bench.warm_up()
    for name in arguments.suites:
        print(f"{name}: {SUITES[name].__doc__}", flush=True)
        SUITES[name](bench)
