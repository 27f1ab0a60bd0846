"""A page's layout: zones in reading order, with the tracks of their lines."""

from dataclasses import dataclass, field, replace

import numpy as np

from reglet.imaging.arrays import Floats
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import Track
from reglet.inference import Network
from reglet.layout.areas import find_drop_capitals, find_pictures, find_rules
from reglet.layout.blocks import gather_blocks, split_paragraphs
from reglet.layout.frame import LevelFrame, Rows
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
    def __init__(self, model: ModelFile) -> None:
        self._network = Network(model)

    def __call__(self, pyramid: Pyramid, spread: Spread) -> list[Zone]:
        survey = survey_page(self._network, pyramid, spread)
        return [
            replace(
                zone,
                tracks=[track.scaled(1 / survey.scale) for track in zone.tracks],
                outline=None if zone.outline is None else zone.outline / survey.scale,
            )
            for zone in find_zones(survey)
        ]


def find_zones(survey: Survey) -> list[Zone]:
    rules, pictures = find_rules(survey), find_pictures(survey)
    traces = trace_lines(survey, rules.upright_cells)
    frame = LevelFrame([trace.track for trace in traces])
    level_rules = frame.boxes(rules.level)
    traces = split_at_gutters(traces, frame, survey.ink)
    traces = join_pieces(traces, frame, frame.boxes(rules.upright))
    tracks, marginal = [trace.track for trace in traces], [trace.is_marginal for trace in traces]
    rows = Rows(tracks, frame)
    blocks = gather_blocks(rows, marginal, level_rules)
    notes = [block for block in blocks if marginal[block[0]]]
    running = [
        paragraph for block in blocks if not marginal[block[0]] for paragraph in split_paragraphs(rows, block)
    ]
    slack = float(np.median(rows.body)) * 0.6 if tracks else 0.0

    zones = [Zone(RegionKind.TEXT, "paragraph", [tracks[line] for line in block]) for block in running]
    zones += [Zone(RegionKind.PICTURE, outline=outline) for outline in pictures]
    zones += [Zone(RegionKind.SEPARATOR, outline=outline) for outline in rules.level]
    boxes = np.vstack((_boxes(rows, running), frame.boxes(pictures), level_rules))
    zones = [zones[index] for index in reading_order(boxes, len(running), slack)]
    for outline in find_drop_capitals(survey):
        _place_capital(zones, outline)
    for index in reading_order(_boxes(rows, notes), len(notes), slack):
        zones.append(Zone(RegionKind.TEXT, "marginalia", [tracks[line] for line in notes[index]]))
    return zones + [Zone(RegionKind.SEPARATOR, outline=outline) for outline in rules.upright]


def _boxes(rows: Rows, blocks: list[list[int]]) -> Floats:
    tops, bottoms = rows.y - 0.7 * rows.body, rows.y + 0.7 * rows.body
    boxes = [
        (rows.left[block].min(), tops[block[0]], rows.right[block].max(), bottoms[block[-1]])
        for block in blocks
    ]
    return np.array(boxes).reshape(-1, 4)


def _place_capital(zones: list[Zone], outline: Floats) -> None:
    """Put a drop capital before the first line beside it. Without such a line it is a picture."""
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    for place, zone in enumerate(zones):
        for row, track in enumerate(zone.tracks if zone.role == "paragraph" else ()):
            if top < track.ys[0] < bottom and (left + right) / 2 < track.left < right + 2.5 * track.body:
                letter = Track(np.array([left, right]), np.full(2, (top + bottom) / 2), 0.8 * (bottom - top))
                capital = Zone(RegionKind.TEXT, "drop-capital", [letter], outline)
                before = [replace(zone, tracks=zone.tracks[:row])] if row else []
                zones[place : place + 1] = [*before, capital, replace(zone, tracks=zone.tracks[row:])]
                return
    zones.append(Zone(RegionKind.PICTURE, outline=outline))
