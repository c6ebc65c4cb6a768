"""Scoring stored counts in DuckDB: duckdb_scores.py COUNTS top|every OUT.parquet

It has the easier task. `top` writes the pair, the span and the score. `every` writes the counts and both measures,
but only where a pair met: with several spans, cooc also writes the row at a span where it did not.
"""

import json
import sys
from pathlib import Path

import duckdb

MIN_PAIR_COUNT = 3  # for `top`, as in cooc score --top-k

counts, task, out = sys.argv[1:]
tokens = json.loads(Path(counts, "manifest.json").read_text())["totals"]["tokens"]
database = duckdb.connect(config={"temp_directory": f"{out}.spill", "preserve_insertion_order": False})
database.read_parquet(f"{counts}/words/*.parquet").filter("f >= 5").create("words")
database.read_parquet(f"{counts}/span_pairs/*.parquet").create_view("pairs")
database.execute(f"""
    CREATE VIEW scored AS
    SELECT x, y, span, a.f f_x, b.f f_y, f_xy, a.d d_x, b.d d_y, d_xy,
           ln(f_xy / (a.f::double * b.f / {tokens})) pmi, 14 + log2(2 * f_xy / (a.f + b.f)) log_dice
    FROM pairs JOIN words a ON x = a.word JOIN words b ON y = b.word
""")
QUERIES = {
    "every": "FROM scored",
    "top": f"""
        WITH frequent AS (SELECT x, y, span, log_dice FROM scored WHERE f_xy >= {MIN_PAIR_COUNT})
        SELECT x, span, unnest(max_by(struct_pack(y, log_dice), log_dice, 20), recursive := true)
        FROM (FROM frequent UNION ALL SELECT y, x, span, log_dice FROM frequent WHERE x <> y)
        GROUP BY x, span
    """,
}
database.sql(QUERIES[task]).to_parquet(out, compression="zstd")
