import argparse
import os
import tempfile
from pathlib import Path

from bench.suites import Suites

NAMES = ("listed", "study", "pairs", "lookup", "formats", "scale", "costs")

parser = argparse.ArgumentParser(
    prog="scripts/benchmark",
    description="Times cooc beside its rivals. Run it while the machine does nothing else.",
    epilog="suites:\n" + "\n".join(f"  {name:<9}{getattr(Suites, name).__doc__}" for name in NAMES),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("corpus", type=Path, help="a folder of Parquet files with a text column")
parser.add_argument("benchmarks", type=Path, help="the folder that cooc fetch fills, with TOEFL and ESL for `study`")
parser.add_argument("--suites", nargs="+", choices=NAMES, default=NAMES, metavar="SUITE", help="(default: all)")
parser.add_argument("--glove", type=Path, metavar="FOLDER", help="holds GloVe's vocab_count and cooccur")
arguments = parser.parse_args()

os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
with tempfile.TemporaryDirectory(prefix="cooc-bench-") as work:
    suites = Suites(arguments.corpus, arguments.benchmarks, arguments.glove, Path(work))
    suites.warm_up()
    for name in arguments.suites:
        print(f"{name}: {getattr(suites, name).__doc__}", flush=True)
        getattr(suites, name)()
