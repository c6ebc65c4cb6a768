"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from cooc.cli.arguments import parse
from tests.harness import ROOT
from tests.query import tagged

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(cooc, capsys, page):
    """In the folders that the manual's commands would have left."""
    shutil.copytree(ROOT / "tests/fixtures/format-1/all-pairs", "run/counts")
    shutil.copytree(ROOT / "tests/fixtures/format-1/scores", "run/scores")
    shutil.copytree(ROOT / "tests/fixtures/format-2-groups/counts", "run/grouped")
    cooc("export", "run/counts", "--measure", "npmi", "--out", "run/npmi")
    cooc("export", "run/counts", "--measure", "svd_cosine", "--out", "run/vectors")
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
        assert capsys.readouterr().out
    if page.name == "outputs.md":
        assert dict(names["before"].values) == tagged.near("tea/NOUN".__eq__, 2, 0)
        of_a = tagged.frequencies(lambda fields: fields["party"] == "a")
        assert names["rates"].per_million[0] == pytest.approx(1e6 * of_a["tea/NOUN"] / of_a.total())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    for block in blocks(page, "sh"):
        for line in re.findall(r"^cooc .*", block.replace("\\\n", " "), re.MULTILINE):
            assert parse(shlex.split(line, comments=True)[1:]).handler
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
