"""Tables under spark-submit: one in Hive's metastore, and a real Delta table."""

import json
import sys

import pyspark
import pytest
from servers.processes import FETCHED, QUICK_JVM

from tests.harness import BIN, ROOT, keyed, run, write

pytestmark = pytest.mark.cluster
ALL = ("--all-pairs", "--min-count=1", "--spans=2", "--out=counts")


def submit(folder, *arguments):
    options = ("--master=local[2]", "--conf=spark.ui.enabled=false", "--conf=spark.sql.shuffle.partitions=2")
    environment = {"PYSPARK_PYTHON": sys.executable, "SPARK_SUBMIT_OPTS": QUICK_JVM}
    outcome = run(BIN / "spark-submit", *options, *arguments, cwd=folder, env=environment)
    assert outcome.code == 0, (outcome.out + outcome.err)[-3000:]
    return outcome.out


def test_a_hive_table_is_found_whatever_the_api_mode(tmp_path):
    making = """from pyspark.sql import SparkSession
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.sql("SELECT * FROM VALUES ('a b', 1), ('c', 2) t(text, dt)").write.partitionBy("dt").saveAsTable("news")
"""
    submit(tmp_path, write(tmp_path / "make.py", making))
    submit(tmp_path, "--conf=spark.api.mode=connect", ROOT / "jobs/count.py", "--table=news", "--where=dt=1", *ALL)
    assert sorted(keyed(tmp_path / "counts/words", 1)) == ["a", "b"]


@pytest.mark.skipif(not pyspark.__version__.startswith("3.5"), reason="the fetched Delta is for Spark 3.5")
def test_only_a_delta_tables_live_rows_are_counted(tmp_path):
    delta = (
        f"--jars={','.join(map(str, (FETCHED / 'delta').glob('*.jar')))}",
        "--conf=spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
        "--conf=spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "--conf=spark.databricks.delta.snapshotPartitions=1",
    )
    making = f"""from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
for rows in ([("old", 1)], [("green tea", 1), ("milk", 2)]):
    frame = spark.createDataFrame(rows, "text string, dt int")
    frame.write.format("delta").mode("overwrite").partitionBy("dt").save("{tmp_path}/news")
"""
    submit(tmp_path, *delta, write(tmp_path / "make.py", making))
    refused = run(BIN / "cooc", "count", "news", *ALL, cwd=tmp_path)
    assert (refused.code, "--table" in refused.err) == (2, True)
    table = f"--table=delta.`{tmp_path}/news`"
    said = submit(tmp_path, *delta, ROOT / "jobs/count.py", table, "--where=dt=1", "--json", *ALL)
    assert json.loads(said.splitlines()[-1])["totals"]["tokens"] == 2
    assert sorted(keyed(tmp_path / "counts/words", 1)) == ["green", "tea"]
