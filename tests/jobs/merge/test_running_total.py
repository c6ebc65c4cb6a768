"""A total that is updated in place, day after day."""

import json
import multiprocessing
import random
import shutil
from itertools import count
from pathlib import Path

import pytest

from cooc.cli.main import main
from cooc.jobs.merge import adding
from cooc.store.local import LocalPath
from tests import reference
from tests.harness import divide_finely, keyed, manifest, rows, write
from tests.jobs.days import COUNTING, expected_tables, stored_days, stored_tables, write_day
from tests.store.test_output import die_before_change

IN_PLACE = ("--out", "total", "--overwrite", "--cores", "1")


def count_day(cooc, day, documents, name="part"):
    cooc(
        "count",
        write_day(day, documents, name),
        *COUNTING,
        "--allow-empty",
        "--reuse",
        "--cores",
        1,
        "--out",
        f"days/{day}",
    )
    return f"days/{day}"


def some_text(seed):
    return reference.random_corpus(seed, documents=4, words=6 + seed % 9)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_adding_replacing_and_dropping_equals_one_count(cooc, monkeypatch, seed):
    rng = random.Random(seed)
    if seed % 2:
        divide_finely(monkeypatch, task_cost=30_000)
    days = {"2026-12-03": some_text(seed)}
    cooc("merge", count_day(cooc, "2026-12-03", days["2026-12-03"]), "--out", "total")
    for step in range(1, 9):
        day = f"2026-12-0{rng.randint(1, 5)}"
        if day in days and rng.random() < 0.4:
            cooc("merge", "total", "--where", f"dt!={day}", "--allow-empty", *IN_PLACE)
            del days[day]
        else:
            replacing = ["--replace", "dt"] if day in days or rng.random() < 0.5 else []
            days[day] = some_text(100 * seed + step) if rng.random() < 0.85 else []
            cooc("merge", "total", count_day(cooc, day, days[day], f"part-{step}"), *replacing, *IN_PLACE)
        days = {day: documents for day, documents in days.items() if documents}
        assert stored_days("total") == {day: expected_tables(documents) for day, documents in days.items()}
        assert len(manifest("total")["inputs"]) == len(days)
        if not days:
            assert manifest("total")["totals"] == {"tokens": 0, "documents": 0, "windows": 0}
            continue
        text = [document for documents in days.values() for document in documents]
        assert stored_tables("total") == expected_tables(text)
        x, y = min(keyed("total/window_pairs", 2))
        assert cooc.json("pair", "total", x, y, "--span", 3)["dn_xy"] == pytest.approx(reference.dn(text, 2, x, y))


def test_the_last_days_are_kept_and_a_dropped_one_may_come_back(cooc):
    days = {f"2026-12-0{number}": some_text(number) for number in (1, 2, 3)}
    first, second, third = (count_day(cooc, day, documents) for day, documents in days.items())
    cooc("merge", first, second, "--out", "total")
    assert "Replaced or dropped" in cooc("merge", "total", third, "--where", "dt=2026-12-02..", *IN_PLACE).out
    assert list(stored_days("total")) == ["2026-12-02", "2026-12-03"]
    message = cooc.refuses("merge", "total", third, *IN_PLACE)
    assert all(words in message for words in ("the same count", "--replace FIELD", "--allow-overlap"))
    assert "No group has dt=2027.." in cooc.refuses("merge", "total", "--where", "dt=2027..", *IN_PLACE)
    cooc("merge", "total", first, *IN_PLACE)
    assert stored_days("total") == {day: expected_tables(documents) for day, documents in days.items()}


def count_records(cooc, out, days, *options):
    """Counts a document for each of these values of dt."""
    records = ({"text": f"{out} has text number {number}", "dt": day} for number, day in enumerate(days))
    corpus = write(f"{out}.jsonl", "\n".join(map(json.dumps, records)))
    cooc("count", corpus, *COUNTING, *options, "--allow-empty", "--out", out)
    return out


@pytest.mark.parametrize(
    ("days", "where", "expected"),
    [
        ([20261202], "dt=2026-01..", {"2026-12-01": 9, "20261202": 1}),
        (["2026-12-02T00:00:00"], "dt=2026-12-02", {"2026-12-01": 9, "2026-12-02T00:00:00": 1}),
        (["2026-12-02"], "dt=2026-12-01,2026-12-02", {"2026-12-02": 1}),
        (["2020-01-01"], "dt=2026-12-01..", {"2026-12-01": 9, "2026-12-02": 9}),
        (["2020-01-01"], "dt=2026", {"2026-12-01": 9, "2026-12-02": 9}),
        (["2020-01-01"], "dt!=2020", {"2026-12-01": 9, "2026-12-02": 9}),
    ],
)
def test_a_part_replaces_the_days_that_it_has_or_lists(cooc, days, where, expected):
    count_records(cooc, "total", ["2026-12-01", "2026-12-02"] * 9)
    cooc("merge", "total", count_records(cooc, "day", days, "--where", where), "--replace", "dt", *IN_PLACE)
    assert {group["dt"]: group["documents"] for group in rows("total/groups")} == expected


def test_replacing_loses_no_day_by_a_slip(cooc):
    count_records(cooc, "total", ["2026-12-01"] * 9 + [None])
    replacing = ("--replace", "dt", "--reuse", "--out", "total")
    late = count_records(cooc, "late", ["2026-12-01"] + ["2026-12-02"] * 9)
    assert "late records" in cooc.refuses("merge", "total", late, *replacing)
    assert "Name the total" in cooc.refuses("merge", late, *replacing)
    undated = count_records(cooc, "undated", ["2026-12-03", None])
    assert "without dt" in cooc.refuses("merge", "total", undated, *replacing)
    cooc("merge", "total", undated, "--where", "dt!=\\N", *replacing)
    assert [group["dt"] for group in rows("total/groups")] == ["2026-12-01", "2026-12-03"]


