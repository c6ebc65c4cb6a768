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
    """What the steps share. It stays on the driver, and a task is handed only the fields that it needs.

    If `paired` has group ids, the steps count each group apart and write the grouped tables.
    """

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

    def table_for(self, name: str) -> str:
        """Returns the name under which the steps store a table."""
        return grouped(name) if self.paired.group_ids else name

    def title_for(self, things: str) -> str:
        """Returns what the user is told while a step counts these things."""
        if self.paired.group_ids:
            return f"Counting the {things} of each group"
        return f"Counting the {things}"

    def write_empty(self, table: str) -> None:
        self.draft.write_table(table, SCHEMAS[table].empty_table())
