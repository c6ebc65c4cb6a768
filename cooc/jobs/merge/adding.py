"""The merge job's plan. No document lies in two counts, so every count is a plain sum.

A summand that has lost groups is a view, in which the grouped tables stand in for the usual ones.
"""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import alphabetical, frequent_words
from cooc.engine.runtime import Runtime
from cooc.jobs.merge.pairs import PairSums
from cooc.jobs.merge.words import add_group_words, add_words
from cooc.kernels.arrays import Array
from cooc.store.draft import Draft
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups
from cooc.store.tables import PAIR_TABLES, SCHEMAS, WORD_TABLES, grouped


def add_tables(
    runtime: Runtime, summands: Sequence[StoredCounts], new_ids: Sequence[Array], settings: CountSettings, draft: Draft
) -> int:
    """Writes the sum of every table, and returns how many terms are paired. `new_ids` has those of the groups."""
    first = summands[0]
    engine = runtime.engine
    with runtime.step("Adding up the words"):
        add_words(engine, summands, draft)
        if first.has("phrases"):
            draft.write_table("phrases", _added_phrases(summands))
        for table in filter(first.has, map(grouped, WORD_TABLES)):
            add_group_words(engine, summands, new_ids, table, draft)

    if settings.scope.knows_its_pairs:
        terms = partial(_listed_terms, first)
        paired_words = first.manifest["paired_words"]
    else:
        terms = partial(_all_words, draft.parts["words"])
        paired_words = sum(map(len, frequent_words(draft.parts["words"], settings.min_count)))
    sums = PairSums(engine, summands, new_ids, terms, settings, draft)
    with runtime.step("Adding up the pairs"):
        for table in filter(first.has, PAIR_TABLES):
            sums.write(table)
            if first.has(grouped(table)):
                sums.write_grouped(table)
    if first.has("topic_windows"):
        draft.write_table("topic_windows", _added_topic_windows(summands))
    if settings.sliding_window and settings.scope.has_whole_rows:
        with runtime.step("Finding BCM's maxima"):
            sums.write_maxima()
    return paired_words


def _added_phrases(summands: Sequence[StoredCounts]) -> pa.Table:
    """Returns f and d of every listed phrase, which are 0 if it never occurs."""
    listed = summands[0].read("asked_pairs")
    terms = sorted({*listed["x"].to_pylist(), *listed["y"].to_pylist()})
    sums = {term: {"word": term, "f": 0, "d": 0} for term in terms if summands[0].spelling.is_phrase(term)}
    for counts in summands:
        for rows in counts.terms("phrases", 1):
            for row in rows.to_pylist():
                total = sums.setdefault(row["word"], {"word": row["word"], "f": 0, "d": 0})
                total["f"] += row["f"]
                total["d"] += row["d"]
    return pa.Table.from_pylist(list(sums.values()), SCHEMAS["phrases"])


def _added_topic_windows(summands: Sequence[StoredCounts]) -> pa.Table:
    """Adds the tables row by row, since counts of the same topics have the same rows."""
    tables = [counts.read("topic_windows") for counts in summands]
    columns = [tables[0][name] for name in ("x", "y", "width")]
    for name in ("w_xy", "windows"):
        columns.append(sum(table[name].to_numpy() for table in tables))
    return pa.table(columns, schema=SCHEMAS["topic_windows"])


def _all_words(parts: list[Part]) -> pa.Table:
    return alphabetical(read_row_groups(parts))


def _listed_terms(counts: StoredCounts) -> pa.Table:
    pairs = counts.read("listed_pairs")
    return pa.table({"word": pa.chunked_array([*pairs["x"].chunks, *pairs["y"].chunks], pa.string()).unique().sort()})
