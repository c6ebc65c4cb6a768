"""The one exception that stands for a mistake the user can mend, and the way to warn of a lesser one."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

Notify = Callable[[str], None]


class CoocError(Exception):
    """Bad input or a bad setting. The message names the cause and the way out."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the nearest known name, or all of them when none is near."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names)}."
