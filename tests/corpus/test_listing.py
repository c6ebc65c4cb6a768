"""Which files of a folder are the corpus, and what is asked of the stores that hold them."""

import bz2
import io
import json

import pytest

from cooc.corpus import bzip2
from cooc.errors import CoocError
from tests.corpus.test_formats import read, words
from tests.harness import write


def test_clutter_is_passed_over_and_a_hidden_text_is_named(tmp_path):
    notices = []
    for name in ("Thumbs.db", "sub/desktop.ini", "~$notes.txt", ".DS_Store", "._a.txt", ".a.txt.crc", ".NET.txt"):
        write(tmp_path / name, "clutter")
    write(tmp_path / "a.txt", "tea")
    assert words(read(tmp_path, notices=notices)) == ["tea"]
    (notice,) = notices
    assert "as hidden: 1, such as" in notice and ".NET.txt" in notice
    assert words(read(tmp_path / ".NET.txt")) == ["clutter"]


def test_only_committed_files_are_counted(tmp_path):
    folder, notices = tmp_path / "_lake", []
    names = {
        word: f"part-0-tid-{number}-{word}-c000.txt" for number, word in enumerate(["old", "gone", "live", "open"])
    }
    names["retried"] = "part-0-tid-2-retried-c000.txt"
    for word, name in (names | {"copy": "_tmp.old/a.txt", "partition": "_day=1/a.txt"}).items():
        write(folder / name, word)
    for number in (1, 2, 3):
        write(folder / f"_started_{number}", "")
    write(folder / "_committed_1", json.dumps({"added": [names["gone"]], "removed": []}))
    write(folder / "_committed_2", json.dumps({"added": [names["live"]], "removed": [names["gone"]]}))
    write(folder / "_committed_vacuum9", json.dumps({"added": [], "removed": []}))
    assert words(read(folder, notices=notices)) == ["partition", "old", "live"]
    assert "start with _: 1" in notices[0] and "by Databricks: 3" in notices[1]
    assert words(read(folder / "*")) == ["partition", "old", "live"]
    assert words(read(folder / "_tmp.old")) == ["copy"]
    write(folder / "_committed_3", "")
    with pytest.raises(CoocError, match="_committed_3 does not say"):
        read(folder)


class StreamOfAnObjectStore(io.BytesIO):
    def seek(self, offset, whence=io.SEEK_SET):
        position = super().seek(offset, whence)
        if position > len(self.getvalue()):
            raise OSError("Cannot seek past end of file")
        return position


@pytest.mark.parametrize("step", [1, 17, 1000])
def test_bzip2_is_read_without_seeking_past_its_end(monkeypatch, step):
    monkeypatch.setattr(bzip2, "_WINDOW_BYTES", 32)
    stored = bz2.compress(b"a\nb\n") + bz2.compress(b"c\n")
    extents = [range(at, at + step) for at in range(0, len(stored), step)]
    parts = [part for extent in extents for part in bzip2.records_in(StreamOfAnObjectStore(stored), extent, b"\n")]
    assert b"".join(parts) == b"a\nb\nc\n"
