"""The entry point of the `cooc` command and of the spark-submit jobs."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from cooc.cli.arguments import parse
from cooc.cli.terminal_runtime import TerminalRuntime, tell_failure
from cooc.engine.failures import Fault, explained
from cooc.errors import CoocError
from cooc.kernels.compiling import on_compiling

MISTAKE, FAULT, INTERRUPTED = 2, 1, 130


def main(argv: Sequence[str] | None = None, default_engine: str = "auto") -> int:
    """Runs one command, and returns its exit code."""
    atexit.register(gc.freeze)  # or Python would search all that was imported for cycles as it ends
    runtime = None
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        arguments.engine = arguments.engine or default_engine
        runtime = TerminalRuntime(arguments)
        with runtime, explained(runtime.log_of_jvm), on_compiling(runtime.tell_compiling):
            module, function = arguments.handler.split(":")  # by name, so that only one command's imports are paid for
            getattr(import_module(f"cooc.cli.{module}"), function)(runtime, arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (CoocError, Fault, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or (runtime and runtime.was_interrupted):
            return tell_failure("cooc: interrupted.", INTERRUPTED)
        if isinstance(error, Fault):
            return tell_failure(f"cooc: failed with {error} Run again with --verbose for the details.", FAULT)
        return tell_failure(f"cooc: error: {error}", MISTAKE)
    return 0
