"""Which study made an output. A study replaces outputs without being told to, so it may replace only its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from cooc.errors import CoocError
from cooc.store.location import Location
from cooc.store.manifest import peek_manifest

STUDY_KEY = "study"  # in the manifest


class Owner(NamedTuple):
    """A study, and the folders that it goes on to replace once its current job writes anything."""

    study: str
    folders: Sequence[Location]

    def refuse_outputs_of_others(self) -> None:
        for folder in self.folders:
            manifest = peek_manifest(folder)
            if manifest is not None and manifest.get(STUDY_KEY) != self.study:
                raise CoocError(
                    f"{folder} is not marked as made by this study, which would replace it. "
                    "Move or delete that folder, or choose another `out`."
                )


_current: ContextVar[Owner | None] = ContextVar("owner", default=None)


@contextmanager
def owned_by(owner: Owner) -> Iterator[None]:
    """Marks every output that is written within the block as the owner's, and lets it replace no one else's."""
    token = _current.set(owner)
    try:
        yield
    finally:
        _current.reset(token)


def current_owner() -> Owner | None:
    """Returns the study that is running a job, or None where the job was asked for by itself."""
    return _current.get()
