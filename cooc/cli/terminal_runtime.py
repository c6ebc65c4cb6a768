"""The runtime of a command: Spark starts only if something needs it, and stops whatever happens."""

import argparse
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from cooc.cli.arguments import settings_from
from cooc.cli.progress import showing_progress
from cooc.cli.terminal import tell
from cooc.engine.protocol import Stage
from cooc.engine.runtime import Runtime, is_in_metastore, is_submitted
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.kernels.compiling import COMPILING
from cooc.settings.mentions import respelled

if TYPE_CHECKING:
    from cooc.engine.spark.local import LocalSpark

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def _is_in_yarn_container() -> bool:
    return is_submitted() and "CONTAINER_ID" in os.environ


def tell_failure(message: str, code: int) -> int:
    tell(message)
    if _is_in_yarn_container():
        from cooc.engine.spark.submitted import submitted_session, tell_yarn

        tell_yarn(submitted_session(is_verbose=True), message, code)
    return code


class TerminalRuntime(Runtime):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(settings_from(arguments, EngineSettings))
        self.is_verbose = arguments.verbose
        self.prints_json = getattr(arguments, "json", False)
        self.needs_metastore = is_in_metastore(getattr(arguments, "table", None))
        self.warnings: list[str] = []
        self.was_interrupted = False
        if is_submitted() and (self.settings.cores or self.settings.sets_up_spark):
            raise CoocError(
                "--cores, --memory, --conf and --remote set up Spark. Give spark-submit its own, before the script."
            )
        self._needs_sql_joins = arguments.command in ("score", "run")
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
        self.close()
        if self._local:
            self._local.stop()
        elif self.settings.remote and self._spark is not None:
            with suppress(Exception):
                self._spark.stop()
        for number, handler in zip(_STOP_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)

    def lap(self) -> float:
        """Returns the seconds since the start, or since the last call."""
        earlier = self._started
        self._started = time.monotonic()
        return self._started - earlier

    def tell_compiling(self) -> None:
        if COMPILING not in self._told:
            self._told.add(COMPILING)
            tell(f"{COMPILING} ...")

    def notify(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.warnings.append(respelled(message))
            tell(f"cooc: warning: {message}")

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            with showing_progress(title, self._running_stage):
                yield
        except BaseException:
            if self.used_engine:
                self.used_engine.cancel()
            raise
        if self.is_verbose:
            tell(f"cooc: {title}: {time.monotonic() - started:.1f} s")

    def log_of_jvm(self) -> str:
        return self._local.log_if_dead() if self._local else ""

    def _start_spark(self) -> Any:
        if not self.is_verbose:
            _silence_pyspark()
        with self.step("Starting Spark"):
            session = self._new_session()
        self._catch_signals()  # Spark installs a handler that calls the JVM, which is unsafe in mid-call
        return session

    def _new_session(self) -> Any:
        from cooc.engine.spark.local import LocalSpark
        from cooc.engine.spark.remote import remote_session
        from cooc.engine.spark.submitted import submitted_session

        if self.settings.remote:
            return remote_session(self.settings.remote)
        if is_submitted():
            return submitted_session(self.is_verbose, self.needs_metastore)
        self._local = LocalSpark(self.settings, self.is_verbose, self._needs_sql_joins, self.needs_metastore)
        return self._local.session()

    def _running_stage(self) -> Stage | None:
        with suppress(Exception):  # progress must not fail a job, and the job reports a dead JVM itself
            return self.used_engine.running_stage() if self.used_engine else None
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
