"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from cooc.cli.arguments import parse
from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(cooc, capsys, page):
    """In the folders that the manual's commands would have left."""
    shutil.copytree(ROOT / "tests/fixtures/format-1/all-pairs", "run/counts")
    shutil.copytree(ROOT / "tests/fixtures/format-1/scores", "run/scores")
    cooc("export", "run/counts", "--measure", "npmi", "--out", "run/npmi")
    cooc("export", "run/counts", "--measure", "svd_cosine", "--out", "run/vectors")
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    for block in blocks(page, "sh"):
        for line in re.findall(r"^cooc .*", block.replace("\\\n", " "), re.MULTILINE):
            assert parse(shlex.split(line, comments=True)[1:]).handler
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
