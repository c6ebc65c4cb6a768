"""The installed command as a process: killed, interrupted, starved, and built into a wheel."""

import contextlib
import os
import pty
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.harness import BIN, ROOT, WITHOUT_JAVA, launch, manifest, plain_environment, run, scores, write

pytestmark = pytest.mark.slow
COUNT = (BIN / "cooc", "count", "corpus.txt", "--all-pairs", "--spans=10", "--out", "out", "--overwrite", "--cores=2")
on_each_engine = pytest.mark.parametrize("engine", ["--engine=process", "--engine=spark"])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A corpus that takes a few seconds, and an earlier output to replace."""
    rng = random.Random(0)
    write(
        tmp_path / "corpus.txt",
        "".join(" ".join(f"w{rng.randrange(9000)}" for _ in range(500)) + "\n" for _ in range(4000)),
    )
    shutil.copytree(ROOT / "tests/fixtures/format-1/all-pairs", tmp_path / "out")
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    return tmp_path


def assert_nothing_is_left(folder):
    assert sorted(path.name for path in folder.iterdir()) == ["corpus.txt", "out", "temporary"]
    assert not list(folder.glob("temporary/cooc-*"))
    assert manifest(folder / "out")["format_version"] == 1


def stop_on_reaching(folder, sign, how, engine):
    """Ctrl-C goes to the whole process group, as it does in a terminal."""
    earlier = set(folder.glob(sign))
    process = launch(*COUNT, engine, cwd=folder, start_new_session=True)
    while not set(folder.glob(sign)) - earlier:
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    family = psutil.Process(process.pid).children(recursive=True)
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    _, err = process.communicate(timeout=60)
    survivors = psutil.wait_procs(family, timeout=20)[1]
    assert not [member for member in survivors if member.status() != psutil.STATUS_ZOMBIE]
    return process.returncode, err


@on_each_engine
def test_a_driver_killed_at_several_points(folder, engine):
    old = manifest(folder / "out")["id"]
    for sign in (".out.cooc-staging-*", ".out.cooc-staging-*/words/*", ".out.cooc-staging-*/.span_pairs-attempts/*"):
        stop_on_reaching(folder, sign, signal.SIGKILL, engine)
        looked_up = run(BIN / "cooc", "top", "out", "tea", cwd=folder)
        assert (looked_up.code, manifest(folder / "out")["id"]) == (0, old)
        assert ".out.cooc-staging-" in looked_up.err
    assert run(*COUNT, cwd=folder).code == 0
    assert manifest(folder / "out")["totals"]["tokens"] == 2_000_000


@pytest.mark.parametrize("sign", [".out.cooc-staging-*", ".out.cooc-staging-*/.span_pairs-attempts"])
@on_each_engine
def test_ctrl_c_stops_the_job_and_its_helpers(folder, sign, engine):
    code, err = stop_on_reaching(folder, sign, signal.SIGINT, engine)
    assert (code, err.splitlines()[-1]) == (130, "cooc: interrupted.")
    assert "Traceback" not in err
    assert_nothing_is_left(folder)


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "LokyProcess" in " ".join(child.cmdline())]


def test_ctrl_c_while_the_workers_start(folder):
    process = launch(*COUNT, cwd=folder, start_new_session=True)
    while not workers_of(process):
        assert process.poll() is None, process.communicate()
    time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False), err
    assert_nothing_is_left(folder)


def test_a_killed_worker_is_one_message_and_spares_the_earlier_output(folder):
    process = launch(*COUNT, cwd=folder)
    while not list(folder.glob("temporary/*/*/blocks-1")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    workers_of(process)[0].kill()
    _, err = process.communicate(timeout=60)
    (message,) = (line for line in err.splitlines() if not line.endswith(" ..."))
    assert (process.returncode, "lower --cores" in message) == (2, True)
    assert_nothing_is_left(folder)


@pytest.mark.parametrize("full", ["temporary", "small"])
def test_a_full_disk_is_one_message_and_spares_the_earlier_output(folder, full):
    (folder / full).mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", folder / full], capture_output=True).returncode:
        pytest.skip("this user may not mount")
    try:
        out = shutil.copytree(folder / "out", folder / "small/out") if full == "small" else folder / "out"
        outcome = run(*(out if word == "out" else word for word in COUNT), cwd=folder)
        (message,) = (line for line in outcome.err.splitlines() if not line.endswith(" ..."))
        assert (outcome.code, "The disk is full" in message) == (2, True), message
        assert run(BIN / "cooc", "top", out, "tea", cwd=folder).code == 0
        assert [*folder.glob("temporary/*"), *out.parent.glob(".out*")] == []
    finally:
        subprocess.run(["umount", folder / full], check=True)


def failure_in_the_jvm(file, *options):
    """A JVM's exceptions have a text only while it runs."""
    mount = f"--conf=spark.hadoop.fs.viewfs.mounttable.test.link./mount={file.parent.as_uri()}"
    corpus = f"viewfs://test/mount/{file.name}"
    outcome = run(BIN / "cooc", "count", corpus, "--all-pairs", mount, *options, "--out=o", cwd=file.parent)
    assert (outcome.code, "Traceback" in outcome.err) == (2, False), outcome.err
    assert list(file.parent.iterdir()) == [file]
    return outcome.err.splitlines()[-1]


