"""Fields as people store them: dates, numbers, nested values, and names in any case."""

import json
import unicodedata
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.harness import keyed, rows, write

ALL = ("--all-pairs", "--min-count", 1, "--overwrite", "--out", "counts")
EARLY, LATE = 1577880000, 1609502400  # noon in UTC on the first of January 2020 and 2021


def write_values(values, name="at"):
    """The document with the nth value has the words `tea` and `wN`."""
    records = ({"text": f"tea w{number}", name: value} for number, value in enumerate(values))
    return write("c.jsonl", "\n".join(map(json.dumps, records)))


def chosen(cooc, corpus, *conditions, options=(), field="at"):
    """The numbers of the documents that the conditions take: in a count, in stored groups and in lines alike."""
    where = [part for condition in conditions for part in ("--where", condition)]
    cooc("count", corpus, *where, *options, *ALL)
    counted = sorted(set(keyed("counts/words", 1)) - {"tea"})
    cooc("count", corpus, "--group-by", field, *options, *ALL)
    assert sorted(row["y"] for row in cooc.json("top", "counts", "tea", *where)) == counted
    assert (
        sorted(row["right"].strip() for row in cooc.json("lines", corpus, "--word", "tea", *where, *options)) == counted
    )
    return [int(word[1:]) for word in counted]


def refusal(cooc, corpus, condition):
    cooc("count", corpus, "--group-by", "at", *ALL)
    message = cooc.refuses("top", "counts", "tea", "--where", condition)
    assert cooc.refuses("count", corpus, "--where", condition, *ALL) == message
    return message


@pytest.mark.parametrize(
    "values",
    [
        *([EARLY * units, LATE * units] for units in (1, 10**3, 10**6, 10**9)),
        [EARLY + 0.5, f"{LATE}.25"],
        [1601011200, 1609471212],  # the first could be read as an hour of the year 1601
        [20201231, "20210101"],
        ["2021-01-01T00:30:00+01:00", "2020-12-31 23:30:00.123-0100"],
        ["20201231T235959Z", "2021-01-01T00:00:00Z[UTC]"],
        ["2020/12/31", "2021-1-1T00:00:00.5Z"],
    ],
)
def test_dates_compare_as_dates(cooc, values):
    corpus = write_values(values)
    for condition in ("at=2021-01-01..", "at=2021-01", "at:year=2021", "at:day=2021-01-01", "at!=..2020-12-31"):
        assert chosen(cooc, corpus, condition) == [1], condition
    assert [row["at:year"] for row in cooc.json("trend", "counts", "tea", "--per", "at:year")] == ["2020", "2021"]


@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.timestamp("ms", "Asia/Tokyo"), pa.date32()])
def test_parquets_own_dates(cooc_on_each_engine, kind):
    moments = [datetime(2020, 12, 31, 23, tzinfo=timezone.utc) + timedelta(hours=hours) for hours in (0, 2)]
    at = pa.array([moment.date() for moment in moments] if kind == pa.date32() else moments, kind)
    pq.write_table(pa.table({"text": ["a", "b c"], "AT": at}), "c.parquet")
    cooc_on_each_engine("count", "c.parquet", "--group-by", "at:month", *ALL)
    assert [(row["at:month"], row["tokens"]) for row in rows("counts/groups")] == [("2020-12", 1), ("2021-01", 2)]


def test_weeks_start_on_monday(cooc):
    corpus = write_values([str(date(2026, 12, 26) + timedelta(days)) for days in range(10)])  # from a Saturday on
    assert chosen(cooc, corpus, "at:week=2026-12-30") == chosen(cooc, corpus, "at:week=2026-W53") == [*range(2, 9)]
    weeks = [(row["at:week"], row["f"]) for row in cooc.json("trend", "counts", "tea", "--per", "at:week")]
    assert weeks == [("2026-12-21", 2), ("2026-12-28", 7), ("2027-01-04", 1)]
    assert "at:week" in cooc.refuses("trend", "counts", "tea", "--per", "at", "--bin", 7)
    compared = cooc("keywords", "counts", "--where", "at:week=2026-12-28", "--against", "at=..2026-12-27").out
    assert "(14 tokens) against at=..2026-12-27 (4 tokens)" in compared


def test_a_coarser_unit_follows_from_a_finer_one(cooc):
    cooc("count", write_values([EARLY, LATE]), "--group-by", "at:month", *ALL)
    assert [row["y"] for row in cooc.json("top", "counts", "tea", "--where", "at:year=2021")] == ["w1"]
    assert [row["y"] for row in cooc.json("top", "counts", "tea", "--where", "at=..2020-06")] == ["w0"]
    assert "grouped by at:month" in cooc.refuses("trend", "counts", "tea", "--per", "at:day")
    assert "cannot be compared" in cooc.refuses("top", "counts", "tea", "--where", "at=2021-01-15..")


