"""The corpora that the suites make from the given one, or from nothing."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import shutil
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.orc
import pyarrow.parquet as pq

from cooc.corpus.compression import zstd
from cooc.kernels.tokenizer import Tokenizer
from cooc.text.documents import Documents
from cooc.text.terms import Spelling

_DUCKDB_ROW_GROUP = 122_880  # the rows that DuckDB itself puts into one
_ZIPFIAN_FILE_TOKENS = 2_000_000
_ZIPFIAN_DOCUMENT_TOKENS = 2000


def repeated(corpus: Path, times: int, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for file in corpus.glob("*.parquet"):
        for copy in range(times):
            target = folder / f"{copy}-{file.name}"
            if target.exists():
                continue
            if copy == 0:
                shutil.copyfile(file, target)
            else:
                target.hardlink_to(folder / f"0-{file.name}")  # cooc reads a file behind symbolic links only once
    return folder


def some_files(corpus: Path, which: slice, folder: Path) -> Path:
    if not folder.exists():
        folder.mkdir()
        for file in sorted(corpus.glob("*.parquet"))[which]:
            (folder / file.name).symlink_to(file)
    return folder


def with_groups(corpus: Path, groups: int, folder: Path) -> Path:
    """With a field `part`, to whose values the documents are dealt out in turn."""
    if not folder.exists():
        folder.mkdir()
        done = 0
        for number, texts in enumerate(texts_of(corpus)):
            table = pa.table({"text": texts, "part": np.arange(done, done + len(texts)) % groups})
            pq.write_table(table, folder / f"{number}.parquet", compression="zstd")
            done += len(texts)
    return folder


def texts_of(corpus: Path) -> Iterator[pa.Array]:
    return (pq.read_table(file)["text"].combine_chunks() for file in sorted(corpus.glob("*.parquet")))


def parquet_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.parquet"))


def tokenized(corpus: Path, target: Path) -> Path:
    """cooc's own tokens, a document on each line, for a rival that cannot tokenize."""
    with target.open("w") as stream:
        for words, bounds in _tokens_of(corpus):
            stream.writelines(f"{line}\n" for line in _joined(words, bounds).to_pylist())
    return target


def token_table(corpus: Path, target: Path) -> Path:
    """cooc's own tokens, one in each row."""
    schema = pa.schema({"document": pa.int32(), "position": pa.int32(), "word": pa.string()})
    done = 0
    with pq.ParquetWriter(target, schema, compression="zstd") as writer:
        for words, bounds in _tokens_of(corpus):
            documents = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            positions = np.arange(len(words)) - bounds[documents]
            writer.write_table(pa.table([done + documents, positions, words], schema=schema), _DUCKDB_ROW_GROUP)
            done += len(bounds) - 1
    return target


def _tokens_of(corpus: Path) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """Yields the tokens of some documents at a time, and the bounds of those documents."""
    for chunk in Tokenizer(Spelling(), None, Counter()).chunks(map(Documents, texts_of(corpus)), 10**6):
        yield chunk.words.take(chunk.tokens).cast(pa.string()), chunk.documents


def extend_zipfian(folder: Path, tokens: int) -> None:
    """Adds files of random text until the folder has so many tokens.

    The word of rank r is that number. Its probability falls as (r + 20) ** -1.4, with no last rank, so the vocabulary
    keeps growing, as that of real text does.
    """
    folder.mkdir(exist_ok=True)
    bounds = np.arange(0, _ZIPFIAN_FILE_TOKENS + 1, _ZIPFIAN_DOCUMENT_TOKENS)
    for number in range(len(list(folder.iterdir())), tokens // _ZIPFIAN_FILE_TOKENS):
        drawn = 20 * np.random.default_rng(number).pareto(0.4, _ZIPFIAN_FILE_TOKENS)
        ranks = np.minimum(drawn, 1e18).astype(np.int64)
        texts = _joined(pa.array(ranks).cast(pa.string()), bounds)
        pq.write_table(pa.table({"text": texts}), folder / f"{number}.parquet")


def _joined(words: pa.Array, bounds: np.ndarray) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(bounds.astype(np.int32), words), " ")


