"""The tables of a count without any text."""

from cooc.counts.sample import SAMPLE_TABLE
from cooc.counts.settings import CountSettings
from cooc.scan.groups import group_table
from cooc.store.draft import Draft
from cooc.store.tables import SCHEMAS, TEXT_TABLES, grouped


def write_empty_tables(settings: CountSettings, draft: Draft) -> None:
    """Writes each table that these settings call for, with its columns and no row."""
    tables = ["words", "span_pairs", "window_pairs"]
    if settings.positions:
        tables.append("position_pairs")
    if settings.scope.knows_its_pairs:
        tables.append("phrases")
    if settings.group_by:
        tables += [grouped(table) for table in tables]
        draft.write_table("groups", group_table(settings.group_by, {}))
    if settings.keep_text:
        tables += TEXT_TABLES
    for table in (*tables, SAMPLE_TABLE):
        draft.write_table(table, SCHEMAS[table].empty_table())
