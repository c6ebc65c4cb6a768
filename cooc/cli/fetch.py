"""`cooc fetch`: the public benchmark sets."""

from argparse import Namespace

from cooc.cli.terminal import show
from cooc.lists.benchmarks.fetch import fetch as download
from cooc.lists.benchmarks.sources import Dataset
from cooc.store.environment import Environment


def fetch(environment: Environment, arguments: Namespace) -> None:
    datasets = download(arguments.sets, arguments.out, arguments.mirror, _show_terms)
    if any(dataset.downloads for dataset in datasets):
        show(f"The files are in {arguments.out}.")


def _show_terms(dataset: Dataset) -> None:
    show(f"{dataset.name}: by {dataset.authors}. Terms: {dataset.terms}.")