def test_earlier_days_files_are_taken_over_unread(cooc):
    cooc("merge", count_day(cooc, "2026-12-01", some_text(1)), "--out", "total")
    (before,) = Path("total/group_position_pairs").iterdir()
    content = before.read_bytes()  # each writing of a file has a random number of its own
    cooc("merge", "total", count_day(cooc, "2026-12-02", some_text(2)), *IN_PLACE)
    assert content in [file.read_bytes() for file in Path("total/group_position_pairs").iterdir()]
    found = cooc.json("trend", "total", "w0", "é1", "--per", "dt", "--window", 2)
    expected = [sum(reference.in_window(reference.positions(some_text(n), 2), "w0", "é1", 2, 2)[:2]) for n in (1, 2)]
    assert [row["n_xy"] for row in found] == expected


def test_cut_offs_test_the_sums(cooc):
    texts = [reference.random_corpus(seed, documents=10, words=14) for seed in (1, 2)]
    parts = [count_day(cooc, f"2026-12-0{number}", text) for number, text in enumerate(texts, 1)]
    cooc("merge", *parts, "--out", "total")
    cut_offs = ("--min-count", 9, "--min-pair-count", 4)
    cooc("merge", *parts, *cut_offs, "--out", "cut")
    expected = expected_tables(texts[0] + texts[1], min_count=9, min_pair_count=4)
    assert stored_tables("cut") == expected != stored_tables("total")
    for day, own in stored_days("total").items():
        for table in ("span_pairs", "window_pairs", "position_pairs"):
            assert stored_days("cut")[day][table] == {key: n for key, n in own[table].items() if key in expected[table]}
    assert keyed("cut/window_maxima", 1) == keyed("total/window_maxima", 1)
    assert "nothing more could be added" in cooc.refuses("merge", "total", *cut_offs, *IN_PLACE)


def test_listed_phrases_outlast_the_day_that_had_them(cooc):
    write("pairs.csv", "green tea,hot\n")
    write("corpus/dt=1/a.txt", "green tea is hot\n")
    write("corpus/dt=2/a.txt", "hot milk\n")
    cooc("count", "corpus", "--pairs", "pairs.csv", "--group-by", "dt", "--out", "total")
    cooc("merge", "total", "--where", "dt=1", "--out", "first")
    cooc("merge", "total", "--where", "dt=2", "--out", "second")
    assert [keyed(f"{folder}/phrases", 1)["green tea"][0] for folder in ("first", "second")] == [1, 0]


def test_a_retry_changes_nothing(cooc):
    first, second = (count_day(cooc, f"2026-12-0{number}", some_text(number)) for number in (1, 2))
    assert "merge the first part alone" in cooc.refuses("merge", "total", first, *IN_PLACE)
    cooc("merge", first, "--out", "total")
    update = ("merge", "total", second, "--out", "total", "--reuse", "--json")
    summaries = [json.loads(cooc(*update).out) for _ in range(2)]
    assert [summary["reused"] for summary in summaries] == [False, True]
    assert summaries[0]["id"] == summaries[1]["id"] == manifest("total")["id"]
    assert summaries[1]["totals"] == expected_tables(some_text(1) + some_text(2))["totals"]
    assert summaries[1]["rows"]["words"] == len(rows("total/words"))


def test_of_two_updates_at_once_none_is_lost_in_silence(cooc, monkeypatch):
    first, second, third = (count_day(cooc, f"2026-12-0{number}", some_text(number)) for number in (1, 2, 3))
    cooc("merge", first, "--out", "total")
    add_tables = adding.add_tables

    def overtaken(*arguments):
        paired_words = add_tables(*arguments)
        monkeypatch.setattr(adding, "add_tables", add_tables)
        assert main(["merge", "total", third, *IN_PLACE]) == 0
        return paired_words

    monkeypatch.setattr(adding, "add_tables", overtaken)
    outcome = cooc.attempt("merge", "total", second, *IN_PLACE)
    assert (outcome.code, "Another job has changed total" in outcome.err) == (2, True)
    assert list(stored_days("total")) == ["2026-12-01", "2026-12-03"]


def update_until_killed(moment, can_swap, day):
    LocalPath.can_be_swapped = lambda _: can_swap
    die_before_change(moment)
    main(["merge", "total", day, *IN_PLACE])


@pytest.mark.slow
@pytest.mark.parametrize("can_swap", [True, False], ids=["folder", "object store"])
def test_a_kill_at_any_moment_leaves_the_old_total_or_the_new(cooc, monkeypatch, can_swap):
    for number, word in ((1, "milk"), (2, "sugar")):
        day = write(f"corpus/dt={number}/a.txt", f"tea {word}\n")
        cooc("count", day, *"--all-pairs --min-count 1 --spans 3 --group-by dt".split(), "--out", f"day{number}")
    cooc("merge", "day1", "day2", "--out", "compiled")
    monkeypatch.setattr(LocalPath, "can_be_swapped", lambda _: can_swap)
    seen = set()
    for moment in count():
        for folder in [Path("total"), *Path().glob(".total*")]:
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree("day1", "total")
        process = multiprocessing.get_context("fork").Process(
            target=update_until_killed, args=(moment, can_swap, "day2")
        )
        process.start()
        process.join()
        seen.add(tuple((row["dt"], row["y"]) for row in cooc.json("top", "total", "tea", "--per", "dt")))
        if process.exitcode == 0:
            break
    assert seen == {(("1", "milk"),), (("1", "milk"), ("2", "sugar"))}
