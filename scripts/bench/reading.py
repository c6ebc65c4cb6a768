"""The suite for the readers."""

import bz2
import subprocess
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from bench import corpora
from bench.workbench import RIVALS, Workbench

_DUMP = "test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def formats(bench: Workbench) -> None:
    """millions of tokens a second that one core reads and tokenizes, by format; also by --earlier"""
    texts = [text for part in islice(corpora.texts_of(bench.corpus), 2) for text in part.to_pylist()]
    files = list(corpora.in_every_format(texts, bench.work))
    if gensim := find_spec("gensim"):
        packed = (Path(str(gensim.origin)).parent / _DUMP).read_bytes()
        for name, content in (("dump.xml", bz2.decompress(packed)), ("dump.xml.bz2", packed)):
            files.append(bench.work / name)
            files[-1].write_bytes(content)
    rates = [
        subprocess.run(
            [str(python), RIVALS / "reading_rate.py", *files], check=True, capture_output=True
        ).stdout.split()
        for python in filter(None, (sys.executable, bench.earlier))
    ]
    for file, now, *earlier in zip(files, *(map(float, column) for column in rates), strict=True):
        beside = f"; 0.1.0: {earlier[0]:5.2f}, so {now / earlier[0]:.1f}×" if earlier else ""
        print(f"  {file.name:<18}{now:6.2f}{beside}", flush=True)