@pytest.mark.parametrize(
    ("value", "date_format"),
    [("3/2/2020", "%m/%d/%Y"), ("02.03.20", "%d.%m.%y"), ("Mon, 2 Mar 2020 08:00 +0000", "%a, %d %b %Y %H:%M %z")],
)
def test_other_dates_are_read_by_a_format_or_refused(cooc, value, date_format):
    corpus = write_values(["2020-02-03", value])
    for condition in ("at=2020-03..", "at=2020-03-02", "at:month=2020-03", "at=2020.."):
        assert "--date-format" in refusal(cooc, corpus, condition)
    assert "--date-format" in cooc.refuses("trend", "counts", "tea", "--per", "at")
    assert chosen(cooc, corpus, "at=2020-03..", options=("--date-format", date_format)) == [1]
    assert [row["at"][:10] for row in cooc.json("trend", "counts", "tea", "--per", "at")] == [
        "2020-02-03",
        "2020-03-02",
    ]


def test_a_value_that_cannot_be_compared_is_never_dropped_in_silence(cooc):
    corpus = write_values([1999, "c. 2005", 2010, None, ""])
    assert "--where at!=c. 2005" in refusal(cooc, corpus, "at=2000..")
    assert chosen(cooc, corpus, "at=2000..", "at!=c. 2005") == [2]
    assert chosen(cooc, corpus, "at=2000..,c. 2005") == [1, 2]
    assert "at:year" in refusal(cooc, write_values([EARLY, LATE]), "at=2021..")
    assert "--date-format" in refusal(cooc, write_values([2020120108]), "at:year=2020")
    cooc("count", "c.jsonl", "--group-by", "at:day", "--date-format", "%Y%m%d%H", *ALL)
    assert rows("counts/groups")[0]["at:day"] == "2020-12-01"
    assert chosen(cooc, "c.jsonl", "at=2020-12-01", options=("--date-format", "%Y%m%d%H")) == [0]
    assert "%M the minute" in cooc.refuses("count", "c.jsonl", "--date-format", "%M/%d/%Y", *ALL)


def test_numbers_in_any_spelling(cooc):
    corpus = write_values([0.5, 1e-05, "1E3", "+2", "0.50", -1])
    assert chosen(cooc, corpus, "at=0..1") == [0, 1, 4]
    assert chosen(cooc, corpus, "at=0.00001,1000,2.0,.5") == [0, 1, 2, 3, 4]
    pq.write_table(pa.table({"text": ["tea w0", "tea w1"], "at": [Decimal("2.50"), Decimal("100.00")]}), "c.parquet")
    assert chosen(cooc, "c.parquet", "at=2.5") == [0]


def test_a_day_in_other_guises(cooc):
    assert chosen(cooc, write_values(["01", "001", "10"]), "at=1") == [0]
    assert chosen(cooc, write_values(["2026-12-01", "2026-12-02"]), "at=2026-12-01T00:00:00") == [0]


def test_nested_values(cooc):
    nested = [{"lang": "en"}, {"lang": "fr"}, None]
    assert chosen(cooc, write_values(nested, "metadata"), "metadata.lang=fr", field="metadata.lang") == [1]
    texts = ["tea w0", "tea w1", "tea w2"]
    for column in (pa.array(nested), pa.array(nested, pa.map_(pa.string(), pa.string()))):
        pq.write_table(pa.table({"text": texts, "metadata": column}), "c.parquet")
        assert chosen(cooc, "c.parquet", "metadata.lang=\\N,fr", field="metadata.lang") == [1, 2]
    assert "No document has the field" in cooc.refuses("count", "c.parquet", "--group-by", "metadata.lnag", *ALL)


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_and_values_match_in_either_normal_form_and_any_case(cooc, stored, typed):
    there, here = (unicodedata.normalize(form, "José") for form in (stored, typed))
    assert chosen(cooc, write("c.csv", f"text,AT\ntea w0,{there}\ntea w1,Ann\n"), f"at={here}", field="AT") == [0]
    write(f"texts/{there}.txt", "tea w0")
    write("texts/Ann.txt", "tea w1")
    write("files.csv", f"file,at\n{here}.txt,poem\nAnn.txt,news\n")
    assert chosen(cooc, "texts", "at=poem", options=("--metadata", "files.csv")) == [0]
