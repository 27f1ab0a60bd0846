"""Finding a page's lines, pictures and rules."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.polygons import area_of
from reglet.imaging.pyramid import Pyramid
from reglet.inference import Network
from reglet.layout.areas import find_drop_capitals, find_pictures, find_rules, find_sideways_text
from reglet.layout.capitals import is_capital, settle_capitals
from reglet.layout.findings import Findings
from reglet.layout.frame import LevelFrame
from reglet.layout.maps import STRIDE, Channel
from reglet.layout.mending import join_pieces, split_at_gutters
from reglet.layout.survey import Survey, survey_page
from reglet.layout.tracing import Trace, trace_lines
from reglet.model_file import ModelFile
from reglet.threads import Spread


class Segmenter:
    def __init__(self, model: ModelFile) -> None:
        self._network = Network(model)

    def __call__(self, pyramid: Pyramid, spread: Spread, guess: float | None = None) -> Findings:
        survey = self.survey(pyramid, spread, guess)
        return find_all(survey).scaled(1 / survey.scale)

    def survey(self, pyramid: Pyramid, spread: Spread, guess: float | None = None) -> Survey:
        return survey_page(self._network, pyramid, spread, guess)


def find_all(survey: Survey) -> Findings:
    rules = find_rules(survey)
    traces = trace_lines(survey, rules.upright_cells)
    frame = LevelFrame([trace.track for trace in traces])
    traces = split_at_gutters(traces, frame, survey.ink)
    traces = join_pieces(traces, frame, frame.boxes(rules.upright))
    traces, capitals = settle_capitals(traces, find_drop_capitals(survey))
    pictures = [
        frame.squared(area) for area in find_pictures(survey) if not is_capital(area, [*capitals.values()])
    ]
    sideways = find_sideways_text(survey)
    lies_sideways = sideways and survey.marked(Channel.SIDEWAYS).sum() > survey.marked(Channel.TEXT).sum()
    return Findings(traces, capitals, pictures, rules.level, rules.upright, sideways, bool(lies_sideways))


def trace_inside(survey: Survey, outlines: Sequence[Floats]) -> list[list[Trace]]:
    """The lines within each outline, which they never leave. Where outlines overlap, the smaller prevails."""
    cells = [np.rint(outline / STRIDE - 0.5).astype(np.int32) for outline in outlines]
    pen = ImageDraw.Draw(drawing := Image.new("I", survey.maps.shape[1::-1], -1))
    for number in sorted(range(len(cells)), key=lambda number: -area_of(cells[number])):
        pen.polygon(np.append(cells[number], cells[number][0]).tolist(), number)
    owners = np.asarray(drawing)
    found = []
    for number, corners in enumerate(cells):
        (left, top), (right, bottom) = corners.min(axis=0).clip(0), corners.max(axis=0).clip(0) + 1
        window = np.s_[top:bottom, left:right]
        outside: Pixels = (owners[window] != number).view(np.uint8)
        traces = trace_lines(survey, outside, (left, top)) if outside.size else []
        found.append(join_pieces(traces, LevelFrame([trace.track for trace in traces]), np.empty((0, 4))))
    return found
