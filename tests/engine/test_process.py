"""The engine for one machine: its shuffle, its temporary files, and the callers that it must suit."""

import os
import sys
from contextlib import closing

import pytest

from cooc.engine.blocks import Block
from cooc.engine.process.engine import ProcessEngine
from cooc.engine.progress import Notes, RunningTask, task_number
from cooc.errors import CoocError
from tests.harness import WITHOUT_JAVA, run, write


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def engine(scratch):
    with closing(ProcessEngine(cores=2)) as started:
        yield started


def test_a_bucket_reaches_one_task_and_kept_blocks_are_made_once(engine, scratch):
    def send(values):
        (value,) = values
        yield Block("run", 0, (os.getpid(), os.urandom(8)))
        yield from (Block("number", bucket, value * bucket) for bucket in range(5))

    def gather(numbers):
        yield Block("gathered", 0, (task_number(), sorted(numbers)))

    with engine.distribute([1, 10]).send(send).persisted() as blocks:
        gathered = blocks.of_kind("number").shuffle(3).send(gather).collect()
        runs = blocks.of_kind("run").collect()
        assert runs == blocks.of_kind("run").collect()
    assert gathered == [(0, [0, 0, 3, 30]), (1, [1, 4, 10, 40]), (2, [2, 20])]
    assert os.getpid() not in dict(runs)
    assert not [path for path in scratch.rglob("*") if path.is_file()]


def test_a_single_task_starts_no_worker(engine):
    assert engine.distribute([1]).send(lambda _: [Block("pid", 0, os.getpid())]).collect() == [os.getpid()]


def test_a_single_task_goes_to_workers_that_are_running(engine):
    def process_ids(tasks):
        return engine.distribute(range(tasks)).send(lambda _: [Block("id", 0, os.getpid())]).collect()

    assert os.getpid() not in process_ids(2) + process_ids(1)


def test_a_tasks_latest_share_takes_the_place_of_the_earlier(tmp_path):
    notes = Notes(str(tmp_path))
    for share in (1 / 3, 0.5):
        RunningTask(7, 0, notes).note_share(share)
    RunningTask(7, 1, notes).note_share(1)
    assert notes.tasks_done(7) == 1.5


def test_a_workers_mistake_keeps_its_message(engine, scratch):
    def refuse(_):
        raise CoocError("Line 3 is wrong.")

    with pytest.raises(CoocError, match=r"^Line 3 is wrong\.$"):
        engine.distribute([1, 2]).send(refuse).collect()
    engine.close()
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("start_method", ["fork", "spawn"])  # macOS spawns
def test_a_script_needs_no_main_guard_no_java_and_no_pyspark(tmp_path, start_method):
    script = f"""
import multiprocessing, sys
import cooc

multiprocessing.set_start_method({start_method!r})
print("started")
texts = ["Green tea is hot.", "Hot tea, cold milk."] * 2
counts = cooc.count(texts, all_pairs=True, min_count=1, spans=[10], partitions=4, cores=2)
print(counts.pair("tea", "hot")["f_xy"], "pyspark" in sys.modules)
"""
    (tmp_path / "temporary").mkdir()
    env = WITHOUT_JAVA | {"TMPDIR": str(tmp_path / "temporary")}
    outcome = run(sys.executable, write(tmp_path / "script.py", script), cwd=tmp_path, env=env)
    assert (outcome.code, outcome.out) == (0, "started\n4 False\n"), outcome.err
    assert [line for line in outcome.err.splitlines() if not line.startswith("Compiling")] == []
    assert not list((tmp_path / "temporary").iterdir())


def test_the_driver_of_a_job_need_not_load_the_compiler(tmp_path):
    script = "import sys, cooc.jobs.count.passes, cooc.jobs.score.counted, cooc.jobs.merge.pairs; "
    script += "print('numba' in sys.modules)"
    assert run(sys.executable, "-c", script, cwd=tmp_path).out == "False\n"
