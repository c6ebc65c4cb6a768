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
from cooc.engine.progress import running_stage
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError

if TYPE_CHECKING:
    from cooc.engine.spark.local import LocalSpark

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def _is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _is_in_yarn_container() -> bool:
    return _is_submitted() and "CONTAINER_ID" in os.environ


def tell_failure(message: str, code: int) -> int:
    tell(message)
    if _is_in_yarn_container():
        from cooc.engine.spark.submitted import submitted_session, tell_yarn

        tell_yarn(submitted_session(is_verbose=True), message, code)
    return code


class TerminalRuntime(Runtime):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(None)
        self.is_verbose, self.was_interrupted = arguments.verbose, False
        self.bare_paths_are_local = not _is_submitted()
        self._cores, self._heap, self._remote = arguments.cores, arguments.memory, arguments.remote
        if (self._cores or self._heap or arguments.conf or self._remote) and _is_submitted():
            raise CoocError(
                "--cores, --memory, --conf and --remote set up Spark. Give spark-submit its own, before the script."
            )
        if (self._cores or self._heap or arguments.conf) and self._remote:
            raise CoocError("--cores, --memory and --conf set up local Spark. With --remote, the server has its own.")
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
        if _is_in_yarn_container():
            _ = self.spark  # YARN fails a driver that has none after 100 seconds

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Exception) and self.is_verbose:
            traceback.print_exception(error)
        if self._local:
            self._local.stop()
        elif self._remote and self._spark is not None:
            with suppress(Exception):
                self._spark.stop()
        for number, handler in zip(_STOP_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)

    def lap(self) -> float:
        """Seconds since the start, or since the last call."""
        earlier, self._started = self._started, time.monotonic()
        return self._started - earlier

    def start_early(self, is_light: bool = False) -> None:
        if not self.is_verbose:
            _silence_pyspark()
        if self._local is None and not (_is_submitted() or self._remote):
            from cooc.engine.spark.local import LocalSpark

            self._local = LocalSpark(self._cores, self._heap, self._properties, self.is_verbose, is_light)

    @property
    def spark(self) -> Any:
        if self._spark is None:
            self.start_early()
            with self.step("Starting Spark"):
                self._spark = self._session()
            self._catch_signals()  # Spark installs a handler that calls the JVM, which is unsafe in mid-call
        return self._spark

    @property
    def is_connect(self) -> bool:
        return bool(self._remote)

    def notify(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            tell(f"cooc: warning: {message}")

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            with showing_progress(title, self._running_stage):
                yield
        except BaseException:
            if self._spark is not None:
                self.engine.cancel_jobs()
            raise
        if self.is_verbose:
            tell(f"cooc: {title}: {time.monotonic() - started:.1f} s")

    def log_of_jvm(self) -> str:
        return self._local.last_words() if self._local else ""

    def _session(self) -> Any:
        from cooc.engine.spark.remote import remote_session
        from cooc.engine.spark.submitted import submitted_session

        if self._remote:
            return remote_session(self._remote)
        return self._local.session() if self._local else submitted_session(self.is_verbose)

    def _hadoop_takes_s3(self) -> bool:
        return super()._hadoop_takes_s3() if _is_submitted() else "spark.hadoop.fs.s3.impl" in self._properties

    def _running_stage(self) -> tuple[int, float] | None:
        with suppress(Exception):  # progress must not fail a job, and the job reports a dead JVM itself
            return None if self._spark is None or self._remote else running_stage(self._spark)
        return None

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
