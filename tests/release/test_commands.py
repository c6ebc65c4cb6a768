"""The commands and flags that the manual of release 0.3 shows. Programs rely on them.

A test here changes only together with an upgrade step in CHANGELOG.md.
"""

import csv
import io
import json
import math
import runpy
import sys
from pathlib import Path
from unittest import mock

import pytest

from tests import reference
from tests.harness import BIN, JOBS, ROOT, manifest, run, scores, tables, write
from tests.query import tagged
from tests.release.stored import BOTH, COFFEE, COLUMNS, GROUPED, MEASURES, STORED, STUDY, TEA, TOKENS, cpmi

READING = (
    "--format --text-column --encoding --document --document-element --lemma --word-column --lemma-column --tags "
    "--tag-column --path-pattern --metadata --skip-bad-records --tokenizer --keep-case --turkish --sentences"
)
SPARK = "--cores --memory --conf --remote"
OUTPUT = "--out --overwrite"
CONTEXT = "--dimensions --context-words"
VIEW = "--where --window --weight"
HIDING = "--tag --stop-words"
FLAGS = {
    "count": f"{OUTPUT} {SPARK} {READING} --pairs --benchmark --words --all-pairs --spans --sentence-window "
    "--token-window --document-window --positions --within-sentences --phrases --group-by --max-doc-tokens "
    "--min-count --min-pair-count --seed --partitions",
    "score": f"{OUTPUT} {SPARK} {CONTEXT} {VIEW} --pairs --benchmark --measures --delta --top-k --by "
    "--min-pair-count --seed",
    "evaluate": f"{OUTPUT} {SPARK} --seed --resamples --semantic-threshold --order-threshold --semantic-weight",
    "run": f"{SPARK} --corpus --benchmarks --out",
    "merge": f"{OUTPUT} {SPARK}",
    "phrases": f"{OUTPUT} {SPARK} {READING} --max-length --min-count",
    "coherence": f"{OUTPUT} {SPARK} {READING} --topics --top-n --measures --phrases",
    "top": f"{VIEW} {HIDING} --span -n --measure --min-pair-count --min-count --delta --per --bin --format",
    "pair": f"{VIEW} --span --delta --measures --by-distance --format",
    "keywords": f"{VIEW} {HIDING} --against --near --measure --reverse -n --format",
    "trend": f"{VIEW} --per --bin --measure --plot --format",
    "similar": f"{CONTEXT} --where --span -n --measure --format",
    "export": f"{OUTPUT} {CONTEXT} {VIEW} {HIDING} --span --measure --delta --format --word --words -n",
    "lines": f"{READING} --word --near --window --where -n --width --output-format",
    "explore": "--corpus --port --no-browser",
    "inspect": f"{READING} -n",
    "measures": "--format",
    "fetch": "--out --mirror",
}


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_keeps_its_flags(cooc, capsys, command):
    with pytest.raises(SystemExit) as stopped:
        cooc(command, "--help")
    offered = {word.strip("[],") for word in capsys.readouterr().out.split()}
    assert stopped.value.code == 0
    assert offered >= {"--verbose", *FLAGS[command].split()}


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


def test_inspect_with_the_options_for_reading(cooc):
    write("c.vrt", "<text>\n<s>\nCats\tN\tcat\nran\tV\trun\n</s>\n</text>\n")
    for options in (["--lemma"], ["--lemma-column", 3]):
        assert "    cat run\n" in cooc("inspect", "c.vrt", *options).out
    said = cooc("inspect", write("c.txt", "a\nb\n\nc\n"), "--document", "paragraph", "-n", 1).out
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


def test_look_ups_and_exports_with_their_options(cooc):
    counts = STORED / "all-pairs"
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
    more = write("more.txt", "Tea or coffee.")
    cooc(
        "count",
        more,
        *"--all-pairs --min-count 1 --spans 3,10 --sentence-window 3 --tokenizer letters --out more".split(),
    )
    cooc("merge", STORED / "all-pairs", "more", "--overwrite", "--out", "sum")
    assert tables("sum")["span_pairs"]["coffee", "tea", 3] == (BOTH + 1, BOTH + 1)
    assert cooc.json("pair", "sum", "tea", "coffee")["f_x"] == TEA + 1


@pytest.mark.parametrize("job", JOBS)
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


def test_the_questions_about_windows_and_groups_keep_their_columns(cooc):
    (best,) = cooc.json("top", GROUPED, "tea/NOUN", *"--window 1,0 --tag ADJ --measure frequency -n 1".split())
    assert list(best) == "x y f_x f_y n_left n_right n_xy frequency".split()
    assert (best["y"], best["n_left"]) == tagged.near("tea/NOUN".__eq__, 1, 0).most_common(1)[0]
    columns = {
        "keywords --where party=a --against party=b --all-words": (
            "word f_focus f_reference llr_signed log_ratio simple_maths lrc"
        ),
        "trend jobs --per year --bin 2": "year tokens f per_million p_value",
        "trend hot tea --window 2 --per year": "year tokens f_x f_y n_xy log_dice p_value",
        "top hot --window 2 --per party": "party x y n_xy log_dice",
        "pair hot tea --by-distance": "distance n",
    }
    for question, names in columns.items():
        command, *options = question.split()
        assert set(cooc.json(command, GROUPED, *options)[0]) >= set(names.split())


def test_lines_keep_their_columns(cooc):
    corpus = write("c.txt", "No tea.\nHot tea, please.")
    found = cooc.json("lines", corpus, *"--word tea --near hot --window 1,0 --width 20".split())
    assert found == [
        {"source": "c.txt", "document": 2, "name": None, "left": "Hot ", "node": "tea", "right": ", please."}
    ]


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ("--measure npmi", "vocabulary.txt matrix.npz"),
        ("--measure embedding_cosine", "vocabulary.txt embeddings.txt"),
        ("--measure relatedness", "vocabulary.txt embeddings.txt matrix.npz"),
        ("--measure frequency --window 10 --weight harmonic --format glove", "vocab.txt cooccurrence.bin"),
        ("--format graphml --word tea --word coffee -n 20", "network.graphml"),
    ],
)
def test_exports_keep_their_files(cooc, options, files):
    cooc("export", GROUPED, *options.split(), "--out", "o")
    assert {path.name for path in Path("o").iterdir()} == {"manifest.json", *files.split()}
