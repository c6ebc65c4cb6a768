"""Running commands, and reading what they wrote as an analyst would: with pyarrow alone."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
WITHOUT_JAVA = {"PATH": str(BIN), "JAVA_HOME": "/none"}
JOBS = ["count", "score", "evaluate", "run", "merge", "compare", "phrases", "coherence"]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Cooc:
    def __init__(self, spark, capsys):
        self._spark, self._capsys = spark, capsys

    def __call__(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome

    def json(self, *arguments):
        return json.loads(self(*arguments, "--output-format" if arguments[0] == "lines" else "--format", "json").out)

    def refuses(self, *arguments):
        """Checks for exit code 2, one message and nothing written, and returns the message."""
        before = sorted(Path().rglob("*"))
        outcome = self.attempt(*arguments)
        errors = [
            line
            for line in outcome.err.splitlines()
            if not re.search(r" \.\.\.($| .*\d s$)", line) and "warning:" not in line
        ]
        assert (outcome.code, len(errors)) == (2, 1), outcome.err
        assert sorted(Path().rglob("*")) == before
        return errors[0]

    def attempt(self, *arguments):
        from cooc.cli.main import main
        from cooc.cli.terminal_runtime import TerminalRuntime

        def session(_):
            return self._spark or pytest.fail("the command asked for Spark")

        with mock.patch.object(TerminalRuntime, "_start_spark", session):
            code = main([str(argument) for argument in arguments], default_engine="spark" if self._spark else "auto")
        return Outcome(code, *self._capsys.readouterr())


def divide_finely(monkeypatch, task_cost):
    """Makes a tiny corpus take the paths of a large one: many chunks, buckets and tasks."""
    from cooc.counts import row_groups
    from cooc.jobs.count import passes
    from cooc.scan import balance, first_pass

    monkeypatch.setattr(passes, "CHUNK_TOKENS", 25)
    monkeypatch.setattr(first_pass, "_MERGE_BYTES", 100_000)
    monkeypatch.setattr(balance, "_TASK_COST", task_cost)
    monkeypatch.setattr(balance, "_SMALLEST_TASK_COST", 1)
    monkeypatch.setattr(row_groups, "_SMALLEST_TASK_ROWS", 1)


def plain_environment():
    """Without what the tests' own Spark session has put there."""
    return {
        key: value for key, value in os.environ.items() if not key.startswith(("PYSPARK", "PYTHONPATH", "SPARK_HOME"))
    }


def launch(*command, cwd, env=None, **details):
    """A process of its own, as a user would start it."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [str(part) for part in command], cwd=cwd, env=plain_environment() | (env or {}), **streams, **details
    )


def run(*command, cwd, env=None, **details):
    process = launch(*command, cwd=cwd, env=env, **details)
    out, err = process.communicate(timeout=900)
    return Outcome(process.returncode, out, err)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def manifest(folder):
    return json.loads((Path(folder) / "manifest.json").read_text())


def rows(table):
    return pq.read_table(table).to_pylist()


def keyed(table, width):
    """The table as a dict from its first `width` columns to the rest. No key may stand twice."""
    values = [tuple(row.values()) for row in rows(table)]
    result = {row[:width] if width > 1 else row[0]: row[width:] for row in values}
    assert len(result) == len(values)
    return result


def tables(folder):
    """In the shape of `reference.count`."""
    folder = Path(folder)
    return {
        "totals": manifest(folder)["totals"],
        "words": keyed(folder / "words", 1),
        "span_pairs": keyed(folder / "span_pairs", 3),
        "window_pairs": keyed(folder / "window_pairs", 2),
    }


def scores(folder):
    found = rows(Path(folder) / "scores")
    result = {(row["x"], row["y"], row["span"]): row for row in found}
    assert len(result) == len(found)
    return result


def close_to(row):
    return {
        name: pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value
        for name, value in row.items()
    }
