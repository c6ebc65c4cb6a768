"""The lines that set a figure beside its target. Each starts with an arrow, so that grep finds them."""

from bench.timing import Timings

Seconds = dict[str, float]  # by engine


def seconds_of(*steps: Timings) -> Seconds:
    """Returns how long the steps take, one after the other."""
    return {engine: sum(step[engine].wall for step in steps) for engine in steps[0]}


def result(label: str, figure: str, target: str) -> None:
    print(f"  -> {label}: {figure} (target: {target})")


def ratio(label: str, value: float, target: str) -> None:
    result(label, f"{value:.2f}×", target)


def ratios(label: str, above: Seconds, below: Seconds, target: str) -> None:
    figures = (
        f"{engine} {above[engine]:.1f} s / {below[engine]:.1f} s = {above[engine] / below[engine]:.2f}×"
        for engine in above
    )
    result(label, "; ".join(figures), target)


def against_rival(work: str, rival_name: str, rival: float | None, ours: Seconds, target: str) -> None:
    """`rival` is its time, or None if it was not run."""
    if rival is None:
        figures = "; ".join(f"{engine} {seconds:.1f} s" for engine, seconds in ours.items())
        result(work, figures, f"{rival_name} / cooc {target}")
    else:
        ratios(f"{work}, {rival_name} / cooc", dict.fromkeys(ours, rival), ours, target)
