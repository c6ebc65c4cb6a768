"""What the first pass leaves for the steps after it."""

from dataclasses import dataclass

from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.protocol import Blocks, Partitions
from cooc.engine.runtime import Runtime
from cooc.kernels.arrays import Array
from cooc.scan.task import CHUNKS, Summary
from cooc.store.draft import Draft
from cooc.store.tables import SCHEMAS, grouped


@dataclass(frozen=True)
class CountContext:
    """What the steps share. It stays on the driver, and a task is handed only the fields that it needs."""

    runtime: Runtime
    settings: CountSettings
    draft: Draft
    blocks: Blocks  # all that the first pass sent
    summary: Summary
    paired: PairedVocabulary
    frequencies: Array  # of each paired word, from which the work is estimated

    def chunks(self) -> Partitions:
        """Returns the tokenized corpus, in the partitions that read it."""
        return self.blocks.of_kind(CHUNKS).in_place()

    def tables_for(self, name: str) -> list[str]:
        """Returns the table of the whole corpus and, if there are groups, theirs."""
        return [name, grouped(name)] if self.settings.group_by else [name]

    def write_empty(self, table: str) -> None:
        self.draft.write_table(table, SCHEMAS[table].empty_table())
