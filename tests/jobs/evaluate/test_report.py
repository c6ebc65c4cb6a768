"""The report in a real browser."""

import csv
from pathlib import Path

from cooc.jobs.evaluate.report.published import published_figures
from cooc.lists.benchmarks.items import Benchmark, Item
from tests.harness import ROOT, write

HOSTILE = "<img src=x onerror=alert(1)>"
NAME = '@SUM(1)"><script>alert(2)</script>'


def test_the_page_is_whole_fits_any_screen_and_keeps_text_as_text(cooc, browser):
    study = ROOT / "tests/fixtures/study"
    write("rated.csv", f"{HOSTILE},tea,9\ntea,cup,1\ncat,dog,5\n")
    write("c.txt", (study / "corpus.txt").read_text() + HOSTILE)
    sets = ("--benchmark", f"{NAME}=similarity:rated.csv", "--benchmark", f"relations:{study}/relations.tsv")
    cooc("count", "c.txt", *sets, "--keep-markup", "--spans", "3,10", "--out", "counts")
    cooc("score", "counts", "--measures", "pmi,dice,nss,bcm", "--out", "scores")
    cooc("evaluate", "scores", "--resamples", 50, "--out", "results")
    with open("results/results.csv") as stream:
        assert next(csv.DictReader(stream))["benchmark"] == "'" + NAME

    page, events = browser.new_page(), []
    for event in ("request", "dialog", "pageerror", "console"):
        page.on(event, lambda detail, event=event: events.append((event, getattr(detail, "url", "")[:5])))
    page.goto(Path("results/report.html").resolve().as_uri())
    assert set(events) <= {("request", "file:"), ("request", "data:")}
    assert [section.get_attribute("id") for section in page.locator("section").all()] == (
        "answer measures spans relations coverage disagreements settings".split()
    )
    assert NAME in page.inner_text("#answer")
    assert "nss: How many windows the two share" in page.inner_text("#measures")
    assert HOSTILE in page.inner_text("#disagreements")
    assert page.locator("script").count() == 0
    assert page.evaluate("document.images.length > 3 && [...document.images].every(image => image.naturalWidth > 0)")
    for width in (1400, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_names_files_but_not_their_folders(cooc):
    folder = Path("secret client").resolve()
    rated = write(folder / "rated.csv", "tea,cup,3\ntea,milk,2\ntea,dog,1\n")
    options = ["--benchmark", f"similarity:{rated}", "--pairs", write("secret client/pairs.csv", "tea,cup\n")]
    grouping = ["--group-by", "year", "--path-pattern", "secret client/(?P<year>[0-9]+)"]
    corpus = write(folder / "2020.txt", "tea cup milk\ntea cup\nhot dog\n")
    cooc(
        "count", corpus, *options, *grouping, "--phrases", write(folder / "joined.txt", "hot dog\n"), "--out", "counts"
    )
    cooc("score", "counts", *options, "--measures", "pmi", "--out", "scores")
    cooc("evaluate", "scores", "--resamples", 10, "--out", "results")
    page = Path("results/report.html").read_text()
    assert "secret" not in page
    assert str(folder.parent) not in page
    assert [page.count(f"<dd>{name}</dd>") for name in ("similarity:rated.csv", "pairs.csv", "joined.txt")] == [2, 2, 1]


def test_published_figures_go_by_content_not_by_name():
    items = [Item(n, "maradona", "football", 1.0, "", "", "") for n in range(353)]
    assert published_figures(Benchmark("mine", "similarity", items), "spearman_cv")["spmid"] == "DG 0.72"
    assert published_figures(Benchmark("mine", "similarity", items), "spearman")["bcm"] == "NHV 0.634"
    assert published_figures(Benchmark("wordsim353", "similarity", items[:200]), "spearman") == {}