@pytest.mark.parametrize(("heap", "advice"), [("300m", "Check --memory"), ("600m", "Raise --memory")])
def test_a_small_heap_names_the_setting(tmp_path, heap, advice):
    corpus = write(tmp_path / "c.jsonl", '{"text": "' + "a b " * 60_000_000 + '"}\n')
    assert advice in failure_in_the_jvm(corpus, f"--memory={heap}")


def test_a_damaged_remote_file_is_named(tmp_path):
    file = tmp_path / "bad.parquet"
    pq.write_table(pa.table({"text": [f"word {n}" for n in range(50_000)]}), file, compression="gzip")
    data = file.read_bytes()
    assert "bad.parquet" in failure_in_the_jvm(write(file, data[:1000] + bytes(1000) + data[2000:]))


def test_the_wheel_runs_outside_the_checkout_without_java(tmp_path):
    pip = (sys.executable, "-m", "pip")
    assert run(*pip, "install", "--no-deps", "--target", "site", ROOT, cwd=tmp_path).code == 0
    shutil.copytree(ROOT / "tests/fixtures/study", tmp_path / "study")
    env = WITHOUT_JAVA | {"PYTHONPATH": str(tmp_path / "site")}
    assert str(tmp_path) in run(sys.executable, "-c", "import cooc; print(cooc.__file__)", cwd=tmp_path, env=env).out
    outcome = run(tmp_path / "site/bin/cooc", "run", "study/study.toml", cwd=tmp_path, env=env)
    assert outcome.code == 0, outcome.err
    assert scores(tmp_path / "study/out/scores")["cup", "cup", 3]["f_xy"] == 2
    assert (tmp_path / "study/out/results/report.html").exists()
    assert "Turney" in run(tmp_path / "site/bin/cooc", "fetch", "esl", cwd=tmp_path, env=env).out


def test_a_script_without_a_session_gets_one_for_a_dataframe_and_ends_quietly(tmp_path):
    script = (
        "import cooc; counts = cooc.count(['Green tea is hot.', 'Hot tea, cold milk.'], all_pairs=True, min_count=1);"
        "print(cooc.score(counts, [('tea', 'hot')]).first().f_xy, counts.words.count())"
    )
    outcome = run(sys.executable, "-c", script, cwd=tmp_path)
    assert (outcome.code, outcome.out, re.sub("Compiling.*\n", "", outcome.err)) == (0, "2 6\n", "")


def test_a_killed_jvm_is_one_message_and_spares_the_earlier_output(folder):
    old, process = manifest(folder / "out")["id"], launch(*COUNT, "--engine=spark", cwd=folder)
    while not list(folder.glob(".out.cooc-staging-*/.span_pairs-attempts")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    next(child for child in psutil.Process(process.pid).children() if child.name() == "java").kill()
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err, manifest(folder / "out")["id"]) == (2, False, old), err
    assert "JVM was killed" in err.splitlines()[-1]


def test_the_explorer_ends_while_it_is_making_vectors(tmp_path):
    write(tmp_path / "corpus.txt", "green tea is hot\n" * 9)
    assert run(BIN / "cooc", "count", "corpus.txt", "--all-pairs", "--out", "counts", cwd=tmp_path).code == 0
    script = """
import numpy as np
from cooc.cli.main import main
from cooc.explorer.pages import word

def multiply_for_ever(*_):
    matrix = np.ones((1500, 1500))
    print("multiplying", flush=True)
    while True:
        matrix @ matrix

word.similar = multiply_for_ever
raise SystemExit(main(["explore", "counts", "--port", "0", "--no-browser"]))
"""
    process = launch(sys.executable, write(tmp_path / "script.py", script), cwd=tmp_path)
    try:
        address = urlsplit(re.search(r"http://\S+", process.stdout.readline())[0])
        with socket.create_connection(("127.0.0.1", address.port)) as client:
            client.sendall(f"GET /?{address.query}&word=tea HTTP/1.0\r\nHost: {address.netloc}\r\n\r\n".encode())
            assert process.stdout.readline() == "multiplying\n"
            process.terminate()
            assert process.wait(60) == 0
    finally:
        process.kill()


@on_each_engine
def test_a_terminal_gets_a_bar_with_the_time_left(folder, engine):
    write(folder / "corpus.txt", (folder / "corpus.txt").read_text() * 24)  # a short stage shows no estimate
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*COUNT, engine],
        cwd=folder,
        stdout=terminal,
        stderr=terminal,
        env=plain_environment() | {"TERM": "xterm", "COLUMNS": "120"},
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # a closed terminal ends so on Linux
        while data := os.read(screen, 1 << 16):
            shown += data
    assert process.wait() == 0
    assert re.search(rb"[1-9]\d%.*about \d+ s left", shown)
