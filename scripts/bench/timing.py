"""Runs a command as a whole process, and watches all of its descendants."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

_WORKER_SIGNS = {"pyspark.daemon", "loky.backend.popen_loky_posix", "export"}  # in a command line


class Timing(NamedTuple):
    wall: float
    cpu: float
    worker_bytes: int  # the largest resident size seen in a Python worker, or in an export
    total_bytes: int  # the largest sum over all its processes


def timed(label: str, *command: object, poll_seconds: float = 0.25) -> Timing:
    """The JVM does not wait for its workers, so their CPU time has to be sampled. It may fall a little short."""
    cpu: dict[int, float] = {}
    worker_bytes = total_bytes = 0
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        while _is_running(process, poll_seconds):
            resident = 0
            for member in _family(process.pid):
                with suppress(psutil.Error):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
                    resident += (own := member.memory_info().rss)
                    if _WORKER_SIGNS & set(member.cmdline()):
                        worker_bytes = max(worker_bytes, own)
            total_bytes = max(total_bytes, resident)
        timing = Timing(time.perf_counter() - started, sum(cpu.values()), worker_bytes, total_bytes)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{label} failed:\n{log.read()[-2000:]}")
    if label:
        memory = f"{worker_bytes / 1e9:6.2f} GB a worker" if worker_bytes else ""
        print(
            f"  {label:<58}{timing.wall:8.1f} s{timing.cpu:8.0f} CPU s{total_bytes / 1e9:6.2f} GB in all{memory}",
            flush=True,
        )
    return timing


def median_seconds(*command: object) -> float:
    """Of five runs of a quick command."""
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def ratio(label: str, value: float, target: str) -> None:
    print(f"  -> {label}: {value:.2f}× (target: {target})", flush=True)


def _is_running(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is None


def _family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return []
