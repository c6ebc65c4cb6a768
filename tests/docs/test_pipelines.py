"""The daily job of the manual runs as it stands, and twice."""

import json
import os
from pathlib import Path

import duckdb

from tests.docs.manual import blocks, daily_jobs
from tests.harness import ROOT, manifest, rows

DAYS = {"2026-12-21": "trade", "2026-12-28": "peace"}


def test_the_daily_job_runs_twice_and_answers_the_analyst(cooc, cooc_on_spark, spark):
    records = [(f"war and {word} in town{n}", day) for day, word in DAYS.items() for n in range(60)]
    news = spark.createDataFrame(records + records[:9], "text string, dt string").coalesce(1)
    news.write.partitionBy("dt").saveAsTable("news", path=os.path.abspath("news"), mode="overwrite")
    try:
        cooc_on_spark(*daily_jobs(day="2026-12-21")[0])
        cooc("merge", "cooc/days/2026-12-21", "--out", "cooc/total")
        counting, *later_jobs = daily_jobs(day="2026-12-28", week_ago="2026-12-21")
        for is_retry in (False, True):
            assert json.loads(cooc_on_spark(*counting).out)["reused"] == is_retry
            assert [cooc(*job).out.startswith("Skipped") for job in later_jobs] == [is_retry] * 3
    finally:
        spark.sql("DROP TABLE news")

    assert manifest("cooc/total")["totals"]["documents"] == 120
    (query,) = (text for language, text, _ in blocks(ROOT / "docs/pipelines.md") if language == "sql")
    assert [row[:3] for row in duckdb.sql(query).fetchall()] == [("peace", 60, 0)]
    of_war = [row for row in rows(Path("cooc/scores/scores")) if row["x"] == "war" and row["y"] in DAYS.values()]
    assert sorted((row["dt:week"], row["y"]) for row in of_war) == list(DAYS.items())
