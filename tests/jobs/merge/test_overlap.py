"""Text is never added twice in silence, whatever its files are called."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.harness import ROOT, manifest, rows, write

ALL = "--all-pairs --min-count 1 --spans 2".split()


def documents(seed, number):
    rng = random.Random(seed)
    return [" ".join(f"w{rng.randrange(40)}" for _ in range(rng.randint(6, 14))) for _ in range(number)]


def counted(cooc, name, texts, *options):
    cooc("count", write(f"{name}.txt", "\n".join(texts)), *ALL, *options, "--out", name)
    return name


DAY = documents(1, 300)


@pytest.mark.parametrize(
    "again",
    [DAY[::-1], DAY[:40], DAY + documents(2, 6000), DAY[150:] + documents(3, 150), [text.upper() for text in DAY]],
    ids=["renamed", "a part", "grown", "half", "in capitals"],
)
def test_the_same_text_is_noticed(cooc, again):
    parts = counted(cooc, "old", DAY), counted(cooc, "new", again)
    message = cooc.refuses("merge", *parts, "--out", "total")
    assert all(words in message for words in ("has too", "--allow-overlap"))
    cooc("merge", *parts, "--out", "total", "--allow-overlap")
    assert manifest("total")["totals"]["documents"] == len(DAY) + len(again)


def test_it_is_noticed_in_other_files_of_another_format(cooc):
    for number in range(7):
        pq.write_table(pa.table({"text": DAY[number::7]}), write(f"cut/{number}.parquet", ""))
    cooc("count", "cut", *ALL, "--partitions", 3, "--out", "new")
    assert "About 100% of a count" in cooc.refuses("merge", counted(cooc, "old", DAY), "new", "--out", "total")
    assert rows("new/document_sample") == rows("old/document_sample")


@pytest.mark.parametrize(
    "other", [DAY[:3] + documents(4, 297), DAY[:2] + documents(4, 8), DAY[:1] * 99 + documents(4, 99)]
)
def test_a_few_common_documents_stop_nothing(cooc, other):
    assert "warning" not in cooc("merge", counted(cooc, "old", DAY), counted(cooc, "new", other), "--out", "total").err


def test_one_day_is_noticed_in_a_year_that_was_counted_at_once(cooc):
    year = documents(5, 365 * 300)
    counted(cooc, "year", year)
    assert len(rows("year/document_sample")) < len(year) / 3
    assert "has too" in cooc.refuses("merge", "year", counted(cooc, "day", year[6000:6300]), "--out", "total")
    cooc("merge", "year", counted(cooc, "next", year[:3] + DAY), "--out", "total")
    assert "has too" in cooc.refuses("merge", "total", "day", "--out", "again")


def test_one_day_is_noticed_in_a_total_of_many_and_under_another_date(cooc, monkeypatch):
    monkeypatch.setattr("cooc.jobs.merge.origins.SAMPLE_SIZE", 100)
    monkeypatch.setattr("cooc.jobs.merge.origins._SMALLEST_SAMPLE", 30)
    days = [counted(cooc, f"day{day}", documents(day, 300), "--group-by", "file") for day in range(1, 13)]
    cooc("merge", *days, "--out", "total")
    assert len(rows("total/document_sample")) == 12 * 30
    counted(cooc, "again", DAY, "--group-by", "file")
    for replacing in ([], ["--replace", "file"]):
        assert "has too" in cooc.refuses("merge", "total", "again", *replacing, "--out", "more")
    cooc("merge", "total", "again", "--where", "file!=day1.txt", "--out", "more")


def test_two_months_that_share_a_day_are_refused_but_days_of_one_file_merge(cooc):
    records = [{"text": text, "day": day} for day in range(1, 60) for text in documents(day, 25)]
    write("all.jsonl", "\n".join(map(json.dumps, records)))
    for name, days in (("first", "..30"), ("second", "30.."), ("rest", "31..")):
        cooc("count", "all.jsonl", *ALL, "--group-by", "day", "--where", f"day={days}", "--out", name)
    assert "of a group of" in cooc.refuses("merge", "first", "second", "--out", "total")
    cooc("merge", "first", "rest", "--out", "total")
    assert manifest("total")["totals"]["documents"] == len(records)


def test_a_file_that_is_written_anew_each_day_merges(cooc):
    for name, text in (("monday", "green tea"), ("tuesday", "cold milk")):
        cooc("count", write("today.txt", text), *ALL, "--out", name)
    cooc("merge", "monday", "tuesday", "--out", "total")
    assert manifest("total")["totals"]["tokens"] == 4


def test_real_baskets_of_different_days_merge(cooc, data):
    baskets = (data / "baskets/groceries.csv").read_text().splitlines()
    for name, own in (("month", baskets[330:]), ("day", baskets[:330]), ("again", baskets[330:660])):
        cooc("count", write(f"{name}.csv", "\n".join(own)), "--format=baskets", *ALL[:3], "--out", name)
    cooc("merge", "month", "day", "--out", "total")
    assert "has too" in cooc.refuses("merge", "total", "again", "--out", "more")


def test_counts_without_a_sample_say_so(cooc):
    assert "has no sample" not in cooc("merge", ROOT / "tests/fixtures/format-2/all-pairs", "--out", "total").err
    settings = manifest("total")["settings"]
    spans, window = ",".join(map(str, settings["spans"])), settings["sentence_window"]
    day = ("count", write("day.txt", "green tea\n"), *ALL[:3], "--spans", spans, "--sentence-window", window)
    cooc(*day, "--tokenizer", "letters", "--out", "day")
    assert "has no sample" in cooc("merge", ROOT / "tests/fixtures/format-2/all-pairs", "day", "--out", "sum").err
    assert "the same count" in cooc.refuses("merge", "sum", "total", "--out", "more")
