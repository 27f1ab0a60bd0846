"""What the report shows of one page: its differences, and its layout errors on the scan."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from reglet.errors import InputError
from reglet.evaluation.page_text import PageText, read_documents
from reglet.evaluation.results import PageScore
from reglet.evaluation.settings import Settings
from reglet.page import Page, Points
from reglet.text.alignment import align, differences

if TYPE_CHECKING:
    from reglet.imaging.arrays import Pixels

#: Text that both sides have, or what the truth and the result have instead of each other.
Piece = str | tuple[str, str]

_SCAN_PIXELS = 1400
_JPEG_QUALITY = 45


def page_detail(scores: Sequence[PageScore], settings: Settings) -> dict[str, Any]:
    """The files are read again, so that scoring a collection need not hold on to its texts."""
    paths = [score.result for score in scores]
    truth, *results = read_documents(scores[0].truth, paths, settings.profile, bool(settings.scenarios))
    diffs = [
        {
            variant: side_by_side(
                PageText.of(truth, profile).characters, PageText.of(result, profile).characters
            )
            for variant, profile in settings.profiles.items()
        }
        for result in results
    ]
    return {"diffs": diffs, **_drawings(scores, truth.page, [result.page for result in results])}


def side_by_side(truth: Sequence[str], result: Sequence[str]) -> list[list[Piece]]:
    """Rows of pieces: one row for each line of the truth, unless a difference spans several."""
    rows: list[list[Piece]] = [[]]

    def add_common(characters: Sequence[str]) -> None:
        first, *others = "".join(characters).split("\n")
        rows[-1].append(first)
        rows.extend([line] for line in others)

    position = 0
    for difference in differences(align(truth, result)):
        add_common(truth[position : difference.truth.start])
        wanted = "".join(truth[difference.truth])
        rows[-1].append((wanted, "".join(result[difference.result])))
        if wanted.endswith("\n"):
            rows.append([])
        position = difference.truth.stop
    add_common(truth[position:])
    return [list(filter(None, row)) for row in rows]


def _drawings(scores: Sequence[PageScore], truth: Page, results: Sequence[Page]) -> dict[str, Any]:
    if not any(score.layout and score.layout.levels for score in scores):
        return {}
    from reglet.evaluation.layout import Level, evaluate_layout
    from reglet.evaluation.layout_scoring import load_scan

    grey, _ = load_scan(scores[0], truth)
    size = truth.width, truth.height
    shapes: list[list[object]] = []
    for score, result in zip(scores, results, strict=True):
        # Outlines of words would be too small to see, and too many to embed.
        levels = [level for level in (score.layout.levels if score.layout else ()) if level is not Level.WORD]
        try:
            outcome = evaluate_layout(truth, result, grey, levels=levels, shape_levels=levels)
        except InputError:
            shapes.append([])
            continue
        size = outcome.width, outcome.height
        shapes.append(
            [
                [s.level, s.error, s.allowable, _points(s.polygon), s.truth_ids, s.result_ids]
                for s in outcome.shapes
            ]
        )
    fits = grey is not None and grey.shape == size[::-1]
    return {
        "size": size,
        "scale": size[0] / truth.width if truth.width else 1,
        "regions": [_points(region.outline) for region in truth.regions],
        "shapes": shapes,
        "scan": data_address(grey) if fits and grey is not None else None,
    }


def _points(outline: Points) -> str:
    return " ".join(f"{x},{y}" for x, y in outline)


def data_address(grey: Pixels, longest: int = _SCAN_PIXELS, quality: int = _JPEG_QUALITY) -> str:
    from reglet.imaging.encode import as_jpeg
    from reglet.imaging.resampling import resized

    scale = min(1, longest / max(grey.shape))
    height, width = (max(1, round(side * scale)) for side in grey.shape)
    jpeg = as_jpeg(resized(grey, (width, height)), quality)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
