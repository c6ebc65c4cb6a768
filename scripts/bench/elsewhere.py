"""The suite for other file systems, and for spark-submit."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from servers.hadoop import Hadoop
from servers.processes import FETCHED, HOST, SPARK_HOME, Daemons
from servers.s3 import BUCKET, S3

from bench import corpora
from bench.timing import ratio, timed
from bench.workbench import AT_SPAN_11, COOC, ROOT, Workbench

_SMALL_FILES = 10_000


def cluster(bench: Workbench) -> None:
    """spark-submit, viewfs, HDFS and S3 against a local path (the servers need scripts/fetch-cluster .cluster)"""
    bench = replace(bench, engine="spark")
    local = bench.count("cooc, all pairs, local path", bench.corpus, "local", *AT_SPAN_11)
    submit = (
        SPARK_HOME / "bin/spark-submit",
        "--master=local[*]",
        "--driver-memory=3g",
        f"--conf=spark.driver.host={HOST}",
    )
    settings = ("--conf=spark.ui.enabled=false", f"--conf=spark.pyspark.python={sys.executable}")
    os.environ["SPARK_HOME"] = str(SPARK_HOME)
    submitted = timed(
        "spark-submit", *submit, *settings, ROOT / "jobs/count.py", bench.corpus, *AT_SPAN_11, "--out", "submitted"
    )
    ratio("spark-submit / cooc count", submitted.wall / local.wall, "at most 1.2")

    mounts = [
        f"--conf=spark.hadoop.fs.viewfs.mounttable.t.link./{name}={path.as_uri()}"
        for name, path in (("in", bench.corpus), ("out", bench.work))
    ]
    mounted = bench.count("viewfs", "viewfs://t/in", "viewfs://t/out/mounted", *AT_SPAN_11, *mounts)
    ratio("viewfs / local", mounted.wall / local.wall, "at most 1.4")
    if not FETCHED.exists():
        return

    small = bench.work / "small"
    small.mkdir()
    for number, text in enumerate(text for part in corpora.texts_of(bench.corpus) for text in part.to_pylist()):
        if number < _SMALL_FILES:
            (small / f"{number}.txt").write_text(text[:2000])
    bench.count(f"{_SMALL_FILES:,} small files, local path", small, "small-counts", *AT_SPAN_11)
    with Daemons(bench.work / "hadoop") as daemons:
        hadoop = Hadoop(daemons, {})
        hadoop.start_hdfs()
        hadoop.shell("-put", "-d", "-t", 8, bench.corpus, small, "/")
        on_hdfs = bench.count("HDFS", f"{hadoop.url}/{bench.corpus.name}", f"{hadoop.url}/counts", *AT_SPAN_11)
        ratio("HDFS / local", on_hdfs.wall / local.wall, "at most 1.4")
        bench.count(
            f"{_SMALL_FILES:,} small files, HDFS", f"{hadoop.url}/small", f"{hadoop.url}/small-counts", *AT_SPAN_11
        )
    _time_on_s3(bench, small)


def _time_on_s3(bench: Workbench, small: Path) -> None:
    with Daemons(bench.work / "s3") as daemons:
        s3 = S3(daemons)
        client = s3.client(attempts=8)  # the server drops a request now and then under this load

        def upload(file: Path) -> None:
            with client.open_output_stream(f"{BUCKET}/small/{file.name}") as stream:
                stream.write(file.read_bytes())

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(upload, small.iterdir()))
        os.environ.update(s3.environment())
        timed(
            f"{_SMALL_FILES:,} small files, s3://",
            COOC,
            "count",
            f"s3://{BUCKET}/small",
            *AT_SPAN_11,
            "--out",
            f"s3://{BUCKET}/counts",
        )
