"""Hadoop's own daemons, from hadoop-client-minicluster, each in a JVM of its own."""

from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

import psutil

from servers.processes import FETCHED, HOST, JAVA_HOME, SPARK_HOME, Daemons, answers, free_ports

_YARN_ADDRESSES = [
    *(f"resourcemanager.{service}address" for service in ("", "scheduler.", "resource-tracker.", "admin.", "webapp.")),
    *(f"nodemanager.{service}address" for service in ("", "localizer.", "webapp.")),
]
_HDFS_ADDRESSES = [
    "namenode.rpc-address",
    "namenode.http-address",
    "datanode.address",
    "datanode.ipc.address",
    "datanode.http.address",
]
_OPTIONS = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
_LOGGING = """rootLogger.level = info
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
"""


class Hadoop:
    """`conf` is the folder for HADOOP_CONF_DIR. `site` adds to its core-site.xml."""

    def __init__(self, daemons: Daemons, site: Mapping[str, str]) -> None:
        self._daemons, self.conf = daemons, daemons.folder / "conf"
        names = [*(f"dfs.{name}" for name in _HDFS_ADDRESSES), *(f"yarn.{name}" for name in _YARN_ADDRESSES)]
        self._ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.url = f"hdfs://{HOST}:{self._ports['dfs.namenode.rpc-address']}"
        self.applications_url = f"http://{HOST}:{self._ports['yarn.resourcemanager.webapp.address']}/ws/v1/cluster/apps"
        queue = "yarn.scheduler.capacity"
        settings = {name: f"{HOST}:{port}" for name, port in self._ports.items()} | {
            "fs.defaultFS": self.url,
            "hadoop.tmp.dir": str(daemons.folder / "data"),
            "dfs.replication": "1",
            "dfs.datanode.hostname": HOST,
            "yarn.resourcemanager.hostname": HOST,
            "yarn.resourcemanager.am.max-attempts": "1",
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "200",
            "yarn.nodemanager.hostname": HOST,
            "yarn.nodemanager.log-dirs": str(daemons.folder / "containers"),
            "yarn.nodemanager.resource.memory-mb": "32768",  # a container keeps its default limit of 8 GB
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.nodemanager.disk-health-checker.enable": "false",
            f"{queue}.root.queues": "default",
            f"{queue}.root.default.capacity": "100",
            f"{queue}.maximum-am-resource-percent": "1",
            **site,
        }
        self.conf.mkdir()
        for name in ("core-site", "hdfs-site", "yarn-site", "capacity-scheduler"):
            _write_xml(self.conf / f"{name}.xml", settings)
        (daemons.folder / "log4j2.properties").write_text(_LOGGING)

    def start_hdfs(self) -> None:
        self._java("format", "hdfs.server.namenode.NameNode", "-format", "-force").wait()
        self._java("namenode", "hdfs.server.namenode.NameNode")
        self._daemons.wait_until(lambda: answers(self._ports["dfs.namenode.rpc-address"]))
        self._java("datanode", "hdfs.server.datanode.DataNode")
        self._daemons.wait_until(lambda: "processReport" in self._daemons.log("namenode"))

    def start_yarn(self) -> None:
        self._java("resourcemanager", "yarn.server.resourcemanager.ResourceManager")
        self._daemons.wait_until(lambda: answers(self._ports["yarn.resourcemanager.resource-tracker.address"]))
        self._java("nodemanager", "yarn.server.nodemanager.NodeManager")
        self._daemons.wait_until(lambda: "Registered with ResourceManager" in self._daemons.log("nodemanager"))

    def shell(self, *arguments: object) -> str:
        """Runs `hadoop fs`, and returns its log."""
        if self._java("shell", "fs.FsShell", *arguments).wait():
            self._daemons.processes.pop()
            raise RuntimeError(self._daemons.log("shell")[-2000:])
        return self._daemons.log("shell")

    def _java(self, name: str, main: str, *arguments: object) -> psutil.Popen:
        jars = [jar for jar in (FETCHED / "daemons").glob("*.jar") if not jar.name.startswith("slf4j")]
        jars += [jar for pattern in ("log4j-*", "slf4j-api-*") for jar in (SPARK_HOME / "jars").glob(pattern)]
        classpath = ":".join(map(str, [self.conf, *sorted(jars)]))
        logging = f"-Dlog4j2.configurationFile={self._daemons.folder}/log4j2.properties"
        java = (f"{JAVA_HOME}/bin/java", *_OPTIONS, logging, "-cp", classpath)
        return self._daemons.start(name, *java, f"org.apache.hadoop.{main}", *arguments)


def _write_xml(file: Path, settings: Mapping[str, str]) -> None:
    entries = (
        f"<property><name>{name}</name><value>{escape(value)}</value></property>\n" for name, value in settings.items()
    )
    file.write_text(f"<configuration>\n{''.join(entries)}</configuration>\n")
