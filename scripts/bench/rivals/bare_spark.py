"""The least that a job with Python tasks can cost: it starts Spark and runs one mapInArrow."""

import os
import sys

from pyspark.sql import SparkSession

os.environ["PYSPARK_PYTHON"] = sys.executable
builder = SparkSession.builder.master("local[*]").config("spark.driver.host", "127.0.0.1")
spark = builder.config("spark.ui.enabled", False).getOrCreate()
spark.range(9).mapInArrow(lambda batches: batches, "id long").collect()
spark.stop()
