import os
import shutil
import sys
from pathlib import Path

import pytest
from servers.processes import Daemons
from servers.s3 import S3

from tests.harness import BIN, ROOT, run

BARE_PYTHON = Path(sys.base_prefix) / "bin" / "python3"


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """The packed environment, for executors whose own Python has no cooc. scripts/test packs it once for all runs."""
    folder = tmp_path_factory.mktemp("archive")
    assert run(BARE_PYTHON, "-c", "import cooc", cwd=folder).code == 1
    if packed := os.environ.get("COOC_ARCHIVE"):
        return Path(packed)
    outcome = run(ROOT / "scripts/pack", folder / "env.tar.gz", cwd=folder, env={"PYTHON": str(BARE_PYTHON)})
    assert outcome.code == 0, outcome.err
    return folder / "env.tar.gz"


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with Daemons(tmp_path_factory.mktemp("s3")) as daemons:
        server = S3(daemons)
        assert daemons.addresses() == {"127.0.0.1"}
        yield server


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    """A study's files, and in `out` what local mode makes of them."""
    folder = shutil.copytree(ROOT / "tests/fixtures/study", tmp_path_factory.mktemp("local") / "study")
    outcome = run(BIN / "cooc", "run", "study.toml", "--engine=spark", cwd=folder)
    assert outcome.code == 0, outcome.err
    return folder
