"""The number of hits and 20 sampled lines, in DuckDB: duckdb_lines.py TOKENS.parquet WORD...

The table has `document`, `position` and `word`, in the order of the text. Any word but the first may be [], which
stands for every word. It has the easier task: its lines have neither capitals nor punctuation, and name no source.
"""

import sys

import duckdb

CONTEXT = 8  # words on either side

table, *words = sys.argv[1:]
database = duckdb.connect()
database.read_parquet(table).create_view("tokens")
joins = "".join(
    f" JOIN tokens t{at} ON t{at}.document = t0.document AND t{at}.position = t0.position + {at}"
    for at in range(1, len(words))
)
named = {f"t{at}": word for at, word in enumerate(words) if word != "[]"}
conditions = " AND ".join(f"{name}.word = {duckdb.ConstantExpression(word)}" for name, word in named.items())
database.execute(f"CREATE TABLE hits AS SELECT t0.document, t0.position FROM tokens t0 {joins} WHERE {conditions}")
print(database.sql("SELECT count(*) FROM hits").fetchall()[0][0], "hits")
lines = database.sql(f"""
    SELECT string_agg(word, ' ' ORDER BY tokens.position)
    FROM (FROM hits USING SAMPLE 20 ROWS) sampled JOIN tokens USING (document)
    WHERE tokens.position - sampled.position BETWEEN -{CONTEXT} AND {len(words) - 1 + CONTEXT}
    GROUP BY document, sampled.position
""")
for (line,) in lines.fetchall():
    print(line)
