"""Commits that cannot go the usual way: a move that fails half-way, a mount point, and a store that cannot rename."""

import errno
import multiprocessing
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from unittest import mock

import pyarrow.parquet as pq
import pytest

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.output import Output, open_output
from tests.harness import ROOT
from tests.store.test_output import fill, label_of, produce, produce_until_death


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
        process = multiprocessing.get_context("fork").Process(target=produce_until_death, args=(number, out.path))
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


@pytest.mark.parametrize("has_earlier", [True, False])
def test_in_place_a_failed_manifest_puts_loose_files_back(in_place, has_earlier):
    def write_with_notes(label):
        with Output(in_place, "counts", True, [], print).draft() as draft:
            draft.files["notes.csv"] = label.encode()
            fill(draft, label)

    if has_earlier:
        write_with_notes("old")
    with mock.patch("cooc.store.in_place.write_manifest", side_effect=OSError), pytest.raises(OSError):
        write_with_notes("longer")
    assert label_of(in_place) == "old" if has_earlier else not files_in(in_place)
    write_with_notes("again")
    assert label_of(in_place) == "again"


def test_in_place_nothing_above_the_output_is_looked_at(in_place, monkeypatch):
    """Credentials for an object store often cover one prefix alone."""
    usual = LocalPath.stat

    def stat(location):
        if not location.path.startswith(in_place.path):
            raise PermissionError(errno.EACCES, "Access denied", location.path)
        return usual(location)

    monkeypatch.setattr(LocalPath, "stat", stat)
    produce(in_place, "first")
    produce(in_place, "second")
    assert label_of(in_place) == "second"


def test_in_place_a_stray_file_costs_no_finished_output(in_place):
    produce(in_place, "old")
    with Output(in_place, "counts", True, [], print).draft() as draft:
        fill(draft, "new")
        (in_place / "notes.txt").write_bytes(b"mine")
    assert (label_of(in_place), files_in(in_place)) == ("new", ["manifest.json", "notes.txt", "part"])


def test_in_place_a_run_that_has_lost_leaves_a_later_one_alone(in_place):
    with ExitStack() as later:  # noqa: SIM117 (the later run outlives the block that fails)
        with pytest.raises(CoocError, match="gave way"), Output(in_place, "counts", True, [], print).draft() as draft:
            fill(draft, "slow")
            produce(in_place, "quick")
            fill(later.enter_context(Output(in_place, "counts", True, [], print).draft()), "later")
    assert label_of(in_place) == "later"


def test_in_place_an_output_of_format_1_opens_while_it_is_replaced(in_place):
    found = (path for path in sorted((ROOT / "tests/fixtures/format-1").rglob("words")) if path.is_dir())
    shutil.copytree(next(path.parent for path in found if (path.parent / "span_pairs").exists()), in_place.path)
    words = open_output(in_place, "counts", print).read("words")
    with pytest.raises(KeyboardInterrupt), Output(in_place, "counts", True, [], print).draft() as draft:
        draft.write_table("words", words.slice(1))
        assert open_output(in_place, "counts", print).read("words") == words
        raise KeyboardInterrupt
