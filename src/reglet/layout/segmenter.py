"""A page's layout: zones in reading order, with the tracks of their lines."""

from dataclasses import dataclass, field, replace

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import Track
from reglet.inference import Network
from reglet.layout.areas import find_drop_capitals, find_pictures, find_rules
from reglet.layout.blocks import gather_blocks, marginal_lines, split_paragraphs
from reglet.layout.capitals import is_capital, settle_capitals
from reglet.layout.frame import LevelFrame, Rows
from reglet.layout.maps import BODY
from reglet.layout.mending import join_pieces, split_at_gutters
from reglet.layout.order import reading_order
from reglet.layout.survey import Survey, survey_page
from reglet.layout.tracing import trace_lines
from reglet.model_file import ModelFile
from reglet.page import RegionKind
from reglet.threads import Spread


@dataclass(slots=True)
class Zone:
    """A region before it is read. Text gets its outline from its lines."""

    kind: RegionKind
    role: str | None = None
    tracks: list[Track] = field(default_factory=list)
    outline: Floats | None = None


class Segmenter:
    def __init__(self, model: ModelFile, *, right_to_left: bool = False) -> None:
        self._right_to_left = right_to_left
        self._network = Network(model)

    def __call__(self, pyramid: Pyramid, spread: Spread) -> list[Zone]:
        survey = survey_page(self._network, pyramid, spread)
        return [
            replace(
                zone,
                tracks=[track.scaled(1 / survey.scale) for track in zone.tracks],
                outline=None if zone.outline is None else zone.outline / survey.scale,
            )
            for zone in find_zones(survey, self._right_to_left)
        ]


def find_zones(survey: Survey, right_to_left: bool = False) -> list[Zone]:
    rules = find_rules(survey)
    traces = trace_lines(survey, rules.upright_cells)
    frame = LevelFrame([trace.track for trace in traces])
    traces = split_at_gutters(traces, frame, survey.ink)
    traces = join_pieces(traces, frame, frame.boxes(rules.upright))
    traces, capitals = settle_capitals(traces, find_drop_capitals(survey))
    pictures = [
        frame.squared(area) for area in find_pictures(survey) if not is_capital(area, [*capitals.values()])
    ]
    tracks = [trace.track for trace in traces]
    rows, level_rules = Rows(tracks, frame), frame.boxes(rules.level)
    marginal = marginal_lines(rows, [trace.is_marginal for trace in traces])
    blocks = gather_blocks(rows, marginal, level_rules)
    notes = [block for block in blocks if marginal[block[0]]]
    running = [
        part for block in blocks if not marginal[block[0]] for part in split_paragraphs(rows, block, capitals)
    ]

    def text_zone(role: str, block: list[int]) -> Zone:
        return Zone(RegionKind.TEXT, role, [tracks[line] for line in block])

    groups = [[text_zone("paragraph", block)] for block in running]
    for group, block in zip(groups, running, strict=True):
        if capital := capitals.get(block[0]):
            group.insert(0, Zone(RegionKind.TEXT, "drop-capital", [capital.track], capital.outline))
    paragraphs = _boxes(rows, running)
    for note, box in sorted(zip(notes, _boxes(rows, notes), strict=True), key=lambda entry: entry[1][1]):
        groups[_beside(box, paragraphs)].append(text_zone("marginalia", note))
    groups += [[Zone(RegionKind.PICTURE, outline=outline)] for outline in pictures]
    groups += [[Zone(RegionKind.SEPARATOR, outline=outline)] for outline in rules.level]
    boxes = np.vstack((paragraphs, frame.boxes(pictures), level_rules))
    if right_to_left:
        boxes = boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1)
    order = reading_order(boxes, len(running), 0.6 * float(np.median(rows.body)) if tracks else 0.0)
    upright = [Zone(RegionKind.SEPARATOR, outline=outline) for outline in rules.upright]
    return [zone for index in order for zone in groups[index]] + upright


def _boxes(rows: Rows, blocks: list[list[int]]) -> Floats:
    tops, bottoms = rows.y - 0.7 * rows.body, rows.y + 0.7 * rows.body
    boxes = [
        (rows.left[block].min(), tops[block[0]], rows.right[block].max(), bottoms[block[-1]])
        for block in blocks
    ]
    return np.array(boxes).reshape(-1, 4)


def _beside(note: Floats, paragraphs: Floats) -> int:
    """The paragraph nearest to a note's first line."""
    left, top, right, bottom = paragraphs.T
    across = np.maximum(left - note[2], note[0] - right).clip(0)
    down = np.maximum(top - note[1] - BODY, note[1] + BODY - bottom).clip(0)
    return int((across + 3 * down).argmin())
