"""Local Spark, fitted to the machine and kept quiet."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import pyspark
from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from cooc.engine.failures import text_of
from cooc.engine.machine import WORKER_BYTES, machine_memory, usable_cores
from cooc.engine.settings import EngineSettings
from cooc.engine.spark.java import require_java
from cooc.engine.spark.plan import NOTES_VARIABLE
from cooc.errors import CoocError

_GIB = 1 << 30
_JVM_OPTIONS = "-XX:+UseParallelGC -XX:+ExitOnOutOfMemoryError -XX:MetaspaceSize=256m -XX:-UsePerfData"
# Where the JVM only schedules and moves blocks, its optimising compiler costs more time than it saves.
_QUICK_COMPILER = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
_NEEDED_SOON = ("pandas", "pyarrow.compute")  # imported while the JVM boots, on the core that it leaves idle


def fitting_heap(memory: int, cores: int) -> int:
    """Returns the heap's size in bytes. Python workers live outside it, so they are provided for first."""
    return max(_GIB, min(int(0.85 * memory) - cores * WORKER_BYTES, (2 + cores) * _GIB))


class LocalSpark:
    """Starts a JVM in the background. `session` waits for it."""

    def __init__(
        self,
        settings: EngineSettings,
        is_verbose: bool = False,
        needs_sql_joins: bool = True,
        needs_metastore: bool = False,
    ) -> None:
        """Starts the JVM. Without `needs_sql_joins` it will only move blocks, and is tuned to start quickly."""
        require_java(pyspark.__version__)
        cores = settings.cores or usable_cores()
        overrides = settings.spark_properties
        self._scratch = tempfile.mkdtemp(prefix="cooc-")
        options = f"{_JVM_OPTIONS} -Djava.io.tmpdir={shlex.quote(self._scratch)}"
        options += f" -Dderby.stream.error.file={shlex.quote(self._scratch)}/derby.log"
        if not needs_sql_joins:
            options += f" {_QUICK_COMPILER}"
        self._properties = {
            "spark.app.name": "cooc",
            "spark.master": f"local[{cores}]",
            "spark.driver.memory": settings.memory or f"{fitting_heap(machine_memory(), cores) >> 20}m",
            "spark.driver.extraJavaOptions": options,
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.local.dir": self._scratch,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.catalogImplementation": "hive" if needs_metastore else "in-memory",
            "spark.sql.warehouse.dir": self._scratch,
            "spark.sql.shuffle.partitions": str(8 * cores),
            "spark.sql.files.maxPartitionBytes": "16m",  # a stored pair takes about four bytes
            "spark.python.sql.dataFrameDebugging.enabled": "false",
        } | overrides
        self._is_customised = bool(overrides) or is_verbose
        os.environ["PYSPARK_PYTHON"] = sys.executable  # whatever else is on the PATH lacks cooc
        os.environ["SPARK_HOME"] = _spark_home()
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ[NOTES_VARIABLE] = tempfile.mkdtemp(dir=self._scratch)
        self._log = open(os.path.join(self._scratch, "spark.log"), "w+", errors="replace")  # noqa: SIM115
        streams = {} if is_verbose else {"stdout": self._log, "stderr": self._log}
        conf = SparkConf(loadDefaults=False).setAll(list(self._properties.items()))
        self._launcher = ThreadPoolExecutor(1)
        self._gateway = self._launcher.submit(launch_gateway, conf, streams)
        self._session = self._launcher.submit(self._start_session)

    def _start_session(self) -> SparkSession:
        context: Any = SparkContext(gateway=self._gateway.result())
        context._accumulatorServer.handle_error = lambda *_: None  # it would print a stack when the JVM ends
        return SparkSession(context)

    def session(self) -> SparkSession:
        for module in _NEEDED_SOON:
            import_module(module)
        if self._gateway.exception():
            lines = [line.strip() for line in self._log_tail().splitlines() if not line.startswith(("\t", "WARN"))]
            raise _did_not_start(lines[-3:])
        if error := self._session.exception():
            before_stack = text_of(error).partition("\n\t")[0]
            raise _did_not_start([before_stack.rpartition("Exception: ")[2]]) from error
        return self._session.result()

    def stop(self) -> None:
        """Ends the JVM, and with it its Python workers. A gentle stop takes a second, and matters only to a log."""
        if self._is_customised and not self._session.exception():
            with suppress(Exception):  # the JVM may be dead already
                self._session.result().sparkContext.stop()
        if not self._gateway.exception():
            process = self._gateway.result().proc
            process.stdin.close()  # which tells it to exit
            with suppress(subprocess.TimeoutExpired):
                process.wait(3 if self._is_customised else 0)
            process.kill()
            process.wait()
        self._log.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def log_if_dead(self) -> str:
        """Returns the end of the JVM's log if it has died. Python itself sees only a closed socket."""
        if self._gateway.done() and not self._gateway.exception():
            with suppress(subprocess.TimeoutExpired):
                self._gateway.result().proc.wait(0.5)
                return f"{self._log_tail()}\nthe JVM has gone"
        return ""

    def _log_tail(self) -> str:
        self._log.seek(0)
        return self._log.read()[-20_000:]


def _did_not_start(reasons: list[str]) -> CoocError:
    return CoocError(f"Spark did not start: {' '.join(reasons)[:400]} Check `memory`, `conf` and Java.")


def _spark_home() -> str:
    """Returns the folder with Spark's jars. Those of pip's pyspark come first, since they match its version."""
    package = Path(pyspark.__file__).parent
    if (package / "jars").is_dir():
        return str(package)
    return os.environ.get("SPARK_HOME", str(package.parent.parent))
