"""The suites that set many small files against the same text in one file. The counts go where the text lies."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

from servers.hadoop import Hadoop
from servers.processes import FETCHED, Daemons
from servers.s3 import BUCKET, S3

from bench import corpora
from bench.results import ratios
from bench.workbench import AT_SPAN_11, Workbench
from cooc.engine.spark.hadoop_client import QUICK_CLOSE

_FILES = 10_000
_CHARACTERS = 2000  # of a file


def files_disk(bench: Workbench) -> None:
    """10,000 small files on a disk against the same text in one file"""
    _compare(bench, "a disk", str(_texts(bench.corpus)), bench.engines)


def files_hdfs(bench: Workbench) -> None:
    """the same on HDFS, which only Spark reaches (needs scripts/fetch-cluster .cluster)"""
    if not FETCHED.exists():
        print(f"  skipped: there is no {FETCHED}")
        return
    texts = _texts(bench.corpus)
    with Daemons(Path("hadoop").absolute()) as daemons:
        hadoop = Hadoop(daemons, {name: quick for name, (_, quick) in QUICK_CLOSE.items()})  # for the upload
        hadoop.start_hdfs()
        hadoop.shell("-put", "-d", "-t", 16, texts / "many", texts / "one.txt", "/")
        _compare(bench, "HDFS", hadoop.url, ["spark"])


def files_s3(bench: Workbench) -> None:
    """the same on an S3 server (needs that too)"""
    if not FETCHED.exists():
        print(f"  skipped: there is no {FETCHED}")
        return
    texts = _texts(bench.corpus)
    with Daemons(Path("s3").absolute()) as daemons:
        s3 = S3(daemons)
        client = s3.client(attempts=8)  # the server drops a request now and then under this load

        def upload(file: Path) -> None:
            with client.open_output_stream(f"{BUCKET}/{file.relative_to(texts)}") as stream:
                stream.write(file.read_bytes())

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(upload, texts.rglob("*.txt")))
        os.environ.update(s3.environment())
        _compare(bench, "S3", f"s3://{BUCKET}", bench.engines)


@cache
def _texts(corpus: Path) -> Path:
    """Returns a folder with the beginnings of documents, both as the files of `many` and joined in `one.txt`."""
    folder = Path("small").absolute()
    (folder / "many").mkdir(parents=True)
    documents = (text for part in corpora.texts_of(corpus) for text in part.to_pylist())
    texts = [f"{text[:_CHARACTERS].rstrip()}\n" for text in islice(documents, _FILES)]
    for number, text in enumerate(texts):
        (folder / "many" / f"{number}.txt").write_text(text)
    (folder / "one.txt").write_text("".join(texts))
    return folder


def _compare(bench: Workbench, place: str, root: str, engines: Sequence[str]) -> None:
    def seconds(name: str, engine: str) -> float:
        arguments = (f"{root}/{name}", *AT_SPAN_11, "--out", f"{root}/counts-{Path(name).stem}-{engine}")
        return bench.job(f"count {name} on {place}", "count", *arguments, engine=engine).wall

    one = {engine: seconds("one.txt", engine) for engine in engines}
    many = {engine: seconds("many", engine) for engine in engines}
    ratios(f"small files / one file, on {place}", many, one, "at most 1.5")
