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
from itertools import pairwise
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


def with_groups(corpus: Path, folder: Path) -> Path:
    """With two fields that share the documents out evenly, over 100 and over 5,000 values."""
    folder.mkdir()
    done = 0
    for number, texts in enumerate(texts_of(corpus)):
        numbers, done = np.arange(done, done + len(texts)), done + len(texts)
        table = pa.table({"text": texts, "hundred": numbers % 100, "thousands": numbers % 5000})
        pq.write_table(table, folder / f"{number}.parquet", compression="zstd")
    return folder


def texts_of(corpus: Path) -> Iterator[pa.Array]:
    return (pq.read_table(file)["text"].combine_chunks() for file in sorted(corpus.glob("*.parquet")))


def tokenized(corpus: Path, target: Path, times: int) -> Path:
    """cooc's own tokens, a document on each line, for a rival that cannot tokenize."""
    lines = []
    for chunk in Tokenizer(Spelling(), None, Counter()).chunks(map(Documents, texts_of(corpus)), 10**6):
        lines += _joined(chunk.words.take(chunk.tokens).cast(pa.string()), chunk.documents).to_pylist()
    with target.open("w") as stream:
        for _ in range(times):
            stream.writelines(f"{line}\n" for line in lines)
    return target


def one_line(corpus: Path, target: Path, size: int) -> Path:
    """The first `size` bytes of its tokens, as text8 has them."""
    with tokenized(corpus, target, 1).open("rb") as stream:
        text = stream.read(size)
    target.write_bytes(text.replace(b"\n", b" ").rpartition(b" ")[0])
    return target


def zipfian(folder: Path, words: int, tokens: int) -> Path:
    """Every word once, and the other tokens drawn with a probability near 1/rank."""
    generator = np.random.default_rng(0)
    ranks = np.concatenate(
        [np.arange(words), np.exp(generator.uniform(0, np.log(words), tokens - words)).astype(int) - 1]
    )
    generator.shuffle(ranks)
    folder.mkdir()
    for number, (first, end) in enumerate(pairwise(range(0, tokens + 1, tokens // 20))):
        texts = _joined(pa.array(ranks[first:end]).cast(pa.string()), np.arange(0, end - first + 1, 500))
        pq.write_table(pa.table({"text": texts}), folder / f"{number}.parquet")
    return folder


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
