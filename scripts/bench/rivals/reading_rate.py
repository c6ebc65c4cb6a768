"""Prints millions of tokens a second for each file given, the better of two readings. It also runs on release 0.1.0."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from cooc import __version__
from cooc.corpus import survey
from cooc.kernels.tokenizer import Tokenizer


def opened(path: str) -> tuple[Any, Iterator[Any]]:
    """The settings, and the documents."""
    if __version__ == "0.1.0":
        settings, local = import_module("cooc.settings").ReadSettings(), import_module("cooc.corpus.local")
        source: Any = survey.survey([import_module("cooc.store.location").LocalPath(path)], settings, print)[0].source
        pieces = local.pieces_of(source, source.size)
        return settings, (part for piece in pieces for part in local.read_documents(piece, settings, Counter()))
    settings, reader = import_module("cooc.corpus.settings").ReadSettings(), import_module("cooc.corpus.pieces")
    files = survey.survey([import_module("cooc.store.local").LocalPath(path)], settings, print)
    settings = survey.with_tokenizer(settings, files)
    return settings, reader.read_piece(reader.Piece(files[0], 0), settings)


def rate(path: str) -> float:
    started = time.perf_counter()
    settings, documents = opened(path)
    chunks = Tokenizer(settings.spelling, "auto", Counter()).chunks(documents, 10**7)
    return sum(len(chunk.tokens) for chunk in chunks) / (time.perf_counter() - started) / 1e6


for file in sys.argv[1:]:
    print(max(rate(file), rate(file)))
