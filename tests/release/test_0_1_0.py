"""Everything that release 0.1.0 (commit c399a3a) offered. Programs rely on it, so these tests stay for good.

Only public names are used here. tests/store/test_formats_stored.py opens what that release stored.
"""

import csv
import io
import json
import math
import runpy
import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest
from pyspark.sql import functions as F

import cooc as api
from tests import reference
from tests.harness import BIN, ROOT, manifest, rows, run, scores, tables, write

STORED, STUDY = ROOT / "tests/fixtures/format-1", ROOT / "tests/fixtures/study"
READING = "--format --text-column --encoding --document --lemma --lemma-column --skip-bad-records --tokenizer"
READING += " --keep-case --sentences"
SPARK, OUTPUT, CONTEXT = "--cores --memory --conf", "--out --overwrite", "--dimensions --context-words"
FLAGS = {
    "count": f"{OUTPUT} {SPARK} {READING} --pairs --benchmark --words --all-pairs --spans --sentence-window "
    "--max-doc-tokens --min-count --min-pair-count --seed --partitions",
    "score": f"{OUTPUT} {SPARK} {CONTEXT} --pairs --benchmark --measures --delta --top-k --by --seed",
    "evaluate": f"{OUTPUT} {SPARK} --seed --resamples --semantic-threshold --order-threshold --semantic-weight",
    "run": f"{SPARK} --corpus --benchmarks --out",
    "merge": f"{OUTPUT} {SPARK}",
    "top": "--span -n --measure --min-pair-count --min-count --delta --format",
    "pair": "--span --delta --format",
    "similar": f"{CONTEXT} --span -n --measure --format",
    "export": f"{OUTPUT} {CONTEXT} --span --measure --delta",
    "inspect": f"{READING} -n",
    "measures": "--format",
    "fetch": "--out --mirror",
}
MEASURES = """pmi npmi pmi2 pmi_sig pmis pmi_sig_log pmis_log cpmi spmi pmid cpmid spmid chi2 llr llr_signed dice
log_dice jaccard ochiai simpson sci ttest ngd pmi_window ngd_window nss dn_xy dn_yx bcm""".split()
COLUMNS = "x y span status f_x f_y f_xy d_x d_y d_xy w_x w_y w_xy".split()
TEA, COFFEE, BOTH, TOKENS = 5, 5, 1, 135  # in the stored corpus; BOTH is at span 3


def cpmi(both, x, y, total, delta):
    return math.log(both / (x * y / total + math.sqrt(x) * math.sqrt(math.log(delta) / -2)))


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_keeps_its_flags(cooc_without_spark, capsys, command):
    with pytest.raises(SystemExit) as stopped:
        cooc_without_spark(command, "--help")
    offered = {word.strip("[],") for word in capsys.readouterr().out.split()}
    assert stopped.value.code == 0
    assert offered >= {"--verbose", *FLAGS[command].split()}


def test_the_package_runs_as_a_module(tmp_path):
    assert run(sys.executable, "-m", "cooc", "--version", cwd=tmp_path).out == f"cooc {api.__version__}\n"


def test_count_with_the_options_for_reading(cooc):
    write("c.data", "id,post\n1,Café x.y. Café\n2,too,many\n".encode("cp1252"))
    reading = "--format csv --text-column post --encoding cp1252 --skip-bad-records --tokenizer whitespace --keep-case"
    counting = "--sentences line --all-pairs --spans 2,3 --sentence-window 1 --max-doc-tokens 2 --min-count 1"
    rest = "--min-pair-count 1 --seed 3 --partitions 2 --overwrite --verbose --out counts"
    cooc("count", "c.data", *f"{reading} {counting} {rest}".split())
    assert tables("counts") == reference.count([[["Café", "x.y.", "Café"]]], [2, 3], width=1, max_doc_tokens=2)
    assert manifest("counts")["skipped"] == {"bad_records": 1}
    assert manifest("counts")["inputs"][0]["format"] == "csv"
    assert manifest("counts")["settings"]["scope"] == "all_pairs"


