"""Hadoop's client library, for the driver and for tasks alike.

The driver uses the session's JVM. A Python worker cannot call its executor, so it starts a small JVM of its own with
the executor's jars and the driver's configuration and tokens, much as libhdfs would. Bytes cross through a scratch
file, which is many times as fast as py4j's own encoding.
"""

import os
import re
import shutil
import tempfile
import threading
import zlib
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import psutil
from py4j.java_gateway import GatewayParameters, JavaClass, JavaGateway, launch_gateway
from pyspark import SparkFiles

from cooc.engine.spark.hadoop_calls import compiled_calls

_JVM_OPTIONS = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xshare:auto", "-XX:-UsePerfData"]
# Closing an HDFS file waits until a datanode has reported, and by default asks again only after 0.4 s. These
# values, beside the defaults, ask sooner and wait as long in all.
QUICK_CLOSE = {
    "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": ("400", "25"),
    "dfs.client.block.write.locateFollowingBlock.retries": ("5", "9"),
}
# S3A's other streams read ahead into more memory than a worker's JVM has. In Hadoop 3.5 one of them is the default.
_PLAIN_S3_STREAM = {"fs.s3a.input.stream.type": "classic", "fs.s3a.prefetch.enabled": "false"}
_USERS = "org.apache.hadoop.security.UserGroupInformation"
_STARTING = threading.RLock()  # several threads may be the first to need a client


class _State(NamedTuple):
    """What a worker needs to make a client like the driver's."""

    user: str
    configuration: bytes
    credentials: bytes


class HadoopClient:
    def __init__(self, gateway: JavaGateway, configuration: Any) -> None:
        self._gateway, self.configuration = gateway, configuration
        self._classes: dict[str, JavaClass] = {}
        self._systems: dict[str, Any] = {}
        self._calls: Any = None
        self._thread = threading.local()
        self._state: _State | None = None

    @classmethod
    def of_session(cls, spark: Any) -> "HadoopClient":
        client = cls(spark.sparkContext._gateway, spark._jsparkSession.sessionState().newHadoopConf())
        if all(client.setting(name) in ("", usual) for name, (usual, _) in QUICK_CLOSE.items()):
            for name, (_, quick) in QUICK_CLOSE.items():
                client.configuration.set(name, quick)
        return client

    def java(self, name: str) -> Any:
        if name not in self._classes:
            self._classes[name] = JavaClass(name, self._gateway._gateway_client)
        return self._classes[name]

    def setting(self, name: str) -> str:
        return self.configuration.get(name) or ""

    def file_system(self, uri: str) -> Any:
        root = re.sub(r"^([^/]*(//[^/]*)?).*", r"\1/", uri, flags=re.DOTALL)  # such as hdfs://host/ or file:/
        if root not in self._systems:
            self._systems[root] = self.java("org.apache.hadoop.fs.Path")(root).getFileSystem(self.configuration)
        return self._systems[root]

    @property
    def calls(self) -> Any:
        """Returns the methods of `hadoop_calls`."""
        with _STARTING:
            if self._calls is None:
                self._calls = compiled_calls(self.java)
        return self._calls

    def receive(self, write: Callable[[Any, int], None], buffer: memoryview) -> int:
        """Fills the buffer with what `write` puts into a Java stream, given that and a size. Returns how much came."""
        if not hasattr(self._thread, "spool"):
            with tempfile.NamedTemporaryFile(prefix="cooc-") as named:  # both ends outlive the name
                self._thread.sink = self.java("java.io.FileOutputStream")(named.name, True)
                self._thread.spool = open(named.name, "r+b", buffering=0)  # noqa: SIM115
        spool = self._thread.spool
        spool.truncate(0)
        write(self._thread.sink, len(buffer))
        spool.seek(0)
        return spool.readinto(buffer)

    def send(self, path: str, stream: Any) -> None:
        """Copies a local file into a Java stream, and closes that."""
        self.java("org.apache.commons.io.FileUtils").copyFile(self.java("java.io.File")(path), stream)
        stream.close()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._state is None:
            user = self.java(_USERS).getCurrentUser()
            self._state = _State(
                user.getShortUserName(), self._dump(self.configuration), self._dump(user.getCredentials())
            )
        return _UnpickledClient, (self._state,)

    def _dump(self, writable: Any) -> bytes:
        sink = self.java("java.io.ByteArrayOutputStream")()
        writable.write(self.java("java.io.DataOutputStream")(sink))
        return zlib.compress(sink.toByteArray())

    def load(self, name: str, dumped: bytes, *arguments: Any) -> Any:
        """Returns a new object of a Writable class, filled from what `_dump` made of another."""
        writable = self.java(name)(*arguments)
        source = self.java("java.io.ByteArrayInputStream")(zlib.decompress(dumped))
        writable.readFields(self.java("java.io.DataInputStream")(source))
        return writable


class _UnpickledClient:
    """A client that has been through pickle. It starts a JVM only once it is used."""

    def __init__(self, state: _State) -> None:
        self._state = state

    def __reduce__(self) -> tuple[Any, ...]:
        return _UnpickledClient, (self._state,)

    def __getattr__(self, name: str) -> Any:
        with _STARTING:
            client = _worker_client(*self._state)
        return getattr(client, name)


@cache
def _worker_client(user: str, configuration: bytes, credentials: bytes) -> HadoopClient:
    client = HadoopClient(_worker_jvm(user), None)
    client.configuration = client.load("org.apache.hadoop.conf.Configuration", configuration, False)
    for name, value in _PLAIN_S3_STREAM.items():
        client.configuration.set(name, value)
    client.java(_USERS).setConfiguration(client.configuration)
    client.java(_USERS).getCurrentUser().addCredentials(
        client.load("org.apache.hadoop.security.Credentials", credentials)
    )
    return client


@cache
def _worker_jvm(user: str) -> JavaGateway:
    """Starts a JVM with the executor's jars. It ends with this process, whose pipe it watches."""
    executor = next(parent for parent in psutil.Process().parents() if parent.name() == "java")
    command = executor.cmdline()
    added = [os.path.join(folder, "*") for folder in (SparkFiles.getRootDirectory(), os.getcwd())]  # --jars
    inherited = [word for word in command if word.startswith(("--add-opens", "-Djava.security.", "-Djavax.net."))]
    os.environ.setdefault("HADOOP_USER_NAME", user)
    port, token = launch_gateway(
        jarpath=os.devnull,  # py4j is among Spark's jars
        classpath=os.pathsep.join([_class_path_of(executor), *added]),
        javaopts=[*_JVM_OPTIONS, *inherited],
        java_path=shutil.which(executor.exe()) or "java",
        die_on_exit=True,
        enable_auth=True,
    )
    return JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token))


def _class_path_of(java: psutil.Process) -> str:
    for flag, value in pairwise(java.cmdline()):
        if flag in ("-cp", "-classpath"):
            return value
    return java.environ().get("CLASSPATH", "")
