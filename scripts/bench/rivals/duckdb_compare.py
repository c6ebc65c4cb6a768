"""What changed between two halves, in DuckDB: duckdb_compare.py COUNTS LAST_DAY_OF_THE_FIRST_HALF OUT

It has the easier task: DuckDB has no quantile of the beta distribution, so it leaves out `lrc`.
"""

import sys

import duckdb

counts, last_day, out = sys.argv[1:]
database = duckdb.connect(config={"temp_directory": f"{out}.spill", "preserve_insertion_order": False})
database.execute(
    f"CREATE TABLE sides AS SELECT group_id, tokens, dt > $1 AS is_focus FROM '{counts}/groups/*.parquet'", [last_day]
)
(w1,), (w2,) = database.sql("SELECT sum(tokens)::double FROM sides GROUP BY is_focus ORDER BY is_focus DESC").fetchall()


def term(observed: str, expected: str) -> str:
    return f"if({observed} > 0, ({observed}) * ln(({observed}) / ({expected})), 0)"


def keyness(keys: str, amount: str, rows: str) -> str:
    share = f"(f1 + f2) / {w1 + w2}"
    cells = [
        term("f1", f"{share} * {w1}"),
        term("f2", f"{share} * {w2}"),
        term(f"{w1} - f1", f"(1 - {share}) * {w1}"),
        term(f"{w2} - f2", f"(1 - {share}) * {w2}"),
    ]
    return f"""
        SELECT {keys}, f1, f2, 2 * sign(f1 / {w1} - f2 / {w2}) * ({" + ".join(cells)}) llr_signed,
               log2(greatest(f1, 0.5) / {w1} / (greatest(f2, 0.5) / {w2})) log_ratio,
               (f1 / {w1} * 1e6 + 1) / (f2 / {w2} * 1e6 + 1) simple_maths
        FROM (
            SELECT {keys}, sum(if(is_focus, {amount}, 0))::bigint f1, sum(if(is_focus, 0, {amount}))::bigint f2
            FROM {rows} JOIN sides USING (group_id) GROUP BY {keys}
        )
    """


database.sql(keyness("word", "f", f"'{counts}/group_words/*.parquet'")).to_parquet(f"{out}-words.parquet")
pairs = keyness("x, y", "n", f"(FROM '{counts}/group_position_pairs/*.parquet' WHERE abs(distance) <= 5)")
both_orders = f"""
    SELECT if(is_mirrored, y, x) x, if(is_mirrored, x, y) y, f1, f2, llr_signed, log_ratio, simple_maths
    FROM ({pairs}) pairs, (VALUES (false), (true)) orders(is_mirrored)
    WHERE NOT is_mirrored OR pairs.x <> pairs.y
"""
database.sql(both_orders).to_parquet(f"{out}-pairs.parquet")
