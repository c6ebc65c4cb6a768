"""The manual's examples run and print what it shows, and its links lead somewhere."""

import json
import math
import re
import shutil
from pathlib import Path

import pytest

from cooc.cli.arguments import parse
from tests.docs.manual import PAGES, blocks, commands_in, lines_missing
from tests.harness import ROOT, tables, write
from tests.query import tagged

FIXTURES = ROOT / "tests/fixtures"
ON_REAL_TEXT = ("README.md", "linguists.md")  # test_guide.py runs their commands


def pages_with(language):
    found = [page for page in PAGES if any(block[0] == language for block in blocks(page))]
    return [pytest.param(page, id=page.name) for page in found]


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_print_what_is_shown(cooc, spark, capsys, page):
    """They run in the folders that the manual's commands would have left."""
    shutil.copytree(FIXTURES / "format-1/all-pairs", "run/counts")
    shutil.copytree(FIXTURES / "format-1/scores", "run/scores")
    shutil.copytree(FIXTURES / "format-2-groups/counts", "run/grouped")
    cooc("export", "run/counts", "--measure", "npmi", "--out", "run/npmi")
    cooc("export", "run/counts", "--measure", "svd_cosine", "--out", "run/vectors")
    names = {}
    for language, code, shown in blocks(page):
        if language == "python":
            exec(code, names)
            printed = capsys.readouterr().out
            assert shown or page.name in CHECKS, "an example must show its output, or have a check here"
            assert lines_missing(shown, printed) == []
    if page.name in CHECKS:
        CHECKS[page.name](names)


def check_the_recipes(names):
    stored = json.loads(Path("run/scores/manifest.json").read_text())
    assert set(names["scores"].columns) > set(stored["measures"]) and names["scores"].f_xy.min() == 3
    pairs = tables("run/counts")["span_pairs"]
    of_coffee = sorted((f for (x, y, span), (f, _) in pairs.items() if "coffee" in (x, y) and span == 3), reverse=True)
    assert names["partners"].query("span == 3").f_xy.tolist() == of_coffee[:10]
    assert dict(names["before"].values) == tagged.near("tea/NOUN".__eq__, 2, 0)
    of_a = tagged.frequencies(lambda fields: fields["party"] == "a")
    assert names["rates"].per_million[0] == pytest.approx(1e6 * of_a["tea/NOUN"] / of_a.total())


def check_the_exports(names):
    """`coffee` and `tea` occur 5 times each among 135 tokens, and meet once within span 10."""
    words = names["words"]
    assert names["matrix"][words.index("coffee"), words.index("tea")] == pytest.approx(
        math.log(135 / 25) / math.log(135)
    )
    assert set(names["vectors"].index_to_key) == set(words)


CHECKS = {"outputs.md": check_the_recipes, "similarity.md": check_the_exports}


def write_what_the_manual_mentions():
    text = (FIXTURES / "study/corpus.txt").read_text() + "After war come peace and jobs. " * 3
    for number, year in enumerate(range(1985, 2025, 5)):
        record = json.dumps({"text": text + "Tea. " * number, "year": year, "party": "dr"[number % 2]})
        write(f"corpus/{year}.jsonl", record)
        write(f"{'january' if number % 2 else 'february'}/{year}.jsonl", record)
    write("more/articles.jsonl.gz", record)
    write("pairs.csv", "coffee,tea\n")
    write("words.txt", "coffee\n")
    write("topics.txt", "tea coffee milk\n")
    write("rated.tsv", "topic\trating\ntea coffee milk\t3\ncat dog sea\t2\nwar cup boat\t1\n")
    write("data/benchmarks/wordsim353/combined.csv", (FIXTURES / "study/similar.csv").read_text())
    shutil.copytree(ROOT / "conf", "conf")


def needs_a_server(command):
    return command[0] in ("explore", "fetch") or any("://" in argument for argument in command)


@pytest.mark.parametrize("page", [page for page in pages_with("sh") if page.id not in ON_REAL_TEXT])
def test_commands_run(cooc, page):
    write_what_the_manual_mentions()
    for corpus, out in (("corpus", "run/counts"), ("january", "run/other")):
        cooc("count", corpus, *"--all-pairs --sentence-window 2 --group-by year,party".split(), "--out", out)
    for command in (command for language, text, _ in blocks(page) if language == "sh" for command in commands_in(text)):
        if needs_a_server(command):
            parse(command)  # which refuses an unknown flag
            continue
        if "--out" in command:
            shutil.rmtree(command[command.index("--out") + 1], ignore_errors=True)
        assert cooc(*command).out.strip()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_page_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
