"""What every job that reads text can be asked: where the corpus is, and which of its documents count."""

from dataclasses import dataclass

from cooc.corpus.settings import ReadSettings
from cooc.counts.conditions import Condition
from cooc.settings.options import option


@dataclass(frozen=True)
class TextSettings(ReadSettings):
    table: str | None = option(None, "read this table of Spark's catalog instead of files", metavar="NAME")
    where: tuple[str, ...] = option(
        (),
        "only these documents; also A,B or LOW..HIGH, or != for all others; repeat it to narrow down",
        metavar="FIELD=VALUE",
        repeatable=True,
    )
    deduplicate: bool = option(False, "count one of several documents that have the very same text", bool)
    partitions: int | None = option(None, "tasks that read the corpus (default: by its size)", int, low=1, high=10**6)

    def __post_init__(self) -> None:
        super().__post_init__()
        for condition in self.where:
            Condition(condition, date_format=self.date_format)  # a mistake surfaces now
