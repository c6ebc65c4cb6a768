import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import spearmanr

from cooc.jobs.study.file import read_study
from cooc.store.environment import Environment
from tests.harness import ROOT, manifest, scores, write


def stages_run(cooc):
    return re.findall(r"^Wrote study/out/(\w+)", cooc("run", "study/study.toml").out, re.MULTILINE)


def test_a_rerun_does_only_what_has_changed(cooc):
    study = shutil.copytree(ROOT / "tests/fixtures/study", Path("study")) / "study.toml"
    study.write_text(study.read_text() + '\n[score]\nmeasures = ["pmi", "spmid"]\n')
    assert "missing is left out" in cooc("run", study).err
    assert stages_run(cooc) == []
    study.write_text(study.read_text().replace("resamples = 100", "resamples = 50"))
    assert stages_run(cooc) == ["results"]
    study.write_text(study.read_text() + "delta = 0.5\n")
    assert stages_run(cooc) == ["scores", "results"]
    write("study/corpus.txt", Path("study/corpus.txt").read_text() + "More tea.\n")
    assert stages_run(cooc) == ["counts", "scores", "results"]


STUDY = 'corpus = "c.txt"\nout = "run"\nbenchmarks = ["similarity:rated.csv"]\n[score]\nmeasures = ["pmi"]\n'
STUDY += "[evaluate]\nresamples = 10\n"


@pytest.fixture
def small_study(cooc):
    write("c.txt", "tea cup milk\ntea cup\ncat dog\n")
    write("rated.csv", "tea,cup,3\ntea,milk,2\ntea,dog,1\n")
    return write("study.toml", STUDY)


@pytest.mark.parametrize("kind", ["counts", "scores", "results"])
def test_a_study_replaces_nothing_that_a_single_job_made(cooc, small_study, kind):
    out = {name: f"run/{name}" if name == kind else name for name in ("counts", "scores", "results")}
    cooc("count", "c.txt", "--benchmark", "similarity:rated.csv", "--spans", 3, "--out", out["counts"])
    cooc("score", out["counts"], "--measures", "dice", "--out", out["scores"])
    cooc("evaluate", out["scores"], "--resamples", 10, "--out", out["results"])
    before = manifest(out[kind])
    assert f"run/{kind} is not marked as made by this study" in cooc.refuses("run", small_study)
    assert manifest(out[kind]) == before
    shutil.rmtree(out[kind])
    cooc("run", small_study)


def test_a_study_replaces_its_own_outputs_after_a_move_but_not_another_studys(cooc, small_study):
    cooc("run", small_study)
    other = write("other/study.toml", STUDY.replace('"c.txt"', '"../c.txt"').replace("pmi", "dice"))
    assert "run/scores is not marked" in cooc.refuses("run", other, "--benchmarks", ".", "--out", "run")
    Path("moved").mkdir()
    for name in ("c.txt", "rated.csv", "study.toml", "run"):
        shutil.move(name, "moved")
    assert cooc("run", "moved/study.toml").out.count("Wrote moved/run/") == 3


def test_outputs_without_a_mark_are_reused_but_never_replaced(cooc, small_study):
    cooc("run", small_study)
    for folder in Path("run").iterdir():
        unmarked = manifest(folder)
        del unmarked["study"]
        write(folder / "manifest.json", json.dumps(unmarked))
    assert cooc("run", small_study).out.count("Skipped run/") == 3
    write("c.txt", "tea cup\n")
    assert "Move or delete that folder" in cooc.refuses("run", small_study)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('corpos = "c"', "Did you mean 'corpus'"),
        ("spans = [5]", "belongs under [count]"),
        ("[count]\nspan = [5]", "Did you mean 'spans'"),
        ("[count]\nkeep_case = 'yes'", "--keep-case takes true or false"),
        ("[scores]", "Did you mean 'score'"),
        ("corpus = c", "not valid TOML"),
        ('out = "o"', "Pass --corpus"),
    ],
)
def test_mistakes_in_a_study(cooc, content, message):
    assert message in cooc.refuses("run", write("s.toml", content))


@pytest.mark.parametrize("name", ["damani-ghonge", "neubauer", "all-benchmarks", "context"])
def test_the_shipped_studies_need_only_a_corpus_and_a_folder(tmp_path, name):
    write(tmp_path / "wordsim353/combined.csv", "a,b,1")
    study = read_study(Environment(), str(ROOT / f"conf/{name}.toml"), ["corpus"], str(tmp_path), None)
    assert study.count.benchmark + study.score.benchmark == (
        f"wordsim353=similarity:{tmp_path}/wordsim353/combined.csv",
    )


def test_results_follow_the_scores_and_the_seed(cooc):
    scored = ROOT / "tests/fixtures/format-1/scores"
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        cooc("evaluate", scored, "--seed", seed, "--resamples", 30, "--out", out)
    a, b, c = (Path(out, "results.csv").read_text() for out in "abc")
    assert a == b != c
    assert a.startswith("benchmark,protocol,measure,span,delta,value,low,high,p_value,coverage,items\n")

    results, table = pd.read_csv("a/results.csv"), scores(scored)
    gold = pd.read_csv(ROOT / "tests/fixtures/study/similar.csv")
    for measure, sign in (("dice", 1), ("ngd", -1)):
        values = [table[x, y, 10][measure] for x, y in zip(gold.word1, gold.word2, strict=True)]
        ordered = [-2e9 if value is None else max(sign * value, -1e9) for value in values]
        row = results.query(
            "benchmark == 'similar' and protocol == 'spearman' and measure == @measure and span == 10"
        ).iloc[0]
        assert (row.value, row.coverage, row["items"]) == pytest.approx(
            (spearmanr(gold.score, ordered).statistic, 17 / 18, 18)
        )
    assert results.query("measure == 'bcm'").span.isna().all()


def test_a_benchmark_with_coverage_0_gets_no_figure(cooc):
    sets = [f"similarity:{write('strange.csv', 'qq,zz,1;qq,ww,2;zz,ww,3'.replace(';', chr(10)))}"]
    sets += [f"synonyms:{write('odd.txt', 'qq|zz|ww')}", f"relations:{ROOT}/tests/fixtures/study/relations.tsv"]
    counts = ROOT / "tests/fixtures/format-1/all-pairs"
    cooc("score", counts, *(f"--benchmark={spec}" for spec in sets), "--measures", "pmi,dice", "--out", "s")
    assert "strange has coverage 0" in cooc("evaluate", "s", "--resamples", 10, "--out", "r").err
    results = pd.read_csv("r/results.csv")
    assert (results.value.isna() == (results.benchmark != "relations")).all()
    assert "No figure" in Path("r/report.html").read_text()
