"""Files on their way to the tasks: directly, split, spread over the cores, and through a Hadoop file system."""

import bz2
import gzip
import random
import shutil
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cooc.corpus import survey as surveying
from cooc.corpus.compression import zstd
from cooc.corpus.plan import corpus_of_files
from cooc.corpus.survey import survey
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Block
from cooc.engine.runtime import Runtime
from cooc.engine.settings import EngineSettings
from tests import reference
from tests.corpus.samples import BY_FORMAT, parquet
from tests.corpus.test_formats import EXPECTED, SAVED
from tests.harness import manifest, tables, write

OPTIONS = ("--all-pairs", "--min-count", 1, "--sentence-window", 2, "--spans", 4)
FILES = {
    **{f"formats/{name}": text for name, text in BY_FORMAT.items()},
    "part-0.parquet": parquet(),
    "_underscore.parquet": parquet(),
    "key=value/a[1] b+c%20.txt": BY_FORMAT["text"],
    "_under": SAVED["bom"](BY_FORMAT["jsonl"]),
    "a.jsonl.gz": SAVED["gzip"](BY_FORMAT["jsonl"]),
    "a.xml.bz2": SAVED["bzip2"](BY_FORMAT["mediawiki"]),
    "a.csv.xz": SAVED["xz"](BY_FORMAT["csv"]),
    "a.jsonl.zst": SAVED["zstd"](BY_FORMAT["jsonl"]),
    "not compressed.gz": BY_FORMAT["text"],
    "is.GZ": SAVED["utf-16-be gzip"](BY_FORMAT["tsv"]),
    "wide.txt": SAVED["utf-16 crlf"](BY_FORMAT["text"]),
    "12:30/a.txt": BY_FORMAT["text"],
    "long.zst": zstd.compress(BY_FORMAT["text"].encode(), options={zstd.CompressionParameter.window_log: 31}),
    "padded.gz": SAVED["gzip"](BY_FORMAT["text"]) + bytes(512),
    "wide.jsonl.gz": SAVED["utf-16-be gzip"](BY_FORMAT["jsonl"]),
    "old mac.txt": SAVED["cr"](BY_FORMAT["text"]),
}


@pytest.fixture(params=["local", pytest.param("viewfs", marks=pytest.mark.spark)])
def place(request, mounted, tmp_path):
    """A local folder, and the path by which cooc is to know it."""
    if request.param == "local":
        return tmp_path, str(tmp_path)
    return mounted / tmp_path.name, f"viewfs://test/mount/{tmp_path.name}"


@pytest.fixture
def cooc_there(request, place):
    """Reads a local folder in process, and a Hadoop file system on Spark."""
    return request.getfixturevalue("cooc_on_spark" if place[1].startswith("viewfs") else "cooc")


def test_every_kind_of_file_in_one_run(cooc_there, place, monkeypatch):
    monkeypatch.setattr(surveying, "_SAMPLE_FILES", 3)  # tasks examine the others
    folder, uri = place
    for name, content in (FILES | {"empty.txt": "", "_SUCCESS": "no", ".hidden": "no"}).items():
        write(folder / "corpus" / name, content)
    cooc_there("count", f"{uri}/corpus", *OPTIONS, "--partitions", 5, "--out", f"{uri}/counts")
    assert tables(folder / "counts") == reference.count(EXPECTED * len(FILES), [4], width=2)
    assert not (folder / "counts/copies").exists()
    assert {file["format"] for file in manifest(folder / "counts")["inputs"]} == {*BY_FORMAT, "parquet"}


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.xz", "formats/wikiextractor", "formats/vrt"])
def test_one_file_over_several_tasks(cooc_there, place, name):
    folder, uri = place
    write(folder / name, FILES[name])
    cooc_there("count", f"{uri}/{name}", *OPTIONS[:3], "--partitions", 4, "--out", "counts")
    assert tables("counts") == reference.count(EXPECTED, [10])


def tokens_by_task(path, partitions=3, spark=None):
    def count_spaces(corpus):
        yield Block("n", 0, sum(len(text.split()) for part in corpus for text in part.texts.to_pylist()))

    runtime, settings = Runtime(EngineSettings(), spark), CountSettings(all_pairs=True)
    corpus = corpus_of_files(runtime.engine, survey([runtime.locate(path)], settings, print), settings, (), partitions)
    with closing(runtime):
        return [n for documents in corpus.documents for n in documents.send(count_spaces).collect()]


