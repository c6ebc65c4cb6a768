"""Running under spark-submit, which has made the JVM and chosen the resources."""

import json
import os
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from cooc.errors import CoocError

_CONNECT_SETTINGS = "PYSPARK_REMOTE_INIT_CONF_LEN"
_SHIPPED = ("spark.files", "spark.yarn.dist.files", "spark.yarn.dist.archives", "spark.archives")


def submitted_session(is_verbose: bool, needs_metastore: bool = False) -> SparkSession:
    """Returns a classic session, whatever `spark.api.mode` says: only that reaches Hadoop's file systems."""
    if SparkContext._gateway is None:  # until there is one, a SparkConf does not see what spark-submit was given
        SparkContext._ensure_initialized(gateway=_classic_jvm() if _CONNECT_SETTINGS in os.environ else None)
    settings = SparkConf()
    if needs_metastore:
        settings.setIfMissing("spark.sql.catalogImplementation", "hive")
    spark = SparkSession.getActiveSession() or SparkSession(SparkContext.getOrCreate(settings))
    if not is_verbose:
        spark.sparkContext.setLogLevel("OFF")
    return spark


def _classic_jvm() -> Any:
    """Starts a driver with the submitted settings. For Spark Connect, spark-submit's own JVM has only a client."""
    settings: dict[str, str] = {}
    for number in range(int(os.environ[_CONNECT_SETTINGS])):
        settings |= json.loads(os.environ[f"PYSPARK_REMOTE_INIT_CONF_{number}"])
    if "spark.remote" in settings or "SPARK_REMOTE" in os.environ:
        raise CoocError("This spark-submit is a client of another server. Run cooc itself, with `remote=URL`.")
    settings["spark.api.mode"] = "classic"
    port = os.environ.pop("PYSPARK_GATEWAY_PORT")  # or PySpark would connect to that JVM
    try:
        return launch_gateway(SparkConf(loadDefaults=False).setAll(list(settings.items())))
    finally:
        os.environ["PYSPARK_GATEWAY_PORT"] = port


def shipped_file(spark: SparkSession, path: str) -> str | None:
    """Returns where the driver finds a relative path that came by --files, or in an archive."""
    settings = spark.sparkContext.getConf()
    is_in_container = settings.get("spark.submit.deployMode") == "cluster"
    shipped = ",".join(settings.get(key) or "" for key in _SHIPPED)
    for item in filter(None, shipped.split(",")):
        origin, _, alias = item.partition("#")
        name = unquote(alias or origin.rpartition("/")[2])
        if is_in_container and path.partition("/")[0] == name and os.path.exists(name):
            return f"file://{os.path.abspath(path)}"
        if path == name:
            return origin
    return None


def tell_yarn(spark: Any, message: str, code: int) -> None:
    """Puts a message into the application's diagnostics, since in cluster mode nobody sees the driver's terminal."""
    with suppress(Exception):  # Spark has no public way to do this, and the message is in the driver's log anyway
        if spark.sparkContext.master == "yarn" and spark.conf.get("spark.submit.deployMode") == "cluster":
            companion = spark._jvm.java.lang.Class.forName("org.apache.spark.deploy.yarn.ApplicationMaster$")
            field = next(field for field in companion.getDeclaredFields() if field.getName().endswith("master"))
            field.setAccessible(True)
            failed = spark._jvm.org.apache.hadoop.yarn.api.records.FinalApplicationStatus.FAILED
            field.get(companion.getField("MODULE$").get(None)).finish(failed, code, message)
