"""Starting and ending daemons."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

HOST = "127.0.0.1"
FETCHED = Path(__file__).parents[2] / ".cluster"  # by scripts/fetch-cluster
SPARK_HOME = Path(str(getattr(find_spec("pyspark"), "origin", ""))).parent
JAVA_HOME = os.environ.get("JAVA_HOME") or str(Path(str(shutil.which("java"))).resolve().parents[1])
# For short jobs: only the quick compiler, with the usual code cache, which that choice would cut to 48 MB.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:MetaspaceSize=256m -XX:+UseParallelGC"


def free_ports(count: int) -> list[int]:
    probes = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Daemons:
    """Processes that log into one folder, and that end together with all their children."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: list[psutil.Popen] = []
        folder.mkdir(parents=True, exist_ok=True)

    def start(self, name: str, *command: object, **env: str) -> psutil.Popen:
        """The daemon gets a bare environment, as on a machine of its own."""
        bare = {"PATH": f"{os.defpath}{os.pathsep}{JAVA_HOME}/bin", "JAVA_HOME": JAVA_HOME, "LANG": "C.UTF-8"}
        with open(self.folder / f"{name}.log", "w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.processes.append(psutil.Popen(list(map(str, command)), cwd=self.folder, env=bare | env, **streams))
        return self.processes[-1]

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def wait_until(self, is_ready: Callable[[], object], seconds: float = 180) -> None:
        deadline = time.monotonic() + seconds
        while not is_ready():
            if time.monotonic() > deadline or any(process.poll() for process in self.processes):
                raise RuntimeError(
                    "\n".join(f"{log}:\n{self.log(log.stem)[-2500:]}" for log in self.folder.glob("*.log"))
                )
            time.sleep(0.1)

    def addresses(self) -> set[str]:
        """Those on which they listen."""
        sockets = (found for process in self.processes if process.poll() is None for found in process.net_connections())
        return {found.laddr.ip.removeprefix("::ffff:") for found in sockets if found.status == psutil.CONN_LISTEN}

    def __enter__(self) -> "Daemons":
        return self

    def __exit__(self, *_: object) -> None:
        running = [process for process in self.processes if process.poll() is None]
        for member in [member for process in running for member in (*process.children(recursive=True), process)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        psutil.wait_procs(running, timeout=10)
