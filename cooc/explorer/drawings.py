"""Where things go in the explorer's pictures. The templates draw them as SVG."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from matplotlib.ticker import MaxNLocator

from cooc.query.answer import Row

WIDTH, HEIGHT = 480, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 462, 12, 202
_CENTRE = (240, 225)
_RADII = (120, 155)
_BAR_MARGIN = 0.12  # of a bar's place, on either side
_LABEL_CHARACTERS, _LABEL_LINES = 14, 3
_LABEL_GAP, _LINE_HEIGHT = 11, 17
_PIECE_OF_A_LABEL = re.compile(rf"[^ /_-]{{1,{_LABEL_CHARACTERS}}}[ /_-]?|.")
_CHARACTERS_ACROSS = 66


class Label(NamedTuple):
    x: int
    anchor: str
    lines: list[tuple[int, str]]  # each with the height of its middle


def network(links: list[Row], centre: str) -> dict[str, Any]:
    """Places the collocates on a ring, with linked ones side by side. Their labels stand outside it."""
    unplaced = [link["y"] for link in links if link["x"] == centre]
    inner = [(link["x"], link["y"]) for link in links if link["x"] != centre]
    linked = set(map(frozenset, inner))
    ring: list[str] = []
    while unplaced:
        neighbours = [word for word in unplaced if ring and frozenset((word, ring[-1])) in linked]
        ring.append(neighbours[0] if neighbours else unplaced[0])
        unplaced.remove(ring[-1])
    angles = {word: 2 * math.pi * at / len(ring) - math.pi / 2 for at, word in enumerate(ring)}
    places = {word: _on_ring(angle) for word, angle in angles.items()}
    return {
        "centre": _CENTRE,
        "centre_label": _label(centre, *_CENTRE, across=0, down=0),
        "words": [(word, *places[word], _label_on_ring(word, angles[word])) for word in ring],
        "links": [(*places[x], *places[y]) for x, y in inner],
    }


def _label_on_ring(word: str, angle: float) -> Label:
    return _label(word, *_on_ring(angle), across=round(math.cos(angle), 1), down=math.sin(angle))


def _label(word: str, x: float, y: float, across: float, down: float) -> Label:
    """Breaks a long word into lines, which grow away from the point in the direction of `across` and `down`."""
    lines = _lines_of(word)
    middle = y + down * (_LABEL_GAP + len(lines) * _LINE_HEIGHT / 2)
    first = middle - (len(lines) - 1) * _LINE_HEIGHT / 2
    anchor = "middle"
    if across:
        anchor = "start" if across > 0 else "end"
    return Label(
        round(x + _LABEL_GAP * across),
        anchor,
        [(round(first + at * _LINE_HEIGHT), line) for at, line in enumerate(lines)],
    )


def _lines_of(word: str) -> list[str]:
    """Breaks after a space or a sign where it can."""
    lines = [""]
    for piece in _PIECE_OF_A_LABEL.findall(word):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > _LABEL_CHARACTERS:
            lines.append("")
        lines[-1] += piece
    if len(lines) > _LABEL_LINES:
        lines[_LABEL_LINES - 1 :] = [lines[_LABEL_LINES - 1][: _LABEL_CHARACTERS - 1] + "…"]
    return [line.strip() for line in lines]


def _on_ring(angle: float) -> tuple[int, int]:
    return round(_CENTRE[0] + _RADII[0] * math.cos(angle)), round(_CENTRE[1] + _RADII[1] * math.sin(angle))


def curve(points: Sequence[tuple[float, float]]) -> dict[str, Any]:
    """Places the points of a trend, with the axes' ticks. The line breaks at a period without a score."""
    across = [x for x, _ in points]
    low, high = min(across), max(across)
    place_y, levels = _vertical([y for _, y in points if not math.isnan(y)])

    def place_x(x: float) -> float:
        share = (x - low) / (high - low) if high > low else 0.5
        return round(_LEFT + (_RIGHT - _LEFT) * share, 1)

    ticks = [x for x in MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(low, high) if low <= x <= high]
    runs = groupby(points, key=lambda point: math.isnan(point[1]))
    return {
        "stretches": [[(place_x(x), place_y(y)) for x, y in run] for is_gap, run in runs if not is_gap],
        "gaps": [(place_x(x), _BOTTOM) for x, y in points if math.isnan(y)],
        "levels": levels,
        "ticks": [(place_x(x), f"{x:g}") for x in ticks],
    }


def bars(labels: Sequence[object], heights: Sequence[float | None]) -> dict[str, Any]:
    """Places a bar for each label, as its left edge, top, width and height. A bar without a value is flat."""
    known = [height if height is not None and math.isfinite(height) else 0 for height in heights]
    step = (_RIGHT - _LEFT) / len(known)
    place_y, levels = _vertical(known)
    baseline = place_y(0)
    rectangles = []
    for at, height in enumerate(known):
        left = round(_LEFT + step * (at + _BAR_MARGIN), 1)
        width = round(step * (1 - 2 * _BAR_MARGIN), 1)
        rectangles.append((left, min(place_y(height), baseline), width, abs(place_y(height) - baseline)))

    texts = [str(label)[:_LABEL_CHARACTERS] for label in labels]
    ticks = [(round(_LEFT + step * (at + 0.5), 1), text) for at, text in enumerate(texts)]
    characters_needed = len(known) * (max(map(len, texts)) + 2)
    every = math.ceil(characters_needed / _CHARACTERS_ACROSS)  # so that the labels do not overlap
    return {"bars": rectangles, "levels": levels, "ticks": ticks[::every]}


def _vertical(values: Sequence[float]) -> tuple[Any, list[tuple[float, str]]]:
    """Returns the function that places a value, and the grid lines with their labels."""
    is_whole = all(isinstance(value, int) for value in values)
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10], integer=is_whole).tick_values(min(0, *values), max(*values, 0) or 1)

    def place(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    return place, [(place(tick), f"{tick:,.10g}") for tick in ticks]