def test_inspect_with_the_options_for_reading(cooc_without_spark):
    write("c.vrt", "<text>\n<s>\nCats\tN\tcat\nran\tV\trun\n</s>\n</text>\n")
    for options in (["--lemma"], ["--lemma-column", 3]):
        assert "    cat run\n" in cooc_without_spark("inspect", "c.vrt", *options).out
    said = cooc_without_spark("inspect", write("c.txt", "a\nb\n\nc\n"), "--document", "paragraph", "-n", 1).out
    assert "    a b\n" in said
    assert "document 2" not in said


def test_score_and_evaluate_with_their_options(cooc):
    asked = ("--pairs", write("p.csv", "tea,coffee\n"), "--benchmark", f"mine=sentences:{STUDY}/sentences.csv")
    options = "--measures cpmi,ppmi_cosine --delta 0.5 --seed 1 --dimensions 3 --context-words 20 --out s"
    cooc("score", STORED / "all-pairs", *asked, *options.split())
    row = scores("s")["tea", "coffee", 3]
    assert list(row) == [*COLUMNS, "cpmi", "ppmi_cosine"]
    assert row["cpmi"] == pytest.approx(cpmi(BOTH, TEA, COFFEE, TOKENS, 0.5))
    options = "--seed 2 --resamples 10 --semantic-threshold 0.1 --order-threshold 0.3 --semantic-weight 0.5 --out r"
    cooc("evaluate", "s", *options.split())
    assert manifest("r")["evaluate_settings"]["semantic_weight"] == 0.5
    assert {path.name for path in Path("r").iterdir()} >= {"results.csv", "tukey.csv", "profile.csv", "report.html"}


def test_look_ups_and_exports_with_their_options(cooc_without_spark):
    cooc, counts = cooc_without_spark, STORED / "all-pairs"
    expected = cpmi(BOTH, TEA, COFFEE, TOKENS, 0.5)
    for least in ("--min-count", "--min-pair-count"):
        said = cooc("top", counts, "tea", *f"--span 3 -n 99 --measure cpmi --delta 0.5 {least} 1 --format csv".split())
        partners = {row["y"]: row for row in csv.DictReader(io.StringIO(said.out))}
        assert list(partners["coffee"]) == ["x", "y", "span", "f_x", "f_y", "f_xy", "cpmi"]
        assert float(partners["coffee"]["cpmi"]) == pytest.approx(expected)
    pair = json.loads(cooc("pair", counts, "tea", "coffee", "--span", 3, "--delta", 0.5, "--format", "json").out)
    assert (list(pair), pair["cpmi"]) == ([*COLUMNS, *MEASURES], pytest.approx(expected))
    assert "log_dice" in cooc("pair", counts, "tea", "coffee", "--format", "table").out

    options = "--measure svd_cosine --span 3 --dimensions 4 --context-words 30".split()
    cooc("export", counts, *options, "--delta", 0.5, "--overwrite", "--out", "vectors")
    assert Path("vectors/embeddings.txt").read_text().startswith("30 4\n")
    for source in (counts, "vectors"):
        similar = json.loads(cooc("similar", source, "tea", *options, "-n", 2, "--format", "json").out)
        assert [list(row) for row in similar] == [["x", "y", "svd_cosine"]] * 2
    named = [row["measure"] for row in json.loads(cooc("measures", "--format", "json").out)]
    assert set(named) >= {*MEASURES, "ppmi_cosine", "svd_cosine"}
    assert "Turney" in cooc("fetch", "esl", "--out", "sets", "--mirror", "http://127.0.0.1:9").out


def test_a_study_with_its_options(cooc):
    write("s.toml", 'benchmarks = ["similarity:similar.csv"]\n[count]\nspans = [3]\n[score]\nmeasures = ["pmi"]\n')
    cooc("run", "s.toml", "--corpus", STUDY / "corpus.txt", "--benchmarks", STUDY, "--out", "o")
    assert scores("o/scores")["tea", "coffee", 3]["pmi"] == pytest.approx(math.log(BOTH * TOKENS / TEA / COFFEE))
    assert "similar,spearman,pmi,3," in Path("o/results/results.csv").read_text()


