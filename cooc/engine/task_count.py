"""How many tasks some work is cut into."""

import math


def task_count(work: float, cores: int, largest_task: float, smallest_task: float) -> int:
    """Returns a multiple of the cores, so that none idles at the end, unless the tasks would be too small."""
    rounds = math.ceil(work / largest_task / cores)
    return max(1, min(rounds * cores, int(work // smallest_task)))
