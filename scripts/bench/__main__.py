import argparse
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from bench import (
    counting,
    engines,
    gensim_jobs,
    later_jobs,
    look_ups,
    pipeline,
    reading,
    scaling,
    small_files,
    text,
    words,
)
from bench.workbench import Workbench

SUITES = {
    suite.__name__.replace("_", "-"): suite
    for suite in (
        later_jobs.partners,
        later_jobs.measures,
        later_jobs.four_spans,
        counting.pairs,
        counting.pairs_glove,
        counting.positions,
        counting.quanteda,
        counting.listed,
        counting.listed_duckdb,
        later_jobs.merging,
        counting.windows,
        counting.groups,
        small_files.files_disk,
        small_files.files_hdfs,
        small_files.files_s3,
        reading.formats,
        text.text,
        scaling.executors,
        scaling.zipfian,
        engines.start,
        engines.engines,
        look_ups.look_ups,
        pipeline.pipeline,
        words.words,
        gensim_jobs.phrases,
        gensim_jobs.coherence,
        gensim_jobs.vectors,
    )
}
ENGINES = ("process", "spark")


def absolute(path: str) -> Path:
    return Path(path).absolute()


parser = argparse.ArgumentParser(
    prog="scripts/benchmark",
    description="Times cooc beside its rivals. Run it while the machine does nothing else.\n"
    "The suites of one run share their counts, and run in the order in which they are named.",
    epilog="suites:\n" + "\n".join(f"  {name:<15}{suite.__doc__}" for name, suite in SUITES.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("corpus", type=absolute, help="a folder of Parquet files with a text column")
parser.add_argument("benchmarks", type=absolute, help="the folder that cooc fetch fills")
parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES), metavar="SUITE", help="(default: all)")
parser.add_argument(
    "--engines",
    nargs="+",
    choices=ENGINES,
    default=ENGINES,
    help="the suites from look-ups on take only the first (default: both)",
)
parser.add_argument("--no-rivals", dest="runs_rivals", action="store_false", help="time cooc alone")
parser.add_argument(
    "--floors",
    dest="measures_floors",
    action="store_true",
    help="after each job, time pyarrow alone as it reads the same input and writes the same output",
)
parser.add_argument("--glove", type=absolute, metavar="FOLDER", help="holds GloVe's vocab_count and cooccur")
parser.add_argument("--topics", type=absolute, metavar="FILE", help="for the suite `coherence`")
parser.add_argument("--speeches", type=absolute, metavar="FOLDER", help="a small corpus of text files, for `engines`")
parser.add_argument("--treebank", type=absolute, metavar="FILE", help="English CoNLL-U with gold lemmas, for `words`")
arguments = vars(parser.parse_args())
chosen = arguments.pop("suites")
bench = Workbench(**arguments)

if hasattr(sys.stdout, "reconfigure"):
    sys.stdout.reconfigure(line_buffering=True)
os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
failed = []
with tempfile.TemporaryDirectory(prefix="cooc-bench-") as work:
    os.environ["COOC_CACHE"] = f"{work}/cache"
    os.chdir(work)
    bench.warm_up()
    for name in chosen:
        print(f"{time.strftime('%X')} {name}: {SUITES[name].__doc__}")
        try:
            SUITES[name](bench)
        except Exception:  # one suite's failure should not cost the figures of the others
            traceback.print_exc()
            failed.append(name)
if failed:
    sys.exit(f"These suites failed: {', '.join(failed)}")
