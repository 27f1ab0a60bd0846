"""Model-label lines in pages with known regions. Usage: python -m recipes.labelled_lines WORK MODEL"""

import pickle
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from recipes.sources import Source, sources
from reglet.formats import fit_to_size, read_page
from reglet.formats.scans import ScanFinder
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import Track, typical_body
from reglet.inference import Network
from reglet.layout.segmenter import trace_inside
from reglet.layout.survey import survey_page
from reglet.model_file import read_model
from reglet.page import Page, RegionKind
from reglet.threads import Spread
from reglet.training.layout_samples import STORED_BODY, PageSample


def label(page: Page, pyramid: Pyramid, network: Network) -> PageSample:
    """Lines are traced in each region by itself, so none crosses a gutter or lies outside the text."""
    survey = survey_page(network, pyramid, Spread())
    tracks, areas = [], []
    regions = [r for r in page.regions if len(r.outline) > 2 and not (r.label or "").endswith("line_region")]
    outlines = [np.array(region.outline, float) * survey.scale for region in regions]
    for region, outline, traces in zip(regions, outlines, trace_inside(survey, outlines), strict=True):
        if region.kind is not RegionKind.TEXT:
            # The newspapers count framed text and stamps as graphics.
            areas.append(("separator" if region.kind is RegionKind.SEPARATOR else "unknown", outline))
            continue
        if (region.label or "").endswith(("textNumber", "printedNote")):
            areas.append(("marginalia", outline))
        tracks += filter(None, (_inked(trace.track, survey.ink) for trace in traces))
        covered = sum((trace.track.right - trace.track.left) * trace.track.body for trace in traces)
        # Many short pieces are a table, which these sources do not tell from text.
        pieces = sum(trace.track.right - trace.track.left < 6 * trace.track.body for trace in traces)
        if covered < 0.25 * cv2.contourArea(outline.astype(np.float32)) or pieces > 5 + len(traces) / 4:
            areas.append(("unknown", outline))
    factor = STORED_BODY / typical_body(tracks) if tracks else 1
    sample = PageSample(pyramid.scaled(survey.scale * factor), [track.scaled(factor) for track in tracks])
    for content, outline in areas:
        sample.add(content, outline * factor)
    return replace(sample, marks_separators="separator" in sample.areas)


def _inked(track: Track, ink: np.ndarray) -> Track | None:
    """The track without blank ends, which the model draws towards a number in the margin."""
    xs = np.arange(max(0, int(track.left)), min(ink.shape[1], int(track.right)))
    rows = (track.y_at(xs) + np.array([[-2], [0], [2]])).astype(int).clip(0, len(ink) - 1)
    inked = xs[ink[rows, xs].max(axis=0, initial=0) > 90]
    return (
        track.part(max(track.left, inked[0] - 2), min(track.right, inked[-1] + 3)) if len(inked) > 1 else None
    )


def scanned_pages(source: Source, work: Path) -> Iterator[tuple[Page, np.ndarray]]:
    images = source.folder(work) / "data" / "images"
    finder = ScanFinder(images if images.exists() else None)
    for path in source.files(work, "*.xml"):
        page = read_page(path)
        if scan := finder.find(page, path):
            grey = load_grey(scan)
            yield fit_to_size(page, *grey.shape[::-1]), grey


def main() -> None:
    work, network = Path(sys.argv[1]), Network(read_model(Path(sys.argv[2]), "layout"))
    (work / "labelled").mkdir(exist_ok=True)
    for source in sources("regions"):
        samples = [label(page, Pyramid(grey), network) for page, grey in scanned_pages(source, work)]
        (work / "labelled" / f"{source.name}.pickle").write_bytes(pickle.dumps(samples))
        print(f"{source.name}: {len(samples)} pages, {sum(len(sample.tracks) for sample in samples)} lines")


if __name__ == "__main__":
    main()
