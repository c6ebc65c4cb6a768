"""`cooc explore`: serves the explorer on this machine until it is interrupted."""

import atexit
import os
import sys
from argparse import Namespace
from contextlib import suppress

from cooc.cli.terminal import show
from cooc.engine.runtime import Runtime
from cooc.explorer.server import Explorer
from cooc.explorer.site import Site


def explore(runtime: Runtime, arguments: Namespace) -> None:
    site = Site(runtime, arguments.counts)
    if arguments.corpus:
        site.read_corpus(runtime, arguments.corpus)
    explorer = Explorer(site, arguments.port, arguments.verbose)
    with suppress(KeyboardInterrupt):  # which is how it is meant to end
        show(f"Exploring {arguments.counts} at {explorer.address} until you press Ctrl+C.")
        sys.stdout.flush()
        if not arguments.no_browser:
            explorer.open_in_browser()
        explorer.wait()
    explorer.stop()
    if site.making_vectors.locked():
        # OpenBLAS can deadlock if it is unloaded in mid-calculation, so the process ends before it would be.
        atexit.register(os._exit, 0)
