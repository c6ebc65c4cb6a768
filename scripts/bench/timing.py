"""Runs a command as a whole process, and watches all of its descendants."""

import os
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

_POLL_SECONDS = 0.25


class Timing(NamedTuple):
    """The sizes are the largest resident ones that were seen."""

    wall: float
    cpu: float
    own_bytes: int  # of the command's own process
    jvm_bytes: int
    total_bytes: int  # of all its processes together
    output: str


Timings = dict[str, Timing]  # by engine


def timed(label: str, *command: object) -> Timing:
    """The JVM does not wait for its workers, so their CPU time has to be sampled. It may fall a little short."""
    cpu: dict[int, float] = {}
    own_bytes = jvm_bytes = total_bytes = 0
    os.sync()  # or this command would pay for writing the last one's files
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        while _is_running(process):
            resident = 0
            for member in _family(process.pid):
                with suppress(psutil.Error):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
                    size = member.memory_info().rss
                    resident += size
                    if member.name() == "java":
                        jvm_bytes = max(jvm_bytes, size)
                    elif member.pid == process.pid:
                        own_bytes = max(own_bytes, size)
            total_bytes = max(total_bytes, resident)
        wall = time.perf_counter() - started
        log.seek(0)
        timing = Timing(wall, sum(cpu.values()), own_bytes, jvm_bytes, total_bytes, log.read())
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{timing.output[-2000:]}")
    if label:
        print(f"  {label:<58}{wall:8.1f} s{timing.cpu:8.0f} CPU s{total_bytes / 1e9:6.2f} GB in all")
    return timing


def median_seconds(*command: object, runs: int = 5) -> float:
    """Times a quick command."""
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        outcome = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        seconds.append(time.perf_counter() - started)
        if outcome.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{outcome.stderr[-2000:]}")
    return statistics.median(seconds)


def _is_running(process: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_POLL_SECONDS)
    return process.returncode is None


def _family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return []
