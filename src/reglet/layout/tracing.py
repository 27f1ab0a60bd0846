"""From the ridge map to tracks. Coordinates are pixels of the survey's ink."""

from dataclasses import dataclass

import numpy as np

from reglet.imaging.arrays import Floats, Indices, Pixels
from reglet.imaging.filters import dilated
from reglet.imaging.patches import find_patches
from reglet.imaging.track import Track
from reglet.layout.maps import ABSENT, RIDGE_STRIDE, STRIDE, Channel, decode_body, ridge_map
from reglet.layout.survey import LEAST_BODY, Survey

_LEAST_LOGIT = -0.9
# A ridge that nowhere reaches this is a stain or shows through from the other side.
_SURE_LOGIT = -0.3
_SADDLE_STEP, _HIGHEST_SADDLE = 0.5, 2.0
_FORKED_SHARE = 0.12
_BODIES_A_POINT = 4.0
_INSET = 0.2


@dataclass(frozen=True, slots=True)
class Trace:
    track: Track
    #: The network's logits for the line's standing in a margin and in a table.
    marginal: float = ABSENT
    tabular: float = ABSENT
    #: The mean ink along its middle, from 0 to 1. Bold type has more.
    darkness: float = 0.0


def trace_lines(survey: Survey, barred: Pixels, corner: tuple[int, int] = (0, 0)) -> list[Trace]:
    """The lines in a window of the maps, which begins at the cell `corner` and has the shape of `barred`."""
    (left, top), (height, width) = corner, barred.shape
    ridge = np.ascontiguousarray(ridge_map(survey.maps[top : top + height, left : left + width]))
    # Where two lines touch, the saddle between them is lower than the ridges above and below it.
    highest = dilated(np.pad(ridge, ((1, 1), (0, 0)), "edge"), (3, 1))
    above, below = highest[:-2], highest[2:]
    on_ridge = (ridge > _LEAST_LOGIT) & (ridge > np.minimum(above, below) - 0.4)
    on_ridge &= (barred == 0).repeat(STRIDE // RIDGE_STRIDE, 1).repeat(STRIDE // RIDGE_STRIDE, 0)
    return _traces(survey, np.where(on_ridge, ridge, -np.inf), np.multiply(corner, STRIDE // RIDGE_STRIDE))


def _traces(survey: Survey, ridge: Floats, corner: Indices, least: float = _LEAST_LOGIT) -> list[Trace]:
    """One for each patch above `least` in a window of the ridge map, which begins at `corner`."""
    rows, columns, parts = find_patches(ridge > least, diagonal=False)
    logits = ridge[rows, columns]
    rows, columns = rows + corner[1], columns + corner[0]
    cells = survey.maps[rows * RIDGE_STRIDE // STRIDE, columns * RIDGE_STRIDE // STRIDE]
    weights = 1 / (1 + np.exp(-logits))
    darkness = survey.ink[rows * RIDGE_STRIDE, columns * RIDGE_STRIDE] / 255
    traces = []
    for part in parts:
        if part.stop - part.start < 3 or logits[part].max() <= _SURE_LOGIT:
            continue
        means = weights[part] @ cells[part] / weights[part].sum()
        body = float(decode_body(means[Channel.BODY]))
        if body < LEAST_BODY * survey.scale:
            continue
        xs, ys = (columns[part] + 0.5) * RIDGE_STRIDE, (rows[part] + 0.5) * RIDGE_STRIDE
        track = _track(xs, ys, weights[part], body)
        if least < _HIGHEST_SADDLE and _is_forked(track, xs, ys):
            # Two lines run together, mostly at a drop capital. Higher up, their ridges are apart.
            low = np.array([columns[part].min(), rows[part].min()])
            own = np.full((np.ptp(rows[part]) + 1, np.ptp(columns[part]) + 1), -np.inf)
            own[rows[part] - low[1], columns[part] - low[0]] = logits[part]
            if len(pieces := _traces(survey, own, low, least + _SADDLE_STEP)) > 1:
                traces += pieces
                continue
        marginal, tabular = means[[Channel.MARGINALIA, Channel.TABLE]].tolist()
        traces.append(Trace(track, marginal, tabular, float(darkness[part].mean())))
    return traces


def _is_forked(track: Track, xs: Floats, ys: Floats) -> bool:
    """Whether much of a patch lies beside its own track."""
    if ys[-1] - ys[0] < track.body:
        return False
    return bool(np.count_nonzero(np.abs(ys - track.y_at(xs)) > 0.55 * track.body) > _FORKED_SHARE * len(xs))


def _track(xs: Floats, ys: Floats, weights: Floats, body: float) -> Track:
    reach = RIDGE_STRIDE / 2 + _INSET * body
    left, right = float(xs.min()) - reach, float(xs.max()) + reach
    count = int((right - left) / (_BODIES_A_POINT * body))
    if count < 2:
        return Track(np.array([left, right]), np.full(2, weights @ ys / weights.sum()), body)
    bins = ((xs - left) * (count / (right - left))).astype(int)
    totals = np.bincount(bins, weights)
    middles, heights = np.bincount(bins, weights * xs) / totals, np.bincount(bins, weights * ys) / totals
    first_slope = (heights[1] - heights[0]) / (middles[1] - middles[0])
    last_slope = (heights[-1] - heights[-2]) / (middles[-1] - middles[-2])
    if count > 3:
        heights[1:-1] = (heights[:-2] + 2 * heights[1:-1] + heights[2:]) / 4
    ends = heights[0] + first_slope * (left - middles[0]), heights[-1] + last_slope * (right - middles[-1])
    return Track(np.array([left, *middles, right]), np.array([ends[0], *heights, ends[1]]), body)
