"""TOML on every supported Python, with errors that name the file."""

import sys
from typing import Any

from cooc.errors import CoocError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def parse_toml(name: str, data: bytes) -> dict[str, Any]:
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    try:
        return tomllib.loads("\n".join(data.decode(encoding).splitlines()))
    except UnicodeDecodeError:
        raise CoocError(f"{name} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise CoocError(f"{name} is not valid TOML: {error}. Text and paths need quotes.") from None
