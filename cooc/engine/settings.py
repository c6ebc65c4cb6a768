"""Where a job runs, and with which resources."""

import re
from dataclasses import dataclass

from cooc.errors import CoocError
from cooc.settings.options import Settings, option


def _size(text: str) -> str:
    if not re.fullmatch(r"\d+[mgt]", text, re.IGNORECASE):
        raise CoocError(f"`memory` takes a size such as 8g or 1500m, not {text!r}.")
    return text


def _property(text: str) -> str:
    if "=" not in text:
        raise CoocError(f"`conf` takes KEY=VALUE, not {text!r}.")
    return text


@dataclass(frozen=True)
class EngineSettings(Settings):
    engine: str = option(
        "auto",
        "process uses this machine's cores and needs no Java; auto takes it unless something calls for Spark",
        choices=("auto", "spark", "process"),
    )
    cores: int | None = option(None, "how many to use (default: all that memory allows)", int, low=1)
    memory: str | None = option(
        None, "local Spark's heap, such as 8g (default: fits the machine)", metavar="SIZE", check=_size
    )
    conf: tuple[str, ...] = option((), "a Spark property", metavar="KEY=VALUE", repeatable=True, check=_property)
    remote: str | None = option(None, "a Spark Connect server to use, such as sc://host:15002", metavar="URL")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.remote and (self.cores or self.memory or self.conf):
            raise CoocError("`cores`, `memory` and `conf` set up local Spark. With `remote`, the server has its own.")
        if self.engine == "process" and self.sets_up_spark:
            raise CoocError("`memory`, `conf` and `remote` set up Spark. Drop them, or drop `engine='process'`.")

    @property
    def sets_up_spark(self) -> bool:
        return bool(self.memory or self.conf or self.remote)

    @property
    def spark_properties(self) -> dict[str, str]:
        return dict(assignment.split("=", 1) for assignment in self.conf)
