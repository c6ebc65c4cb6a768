"""The corpora that the suites make from the given one, or from nothing."""

import bz2
import csv
import gzip
import json
import lzma
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
