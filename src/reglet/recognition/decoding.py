"""From a recogniser's scores to characters."""

import numpy as np
from numpy.typing import NDArray

from reglet.imaging.arrays import Floats

Indices = NDArray[np.intp]


def best_path(scores: Floats) -> tuple[Indices, Indices, Indices]:
    """CTC's likeliest path through scores (frames, classes): each label, its first frame and its end."""
    winners = scores.argmax(axis=1)
    changes = np.flatnonzero(winners[1:] != winners[:-1]) + 1
    starts, ends = np.concatenate(([0], changes)), np.concatenate((changes, [len(winners)]))
    printed = winners[starts] != 0
    return winners[starts[printed]], starts[printed], ends[printed]
