"""The suite for the readers."""

import bz2
import os
import time
from collections import Counter
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from bench import corpora
from bench.results import result
from bench.workbench import Workbench
from cooc.corpus.settings import ReadSettings
from cooc.corpus.splits import FileSplit, read_split
from cooc.corpus.survey import survey, with_tokenizer
from cooc.kernels.tokenizer import Tokenizer
from cooc.store.local import LocalPath
from cooc.text.documents import Documents

_TARGETS = {"table.csv": 9.8, "vertical.vrt": 5.6, "treebank.conllu": 4.4}
_DUMP = "test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def formats(bench: Workbench) -> None:
    """millions of tokens a second that one core reads and tokenizes, by format (the better of two readings)"""
    texts = [text for part in islice(corpora.texts_of(bench.corpus), 2) for text in part.to_pylist()]
    folder = Path("formats").absolute()
    folder.mkdir()
    files = list(corpora.in_every_format(texts, folder))
    if gensim := find_spec("gensim"):
        packed = (Path(str(gensim.origin)).parent / _DUMP).read_bytes()
        for name, content in (("dump.xml", bz2.decompress(packed)), ("dump.xml.bz2", packed)):
            files.append(folder / name)
            files[-1].write_bytes(content)
    os.sync()  # or the first readings would pay for writing these files
    for file in files:
        rate = max(_rate(file), _rate(file))
        if file.name in _TARGETS:
            result(file.name, f"{rate:.2f}", f"at least {_TARGETS[file.name]}")
        else:
            print(f"  {file.name:<18}{rate:6.2f}")


def _rate(file: Path) -> float:
    started = time.perf_counter()
    surveyed = survey([LocalPath(str(file))], ReadSettings(), print)
    settings = with_tokenizer(ReadSettings(), surveyed)
    documents = (part for part in read_split(FileSplit(surveyed[0], 0), settings) if isinstance(part, Documents))
    chunks = Tokenizer(settings.spelling, "auto", Counter()).chunks(documents, 10**7)
    return sum(len(chunk.tokens) for chunk in chunks) / (time.perf_counter() - started) / 1e6
