import json
from unittest import mock

import pytest

from cooc.cli.terminal import show_rows
from cooc.engine.failures import explain
from cooc.engine.machine import fitting_cores
from cooc.engine.spark.local import fitting_heap
from tests.corpus.samples import parquet
from tests.harness import BIN, ROOT, run, write

COUNTS = ROOT / "tests/fixtures/format-1/all-pairs"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("count nowhere --all-pairs --out o", "nowhere does not exist"),
        ("count empty --all-pairs --out o", "The corpus is empty"),
        ("count c.txt c.txt --all-pairs --out o", "twice"),
        ("count t.parquet --text-column body --all-pairs --out o", "no column 'body'. Columns found: 'id', 'text'"),
        ("count t.parquet --text-column id --all-pairs --out o", "is not text"),
        ("count c.txt --pairs bad.csv --out o", "bad.csv, line 2"),
        ("count c.txt --benchmark similarity:bad.csv --out o", "bad.csv, line 2"),
        ("count c.txt --pairs nowhere --out o", "nowhere does not exist"),
        ("count c.txt --out o", "Say what to count"),
        ("count c.txt --all-pairs --pairs bad.csv --out o", "Choose one scope"),
        ("count c.txt --pairs bad.csv --min-count 3 --out o", "--min-count needs"),
        ("count c.txt --all-pairs --spans 1 --out o", "--spans must be from 2 to 1,000"),
        ("count c.txt --all-pairs --spans 5,ten --out o", "--spans takes a whole number"),
        ("count c.txt --all-pairs --encoding klingon --out o", "--encoding klingon is unknown"),
        ("count c.txt --all-pairs --lemma --out o", "--lemma needs tagged files"),
        ("count c.txt --all-pairs --span 5 --out o", "Did you mean '--spans'"),
        ("count c.txt --all-pairs --out taken", "already exists"),
        ("count c.txt --all-pairs --out taken --overwrite", "cooc did not write it"),
        ("count c.txt --all-pairs --out c.txt --overwrite", "is the input"),
        ("count t.parquet --all-pairs --out c.txt/o", "Cannot use"),
        ("count c.txt --all-pairs", "--out"),
        ("score COUNTS --measures pmi,pnmi --out o", "Unknown measure 'pnmi'"),
        *[(f"score COUNTS --delta {delta} --out o", "--delta must be above 0") for delta in (0, 1.5, "nan")],
        ("score COUNTS --top-k 3 --out o", "--top-k and --by go together"),
        ("score COUNTS --measures svd_cosine --out o", "pass --pairs or --benchmark"),
        ("score taken --out o", "unfinished or not cooc's"),
        ("evaluate COUNTS --out o", "holds counts, not scores"),
        ("count c.txt --all-pairs --engine process --memory 1g --out o", "drop --engine process"),
        ("count hdfs://127.0.0.1:1/c --all-pairs --engine process --out o", "Only Spark reaches"),
        ("count c.txt --all-pairs --cores 0 --out o", "--cores must be at least 1"),
        ("cuont", "Did you mean 'count'"),
    ],
)
def test_a_mistake_is_refused_before_spark_starts(cooc, command, message):
    for name, content in {
        "c.txt": "a b",
        "t.parquet": parquet(),
        "bad.csv": "a,b,1\nc\n",
        "taken/x": "",
        "empty/.keep": "",
    }.items():
        write(name, content)
    assert message in cooc.refuses(*(COUNTS if part == "COUNTS" else part for part in command.split()))


@pytest.mark.parametrize("content", ["", "... !\n\n"])
def test_a_corpus_without_a_token_is_refused(cooc, content):
    assert "The corpus is empty" in cooc.refuses("count", write("c.txt", content), "--all-pairs", "--out", "new/o")


def test_measures_are_listed_with_formula_and_source(cooc):
    listed = json.loads(cooc("measures", "--format", "json").out)
    assert len(listed) == 28 + 11 + 4
    assert listed[0] == {"measure": "pmi", "formula": "ln(c/E)", "source": "Church & Hanks 1989"}


def test_inspect_shows_files_sentences_and_tokens(cooc):
    write("corpus/a.txt", "Dr. Who's here. Go!\n".encode("utf-16"))
    write("corpus/b.parquet", parquet())
    said = cooc("inspect", "corpus").out
    assert all(part in said for part in ("utf-16", "parquet", "    dr who's here\n    go\n", "tea coffee water"))


@pytest.mark.parametrize(
    ("version", "message"), [(None, "there is none"), ("1.8.0_402", "is Java 8"), ("11.0.2", "is Java 11")]
)
def test_a_missing_or_old_java_is_named(tmp_path, version, message):
    if version:
        write(tmp_path / "bin/java", f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n").chmod(0o755)
    env = {"JAVA_HOME": str(tmp_path)}
    outcome = run(
        BIN / "cooc",
        "count",
        write(tmp_path / "c.txt", "a"),
        "--all-pairs",
        "--engine=spark",
        "--out=o",
        cwd=tmp_path,
        env=env,
    )
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert "Install Java 17" in outcome.err
    assert run(BIN / "cooc", "count", "--help", cwd=tmp_path, env=env).code == 0


@pytest.mark.parametrize(("gigabytes", "processors", "cores"), [(4, 8, 1), (8, 8, 3), (16, 4, 4), (512, 64, 64)])
def test_the_heap_and_the_workers_fit_the_machine(gigabytes, processors, cores):
    assert fitting_cores(gigabytes << 30, processors) == cores
    assert 1 << 30 <= fitting_heap(gigabytes << 30, cores) <= (gigabytes - 1.5 * cores) * (1 << 30)


@pytest.mark.parametrize(
    ("failure", "setting"),
    [
        ("java.lang.OutOfMemoryError: Java heap space", "--executor-memory"),
        ("java.io.IOException: No space left on device", "spark.local.dir"),
        ("Python worker exited unexpectedly (crashed)", "memoryOverhead"),
        ("ModuleNotFoundError: No module named 'cooc'", "scripts/pack"),
    ],
)
def test_exhausted_resources_name_the_setting(failure, setting):
    assert setting in str(explain(RuntimeError(f"Job aborted: {failure}\n\tat org.apache.spark.Task.run")))


@pytest.mark.parametrize("style", ["table", "csv", "json"])
def test_words_cannot_steer_a_terminal_or_a_spreadsheet(capsys, style):
    show_rows([{"y": "=1+1\x1b[2J\x9b", "f": -1}], style)
    said = capsys.readouterr().out
    assert not {"\x1b", "\x9b"} & set(said)
    assert style != "csv" or said.splitlines()[1].startswith("'=1+1")
    assert style != "json" or json.loads(said) == [{"y": "=1+1\x1b[2J\x9b", "f": -1}]


def test_a_look_up_that_runs_out_of_memory_gets_advice_that_applies(cooc):
    with mock.patch("cooc.query.similar.vectors_of", side_effect=MemoryError):
        message = cooc.refuses("similar", COUNTS, "tea")
    assert ("--context-words" in message, "--cores" in message) == (True, False)


def test_a_flag_of_another_command_is_not_offered_in_its_own_place(cooc):
    assert "give it to cooc top" in cooc.refuses("count", "c.txt", "--all-pairs", "--window", 5, "--out", "counts")
    assert "Did you mean" not in cooc.refuses("similar", "counts", "tea", "--top-k", 5)
