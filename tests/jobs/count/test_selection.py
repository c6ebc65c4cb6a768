"""Which documents are counted: `where`, `deduplicate`, a table, a day without text, and a retry."""

import json
import os
import random
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import cooc as api
from tests import reference
from tests.harness import keyed, manifest, rows, write
from tests.jobs.days import COUNTING, expected_tables, stored_days, stored_tables, write_day

DAYS = {f"2026-12-0{number}": reference.random_corpus(number, documents=5, words=9) for number in (1, 2, 3)}


def write_days():
    for day, documents in DAYS.items():
        write_day(day, documents)


def test_a_partition_that_cannot_match_is_not_opened(cooc):
    write_days()
    write("corpus/dt=2026-11-30/damaged.parquet", "PAR1 and no more")
    cooc("count", "corpus", *COUNTING, "--where", "dt:month=2026-12", "--where", "dt!=2026-12-02", "--out", "counts")
    assert stored_days("counts") == {day: expected_tables(DAYS[day]) for day in ("2026-12-01", "2026-12-03")}
    message = cooc.refuses("count", "corpus", *COUNTING, "--where", "dt=2027..", "--out", "none")
    assert all(part in message for part in ("No document has dt=2027..", "dt has 2026-11-30, 2026", "--allow-empty"))


@pytest.mark.parametrize("job", ["phrases --min-count 1", "coherence --topics topics.txt"])
def test_every_job_that_reads_text_chooses_and_retries(cooc, job):
    write("topics.txt", "green tea\n")
    records = [("Green tea.", "en"), ("Green tea.", "en"), ("Hot green tea.", "en"), ("Thé vert chaud.", "fr")]
    write("c.jsonl", "\n".join(json.dumps({"text": text, "lang": lang}) for text, lang in records))
    command = (*job.split(), "c.jsonl", "--deduplicate", "--out", "out", "--reuse", "--json", "--where")
    first, again, other = (json.loads(cooc(*command, f"lang={lang}").out) for lang in ("en", "en", "fr"))
    assert [(one["totals"]["tokens"], one["reused"]) for one in (first, again, other)] == [
        (5, False),
        (5, True),
        (3, False),
    ]
    assert "No document has the field 'lnag'" in cooc.refuses(*command, "lnag=en")


@pytest.mark.parametrize("partitions", [1, 3])
def test_of_exact_copies_the_one_in_the_first_group_is_counted(cooc, monkeypatch, partitions):
    monkeypatch.setattr("cooc.scan.duplicates._FIRST_WEEDING_BYTES", 200)
    monkeypatch.setattr("cooc.scan.duplicates._SENT_BYTES_PER_TASK", 100)
    rng = random.Random(partitions)
    texts = reference.random_corpus(7, documents=12, words=9)
    copies = {day: rng.choices(texts, k=15) for day in DAYS}
    for day, documents in copies.items():
        write_day(day, documents)
    cooc("count", "corpus", *COUNTING, "--deduplicate", "--partitions", partitions, "--out", "counts")
    first_days = [(next((day for day in DAYS if text in copies[day]), None), text) for text in texts]
    kept = {day: [text for own, text in first_days if own == day] for day in DAYS}
    assert stored_days("counts") == {day: expected_tables(own) for day, own in kept.items() if own}
    assert manifest("counts")["skipped"] == {"duplicate_documents": 45 - sum(map(len, kept.values()))}


def test_only_exact_copies_are_left_out():
    counts = api.count(["Tea.", "tea.", "Tea.", "Tea. ", "", ""], all_pairs=True, deduplicate=True)
    assert (counts.totals["tokens"], counts.manifest["skipped"]) == (
        3,
        {"duplicate_documents": 1, "empty_documents": 2},
    )


@pytest.mark.parametrize("day", ["no folder", "no file", "no token", "no match"])
def test_an_empty_day_is_counted_on_request_and_merges(cooc, day):
    write_days()
    text = ["corpus", "--where", "dt=2026-12-25"] if day == "no match" else ["corpus/dt=2026-12-25"]
    if day in ("no file", "no token"):
        write("corpus/dt=2026-12-25/" + ("_SUCCESS" if day == "no file" else "a.jsonl"), '{"text": "?"}')
    cooc.refuses("count", *text, *COUNTING, "--out", "empty")
    assert "from no text" in cooc("count", *text, *COUNTING, "--allow-empty", "--out", "empty").out
    assert (manifest("empty")["totals"]["tokens"], rows("empty/position_pairs"), rows("empty/groups")) == (0, [], [])
    cooc("count", "corpus/dt=2026-12-01", *COUNTING, "--out", "day")
    cooc("merge", "empty", "day", "--out", "total")
    assert stored_tables("total") == expected_tables(DAYS["2026-12-01"])
    assert "does not exist" in cooc.refuses("count", "corpsu", *COUNTING, "--allow-empty", "--out", "slip")


