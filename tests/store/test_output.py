import json
import multiprocessing
import os
import shutil
import stat
import sys
from contextlib import nullcontext
from itertools import count
from unittest import mock

import pyarrow as pa
import pytest

from cooc.engine.runtime import Runtime
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.output import Output, open_output
from tests.harness import ROOT, manifest, write

CONTENT = {key: manifest(ROOT / "tests/fixtures/format-1/words")[key] for key in ("totals", "settings", "paired_words")}
CONTENT |= {"skipped": {}, "repaired": {}, "inputs": []}


def fill(draft, label):
    draft.write_table("table", pa.table({"label": [label]}))
    draft.finish(CONTENT | {"label": label})


def produce(folder, label, overwrite=True, inputs=()):
    with Output(folder, "counts", overwrite, inputs, lambda _: None).draft() as draft:
        fill(draft, label)


def label_of(folder, notices=None):
    stored = open_output(folder, "counts", ([] if notices is None else notices).append)
    assert stored.read("table")["label"].to_pylist() == [stored.manifest["label"]]
    return stored.manifest["label"]


@pytest.fixture(params=["local", pytest.param("viewfs", marks=pytest.mark.spark)])
def out(request, tmp_path):
    if request.param == "local":
        return LocalPath(str(tmp_path / "deep" / "out"))
    return Runtime(EngineSettings(), request.getfixturevalue("spark")).locate(
        f"viewfs://test/mount/{tmp_path.name}/deep/out"
    )


