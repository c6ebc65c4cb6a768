import os
import shutil
import sys
import tempfile
from pathlib import Path

# Before numba is imported, here or in a worker: every kernel runs with its bounds checked.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["PYSPARK_PYTHON"] = sys.executable
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["COOC_CACHE"] = (_CACHE := tempfile.TemporaryDirectory(prefix="cooc-cache-")).name
os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)

import pytest
from hypothesis import HealthCheck, settings
from servers.processes import QUICK_JVM

from tests.harness import Cooc

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that start many JVMs or read real data")
    parser.addoption("--cluster", action="store_true", help="also run the tests that start servers")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "spark" in item.fixturenames:
            item.add_marker("spark")
        if item.get_closest_marker("spark"):  # one process runs them all, so that only one JVM starts
            item.add_marker(pytest.mark.xdist_group("spark"))
        for kind in ("slow", "cluster"):
            if item.get_closest_marker(kind) and not config.getoption(f"--{kind}"):
                item.add_marker(pytest.mark.skip(reason=f"needs --{kind}"))


@pytest.fixture(scope="session")
def mounted(tmp_path_factory):
    """The local folder behind viewfs://test/mount, a real non-local file system that needs no server."""
    return tmp_path_factory.mktemp("mounted")


@pytest.fixture(scope="session")
def spark(mounted, tmp_path_factory):
    from pyspark.sql import SparkSession

    session = (
        SparkSession.builder.master("local[2,2]")
        .config("spark.driver.memory", "3g")
        .config("spark.driver.extraJavaOptions", QUICK_JVM)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", False)
        .config("spark.ui.showConsoleProgress", False)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .config("spark.python.sql.dataFrameDebugging.enabled", False)
        .config("spark.python.daemon.module", "tests.worker_daemon")
        .config("spark.hadoop.fs.viewfs.mounttable.test.link./mount", mounted.as_uri())
        .getOrCreate()
    )
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture
def cooc(tmp_path, monkeypatch, capsys):
    """Runs commands in this process, from an empty folder. One that asks for Spark fails the test."""
    monkeypatch.chdir(tmp_path)
    return Cooc(None, capsys)


@pytest.fixture
def cooc_on_spark(spark, tmp_path, monkeypatch, capsys):
    """The same, but every job runs in the shared Spark session."""
    monkeypatch.chdir(tmp_path)
    return Cooc(spark, capsys)


@pytest.fixture(params=["cooc", pytest.param("cooc_on_spark", marks=pytest.mark.spark)], ids=["process", "spark"])
def cooc_on_each_engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("COOC_DATA"):
        pytest.skip("COOC_DATA does not name a folder with wiki-core, benchmarks and formats")
    return Path(os.environ["COOC_DATA"]).resolve()


@pytest.fixture(scope="session")
def gensim_data():
    from importlib.util import find_spec

    return Path(find_spec("gensim").origin).parent / "test" / "test_data"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture(autouse=True)
def no_session_unless_asked(request, monkeypatch):
    """The API would otherwise take up the session that an earlier test has left active."""
    if not request.node.get_closest_marker("spark"):
        monkeypatch.setattr("cooc.api.runtime.active_session", lambda: None)
