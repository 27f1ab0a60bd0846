"""Fitting a calibration to lines whose true text is known, and measuring one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reglet.quality.calibration import Calibration, RawWord, evidence
from reglet.text.alignment import align
from reglet.text.normalisation import built_in_profile

# How firmly each weight is held to its prior. A few lines can move the offset, and little else.
_FIRMNESS = np.array([60.0, 20.0, 20.0, 2.0])
_STEPS = 50


class CheckedLine(NamedTuple):
    words: list[RawWord]
    are_right: list[bool]

    @classmethod
    def of(cls, words: Sequence[RawWord], truth: str) -> "CheckedLine":
        """A word is right with its punctuation, whatever the forms of its letters, quotes and hyphens."""
        normalise = built_in_profile("historical").normalise
        edits = align(normalise(truth).split(), [normalise(text) for text, _ in words])
        wrong = {edit.result for edit in edits if edit.kind != "delete"}
        return cls(list(words), [place not in wrong for place in range(len(words))])


def fit_calibration(lines: Sequence[CheckedLine], prior: Calibration) -> Calibration:
    """The likeliest weights near those of `prior`, which is all that is left where lines are few."""
    inputs = np.array([(*row, 1) for line in lines for row in evidence(line.words)]).reshape(-1, 4)
    are_right = np.array([is_right for line in lines for is_right in line.are_right], float)
    weights = np.array(prior)
    for _ in range(_STEPS):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        slope = inputs.T @ (are_right - chances) - _FIRMNESS * (weights - prior)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.diag(_FIRMNESS)
        step = np.linalg.solve(curvature, slope)
        # Newton's full step overshoots from a start that is far too sure.
        weights += step / max(1, 4 * np.abs(step).max())
    return Calibration(*weights.tolist())


def calibration_error(chances: Sequence[float], are_right: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy over equal bins."""
    places = np.minimum((np.array(chances) * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, np.subtract(chances, are_right))).sum() / len(chances))
