"""Who made each public benchmark set, on what terms, and where a copy is."""

from importlib.resources import files
from typing import NamedTuple

from cooc.settings.toml import parse_toml


class Download(NamedTuple):
    path: str
    sha256: str
    url: str


class Dataset(NamedTuple):
    name: str
    authors: str
    terms: str
    downloads: list[Download]


def known_datasets() -> dict[str, Dataset]:
    sources = parse_toml("sources.toml", (files(__package__) / "sources.toml").read_bytes())
    datasets = {}
    for name, about in sources.items():
        downloads = [Download(**file) for file in about.get("files", [])]
        datasets[name] = Dataset(name, about["authors"], about["terms"], downloads)
    return datasets
