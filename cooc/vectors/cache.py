"""The folders of the vector cache. They are private, and none is ever deleted that cooc did not make."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from cooc.store.buffers import Array
from cooc.store.permissions import PRIVATE
from cooc.vectors.checked import CHECKSUMS, save_arrays

_MOST_KEPT = 6
_OWN_FOLDER = re.compile(r"[0-9a-f]{24}(-unfinished-\w+)?")
_OWN_FILE = re.compile(rf"{re.escape(CHECKSUMS)}|(words|lengths|(vectors|direct)(-(data|indices|indptr|shape))?)\.npy")


def folder_for(fingerprint: str) -> Path:
    cache = os.environ.get("COOC_CACHE")
    if not cache:
        cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "cooc")
    return Path(os.path.expanduser(cache), "vectors", fingerprint[:24])


def keep(folder: Path, arrays: Mapping[str, Array]) -> None:
    """Saves the arrays in a folder that appears whole or not at all. Those unused for longest make room."""
    vectors = folder.parent
    vectors.parent.mkdir(PRIVATE, parents=True, exist_ok=True)
    vectors.mkdir(PRIVATE, exist_ok=True)
    if _is_own(folder):
        shutil.rmtree(folder, ignore_errors=True)

    children = list(vectors.iterdir())
    newest_first = sorted(filter(_is_own, children), key=os.path.getmtime, reverse=True)
    if len(newest_first) == len(children):  # a folder that the user has things in keeps its mode
        vectors.chmod(PRIVATE)
    for staying in newest_first[: _MOST_KEPT - 1]:
        staying.chmod(PRIVATE)
    for stale in newest_first[_MOST_KEPT - 1 :]:
        shutil.rmtree(stale, ignore_errors=True)

    unfinished = Path(tempfile.mkdtemp(prefix=f"{folder.name}-unfinished-", dir=vectors))  # its mode is 700
    try:
        save_arrays(unfinished, arrays)
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _is_own(folder: Path) -> bool:
    """Returns whether a folder has a name that `keep` gives, and holds the files that it writes and nothing else."""
    if not _OWN_FOLDER.fullmatch(folder.name) or folder.is_symlink():
        return False
    try:
        files = list(folder.iterdir())
    except OSError:
        return False
    has_own_mark = any(file.name in (CHECKSUMS, "words.npy") for file in files)
    return has_own_mark and all(_OWN_FILE.fullmatch(file.name) and file.is_file() for file in files)