def test_a_parquet_file_with_one_row_group_is_counted_on_several_cores(tmp_path):
    pq.write_table(pa.table({"text": [f"a b c {n}" for n in range(200_000)]}), tmp_path / "one.parquet")
    shares = tokens_by_task(tmp_path / "one.parquet")
    assert (pq.ParquetFile(tmp_path / "one.parquet").num_row_groups, sum(shares)) == (1, 800_000)
    assert max(shares) < 0.5 * sum(shares)


def test_a_large_gzip_file_is_counted_on_several_cores(tmp_path):
    shares = tokens_by_task(write(tmp_path / "big.gz", gzip.compress(b"a b c d\n" * 2_000_000)))
    assert sum(shares) == 8_000_000
    assert max(shares) < 0.6 * sum(shares)


def test_a_bzip2_dump_is_split_across_tasks(request, place):
    rng, (folder, uri) = random.Random(0), place
    spark = request.getfixturevalue("spark") if uri.startswith("viewfs") else None
    texts = (" ".join(str(rng.random()) for _ in range(50)) for _ in range(5000))
    pages = "".join(f"<page><ns>0</ns><revision><text>{text}</text></revision></page>\n" for text in texts)
    write(folder / "dump.xml.bz2", bz2.compress(f"<mediawiki>{pages}</mediawiki>".encode(), 1))
    for partitions in (3, 7, 13):
        shares = tokens_by_task(f"{uri}/dump.xml.bz2", partitions, spark)
        assert sum(shares) == 250_000
        assert max(shares) < sum(shares)


def test_everything_skipped_or_repaired_is_accounted_for(cooc_on_each_engine):
    write("corpus/a.jsonl", b'{"text": "a b\xff"}\nbroken\n{"text": null}\n{"text": "' + b"x" * 2000 + b' c"}\n')
    pages = "<page><ns>4</ns></page><page><ns>0</ns><redirect/></page>"
    write("corpus/b.xml", f"<mediawiki>{pages}</mediawiki>")
    assert "corpus/a.jsonl has a malformed" in cooc_on_each_engine.refuses(
        "count", "corpus", *OPTIONS[:3], "--out", "counts"
    )
    summary = cooc_on_each_engine("count", "corpus", *OPTIONS[:3], "--skip-bad-records", "--out", "counts").out
    reasons = ("bad_records", "empty_documents", "non_articles", "overlong_tokens", "redirects")
    assert (manifest("counts")["skipped"], manifest("counts")["repaired"]) == (
        dict.fromkeys(reasons, 1),
        {"invalid_bytes": 1},
    )
    assert all(f"{reason.replace('_', ' ')} 1" in summary for reason in (*reasons, "invalid_bytes"))


@pytest.mark.parametrize("name", ["cut.txt.gz", "rotten.parquet"])
def test_damage_that_only_an_executor_meets_names_the_file(cooc_there, place, name):
    folder, uri = place
    noise = "".join(f"{random.Random(line).random()}\n" for line in range(30_000)).encode()
    table = parquet()
    write(
        folder / "corpus" / name,
        gzip.compress(noise)[:-5000] if name.endswith("gz") else table[:4] + b"\x15" + b"\xff" * 400 + table[405:],
    )
    message = cooc_there.refuses("count", f"{uri}/corpus", "--all-pairs", "--out", "counts")
    assert name in message
    assert "Exception" not in message


def test_every_path_of_a_study_can_be_a_hadoop_uri(cooc_on_spark, mounted):
    cooc = cooc_on_spark
    shutil.copytree(Path(__file__).parent.parent / "fixtures/study", mounted / "study")
    cooc("run", "viewfs://test/mount/study/study.toml")
    assert cooc("run", "viewfs://test/mount/study/study.toml").out.count("Skipped viewfs:") == 3
    cooc("run", mounted / "study/study.toml", "--out", "local")
    assert tables(mounted / "study/out/counts") == tables("local/counts")
    assert (mounted / "study/out/results/results.csv").read_text() == Path("local/results/results.csv").read_text()
    assert cooc("top", "viewfs://test/mount/study/out/counts", "tea").out == cooc("top", "local/counts", "tea").out
    inside = ("count", mounted / "study", "--all-pairs", "--out", "viewfs://test/mount/study/new")
    assert "lies inside the input" in cooc.refuses(*inside)


def test_csv_as_spark_writes_it(cooc_on_spark, spark, tmp_path):
    texts = ['she said "hot tea" twice', 'a, "b"', 'five 5"', "c\\d e\\", '"f"\ng', "h"]
    spark.createDataFrame(enumerate(texts), "id int, text string").write.csv(str(tmp_path / "table"), header=True)
    cooc_on_spark("count", "table", *OPTIONS[:3], "--out", "counts")
    assert tables("counts") == reference.count([[reference.tokenize(text)] for text in texts], [10])
