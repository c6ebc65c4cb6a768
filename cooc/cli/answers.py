"""Lays out the questions' answers in a terminal. It decides nothing about their content."""

import os
from collections.abc import Collection
from itertools import groupby, islice, zip_longest
from typing import TYPE_CHECKING

from cooc.cli.terminal import as_cell, as_json, as_tally, show, show_rows, tell, width_of
from cooc.counts.conditions import shown
from cooc.query.answer import Answer, Row
from cooc.settings.mentions import respelled
from cooc.text.output import printable

if TYPE_CHECKING:
    from cooc.query.lines import Concordance

_COLUMNS_AT_ONCE = 6
_WIDEST_ALIGNED = 120
_FILES, _SENTENCES, _TOKENS, _FIELDS, _FIELD_CHARACTERS = 20, 5, 40, 6, 40  # that an inspection shows


def show_answer(answer: Answer, style: str, said_in_remarks: Collection[str] = ()) -> None:
    _show_headline(answer, style)
    if style != "table":
        show_rows(answer.rows, style, answer.columns)
        return
    rows = [row | {name: shown(row[name]) for name in answer.field_columns} for row in answer.rows]
    show_rows(rows, style, [name for name in answer.columns if name not in said_in_remarks])
    for remark in answer.remarks:
        show(respelled(remark))


def show_record(answer: Answer, style: str) -> None:
    """Shows an answer of one row, with a line for each column."""
    (row,) = answer.rows
    _show_headline(answer, style)
    if style == "json":
        print(as_json(row))
    elif style == "csv":
        show_rows([row], style)
    else:
        for name, value in row.items():
            show(f"{name:<12} {as_cell(value)}")


def show_side_by_side(answer: Answer) -> None:
    """Shows the collocates of each subcorpus in a column."""
    _show_headline(answer, "table")
    column_of = dict(zip(answer.about["per"], answer.field_columns, strict=True))
    measure = answer.about["measure"]
    cells: dict[str, list[str]] = {}
    for row in answer.rows:
        title = " ".join(f"{field}={shown(row[column])}" for field, column in column_of.items())
        cells.setdefault(title, []).append(f"{row['y']} {row[measure]:,.1f}")
    titles = list(cells)
    for first in range(0, len(titles), _COLUMNS_AT_ONCE):
        if first:
            show()
        some = titles[first : first + _COLUMNS_AT_ONCE]
        lines = zip_longest(*(cells[title] for title in some), fillvalue="")
        show_rows([dict(zip(some, line, strict=True)) for line in lines])


def show_concordance(answer: "Concordance") -> None:
    """Shows the lines with the query word aligned. The headline goes to standard error, so that they can be counted."""
    tell(answer.headline)
    lefts = [printable(row["left"]) for row in answer.rows]
    rights = [f" {printable(row['node'])} {printable(row['right'])}" for row in answer.rows]
    # One long sentence must not push all the others off the screen.
    left_width = min(max(map(width_of, lefts), default=0), _WIDEST_ALIGNED)
    right_width = min(max(map(width_of, rights), default=0), _WIDEST_ALIGNED)
    paths = {row["source"] for row in answer.rows}
    names_suffice = len(set(map(os.path.basename, paths))) == len(paths)
    for row, fields, left, right in zip(answer.rows, answer.fields, lefts, rights, strict=True):
        file = os.path.basename(row["source"]) if names_suffice else row["source"]
        source = f"{file}:{row['document']}"
        if row["name"]:
            source += f" {row['name'][:40]}"
        if answer.sorted_by_field:
            source += f" {answer.sorted_by_field}={shown(fields[answer.sorted_by_field])}"
        show(f"{' ' * (left_width - width_of(left))}{left}{right}{' ' * (right_width - width_of(right))}  {source}")


def show_inspection(answer: Answer) -> None:
    show_rows(answer.about["files"][:_FILES])
    show(answer.headline)
    show(f"Fields for --group-by: {', '.join(answer.about['fields'])}.")
    for file, documents in groupby(answer.rows, key=lambda row: row["file"]):
        show()
        show(f"{file}, a sentence on each line:")
        for document in documents:
            _show_document(document)
    if tally := answer.about["skipped_or_repaired"]:
        show(f"In the part read: {as_tally(tally)}")


def _show_document(document: Row) -> None:
    sentences = document["sentences"]
    described = [f"document {document['document']}: {document['tokens']:,} tokens, {len(sentences):,} sentences"]
    fields = ((name, value) for name, value in document["fields"].items() if name != "file")
    described += [f"{name}: {str(value)[:_FIELD_CHARACTERS]}" for name, value in islice(fields, _FIELDS)]
    show("  " + "; ".join(described))
    for words in sentences[:_SENTENCES]:
        ending = " …" if len(words) > _TOKENS else ""
        show(f"    {' '.join(words[:_TOKENS])}{ending}")
    if len(sentences) > _SENTENCES:
        show("    …")


def _show_headline(answer: Answer, style: str) -> None:
    """Shows the headline. Beside CSV and JSON, which are for programs, it goes to standard error."""
    if style == "table":
        show(respelled(answer.headline))
    else:
        tell(answer.headline)
