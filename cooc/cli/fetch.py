"""`cooc fetch`: the public benchmark sets."""

from argparse import Namespace
from pathlib import Path

from cooc.cli.terminal import show
from cooc.errors import CoocError, suggest
from cooc.lists.benchmarks.fetch import fetch as download
from cooc.lists.benchmarks.sources import known_datasets
from cooc.store.environment import Environment, is_uri


def fetch(environment: Environment, arguments: Namespace) -> None:
    known = known_datasets()
    for name in arguments.sets:
        if name not in known:
            raise CoocError(f"There is no set {name!r}. {suggest(name, known)}")
    if is_uri(arguments.out):
        raise CoocError("cooc fetch writes to a local folder. Fetch there, and copy the files on.")
    # Those that must be asked for come first, so that even an offline user learns whom to ask.
    chosen = sorted((known[name] for name in arguments.sets or known), key=lambda dataset: bool(dataset.downloads))
    download(chosen, Path(arguments.out), arguments.mirror, show)
    if chosen[-1].downloads:
        show(f"The files are in {arguments.out}.")
