"""Listed pairs in DuckDB: duckdb_listed.py CORPUS PAIRS.csv OUT

It writes the word table and the pair counts, as cooc does. It has the easier task: one span, and
occurrences may overlap. Only listed words enter the self-join.
"""

import os
import sys

import duckdb

SPAN = 20

corpus, pair_list, out = sys.argv[1:]
os.makedirs(out)
database = duckdb.connect(config={"temp_directory": f"{out}/spill", "preserve_insertion_order": False})
database.read_csv(pair_list).select('lower("Word 1") x, lower("Word 2") y').distinct().create("pairs")
database.execute(
    r"""
    CREATE TABLE tokens AS
    SELECT doc, generate_subscripts(words, 1)::int AS pos, unnest(words) AS word
    FROM (SELECT hash(filename, file_row_number) AS doc, regexp_extract_all(lower(text), '[\pL\pM\pN]+') AS words
          FROM read_parquet(?, filename = true, file_row_number = true))
""",
    [f"{corpus}/*.parquet"],
)
database.sql("SELECT word, count(*) f, count(DISTINCT doc) d FROM tokens GROUP BY word").to_parquet(
    f"{out}/words.parquet"
)
database.execute("CREATE TABLE listed AS FROM tokens WHERE word IN (SELECT x FROM pairs UNION SELECT y FROM pairs)")
database.sql(f"""
    SELECT p.x, p.y, count(*) f_xy, count(DISTINCT a.doc) d_xy
    FROM listed a JOIN pairs p ON a.word = p.x
    JOIN listed b ON b.doc = a.doc AND b.word = p.y AND abs(a.pos - b.pos) BETWEEN 1 AND {SPAN - 1}
    GROUP BY p.x, p.y
""").to_parquet(f"{out}/pairs.parquet")
