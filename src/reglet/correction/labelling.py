"""Iterative alignment: each unit of an engine's text is labelled with the true text that it stands for."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reglet.text.alignment import Difference, align, differences
from reglet.text.graphemes import graphemes

#: The unit before a text's first, whose label is what was lost there. It is in no line of text.
START = "\n"

_MOST_ROUNDS = 10
# Only the stretches around differences are realigned. Their length bounds the quadratic work.
_MARGIN = 1
_LONGEST_STRETCH = 40

Units = tuple[str, ...]
#: What was read and what is true. One of them may be empty.
Step = tuple[str, str]
Cost = Callable[[str, str], float]


class Labelled(NamedTuple):
    """`START` and the graphemes that were read, and for each the text that belongs there."""

    units: list[str]
    labels: list[str]


def label_pairs(pairs: Sequence[tuple[str, str]]) -> list[Labelled]:
    """Align (read, true) texts, re-estimating the costs of edits until the alignments stop changing."""
    split = [list(_stretches(tuple(graphemes(read)), tuple(graphemes(true)))) for read, true in pairs]
    stretches = Counter(stretch for parts in split for stretch in parts if stretch[0] != stretch[1])
    matches = Counter(unit for parts in split for read, true in parts if read == true for unit in read)
    paths = {stretch: _unit_cost_path(*stretch) for stretch in stretches}
    for _ in range(_MOST_ROUNDS):
        steps = Counter({(unit, unit): count for unit, count in matches.items()})
        for stretch, path in paths.items():
            for step in path:
                steps[step] += stretches[stretch]
        cost = _estimated_cost(steps)
        previous = paths
        paths = {
            stretch: _cheapest_path(*stretch, cost) if max(map(len, stretch)) <= _LONGEST_STRETCH else path
            for stretch, path in paths.items()
        }
        if paths == previous:
            break
    return [_labelled(parts, paths) for parts in split]


def _stretches(read: Units, true: Units) -> Iterator[tuple[Units, Units]]:
    """Both texts cut into pieces that are in turn equal and different."""
    joined: list[Difference] = []
    for found in differences(align(true, read)) if read != true else ():
        if joined and found.result.start - joined[-1].result.stop <= 2 * _MARGIN:
            last = joined.pop()
            found = Difference(
                slice(last.truth.start, found.truth.stop), slice(last.result.start, found.result.stop)
            )
        joined.append(found)
    done = 0
    for in_true, in_read in joined:
        before = min(_MARGIN, in_read.start)
        yield (read[done : in_read.start - before],) * 2
        done = in_read.stop + _MARGIN
        yield read[in_read.start - before : done], true[in_true.start - before : in_true.stop + _MARGIN]
    yield (read[done:],) * 2


def _unit_cost_path(read: Units, true: Units) -> list[Step]:
    path: list[Step] = []
    done = 0
    for kind, in_true, in_read in align(true, read):
        path += [(unit, unit) for unit in read[done:in_read]]
        path.append(("" if kind == "delete" else read[in_read], "" if kind == "insert" else true[in_true]))
        done = in_read + (kind != "delete")
    return path + [(unit, unit) for unit in read[done:]]


def _estimated_cost(steps: Counter[Step]) -> Cost:
    """-ln P(true | read), with add-one smoothing."""
    totals: Counter[str] = Counter()
    for (read, _), count in steps.items():
        totals[read] += count
    # A unit could have been lost at any step.
    totals[""] = steps.total()
    outcomes = len({true for _, true in steps} | {""})
    return cache(lambda read, true: math.log((totals[read] + outcomes) / (steps[read, true] + 1)))


def _cheapest_path(read: Units, true: Units, cost: Cost) -> list[Step]:
    table: dict[tuple[int, int], tuple[float, Step]] = {(0, 0): (0.0, ("", ""))}
    for row, seen in enumerate(("", *read)):
        for column, meant in enumerate(("", *true)):
            ways = []
            if seen and meant:
                ways.append((table[row - 1, column - 1][0] + cost(seen, meant), (seen, meant)))
            if seen:
                ways.append((table[row - 1, column][0] + cost(seen, ""), (seen, "")))
            if meant:
                ways.append((table[row, column - 1][0] + cost("", meant), ("", meant)))
            if ways:
                # Rounding lets equal sums tie, whatever the order of their terms, so alignments settle.
                table[row, column] = min(ways, key=lambda way: round(way[0], 6))
    path = []
    row, column = len(read), len(true)
    while row or column:
        path.append(step := table[row, column][1])
        row, column = row - bool(step[0]), column - bool(step[1])
    return path[::-1]


def _labelled(parts: list[tuple[Units, Units]], paths: dict[tuple[Units, Units], list[Step]]) -> Labelled:
    units, labels = [START], [""]
    for part in parts:
        for read, true in paths.get(part) or zip(*part, strict=True):
            if read:
                units.append(read)
                labels.append(true)
            else:
                labels[-1] += true
    return Labelled(units, labels)