def test_stored_counts_merge(cooc):
    shutil.copytree(STORED / "all-pairs", "copy")
    write("copy/manifest.json", json.dumps(manifest("copy") | {"id": "another", "inputs": []}))
    cooc("merge", STORED / "all-pairs", "copy", "--overwrite", "--out", "twice")
    assert tables("twice")["span_pairs"]["coffee", "tea", 3] == (2 * BOTH, 2 * BOTH)
    assert json.loads(cooc("pair", "twice", "tea", "coffee", "--format", "json").out)["f_x"] == 2 * TEA


@pytest.mark.parametrize("job", ["count", "score", "evaluate", "run", "merge"])
def test_a_job_script_is_its_command(capsys, job):
    with mock.patch.object(sys, "argv", [f"{job}.py", "--help"]), pytest.raises(SystemExit) as stopped:
        runpy.run_path(str(ROOT / f"jobs/{job}.py"), run_name="__main__")
    assert stopped.value.code == 0
    assert capsys.readouterr().out.startswith(f"usage: cooc {job} ")


@pytest.mark.slow
def test_the_options_for_local_spark(tmp_path):
    options = "--cores 1 --memory 1g --conf spark.sql.shuffle.partitions=1 --measures pmi --out s".split()
    assert run(BIN / "cooc", "score", STORED / "listed", *options, cwd=tmp_path).code == 0
    assert scores(tmp_path / "s")["tea", "coffee", 3]["f_xy"] == BOTH


def test_counting_from_python(spark, tmp_path):
    documents = spark.createDataFrame([("a b. c",), ("b a",)], "body string")
    options = {"text_column": "body", "spans": [2], "sentence_window": 1, "min_count": 1, "partitions": 1}
    words = write(tmp_path / "words.txt", "a\n")
    counts = api.count(documents=documents, out=tmp_path / "c", pairs=None, words=words, overwrite=True, **options)
    assert isinstance(counts, api.Counts)
    assert counts.totals == counts.manifest["totals"] == {"tokens": 5, "documents": 2, "windows": 3}
    assert sorted(map(tuple, counts.words.collect())) == [("a", 2, 2, 2), ("b", 2, 2, 2), ("c", 1, 1, 1)]
    assert [row.asDict() for row in counts.span_pairs.collect()] == rows(tmp_path / "c/span_pairs")
    assert list(map(tuple, counts.window_pairs.collect())) == [("a", "b", 2)]
    assert "5 tokens" in repr(counts)
    with pytest.raises(api.CoocError, match="already exists"):
        api.count(documents, str(tmp_path / "c"), pairs=[("a", "b")], text_column="body")


def test_scoring_from_python(spark, tmp_path):
    counts = api.open_counts(spark=spark, path=STORED / "all-pairs")
    for pairs in (write(tmp_path / "p.csv", "tea,coffee\n"), [("Tea", "coffee")]):
        (row,) = api.score(counts=counts, pairs=pairs, measures=["cpmi"], delta=0.5).where("span = 3").collect()
        assert row.cpmi == pytest.approx(cpmi(BOTH, TEA, COFFEE, TOKENS, 0.5))
    assert api.score(counts).columns == [*COLUMNS, *MEASURES]
    best = api.score(counts, top_k=1, by="dice", measures="pmi")
    assert best.columns == [*COLUMNS, "pmi", "dice", "rank"]
    assert [(row.y, row["rank"]) for row in best.where("x = 'ice' AND span = 3").collect()] == [("cream", 1)]


def test_a_measure_from_python(spark):
    frame = spark.createDataFrame([(4, 5, 8)], "f_xy long, n long, m long")
    column = api.measure(name="cpmi", delta=0.5, f_x="n", f_y=F.col("m"), tokens=100)
    assert frame.select(column).first().cpmi == pytest.approx(cpmi(4, 5, 8, 100, 0.5))
    bcm = api.measure("bcm", w_xy="f_xy", w_x="n", w_y="m", windows=100, max_x=20.0, max_y=30.0)
    assert frame.select(bcm).first().bcm == pytest.approx(4 * math.log(100 / 8) / 20 * 4 * math.log(100 / 5) / 30)
    assert set(api.__all__) >= {"CoocError", "Counts", "count", "measure", "open_counts", "score"}
