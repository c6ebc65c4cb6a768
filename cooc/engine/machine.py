"""How many workers this machine has room for."""

import os
from contextlib import suppress
from pathlib import Path

import loky

WORKER_BYTES = 3 << 29  # 1.5 GiB
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def machine_memory() -> int:
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)


def usable_cores() -> int:
    """Returns how many workers fit into the cores and the memory, within a container's limits."""
    return fitting_cores(machine_memory(), loky.cpu_count())


def fitting_cores(memory: int, processors: int) -> int:
    return max(1, min(processors, int(0.6 * memory // WORKER_BYTES)))
