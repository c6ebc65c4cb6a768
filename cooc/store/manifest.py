"""manifest.json: what an output is and how it was made. A folder without one is not an output."""

import json
import os
import time
from typing import Any

from cooc import __version__
from cooc.errors import CoocError
from cooc.store.location import Location

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
Manifest = dict[str, Any]
_MADE_BY = {"counts": "cooc count", "scores": "cooc score", "results": "cooc evaluate", "export": "cooc export"}


def write_manifest(folder: Location, kind: str, content: Manifest) -> Manifest:
    """Adds the identity of the output, and the number of files in each of its parts."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "cooc_version": __version__,
        "id": os.urandom(16).hex(),
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **content,
        "contents": {
            entry.location.name: len(data_files(entry.location)) if entry.is_folder else None
            for entry in folder.entries()
            if not entry.location.name.startswith(".")
        },
    }
    text = json.dumps(manifest, indent=2)
    (folder / MANIFEST).write_bytes(text.encode() + b"\n")
    return json.loads(text)


def peek_manifest(folder: Location) -> Manifest | None:
    """The manifest, if cooc wrote the folder."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
        return None
    return manifest if isinstance(manifest, dict) and "cooc_version" in manifest else None


def read_manifest(folder: Location, kind: str) -> Manifest:
    """The manifest of a whole output of this kind, in a format that this release can read."""
    if not folder.exists():
        raise CoocError(f"{folder} does not exist. Check the path, or make it with {_MADE_BY[kind]}.")
    manifest = peek_manifest(folder)
    if manifest is None:
        raise CoocError(
            f"{folder} has no valid {MANIFEST}, so it is unfinished or not cooc's. "
            f"Give the --out folder of {_MADE_BY[kind]}."
        )
    check_version(folder, manifest)
    if manifest["kind"] != kind:
        raise CoocError(f"{folder} holds {manifest['kind']}, not {kind}. Give the --out folder of {_MADE_BY[kind]}.")
    # Object stores move a folder file by file, and people copy folders in part.
    for name, files in manifest["contents"].items():
        if not (folder / name).exists() or (files is not None and len(data_files(folder / name)) != files):
            raise CoocError(f"{folder / name} no longer has the files it was written with. Run {_MADE_BY[kind]} again.")
    return manifest


def check_version(folder: Location, manifest: Manifest) -> None:
    if manifest.get("format_version") != FORMAT_VERSION:
        raise CoocError(
            f"{folder} has format_version {manifest.get('format_version')!r}, and cooc {__version__} knows only "
            f"version {FORMAT_VERSION}. Upgrade cooc."
        )
    if not {"kind", "id", "contents"} <= manifest.keys():
        raise CoocError(f"{folder / MANIFEST} has been damaged. Restore it, or run the job again into a new folder.")


def data_files(table: Location) -> list[Location]:
    return [entry.location for entry in table.entries() if entry.location.name.endswith(".parquet")]
