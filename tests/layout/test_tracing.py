import numpy as np
import pytest

from reglet.imaging.track import Track
from reglet.layout.capitals import settle_capitals
from reglet.layout.maps import ABSENT, CHANNELS, STRIDE, Channel
from reglet.layout.survey import Survey
from reglet.layout.tracing import Trace, trace_lines


def traced(ridge):
    rows, columns = len(ridge) // 2, ridge.shape[1] // 2
    maps = np.full((rows, columns, CHANNELS), ABSENT, np.float32)
    maps[:, :, :4] = ridge.reshape(rows, 2, columns, 2).transpose(0, 2, 1, 3).reshape(rows, columns, 4)
    maps[:, :, Channel.BODY] = 0
    survey = Survey(maps, np.zeros((STRIDE * rows, STRIDE * columns), np.uint8), 1.0)
    return [trace.track for trace in trace_lines(survey, np.zeros((rows, columns), np.uint8))]


def test_two_lines_that_run_together_at_their_start_are_told_apart():
    ridge = np.full((30, 120), ABSENT)
    ridge[10:12, 14:110] = ridge[17:19, 14:110] = 3
    ridge[10:19, 10:14] = -0.2
    assert [track.ys.mean() for track in traced(ridge)] == pytest.approx([22, 36], abs=0.5)


def test_a_faint_sloping_line_stays_whole():
    ridge = np.full((40, 120), ABSENT)
    for column in range(10, 110):
        ridge[5 + column // 8 : 8 + column // 8, column] = 1 if column % 30 else -0.5
    (track,) = traced(ridge)
    assert track.right - track.left > 195


def test_a_capital_begins_the_line_beside_it_and_not_the_heading_that_its_map_touches():
    starts = {21: 30, 35: 42, 49: 12, 63: 10}
    lines = [Trace(Track(np.array([left, 300.0]), np.full(2, y), 8.0)) for y, left in starts.items()]
    settled, capitals = settle_capitals(lines, [np.array([(10.0, 20.0), (40.0, 55.0)])])
    assert list(capitals) == [1]
    assert [line.track.left for line in settled] == [30, 42, 40, 10]