def test_a_failed_run_leaves_nothing_and_spares_the_earlier_output(out):
    def fail():
        with Output(out, "counts", True, [], print).draft() as draft:
            fill(draft, "new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert not out.parent.exists()
    produce(out, "old")
    with pytest.raises(KeyboardInterrupt):
        fail()
    assert (label_of(out), [entry.location.name for entry in out.parent.entries()]) == ("old", ["out"])


@pytest.mark.parametrize(("overwrite", "winner"), [(True, "slow"), (False, "quick")])
def test_two_runs_aimed_at_one_output_do_not_mix(out, overwrite, winner):
    expectation = nullcontext() if overwrite else pytest.raises(CoocError, match="already exists")
    with expectation, Output(out, "counts", overwrite, [], print).draft() as draft:
        fill(draft, "slow")
        produce(out, "quick", overwrite)
    assert (label_of(out), len(out.parent.entries()), len(out.entries())) == (winner, 1, 2)


def test_only_what_cooc_wrote_is_replaced(out):
    (out / "manifest.json").write_bytes(b'{"format_version": 1}')
    with pytest.raises(CoocError, match="cooc did not write it"):
        produce(out, "new")
    out.delete()
    produce(out, "old")
    with pytest.raises(CoocError, match="Pass `overwrite=True`"):
        produce(out, "new", overwrite=False)
    with pytest.raises(CoocError, match="holds counts, not scores"):
        Output(out, "scores", True, [], print)
    (out / "notes.txt").write_bytes(b"mine")
    with pytest.raises(CoocError, match=r"also holds notes\.txt"):
        produce(out, "new")


def test_a_file_added_during_the_run_costs_neither_it_nor_the_work(out):
    produce(out, "old")
    with pytest.raises(CoocError, match="is kept in"), Output(out, "counts", True, [], print).draft() as draft:
        fill(draft, "new")
        (out / "table" / "notes.txt").write_bytes(b"mine")
    assert [label_of(entry.location) for entry in out.parent.entries()] == ["old", "new"]


def test_an_output_may_not_overlap_an_input(out):
    for source, relation in ((out, "is"), (out / "corpus", "holds"), (out.parent, "lies inside")):
        with pytest.raises(CoocError, match=f"{relation} the input"):
            produce(out, "new", inputs=[source])
    produce(out, "new", inputs=[out.parent / "out-of-the-way"])


def test_links_do_not_hide_an_overlap(tmp_path):
    write(tmp_path / "corpus/a.txt", "a")
    (tmp_path / "link").symlink_to(tmp_path / "corpus")
    with pytest.raises(CoocError, match="lies inside"):
        produce(LocalPath(str(tmp_path / "link/out")), "new", inputs=[LocalPath(str(tmp_path / "corpus"))])


def access_to(path):
    status = os.stat(path)
    return stat.S_IMODE(status.st_mode), status.st_gid


@pytest.mark.parametrize("mode", [0o700, 0o2750], ids=oct)
@pytest.mark.parametrize("has_earlier", [True, False])
def test_an_output_keeps_its_folders_mode_and_group_from_the_start(tmp_path, mode, has_earlier):
    out = LocalPath(str(tmp_path / "out"))
    os.mkdir(out.path)
    if has_earlier:
        produce(out, "old")
    group = 4321 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown(out.path, -1, group)
    os.chmod(out.path, mode)
    with Output(out, "counts", True, [], print).draft() as draft:
        assert access_to(draft.folder.path) == (mode, group)
        fill(draft, "new")
    assert (label_of(out), access_to(out.path)) == ("new", (mode, group))


def test_a_folder_that_is_closed_while_the_job_runs_stays_closed(tmp_path):
    out = LocalPath(str(tmp_path / "out"))
    produce(out, "old")
    with Output(out, "counts", True, [], print).draft() as draft:
        fill(draft, "new")
        os.chmod(out.path, 0o700)
    assert access_to(out.path)[0] == 0o700


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to a group that it is not in")
def test_the_rights_of_a_group_that_cannot_be_kept_go_to_no_other(tmp_path):
    out = LocalPath(str(tmp_path / "out"))
    produce(out, "old")
    os.chown(out.path, -1, 4321)
    os.chmod(out.path, 0o750)
    with mock.patch("os.chown", side_effect=PermissionError):
        produce(out, "new")
    assert access_to(out.path) == (0o700, os.getegid())


def die_before_change(number):
    changes = count()

    def audit(event, arguments):
        is_change = event in ("os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir") or (
            event == "open" and arguments[1] == "w"
        )
        if is_change and next(changes) == number:
            os._exit(9)

    sys.addaudithook(audit)


def produce_until_death(number, path):
    die_before_change(number)
    produce(LocalPath(path), "new")


def test_death_before_any_change_to_the_disk_leaves_a_whole_output(tmp_path):
    labels, notices = [], []
    for number in count():
        out = LocalPath(str(tmp_path / str(number) / "out"))
        produce(out, "old")
        process = multiprocessing.get_context("fork").Process(target=produce_until_death, args=(number, out.path))
        process.start()
        process.join()
        labels.append(label_of(out, notices))
        produce(out, "rerun")
        assert label_of(out) == "rerun"
        if process.exitcode == 0:
            break
    assert labels == ["old"] * labels.count("old") + ["new"] * labels.count("new")
    assert min(labels.count("old"), labels.count("new")) > 2
    assert any("Restored" in notice for notice in notices)
    assert any("cooc-staging" in notice for notice in notices)


def test_what_is_not_a_whole_output_of_a_known_version_is_not_read(tmp_path):
    out = LocalPath(str(tmp_path / "out"))
    produce(out, "old")
    staging = tmp_path / ".out.cooc-staging-0a"
    shutil.copytree(out.path, staging)
    with pytest.raises(CoocError, match="did not finish"):
        label_of(LocalPath(str(staging)))
    (tmp_path / "out/table/part-00000.parquet").unlink()
    with pytest.raises(CoocError, match="no longer has the files"):
        label_of(out)
    write(tmp_path / "out/manifest.json", json.dumps(manifest(tmp_path / "out") | {"format_version": 99}))
    with pytest.raises(CoocError, match=r"format_version 99.*Upgrade cooc"):
        label_of(out)
    (tmp_path / "out/manifest.json").unlink()
    with pytest.raises(CoocError, match="unfinished"):
        label_of(out)
