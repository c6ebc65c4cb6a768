"""The entry point of the `cooc` command and of the spark-submit jobs."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from cooc.cli.arguments import parse
from cooc.cli.terminal import tell
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.failures import explain, explained, text_of

MISTAKE, FAULT, INTERRUPTED = 2, 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    runtime = None
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        runtime = TerminalRuntime(arguments)
        with runtime, explained():
            module, function = arguments.handler.split(":")  # by name, so that only one command's imports are paid for
            getattr(import_module(f"cooc.cli.{module}"), function)(runtime, arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or (runtime and runtime.was_interrupted):
            tell("cooc: interrupted.")
            return INTERRUPTED
        if known := explain(error) or (runtime.explain_from_log() if runtime else None):
            tell(f"cooc: error: {known}")
            return MISTAKE
        text = (runtime and runtime.failure_text) or text_of(error)
        summary = " ".join(text.strip().split("\n")[:2])[:400]
        tell(f"cooc: failed with {summary} Run again with --verbose for the details.")
        return FAULT
    return 0
