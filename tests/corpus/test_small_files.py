"""Small files are fetched whole, ahead of their turn."""

import math

import pytest

from cooc.corpus import small_files
from cooc.corpus.listing import corpus_files
from cooc.corpus.settings import ReadSettings
from cooc.corpus.small_files import with_small_files_fetched
from cooc.corpus.splits import FileSplit, read_split
from cooc.corpus.survey import CorpusFile
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from tests.harness import write


@pytest.fixture(autouse=True, params=[0, math.inf], ids=["by threads", "in turn"])
def slow_seconds(request, monkeypatch):
    monkeypatch.setattr(small_files, "_SLOW_SECONDS", request.param)


def listed(folder):
    return [FileSplit(CorpusFile(entry), entry.size) for entry in corpus_files([LocalPath(str(folder))], print)]


def texts_in(splits):
    parts = (part for split in with_small_files_fetched(splits) for part in read_split(split, ReadSettings()))
    return [text.decode() for part in parts for text in part.texts.to_pylist()]


def test_files_keep_their_order_and_only_small_ones_are_held(tmp_path, monkeypatch):
    monkeypatch.setattr(small_files, "_SMALL_BYTES", 100)
    texts = ["x" * size for size in range(1, 200)]
    for number, text in enumerate(texts):
        write(tmp_path / f"{number:03}.txt", text)
    assert texts_in(listed(tmp_path)) == texts
    assert sum(split.content is not None for split in with_small_files_fetched(listed(tmp_path))) == 100


@pytest.mark.parametrize(
    ("later", "message"), [("tea and more", "changed while"), ("t", "changed while"), (None, "Cannot read .*a.txt")]
)
def test_a_file_that_changes_after_the_listing_is_refused(tmp_path, later, message):
    file = write(tmp_path / "a.txt", "tea")
    splits = listed(tmp_path)
    if later:
        write(file, later)
    else:
        file.unlink()
    with pytest.raises(CoocError, match=message):
        texts_in(splits)