def test_a_slip_or_an_unfinished_day_is_no_empty_day(cooc):
    write_days()
    counting = ("count", "corpus", *COUNTING, "--allow-empty", "--out", "counts", "--where")
    for condition in ("dt=", "dt={{ ds }}"):
        assert "No document has" in cooc.refuses(*counting, condition)
    assert "2020-06-30" in cooc.refuses(*counting, "dt=12/01/2026")
    write("corpus/dt=2026-12-04/_temporary/0/part.jsonl", '{"text": "tea"}')
    assert "a job is writing there" in cooc.refuses(*counting, "dt=2026-12-04")
    write("corpus/dt=2026-12-03/late.jsonl", '{"text": "tea", "dt": "2026-12-02"}')
    assert "has a record with dt=2026-12-02" in cooc.refuses(*counting, "dt=2026-12-03")
    cooc(*counting, "dt=12/01/2026", "--date-format", "%m/%d/%Y")
    assert list(stored_days("counts")) == ["2026-12-01"]


def test_empty_counts_are_scored_and_refuse_questions(cooc):
    cooc("count", write("empty.txt", ""), *COUNTING[:-1], "file", "--allow-empty", "--out", "empty")
    for number, scoring in enumerate(["", "--window 2 --per file", "--top-k 3 --by dice"]):
        cooc("score", "empty", *scoring.split(), "--out", number)
        assert rows(f"{number}/scores") == []
    for question in (
        "top tea",
        "pair tea milk",
        "similar tea",
        "trend tea --per file",
        "export --measure pmi --out out",
    ):
        command, *rest = question.split()
        assert "holds no text" in cooc.refuses(command, "empty", *rest)


def test_a_retry_reuses_only_what_is_up_to_date(cooc):
    write_days()

    def is_reused(*options):
        return "Skipped counts" in cooc("count", "corpus", *COUNTING, "--reuse", "--out", "counts", *options).out

    assert [is_reused(), is_reused("--partitions", 2), is_reused("--keep-case"), is_reused()] == [0, 1, 0, 0]
    write_day("2026-12-02", DAYS["2026-12-01"])
    assert [is_reused(), is_reused()] == [False, True]
    os.remove(next(Path("counts/words").iterdir()))
    assert [is_reused(), is_reused()] == [False, True]
    write("mine/notes.txt", "mine")
    assert "cooc did not write it" in cooc.refuses("count", "corpus", *COUNTING, "--reuse", "--out", "mine")


def test_a_frame_is_chosen_from_and_reused(cooc_on_each_engine):
    meta = [{"source": {"lang": "en"}}, {"source": {"lang": "fr"}}, None]
    frame = pd.DataFrame(
        {"text": ["green tea", "thé vert", "milk"], "Meta": meta, "at": pd.to_datetime(["2021-01-31"] * 3)}
    )

    def counted(texts):
        choice = {"where": {"meta.source.lang": "en"}, "group_by": "at:month"}
        return api.count(texts, "counts", all_pairs=True, reuse=True, **choice).manifest["id"]

    assert counted(frame) == counted(frame.copy())
    assert (list(keyed("counts/words", 1)), rows("counts/groups")[0]["at:month"]) == (["green", "tea"], "2021-01")
    assert counted(frame) != counted(frame.replace("green tea", "black tea"))


def test_a_table_of_the_catalog(cooc_on_spark, spark):
    cooc = cooc_on_spark
    records = [(reference.as_lines([text]), date.fromisoformat(day)) for day in DAYS for text in DAYS[day]]
    news = spark.createDataFrame(records, "text string, dt date").coalesce(1)
    news.write.partitionBy("dt").saveAsTable("news", path=os.path.abspath("news"), mode="overwrite")
    try:
        for file in Path("news/dt=2026-12-01").glob("*.parquet"):
            file.write_bytes(bytes(file.stat().st_size))  # so that opening it would fail
        command = ("count", "--table", "news", *COUNTING, "--where", "dt=2026-12-02..", "--reuse", "--out", "counts")
        cooc(*command)
        assert stored_days("counts") == {day: expected_tables(DAYS[day]) for day in ("2026-12-02", "2026-12-03")}
        assert "Skipped counts" in cooc(*command).out
        spark.sql("INSERT INTO news VALUES ('late words', DATE '2026-12-03')")
        cooc(*command)
        assert keyed("counts/words", 1)["late"][0] == 1
        assert "cannot read the table olds" in cooc.refuses("count", "--table", "olds", "--all-pairs", "--out", "o")
        assert "Only Spark" in cooc.refuses(*command, "--engine", "process")
        assert "either" in cooc.refuses(*command, "news")
    finally:
        spark.sql("DROP TABLE news")