def in_every_format(texts: list[str], folder: Path) -> Iterator[Path]:
    def rows(text: str, row: Callable[[int, str], str], before: str, after: str) -> str:
        lines = (line.split() for line in text.split("\n"))
        return "".join(
            before + "".join(row(n, word) for n, word in enumerate(words, 1)) + after for words in lines if words
        )

    writers: dict[str, Callable[[str], str]] = {
        "plain.txt": lambda text: text.replace("\n", " ") + "\n",
        "lines.jsonl": lambda text: json.dumps({"text": text}, ensure_ascii=False) + "\n",
        "wikiextractor": lambda text: f'<doc id="1" title="T">\n{escape(text)}\n</doc>\n',
        "vertical.vrt": lambda text: (
            "<text>\n" + rows(text, lambda _, w: f"{escape(w)}\tX\t_\n", "<s>\n", "</s>\n") + "</text>\n"
        ),
        "word_tag.txt": lambda text: " ".join(f"{word}_NN" for word in text.replace("<", " ").split()) + "\n",
        "crawl.wet": lambda text: (
            f"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: {len(text.encode())}\r\n\r\n{text}\r\n\r\n"
        ),
        "film.srt": lambda text: "".join(
            f"1\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for cue in re.findall(r"\S.{0,59}\S*", text)
        ),
        "treebank.conllu": lambda text: (
            "# newdoc\n" + rows(text, lambda n, w: f"{n}\t{w}" + "\t_" * 8 + "\n", "", "\n")
        ),
    }
    pq.write_table(pa.table({"text": texts}), folder / "table.parquet", compression="zstd", row_group_size=200)
    with (folder / "table.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "text"), *enumerate(texts)])
    yield from (folder / "table.parquet", folder / "table.csv")
    for name, writer in writers.items():
        (folder / name).write_text("".join(map(writer, texts)))
        yield folder / name
    yield from _as_one_value(texts, folder)
    yield from _in_other_containers(texts, folder)
    plain = (folder / "plain.txt").read_bytes()
    packed = {
        "gz": gzip.compress(plain, 1),
        "zst": zstd.compress(plain),
        "xz": lzma.compress(plain, preset=0),
        "bz2": bz2.compress(plain),
    }
    for suffix, data in packed.items():
        (folder / f"plain.txt.{suffix}").write_bytes(data)
        yield folder / f"plain.txt.{suffix}"


def _as_one_value(texts: list[str], folder: Path) -> Iterator[Path]:
    """The formats in which one array or element holds all the texts."""

    def paragraphs(text: str) -> str:
        return "".join(f"<p>{line}</p>\n" for line in escape(text).split("\n"))

    def sentences(text: str) -> str:
        lines = ("".join(f'<w pos="X">{word} </w>' for word in line.split()) for line in escape(text).split("\n"))
        return "".join(f"<s>{line}</s>\n" for line in lines)

    def tei(body: Callable[[str], str]) -> str:
        return (
            f"<teiCorpus>{''.join(f'<TEI><text><body>{body(text)}</body></text></TEI>' for text in texts)}</teiCorpus>"
        )

    contents = {
        "array.json": json.dumps([{"text": text} for text in texts], ensure_ascii=False),
        "page.html": f"<html><body>{''.join(map(paragraphs, texts))}</body></html>",
        "tei.xml": tei(paragraphs),
        "tei_words.xml": tei(sentences),
    }
    for name, content in contents.items():
        (folder / name).write_text(content)
        yield folder / name


def _in_other_containers(texts: list[str], folder: Path) -> Iterator[Path]:
    """Arrow and ORC tables, and archives with a file for each text."""
    table = pa.table({"text": texts})
    with pa.ipc.new_file(folder / "table.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=200)
    pyarrow.orc.write_table(table, folder / "table.orc", compression="zstd")
    with (
        zipfile.ZipFile(folder / "texts.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
        tarfile.open(folder / "texts.tar.gz", "w:gz", compresslevel=1) as tarred,
    ):
        for number, text in enumerate(texts):
            content = text.replace("\n", " ").encode()
            header = tarfile.TarInfo(f"{number}.txt")
            header.size = len(content)
            zipped.writestr(header.name, content)
            tarred.addfile(header, io.BytesIO(content))
    yield from (folder / name for name in ("table.arrow", "table.orc", "texts.zip", "texts.tar.gz"))
