"""Commits that cannot go the usual way: a move that fails half-way, a mount point, and a store that cannot rename."""

import errno
import multiprocessing
import os
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.output import Output
from tests.store.test_output import die_before_change, fill, label_of, produce


def failing_half_way(monkeypatch, fails):
    """Moves a folder as S3A does, a file at a time, and gives up after the first."""
    whole = LocalPath.rename

    def rename(source, target):
        if not (os.path.isdir(source.path) and fails(source, target)):
            return whole(source, target)
        first = min(path for path in Path(source.path).rglob("*") if path.is_file())
        os.renames(first, Path(target.path, first.relative_to(source.path)))
        raise OSError(errno.EIO, "The request failed")

    monkeypatch.setattr(LocalPath, "rename", rename)


@pytest.mark.parametrize("has_earlier", [True, False])
@pytest.mark.parametrize("moving", ["out", "staging", ""], ids=["aside", "in", "any"])
def test_a_move_that_fails_half_way_leaves_a_whole_output_and_says_where(tmp_path, monkeypatch, has_earlier, moving):
    out = LocalPath(str(tmp_path / "out"))
    if has_earlier:
        produce(out, "old")
    elif moving == "out":
        os.mkdir(out.path)
    failing_half_way(
        monkeypatch, lambda source, _: re.match(rf"(\.out\.cooc-)?{moving}", source.name) and source.entries()
    )
    if not has_earlier and moving == "out":
        produce(out, "new")
        assert label_of(out) == "new"
        return
    with pytest.raises(CoocError, match="could not be moved") as refusal:
        produce(out, "new")
    monkeypatch.undo()
    notices = []
    with pytest.raises(CoocError) if not (has_earlier and moving == "staging") else monkeypatch.context():
        assert label_of(out, notices) == "old"
    assert notices
    assert not any("delete" in notice for notice in notices)
    shutil.copytree(re.search(r"It is whole in (\S+):", str(refusal.value))[1], tmp_path / "rescued")
    assert label_of(LocalPath(str(tmp_path / "rescued"))) == "new"


def test_a_mount_point_is_used(tmp_path):
    for name in ("volume/lost+found", "out"):
        (tmp_path / name).mkdir(parents=True)
    if subprocess.run(["mount", "--bind", tmp_path / "volume", tmp_path / "out"], capture_output=True).returncode:
        pytest.skip("this user may not mount")
    try:
        out = LocalPath(str(tmp_path / "out"))
        produce(out, "first", overwrite=False)
        produce(out, "second")
        assert (label_of(out), pq.read_table(tmp_path / "out/table").num_rows) == ("second", 1)
    finally:
        subprocess.run(["umount", tmp_path / "out"], check=True)


@pytest.fixture
def in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(LocalPath, "can_be_swapped", lambda _: False)
    monkeypatch.setattr(LocalPath, "rename", lambda *_: pytest.fail("nothing is renamed in place"))
    return LocalPath(str(tmp_path / "out"))


def files_in(out):
    return sorted(path.name.partition("-")[0] for path in Path(out.path).rglob("*") if path.is_file())


def test_in_place_a_death_at_any_point_leaves_a_whole_output(tmp_path, in_place):
    labels = []
    for number in count():
        out = LocalPath(str(tmp_path / str(number)))
        produce(out, "old")
        process = multiprocessing.get_context("fork").Process(target=die_before_change, args=(number, out.path))
        process.start()
        process.join()
        labels.append(label_of(out))
        produce(out, "rerun")
        assert (label_of(out), [name for name in files_in(out) if name[0] != "."]) == (
            "rerun",
            ["manifest.json", "part"],
        )
        if process.exitcode == 0:
            break
    assert labels == ["old"] * labels.count("old") + ["new"] * labels.count("new")
    assert min(labels.count("old"), labels.count("new")) > 1


@pytest.mark.parametrize(("overwrite", "message"), [(True, "gave way"), (False, "already exists")])
def test_in_place_the_first_of_two_runs_to_finish_wins(in_place, overwrite, message):
    with pytest.raises(CoocError, match=message), Output(in_place, "counts", overwrite, [], print).draft() as draft:
        fill(draft, "slow")
        produce(in_place, "quick", overwrite)
    assert (label_of(in_place), files_in(in_place)) == ("quick", ["manifest.json", "part"])


def test_in_place_a_failed_run_takes_its_files_away(in_place):
    produce(in_place, "old")
    with pytest.raises(KeyboardInterrupt), Output(in_place, "counts", True, [], print).draft() as draft:
        fill(draft, "new")
        raise KeyboardInterrupt
    assert (label_of(in_place), files_in(in_place)) == ("old", ["manifest.json", "part"])
