"""The kept vectors never give another answer, show themselves to no other user, and cost nobody a file."""

import os
import stat
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from cooc.vectors import cache, checked
from tests import reference
from tests.harness import write

CORPUS = reference.random_corpus(seed=5, documents=60, words=40)
VECTORS = Path("proj/vectors")


@pytest.fixture(autouse=True)
def counts(cooc, monkeypatch):
    monkeypatch.setenv("COOC_CACHE", "proj")
    monkeypatch.setattr(checked, "_BLOCK_BYTES", 128)  # so that small vectors have many blocks
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), "--all-pairs", "--min-count", 1, "--out", "counts")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def change_byte(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 0x40
    path.write_bytes(content)


def test_only_the_caches_own_folders_make_room(cooc):
    names = [*"abcdef", "0" * 24, "1" * 24]
    mine = [write(VECTORS / name / "words.npy", "mine") for name in names[:-1]]
    mine += [write(VECTORS / name / "notes.txt", "mine") for name in names[-2:]]
    VECTORS.chmod(0o755)
    for name in names:
        os.utime(VECTORS / name, (0, 0))
    for dimensions in range(2, 10):
        cooc("similar", "counts", "w0", "--measure", "svd_cosine", "--dimensions", dimensions)
    assert [file.read_text() for file in mine] == ["mine"] * len(mine)
    made = [folder for folder in VECTORS.iterdir() if folder.name not in names]
    assert ([mode_of(folder) for folder in made], mode_of(VECTORS)) == ([0o700] * 6, 0o755)


def test_the_cache_is_private(cooc):
    cooc("similar", "counts", "w0", "--measure", "ppmi_cosine")
    assert [mode_of(folder) for folder in (VECTORS.parent, VECTORS, *VECTORS.iterdir())] == [0o700] * 3
    for folder in (VECTORS, *VECTORS.iterdir()):
        folder.chmod(0o755)
    cooc("similar", "counts", "w0", "--measure", "svd_cosine")
    assert [mode_of(folder) for folder in (VECTORS, *VECTORS.iterdir())] == [0o700] * 3


@pytest.mark.parametrize("measure", ["ppmi_cosine", "svd_cosine", "relatedness"])
def test_damaged_vectors_are_worked_out_again(cooc, measure):
    def neighbours():
        return cooc.json("similar", "counts", "w0", "--measure", measure, "-n", 99)

    def exported():
        cooc("export", "counts", "--measure", measure, "--out", "exported", "--overwrite")
        return [path.read_bytes() for path in sorted(Path("exported").glob("*.[tn]*"))]

    right = {ask: ask() for ask in (neighbours, exported)}
    for file in sorted(VECTORS.glob("*/*")):
        size = file.stat().st_size
        for ask, at in ((neighbours, 20), (neighbours, size - 1), (exported, size * 3 // 4), (neighbours, None)):
            if at is None:
                file.write_bytes(file.read_bytes()[: size // 2])
            else:
                change_byte(file, at)
            with mock.patch.object(cache, "keep", wraps=cache.keep) as keep:
                assert [ask(), ask()] == [right[ask]] * 2
            assert keep.call_count == 1, (file.name, at)


def test_a_look_up_checks_the_rows_that_it_reads_and_no_others(cooc):
    options = ("--measure", "svd_cosine", "--context-words", 10)
    cooc("similar", "counts", "w0", *options)
    words = np.load(next(VECTORS.glob("*/words.npy"))).tobytes().decode().split("\n")
    right = {word: cooc.json("similar", "counts", word, *options) for word in (words[0], words[-1])}
    change_byte(next(VECTORS.glob("*/vectors.npy")), -1)
    for word, times_worked_out in ((words[0], 0), (words[-1], 1)):
        with mock.patch.object(cache, "keep", wraps=cache.keep) as keep:
            assert cooc.json("similar", "counts", word, *options) == right[word]
        assert keep.call_count == times_worked_out
