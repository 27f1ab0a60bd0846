"""95% confidence intervals."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

_Z = 1.96
#: With fewer pages than this, an interval is only a rough guide.
ENOUGH_PAGES = 30


class Interval(NamedTuple):
    low: float
    high: float

    def clipped(self, lowest: float, highest: float) -> "Interval":
        return Interval(*(min(max(end, lowest), highest) for end in self))


def jackknife(pooled: float, leaving_one_out: Sequence[float]) -> Interval | None:
    """The interval of a pooled figure, from its value without each page in turn.

    Pages are the unit because errors cluster: one bad scan spoils all its words.
    """
    count = len(leaving_one_out)
    if count < 2:
        return None
    mean = fsum(leaving_one_out) / count
    deviation = sqrt(fsum((value - mean) ** 2 for value in leaving_one_out) / (count - 1))
    centre = pooled + (count - 1) * (pooled - mean)
    margin = _Z * (count - 1) * deviation / sqrt(count)
    return Interval(centre - margin, centre + margin)


def wilson(successes: int, trials: int) -> Interval:
    """The interval of a share of independent trials."""
    share, pull = successes / trials, _Z**2 / trials
    margin = _Z * sqrt((share * (1 - share) + pull / 4) / trials)
    centre = share + pull / 2
    return Interval((centre - margin) / (1 + pull), (centre + margin) / (1 + pull)).clipped(0, 1)
