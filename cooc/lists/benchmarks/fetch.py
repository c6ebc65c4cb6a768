"""Downloads the openly available benchmark sets."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pooch
import requests

from cooc.errors import CoocError, suggest
from cooc.lists.benchmarks.sources import Dataset, Download, known_datasets
from cooc.store.environment import is_uri


def fetch(names: Sequence[str], out: str, mirror: str | None, announce: Callable[[Dataset], None]) -> list[Dataset]:
    """Downloads the missing files of the named sets, or of all, and returns those sets.

    Each set is announced before its download. A file takes its name only once its checksum is right.
    """
    known = known_datasets()
    for name in names:
        if name not in known:
            raise CoocError(f"There is no set {name!r}. {suggest(name, known)}")
    if is_uri(out):
        raise CoocError("`fetch()` writes to a local folder. Fetch there, and copy the files on.")
    # Those that must be asked for come first, so that even an offline user learns whom to ask.
    datasets = sorted((known[name] for name in names or known), key=lambda dataset: bool(dataset.downloads))
    pooch.get_logger().disabled = True
    for dataset in datasets:
        announce(dataset)
        for download in dataset.downloads:
            url = f"{mirror.rstrip('/')}/{dataset.name}/{download.path}" if mirror else download.url
            _retrieve(download, url, Path(out, dataset.name, download.path))
    return datasets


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
