"""Spark's own servers: a standalone cluster, and Spark Connect."""

import sys
from collections.abc import Mapping, Sequence

from servers.processes import HOST, QUICK_JVM, SPARK_HOME, Daemons, answers, free_ports

_SCALA = next((SPARK_HOME / "jars").glob("spark-core_*")).name.removeprefix("spark-core_")[:4]
_ENVIRONMENT = {"SPARK_HOME": str(SPARK_HOME), "SPARK_SCALA_VERSION": _SCALA, "SPARK_DAEMON_JAVA_OPTS": QUICK_JVM}


def start_standalone(daemons: Daemons, is_pinned: bool = False) -> str:
    """A master and two workers of two cores, at two addresses, since Spark speculates only on another host.

    If `is_pinned`, each worker and its executors are held to one processor, as if on a machine of their own.
    """
    (port,) = free_ports(1)
    url = f"spark://{HOST}:{port}"

    def start(name: str, role: str, host: str, *arguments: object, launcher: Sequence[object] = ()) -> None:
        command = (SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", host, "--webui-port", 0)
        variables = {"SPARK_LOCAL_IP": host, "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false", **_ENVIRONMENT}
        daemons.start(name, *launcher, *command, *arguments, **variables)

    start("master", "master.Master", HOST, "--port", port)
    for processor, host in enumerate((HOST, "127.0.0.2")):
        launcher = ("taskset", "--cpu-list", processor) if is_pinned else ()
        resources = ("--cores", 2, "--memory", "4g", "-d", daemons.folder / host)
        start(host, "worker.Worker", host, *resources, url, launcher=launcher)
    daemons.wait_until(lambda: daemons.log("master").count("Registering worker") == 2)
    return url


def start_connect(daemons: Daemons, environment: Mapping[str, str]) -> str:
    (port,) = free_ports(1)
    settings = [f"connect.grpc.binding.address={HOST}", f"connect.grpc.binding.port={port}", f"driver.host={HOST}"]
    settings += ["ui.enabled=false", "sql.shuffle.partitions=2", f"driver.extraJavaOptions={QUICK_JVM}"]
    daemons.start(
        "connect",
        *(
            SPARK_HOME / "bin/spark-submit",
            "--master",
            "local[2]",
            *(f"--conf=spark.{setting}" for setting in settings),
        ),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
        **{**_ENVIRONMENT, "SPARK_LOCAL_IP": HOST, "PYSPARK_PYTHON": sys.executable, **environment},
    )
    daemons.wait_until(lambda: answers(port))
    return f"sc://{HOST}:{port}"
