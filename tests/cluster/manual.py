"""The spark-submit lines of the manual, which are the ones that the tests run."""

import os
import re
import shlex
import sys

from tests.harness import BIN, ROOT, launch


def submit(heading, job, *arguments, cwd, instead=None, options=(), env=None):
    """The line under that heading, up to its script. `instead` replaces some of its words, such as the master's URL."""
    page = (ROOT / "docs/cluster.md").read_text()
    line = re.search(rf"^### {heading}\n.*?^spark-submit (.*?) jobs/", page, re.MULTILINE | re.DOTALL)[1]
    words = shlex.split(line.replace("\\\n", " "))
    assert set(instead or ()) <= set(words)
    instead = {"spark.pyspark.driver.python=python": f"spark.pyspark.driver.python={sys.executable}"} | (instead or {})
    return launch(
        *(
            BIN / "spark-submit",
            *(instead.get(word, word) for word in words),
            *options,
            ROOT / f"jobs/{job}.py",
            *arguments,
        ),
        cwd=cwd,
        env={"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **(env or {})},
    )


def finish(process, code=0):
    out, err = process.communicate(timeout=900)
    assert process.returncode == code, (out + err)[-5000:]
    return out + err
