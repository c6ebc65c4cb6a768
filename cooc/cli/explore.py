"""`cooc explore`: serves the explorer on this machine until it is interrupted."""

import sys
from argparse import Namespace
from contextlib import suppress

from cooc.cli.terminal import show
from cooc.explorer.server import Explorer
from cooc.explorer.site import Site
from cooc.store.environment import Environment


def explore(environment: Environment, arguments: Namespace) -> None:
    explorer = Explorer(Site(environment, arguments.counts, arguments.corpus), arguments.port, arguments.verbose)
    with suppress(KeyboardInterrupt):  # which is how it is meant to end
        show(f"Exploring {arguments.counts} at {explorer.address} until you press Ctrl+C.")
        sys.stdout.flush()
        if not arguments.no_browser:
            explorer.open_in_browser()
        explorer.wait()
    explorer.stop()
