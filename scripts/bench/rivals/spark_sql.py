"""Listed pairs in plain Spark SQL: spark_sql.py CORPUS PAIRS.csv OUT

It writes the word table and the pair counts, as cooc does. It has the easier task: one span, and
occurrences may overlap. Only listed words enter the self-join, and the pair list is broadcast.
"""

import sys

from pyspark.sql import SparkSession

SPAN = 20

corpus, pair_list, out = sys.argv[1:]
spark = (
    SparkSession.builder.master("local[*]")
    .config("spark.driver.memory", "8g")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", 16)
    .config("spark.ui.enabled", False)
    .getOrCreate()
)
spark.read.parquet(corpus).createTempView("corpus")
spark.read.csv(pair_list, header=True).selectExpr("lower(`Word 1`) x", "lower(`Word 2`) y").distinct().createTempView(
    "pairs"
)
spark.sql(r"""
    SELECT doc, pos, word
    FROM (SELECT monotonically_increasing_id() AS doc, text FROM corpus)
    LATERAL VIEW posexplode(split(lower(text), '[^\\p{L}\\p{M}\\p{N}]+')) AS pos, word
    WHERE word != ''
""").createTempView("tokens")
spark.sql("SELECT word, count(*) f, count(DISTINCT doc) d FROM tokens GROUP BY word").write.parquet(f"{out}/words")
spark.sql("CACHE TABLE listed AS SELECT * FROM tokens WHERE word IN (SELECT x FROM pairs UNION SELECT y FROM pairs)")
spark.sql(f"""
    SELECT /*+ BROADCAST(p) */ p.x, p.y, count(*) f_xy, count(DISTINCT a.doc) d_xy
    FROM listed a JOIN pairs p ON a.word = p.x
    JOIN listed b ON b.doc = a.doc AND b.word = p.y AND abs(a.pos - b.pos) BETWEEN 1 AND {SPAN - 1}
    GROUP BY p.x, p.y
""").write.parquet(f"{out}/pairs")
