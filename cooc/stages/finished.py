"""What a stage hands back, and how it knows that its work has been done before."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from cooc import __version__
from cooc.errors import CoocError
from cooc.runtime import Runtime
from cooc.store.location import Location
from cooc.store.manifest import Manifest
from cooc.store.output import open_output


class Finished(NamedTuple):
    folder: Location
    manifest: Manifest
    was_reused: bool = False


def fingerprint_of(ingredients: Iterable[object]) -> str:
    return hashlib.sha256(ascii([__version__, *ingredients]).encode()).hexdigest()


def up_to_date(runtime: Runtime, folder: Location, kind: str, fingerprint: str) -> Finished | None:
    try:
        manifest = open_output(folder, kind, runtime.notify)
    except CoocError:
        return None
    return Finished(folder, manifest, True) if manifest.get("fingerprint") == fingerprint else None
