"""Daily partitions of generated text, and what brute force makes of any choice of them."""

import json
import shutil
from collections import defaultdict

from tests import reference
from tests.harness import keyed, rows, tables, write

COUNTING = "--all-pairs --min-count 1 --spans 3 --sentence-window 2 --positions 2 --group-by dt".split()
_WIDTHS = {"words": 1, "span_pairs": 3, "window_pairs": 2, "position_pairs": 3}


def write_day(day, documents, name="part"):
    """Replaces the day's partition, and returns its folder."""
    shutil.rmtree(f"corpus/dt={day}", ignore_errors=True)
    records = "".join(json.dumps({"text": reference.as_lines([document])}) + "\n" for document in documents)
    return write(f"corpus/dt={day}/{name}.jsonl", records).parent


def expected_tables(documents, **cut_offs):
    expected = reference.count(documents, [3], width=2, **cut_offs)
    paired = {word for word, (f, _, _) in expected["words"].items() if f >= cut_offs.get("min_count", 1)}
    counted = reference.positions(documents, 2)
    positions = {(x, y, d): (n,) for (x, y, d), n in counted.items() if x <= y and {x, y} <= paired}
    return expected | {"position_pairs": positions}


def stored_tables(folder):
    return tables(folder) | {"position_pairs": keyed(f"{folder}/position_pairs", 3)}


def stored_days(folder):
    """Each day's rows of the grouped tables, in the shape of `expected_tables`."""
    groups = rows(f"{folder}/groups")
    days = {group["group_id"]: defaultdict(dict) for group in groups}
    for name, width in _WIDTHS.items():
        for row in rows(f"{folder}/group_{name}"):
            values = tuple(value for column, value in row.items() if column not in ("group_id", "f_corpus"))
            key = values[:width] if width > 1 else values[0]
            assert key not in days[row["group_id"]][name]
            days[row["group_id"]][name][key] = values[width:]
    totals = ("tokens", "documents", "windows")
    return {
        group["dt"]: {"totals": {name: group[name] for name in totals}}
        | {name: days[group["group_id"]][name] for name in _WIDTHS}
        for group in groups
    }
