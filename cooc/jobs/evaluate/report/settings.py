"""Settings as the report shows them. It is made to be passed on, so a file appears by its name alone."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from cooc.counts.settings import CountSettings
from cooc.lists.benchmarks.loading import parse_spec
from cooc.store.environment import is_uri


def shown_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """Returns each setting that has a value, as text."""
    shown = {}
    for name, value in settings.items():
        if value is None:
            continue
        values = value if isinstance(value, list | tuple) else [value]
        if values:
            shown[name] = ", ".join(_without_folders(name, str(one)) for one in values)
    return shown


def _without_folders(name: str, text: str) -> str:
    if name == "benchmark":
        spec = parse_spec(text)
        return str(spec._replace(path=PurePosixPath(spec.path).name))
    if name == "path_pattern":  # it may spell out the corpus's folders
        return "the fields " + ", ".join(re.compile(text).groupindex)
    declared = CountSettings.options().get(name)
    names_a_file = declared is not None and declared.metavar == "FILE"
    if names_a_file or text.startswith(("/", "~")) or is_uri(text):
        return PurePosixPath(text).name
    return text
