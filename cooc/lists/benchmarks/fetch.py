"""Downloads the openly available benchmark sets."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pooch
import requests

from cooc.errors import CoocError
from cooc.lists.benchmarks.sources import Dataset, Download


def fetch(datasets: Sequence[Dataset], folder: Path, mirror: str | None, say: Callable[[str], None]) -> None:
    """Downloads the sets' missing files. A file takes its name only once its checksum is right."""
    pooch.get_logger().disabled = True
    for dataset in datasets:
        say(f"{dataset.name}: by {dataset.authors}. Terms: {dataset.terms}.")
        for download in dataset.downloads:
            url = f"{mirror.rstrip('/')}/{dataset.name}/{download.path}" if mirror else download.url
            _retrieve(download, url, folder / dataset.name / download.path)


def _retrieve(download: Download, url: str, target: Path) -> None:
    if target.exists() and pooch.file_hash(str(target)) != download.sha256:
        raise CoocError(f"{target} exists and differs from the published file. Move it away to fetch that one.")
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        pooch.retrieve(url, f"sha256:{download.sha256}", target.name, target.parent, downloader=downloader)
    except requests.HTTPError as error:
        raise CoocError(f"The server refused {url} ({error}). Try later, or use `mirror`.") from None
    except requests.exceptions.ChunkedEncodingError:
        raise CoocError(f"The connection dropped while fetching {url}. Run `fetch()` again.") from None
    except requests.RequestException:
        raise CoocError(
            f"Cannot reach {url}: this machine seems to be offline, or the connection dropped. "
            "Run `fetch()` again when it is online, or copy the folder from a machine that is."
        ) from None
    except ValueError:
        raise CoocError(
            f"{url} arrived with the wrong checksum, and was discarded. Try again, or use `mirror`."
        ) from None
