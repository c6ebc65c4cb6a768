"""An archive is read as its folder would be."""

import gzip
import random
import sys
import tarfile
from collections import Counter
from functools import partial

import pyarrow as pa
import pytest

from cooc.corpus.compression import zstd
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests import reference
from tests.corpus.samples import BY_FORMAT, parquet, tarred, zipped
from tests.corpus.test_formats import EXPECTED, SAVED, read, words
from tests.corpus.test_misreadings import texts_in_splits
from tests.harness import ROOT, keyed, run, tables, write

PACKERS = {"a.zip": zipped, "a.tar": tarred, "a.tar.gz": partial(tarred, compression="gz")}
FILES = {
    **{f"./formats/{name}": text for name, text in BY_FORMAT.items()},
    "a.parquet": parquet(),
    "b.jsonl.gz": SAVED["gzip"](BY_FORMAT["jsonl"]),
    "wide/" + "long name " * 20: SAVED["utf-16 crlf"](BY_FORMAT["text"]),
}
CLUTTER = {
    "__MACOSX/._a": b"\0\5\x16\7",
    "formats/.DS_Store": b"\0\0\0\1",
    "Thumbs.db": b"\xd0\xcf\x11\xe0",
    "empty": "",
}

each_archive = pytest.mark.parametrize("name", PACKERS)


@each_archive
def test_every_kind_of_file_in_an_archive(cooc_on_each_engine, name):
    write(name, PACKERS[name](CLUTTER | FILES))
    options = "--all-pairs --min-count 1 --spans 4 --sentence-window 2 --partitions 3 --out counts".split()
    cooc_on_each_engine("count", name, *options)
    assert tables("counts") == reference.count(EXPECTED * len(FILES), [4], width=2)


@each_archive
def test_the_files_of_an_archive_have_their_own_fields(cooc, name):
    write(name, PACKERS[name]({"c/1990_é.txt": "tea one", "c/2000_b.txt": "tea two three"}))
    write("files.csv", "file,genre\n1990_é.txt,news\n2000_b.txt,blog\n")
    for options in (
        ["--where", "file=1990_é.txt"],
        ["--where", "year=1990", "--path-pattern", r"/(?P<year>\d{4})_"],
        ["--where", "genre=news", "--metadata", "files.csv"],
    ):
        assert [row["right"].strip() for row in cooc.json("lines", name, "--word", "tea", *options)] == ["one"]
    cooc("count", name, "--all-pairs", "--metadata", "files.csv", "--group-by", "genre", "--out", "counts")
    assert {(row[-1], row[0]) for row in keyed("counts/groups", 1).values()} == {("news", 2), ("blog", 3)}


@each_archive
def test_the_files_settle_the_tokenizer_and_take_the_settings(tmp_path, name):
    path = write(tmp_path / name, PACKERS[name]({"a.vrt": "<text>\nE-mails\tN\te-mail\n</text>\n"}))
    assert words(read(path, lemma=True)) == ["e-mail"]
    path = write(tmp_path / name, PACKERS[name]({"a.txt": "café".encode("cp1252"), "b.txt": "naïve"}))
    with pytest.raises(CoocError, match=rf"{name}/a\.txt is not UTF-8"):
        read(path)
    assert words(read(path, encoding="cp1252")) == ["café", "naïve"]


@each_archive
@pytest.mark.parametrize("other", [b"%PDF-1.7", zipped({"a": "b"}), tarred({"a": "b"})], ids=["pdf", "zip", "tar"])
def test_what_is_no_text_is_named_and_can_be_skipped(tmp_path, name, other):
    path, tally = write(tmp_path / name, PACKERS[name]({"other": other, "a.txt": "tea"})), Counter()
    with pytest.raises(CoocError, match=rf"{name}/other is .*skip_bad_records"):
        read(path)
    assert (words(read(path, tally, skip_bad_records=True)), tally["bad_records_skipped"]) == (["tea"], 1)


@pytest.mark.parametrize(
    ("files", "message"), [({"[Content_Types].xml": "", "word/document.xml": ""}, "Office document"), ({}, "empty")]
)
def test_a_zip_archive_that_is_no_corpus(tmp_path, files, message):
    with pytest.raises(CoocError, match=message):
        read(write(tmp_path / "a", zipped(files)))


@each_archive
def test_a_cut_or_damaged_archive_loses_no_file_in_silence(tmp_path, name):
    texts = [f"text number {n}\n".encode() for n in range(3)]
    stored, rng = PACKERS[name]({f"{n}.txt": text for n, text in enumerate(texts)}), random.Random(0)
    damaged = [stored[:at] for at in range(512 if name == "a.tar" else 8, min(len(stored), 4096), 16)]
    # A plain tar archive has checksums for its headers alone.
    places = range(1024, 1536, 7) if name == "a.tar" else range(8, len(stored))
    damaged += [stored[:at] + bytes([stored[at] ^ 1 << rng.randrange(8)]) + stored[at + 1 :] for at in places]
    refused = 0
    for content in damaged:
        try:
            assert texts_in_splits(write(tmp_path / name, content), 20) == texts
        except CoocError:
            refused += 1
    assert refused > len(damaged) / 3


@pytest.mark.slow
@pytest.mark.timeout(120)
@pytest.mark.parametrize(("kind", "message"), [(tarfile.REGTYPE, "the limit"), (tarfile.GNUTYPE_LONGNAME, "no end")])
def test_3_gb_in_one_file_or_header_are_refused_in_little_memory(tmp_path, kind, message):
    header = tarfile.TarInfo("a.txt")
    header.size, header.type = 3 * 10**9, kind
    path = write(tmp_path / "a.tar.zst", zstd.compress(header.tobuf()) + zstd.compress(b"a b " * 2_500_000) * 300)
    script = "import sys; from cooc.cli.main import main; main(sys.argv[1:]); "
    script += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0] if sys.platform == 'linux' else 0)"
    outcome = run(sys.executable, "-c", script, "inspect", path, cwd=ROOT)
    assert message in outcome.err
    assert int(outcome.out.split()[-1]) < 800_000  # KiB


@each_archive
def test_an_archive_is_read_through_arrows_files_as_on_s3(tmp_path, monkeypatch, name):
    monkeypatch.setattr(LocalPath, "open", lambda file: pa.OSFile(file.path))
    assert words(read(write(tmp_path / name, PACKERS[name]({"a.txt": "tea", ".NET.txt": "code"})))) == ["tea", "code"]


def test_a_file_that_is_compressed_within_a_compressed_archive(tmp_path):
    assert words(read(write(tmp_path / "a", tarred({"a.gz": gzip.compress(b"tea")}, "bz2")))) == ["tea"]
