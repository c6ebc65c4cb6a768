"""Databricks notes beside its files which of them belong to the data: `_started_N`, and then `_committed_N`."""

import json
import re
from collections import defaultdict

from cooc.errors import CoocError
from cooc.store.location import Entry, Location

_TRANSACTION = re.compile(r"\btid-(\d+)-")  # in the name of each file that transaction N writes
_MARKER = re.compile(r"_(started|committed)_(\w+)")


def uncommitted(entries: list[Entry]) -> set[str]:
    """Returns the URIs of the files that no commit has added, or that a later one has removed."""
    by_folder: dict[str, list[Location]] = defaultdict(list)
    for entry in entries:
        by_folder[entry.location.uri.rpartition("/")[0]].append(entry.location)
    dead: set[str] = set()
    for files in by_folder.values():
        if any(_TRANSACTION.search(file.name) for file in files):
            dead.update(file.uri for file in _dead_among(files))
    return dead


def _dead_among(files: list[Location]) -> list[Location]:
    """Judges the files of one folder. Old markers are cleaned up, so a file without any is live."""
    marked: set[str] = set()
    added: set[str] = set()
    removed: set[str] = set()
    for entry in files[0].parent.entries():
        if marker := _MARKER.fullmatch(entry.location.name):
            marked.add(marker[2])
            if marker[1] == "committed":
                own_added, own_removed = _changes_in(entry.location)
                added.update(own_added)
                removed.update(own_removed)
    dead = []
    for file in files:
        transaction = _TRANSACTION.search(file.name)
        was_never_added = transaction and transaction[1] in marked and file.name not in added
        if was_never_added or file.name in removed:
            dead.append(file)
    return dead


def _changes_in(commit: Location) -> tuple[set[str], set[str]]:
    try:
        changes = json.loads(commit.read_bytes())
        return set(changes["added"]), set(changes.get("removed", ()))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CoocError(
            f"{commit} does not say which files were added, so the live ones are not known. "
            "If a job is still writing there, wait for it. Otherwise count the folder as a DataFrame."
        ) from None
