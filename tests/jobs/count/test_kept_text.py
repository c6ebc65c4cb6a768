"""The text that a count keeps: on each engine, through a merge, and when its files are damaged."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tests import reference
from tests.harness import divide_finely, manifest, rows, write
from tests.jobs.days import write_day
from tests.store.test_damage import flip

COUNTING = "--all-pairs --min-count 1 --positions 2 --group-by dt --keep-text".split()


def tokens_in(cooc, counts, *options):
    """Every token that a query finds, by way of the index, with its file and its document."""
    lines = cooc.json("lines", counts, "--query", '".+"', "--all", *options)
    return [(Path(line["source"]).parent.name, line["document"], line["node"]) for line in lines]


def tokens_of(days):
    return [
        (f"dt={day}", number, word)
        for day in sorted(days)
        for number, tokens in enumerate(reference.pieces_of(days[day]), 1)
        for word in tokens
    ]


def test_text_is_kept_only_on_request(cooc):
    cooc("count", write("c.txt", "A secret recipe."), "--all-pairs", "--out", "counts")
    assert not list(Path("counts").glob("text_*"))


def test_each_engine_keeps_all_the_text_and_merges_it(cooc_on_each_engine, monkeypatch):
    cooc = cooc_on_each_engine
    divide_finely(monkeypatch, task_cost=30_000)
    days = {f"2026-12-0{day}": reference.random_corpus(day, documents=9) for day in (1, 2, 3)}
    first, second, third = (write_day(day, documents) for day, documents in days.items())
    cooc("count", first, second, *COUNTING, "--partitions", 5, "--out", "two")
    cooc("count", third, *COUNTING, "--out", "third")
    cooc("merge", "two", "third", "--out", "all")
    assert tokens_in(cooc, "all") == tokens_of(days)
    assert tokens_in(cooc, "all", "--where", "dt=2026-12-03") == tokens_of({"2026-12-03": days["2026-12-03"]})
    texts = sorted((row["source"], row["document"], row["text"].strip()) for row in rows("all/text_content"))
    assert [text for *_, text in texts] == reference.as_lines(
        [one for day in days.values() for one in day]
    ).splitlines()


def test_the_text_of_a_dropped_or_replaced_group_is_gone(cooc):
    days = {f"2026-12-0{day}": [[[f"secret{day}", "w0"]], *reference.random_corpus(day, 4)] for day in (1, 2, 3)}
    for day, documents in days.items():
        write_day(day, documents)
    cooc("count", "corpus", *COUNTING, "--partitions", 1, "--out", "total")
    days["2026-12-02"] = reference.random_corpus(9, documents=3)
    cooc("count", write_day("2026-12-02", days["2026-12-02"], "new"), *COUNTING, "--out", "day")
    cooc("merge", "total", "day", "--replace", "dt", "--where", "dt=2026-12-02..", "--out", "total", "--overwrite")
    del days["2026-12-01"]
    assert tokens_in(cooc, "total") == tokens_of(days)
    stored = str([rows(table) for table in Path("total").glob("text_*")])
    assert [f"secret{day}" in stored for day in (1, 2, 3)] == [False, False, True]


def test_a_merge_refuses_parts_of_which_only_some_have_text(cooc):
    for day, options in ((1, COUNTING), (2, COUNTING[:-1])):
        cooc("count", write_day(f"2026-12-0{day}", reference.random_corpus(day, 3)), *options, "--out", day)
    assert "--keep-text" in cooc.refuses("merge", 1, 2, "--out", "total")


def test_documents_keep_their_numbers_when_others_are_left_out(cooc):
    texts = ["hot tea", "", "hot tea", "—", "other tea", "green tea"]
    records = ({"text": text, "id": f"n{at}", "kind": text[:1]} for at, text in enumerate(texts, 1))
    write("c.jsonl", "\n".join(map(json.dumps, records)))
    cooc("count", "c.jsonl", "--all-pairs", "--keep-text", "--deduplicate", "--where", "kind!=o", "--out", "counts")
    found = cooc.json("lines", "counts", "--word", "tea")
    assert [(line["document"], line["name"]) for line in found] == [(1, "n1"), (6, "n6")]
    assert manifest("counts")["totals"]["documents"] == len(rows("counts/text_documents")) == 2


def test_a_count_of_nothing_has_text_that_merges(cooc):
    cooc("count", write_day("2026-12-01", []), *COUNTING, "--allow-empty", "--out", "none")
    days = {"2026-12-02": reference.random_corpus(2, documents=2)}
    cooc("count", write_day("2026-12-02", days["2026-12-02"]), *COUNTING, "--out", "some")
    cooc("merge", "none", "some", "--out", "total")
    assert tokens_in(cooc, "total") == tokens_of(days)


def test_a_dataframes_text_is_kept(spark):
    import cooc as api

    frame = spark.createDataFrame([("Hot tea.", "a"), ("No tea, no milk.", "b")], "text string, id string")
    lines = api.count(frame, all_pairs=True, keep_text=True).lines("tea")
    assert sorted(zip(lines.name, lines.right, strict=True)) == [("a", "."), ("b", ", no milk.")]
    assert len(set(zip(lines.source, lines.document, strict=True))) == 2


@pytest.mark.parametrize("table", ["text_documents", "text_content", "text_index"])
def test_damaged_text_gives_the_same_lines_or_names_the_file(cooc, table):
    cooc("count", write_day("2026-12-01", reference.random_corpus(1, 5)), *COUNTING, "--out", "sound")
    question = ("lines", "counts", "--query", "w0 *", "--sort", "left", "--context", "sentence", "--all")
    shutil.copytree("sound", "counts")
    right, rng, refusals = cooc(*question).out, random.Random(table), 0
    for _ in range(15):
        shutil.copytree("sound", "counts", dirs_exist_ok=True)
        (part,) = Path("counts", table).glob("*.parquet")
        flip(part, rng)
        outcome = cooc.attempt(*question)
        assert (outcome.code, outcome.out) == (0, right) or (outcome.code == 2 and str(part) in outcome.err)
        refusals += outcome.code == 2
    assert refusals
