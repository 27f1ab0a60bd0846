"""Pictures, rules, drop capitals and sideways text. Coordinates are pixels of the survey's ink."""

from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.filters import closed, dilated, eroded, opened
from reglet.imaging.patches import find_patches, without_holes
from reglet.imaging.polygons import convex_outline
from reglet.layout.maps import BODY, STRIDE, Channel
from reglet.layout.survey import Survey

_LEAST_PICTURE = (3.5 * BODY) ** 2
_LEAST_CAPITAL = (1.5 * BODY) ** 2
_LEAST_SIDEWAYS = 2.5 * BODY**2
_LEAST_RULE_CELLS = 7
_BROKEN_RULE_CELLS = 7
_OVERHANG_CELLS = 4
_CELLS_A_POINT = 16
_DARKER_THAN_PAPER, _LEAST_PAPER_AROUND = 45, 0.7
_CELL_CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]]


class Rules(NamedTuple):
    level: list[Floats]
    upright: list[Floats]
    #: The cells of the maps that the upright rules cover.
    upright_cells: Pixels


def find_pictures(survey: Survey) -> list[Floats]:
    mask = closed(survey.marked(Channel.PICTURE), (3, 3))
    # A picture does not run on into the fold or the book's edge beside a full page of text.
    columns = np.flatnonzero(survey.marked(Channel.TEXT).sum(axis=0) > 0.1 * len(mask))
    for margin in (
        (mask[:, : max(0, columns[0] - _OVERHANG_CELLS)], mask[:, columns[-1] + _OVERHANG_CELLS :])
        if len(columns)
        else ()
    ):
        if 0 < margin.shape[1] < mask.shape[1] / 8:
            margin[:] = 0
    return _on_paper(_patches(mask, _LEAST_PICTURE), survey)


def find_drop_capitals(survey: Survey) -> list[Floats]:
    return _patches(survey.marked(Channel.DROP_CAPITAL), _LEAST_CAPITAL)


def find_sideways_text(survey: Survey) -> list[Floats]:
    mask = closed(survey.marked(Channel.SIDEWAYS), (15, 5))
    return _patches(mask, _LEAST_SIDEWAYS)


def find_rules(survey: Survey) -> Rules:
    marked = survey.marked(Channel.SEPARATOR)
    level, upright = _runs(marked, upright=False), _runs(marked, upright=True)
    return Rules(
        _on_paper(_thin(level, survey.ink), survey),
        _on_paper([outline[:, ::-1] for outline in _thin(upright.T.copy(), survey.ink.T)], survey),
        upright,
    )


def _thin(mask: Pixels, ink: Pixels) -> list[Floats]:
    """Each level rule, fitted to its ink: the cells alone would take in the print beside it."""
    outlines = []
    rows, columns, parts = find_patches(mask)
    for part in parts:
        left, top = columns[part].min(), rows[part.start]
        width, height = columns[part].max() + 1 - left, rows[part.stop - 1] + 1 - top
        own = np.zeros((height, width), bool)
        own[rows[part] - top, columns[part] - left] = True
        window = ink[top * STRIDE : (top + height) * STRIDE, left * STRIDE : (left + width) * STRIDE]
        starts = np.arange(0, width, _CELLS_A_POINT)
        is_marked = np.logical_or.reduceat(own, starts, axis=1).repeat(STRIDE, axis=0)
        profiles = np.add.reduceat(window, starts * STRIDE, axis=1, dtype=np.int32) * is_marked
        is_rule = profiles >= 0.7 * profiles.max(axis=0)
        tops, bottoms = is_rule.argmax(axis=0), len(is_rule) - is_rule[::-1].argmax(axis=0)
        xs = (
            np.array([0, *(starts[1:] + np.diff(starts, append=width)[1:] / 2)[:-1], width]) + left
        ) * STRIDE
        places = np.arange(len(xs)).clip(0, len(starts) - 1)
        upper, lower = (
            np.column_stack((xs, top * STRIDE + ys[places])) for ys in (tops - 0.5, bottoms + 0.5)
        )
        outlines.append(np.vstack((upper, lower[::-1])))
    return outlines


def _on_paper(outlines: list[Floats], survey: Survey) -> list[Floats]:
    """Those with paper around them. The edges of books and scans look like pictures and rules too."""
    if not outlines:
        return []
    # The lightest ink nearby is the ground's, between letters too.
    ground = eroded(survey.ink, (5, 5))[::2, ::2]
    under_text = ground[::2, ::2][survey.maps[:, :, Channel.TEXT] > 0]
    most = _DARKER_THAN_PAPER + (
        np.quantile(under_text, 0.8) if under_text.size else np.quantile(ground, 0.2)
    )
    kept = []
    for outline in outlines:
        (left, top), (right, bottom) = (outline.min(axis=0) - BODY) // 2, (outline.max(axis=0) + BODY) // 2
        along = np.linspace(0, 1, 24)
        xs, ys = left + along * (right - left), top + along * (bottom - top)
        columns = np.concatenate((xs, xs, np.full(24, left), np.full(24, right))).astype(int)
        rows = np.concatenate((np.full(24, top), np.full(24, bottom), ys, ys)).astype(int)
        is_inside = (columns >= 0) & (columns < ground.shape[1]) & (rows >= 0) & (rows < len(ground))
        is_paper = is_inside & (
            ground[rows.clip(0, len(ground) - 1), columns.clip(0, ground.shape[1] - 1)] <= most
        )
        if np.average(is_paper, weights=np.repeat((right - left, bottom - top), 48)) > _LEAST_PAPER_AROUND:
            kept.append(outline)
    return kept


def _runs(marked: Pixels, *, upright: bool) -> Pixels:
    def window(along: int, across: int = 1) -> tuple[int, int]:
        return (along, across) if upright else (across, along)

    # Thickened first, because a skewed rule steps from one row of cells to the next.
    long = opened(dilated(marked, window(1, 3)), window(_LEAST_RULE_CELLS))
    return closed(long & marked, window(_BROKEN_RULE_CELLS))


def _patches(mask: Pixels, least_area: float = 0) -> list[Floats]:
    """The convex outline of each patch of cells."""
    if not mask.any():
        return []
    rows, columns, parts = find_patches(without_holes(mask))
    patches = []
    for part in parts:
        if (part.stop - part.start) * STRIDE**2 >= least_area:
            cells = np.column_stack((columns[part], rows[part]))
            # Only the two ends of a row can lie on the outline.
            ends = cells[np.diff(rows[part], prepend=-1) + np.diff(rows[part], append=len(mask)) > 0]
            patches.append(convex_outline(np.add(ends[:, None], _CELL_CORNERS).reshape(-1, 2)) * STRIDE)
    return patches
