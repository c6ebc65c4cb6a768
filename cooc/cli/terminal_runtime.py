"""The runtime of a command: Spark starts only if something needs it, and stops whatever happens."""

import argparse
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from cooc.cli.progress import showing_progress
from cooc.cli.terminal import tell
from cooc.errors import CoocError
from cooc.failures import explain, text_of
from cooc.runtime import Runtime

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from cooc.cli.local_spark import LocalSpark

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class TerminalRuntime(Runtime):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(None)
        self.is_verbose, self.was_interrupted, self.failure_text = arguments.verbose, False, ""
        self._is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
        self.bare_paths_are_local = not self._is_submitted
        self._cores, self._heap = arguments.cores, arguments.memory
        if self._is_submitted and (self._cores or self._heap or arguments.conf):
            raise CoocError(
                "--cores, --memory and --conf set up local Spark. Give spark-submit its own, before the script."
            )
        if self._heap and not re.fullmatch(r"\d+[mgt]", self._heap, re.IGNORECASE):
            raise CoocError(f"--memory takes a size such as 8g or 1500m, not {self._heap!r}.")
        if malformed := [setting for setting in arguments.conf if "=" not in setting]:
            raise CoocError(f"--conf takes KEY=VALUE, not {malformed[0]!r}.")
        self._properties = dict(setting.split("=", 1) for setting in arguments.conf)
        self._local: LocalSpark | None = None
        self._told: set[str] = set()
        self._started = time.monotonic()

    def __enter__(self) -> None:
        self._handlers = [signal.getsignal(number) for number in _STOP_SIGNALS]
        self._catch_signals()
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Exception):  # now, since a Java exception has no text once the JVM has stopped
            self.failure_text = text_of(error)
            if self.is_verbose:
                traceback.print_exception(error)
        if self._local:
            self._local.stop()
        for number, handler in zip(_STOP_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)

    def lap(self) -> float:
        """Seconds since the start, or since the last call."""
        earlier, self._started = self._started, time.monotonic()
        return self._started - earlier

    def start_early(self, is_light: bool = False) -> None:
        if not self.is_verbose:
            _silence_pyspark()
        if self._local is None and not self._is_submitted:
            from cooc.cli.local_spark import LocalSpark

            self._local = LocalSpark(self._cores, self._heap, self._properties, self.is_verbose, is_light)

    @property
    def spark(self) -> "SparkSession":
        if self._spark is None:
            self.start_early()
            with self.step("Starting Spark"):
                self._spark = self._local.session() if self._local else self._submitted_session()
            self._catch_signals()  # Spark installs a handler that calls the JVM, which is unsafe in mid-call
        return self._spark

    def notify(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            tell(f"cooc: warning: {message}")

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            with showing_progress(title, self._task_counts):
                yield
        except BaseException:
            self._cancel_tasks()
            raise
        if self.is_verbose:
            tell(f"cooc: {title}: {time.monotonic() - started:.1f} s")

    def explain_from_log(self) -> CoocError | None:
        """When the JVM dies, Python sees only a closed socket."""
        return explain(RuntimeError(self._local.last_words)) if self._local else None

    def _submitted_session(self) -> "SparkSession":
        from pyspark.sql import SparkSession

        spark = SparkSession.builder.getOrCreate()
        if not self.is_verbose:
            spark.sparkContext.setLogLevel("OFF")
        return spark

    def _task_counts(self) -> tuple[int, int]:
        if self._spark is None:
            return 0, 0
        try:
            tracker = self._spark.sparkContext.statusTracker()
            stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
        except Exception:  # progress must not fail a job, and the job reports a dead JVM itself
            return 0, 0
        return sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)

    def _cancel_tasks(self) -> None:
        """Before the staging folder is deleted, or running tasks would create it again."""
        if self._spark is not None:
            with suppress(Exception):
                self._spark.sparkContext.cancelAllJobs()
                time.sleep(0.5)

    def _catch_signals(self) -> None:
        def interrupt(*_: Any) -> None:
            if not self.was_interrupted:  # a second one must not break off the cleaning up
                self.was_interrupted = True
                raise KeyboardInterrupt

        if threading.current_thread() is threading.main_thread():
            for number in _STOP_SIGNALS:
                signal.signal(number, interrupt)


def _silence_pyspark() -> None:
    import logging
    import warnings

    logging.disable(logging.CRITICAL)  # py4j logs a stack for every broken call
    warnings.filterwarnings("ignore", module="pyspark")
    warnings.filterwarnings("ignore", category=FutureWarning)
