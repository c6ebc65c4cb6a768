"""The lines in which a word stands."""

from collections.abc import Sequence

from cooc.errors import CoocError
from cooc.query.answer import Answer, plural
from cooc.query.concordance.search import concordance
from cooc.query.concordance.settings import LineSettings
from cooc.store.environment import Environment, PathLike
from cooc.store.local import LocalPath
from cooc.store.manifest import peek_manifest


def lines(environment: Environment, paths: Sequence[PathLike], settings: LineSettings) -> Answer:
    """Returns the first lines of the corpus that have the word. It stops there, and so may not know their total."""
    for path in paths:
        location = environment.locate(path)
        manifest = peek_manifest(location) if isinstance(location, LocalPath) else None
        if manifest and manifest.get("kind") == "counts":
            raise CoocError(f"{path} holds counts, which have no lines. Give the corpus that was counted.")
    rows = concordance(environment, paths, settings)
    sought = repr(settings.word)
    if settings.near:
        sought += f" near {settings.near!r}"
    if settings.where:
        sought += f", in {' and '.join(settings.where)}"
    is_complete = len(rows) < settings.n
    if not rows:
        headline = f"No line has {sought}."
    elif is_complete:
        headline = f"All lines with {sought}: {len(rows):,}."
    else:
        headline = f"The first {plural(len(rows), 'line')} with {sought}. A higher `n` shows any others."
    columns = ["source", "document", "name", "left", "node", "right"]
    return Answer(columns, rows, headline, {"total_rows": len(rows) if is_complete else None})
