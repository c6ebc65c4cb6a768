import csv
import io
import json
import math
import random
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests import reference
from tests.harness import ROOT, run, scores, write

FIXTURES = ROOT / "tests/fixtures/format-1"


def from_json(text):
    return json.loads(text.replace('"-Infinity"', "-Infinity").replace('"Infinity"', "Infinity"))


@pytest.mark.parametrize("scope", ["listed", "words", "all-pairs"])
def test_a_pair_equals_the_score_jobs_row(cooc, scope):
    terms = ["tea", "coffee", "cup", "river", "café", "milk", "ice cream"]
    cooc(
        "score",
        FIXTURES / scope,
        "--pairs",
        write("p.csv", "".join(f"{x},{y}\n" for x in terms for y in terms)),
        "--out",
        "s",
    )
    rows = scores("s")
    assert {row["status"] for row in rows.values()} == {"ok", "not_counted"}
    for (x, y, span), row in rows.items():
        found = from_json(cooc("pair", FIXTURES / scope, x.upper(), y, "--span", span, "--format", "json").out)
        assert found == {name: pytest.approx(v, abs=1e-9) if isinstance(v, float) else v for name, v in row.items()}


@pytest.mark.parametrize("measure", ["log_dice", "ngd", "bcm"])
def test_top_equals_the_score_jobs_best_partners(cooc, measure):
    cooc(
        "score",
        FIXTURES / "all-pairs",
        "--top-k",
        100,
        "--by",
        measure,
        "--measures",
        measure,
        "--min-pair-count",
        1,
        "--out",
        "s",
    )
    for word in ("a", "milk", "water"):
        expected = {y: row[measure] for (x, y, span), row in scores("s").items() if (x, span) == (word, 10)}
        options = ("--measure", measure, "-n", 100, "--min-pair-count", 1, "--format", "csv")
        found = list(csv.DictReader(io.StringIO(cooc("top", FIXTURES / "all-pairs", word, *options).out)))
        values = [float(row[measure]) for row in found]
        assert dict(zip((row["y"] for row in found), values, strict=True)) == pytest.approx(expected)
        assert values == sorted(values, reverse=measure != "ngd")


def test_partners_are_found_across_files_and_row_groups(cooc):
    rng = random.Random(0)
    lines = [[f"w{rng.randrange(700)}" for _ in range(400)] for _ in range(30)]
    cooc("count", write("c.txt", "\n".join(map(" ".join, lines))), "--all-pairs", "--spans", 60, "--out", "counts")
    for word in ("w0", "w350", "w99"):
        rows = json.loads(cooc("top", "counts", word, "-n", 999, "--min-pair-count", 1, "--format", "json").out)
        expected = reference.count([[line] for line in lines], [60], words=[word], min_count=5)["span_pairs"]
        assert {row["y"]: row["f_xy"] for row in rows} == {
            x if y == word else y: f for (x, y, _), (f, _) in expected.items()
        }
    assert pq.ParquetFile(next(Path("counts/span_pairs").iterdir())).num_row_groups > 1


def test_the_default_list_leaves_out_pairs_seen_once(cooc):
    rows = json.loads(cooc("top", FIXTURES / "all-pairs", "Tea", "--format", "json").out)
    assert min(row["f_xy"] for row in rows) == 3
    assert all(
        row["log_dice"] == pytest.approx(14 + math.log2(2 * row["f_xy"] / (row["f_x"] + row["f_y"]))) for row in rows
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("top all-pairs cofee", "Near spellings: coffee"),
        ("pair all-pairs tea rivre", "Near spellings: river"),
        ("top all-pairs tea --span 4", "Choose --span from 3, 10"),
        ("top all-pairs tea --measure logdice", "Did you mean 'log_dice'"),
        ("similar all-pairs tea*", "no wildcards"),
        ("pair all-pairs cup t?z", "wider pattern"),
        ("similar all-pairs *tea", "no wildcards"),
        ("top words river", "was not in the --words"),
        ("top all-pairs green tea", "Put quotes around"),
        ("top scores tea", "holds scores, not counts"),
        ("similar listed tea", "--all-pairs"),
    ],
)
def test_refusals(cooc, arguments, message):
    command, folder, *rest = arguments.split()
    assert message in cooc.refuses(command, FIXTURES / folder, *rest)


def test_a_missing_figure_or_folder_is_explained(cooc):
    corpus = write("c.txt", "hot tea\n" * 5 + "cold milk\n" * 5 + "hot milk\n")
    counted = cooc("count", corpus, "--all-pairs", "--spans", 3, "--min-pair-count", 2, "--out", "run/counts")
    assert "A count below 2 is not kept" in counted.out
    assert "below the count's --min-pair-count of 2" in cooc("pair", "run/counts", "hot", "milk").out
    assert "bcm needs windows" in cooc("pair", "run/counts", "hot", "tea", "--measures", "pmi,bcm").out
    assert "bcm needs windows" in cooc("score", "run/counts", "--measures", "pmi,bcm", "--out", "named").err
    assert "windows" not in cooc("score", "run/counts", "--out", "default").err
    assert cooc.refuses("top", "run", "tea").rstrip().endswith("run/counts.")


@pytest.mark.parametrize("question", ["top counts tea", "lines counts --query tea --sample 1", "frequencies counts"])
def test_a_look_up_imports_nothing_heavy(cooc, tmp_path, question):
    cooc("count", write("c.txt", "hot tea\n" * 5), "--all-pairs", "--keep-text", "--out", "counts")
    script = "import sys; from cooc.cli.main import main; main(sys.argv[1:]); "
    script += "print({'pyspark', 'pandas', 'numba', 'scipy'} & set(sys.modules))"
    outcome = run(sys.executable, "-c", script, *question.split(), cwd=tmp_path, env={"JAVA_HOME": "/none"})
    assert "hot" in outcome.out
    assert outcome.out.endswith("set()\n")


def test_a_taggers_tokens_are_listed_and_looked_up_whole(cooc):
    write("c.vrt", "<text>\n<s>\nE-mail\tN\n,\tP\nworks\tV\n</s>\n</text>\n")
    cooc("count", "c.vrt", "--pairs", write("p.csv", "e-mail,works\n"), "--spans", 2, "--out", "counts")
    row = from_json(cooc("pair", "counts", "E-mail", "works", "--format", "json").out)
    assert (row["x"], row["f_x"], row["f_xy"], row["w_xy"]) == ("e-mail", 1, 1, 1)


def test_stored_counts_are_looked_up_by_the_token_rules_that_made_them(cooc):
    entry = "co\ufb00ee"
    assert "log_dice" in cooc("top", FIXTURES.parent / "format-2/all-pairs", entry).out
    assert f"{entry!r} is not in the corpus" in cooc.refuses("top", FIXTURES / "all-pairs", entry)
