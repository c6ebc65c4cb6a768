"""The code blocks of the manual's pages."""

import re
import shlex

from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each block's language and text, and the output that the page shows directly below it, if any."""
    return re.findall(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page.read_text(), re.MULTILINE | re.DOTALL)


def commands_in(block):
    """The arguments of each `cooc` command."""
    lines = re.findall(r"^cooc .*", block.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True)[1:] for line in lines]


def daily_jobs(day, week_ago=""):
    """The spark-submit lines of the page on pipelines, each as a job's name and its arguments."""
    (_, block, _), *_ = blocks(ROOT / "docs/pipelines.md")
    block = block.replace("\\\n", " ").replace("$DAY", day).replace("$WEEK_AGO", week_ago)
    return [
        [job, *shlex.split(rest)] for job, rest in re.findall(r"^spark-submit jobs/(\w+)\.py (.*)", block, re.MULTILINE)
    ]


def lines_missing(shown, printed):
    """The shown lines that were not printed. Spacing may differ, and a line that ends in … is cut short."""
    printed = " ".join(printed.split())
    return [line for line in shown.splitlines() if " ".join(line.split()).removesuffix("…") not in printed]
