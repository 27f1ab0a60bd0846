"""An annotated page together with its scan, from which lines can be cut."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from reglet.errors import InputError
from reglet.formats.scaling import fit_to_size
from reglet.formats.scan_fit import LEAST_SHARE_ON_INK, as_described, share_on_ink
from reglet.formats.scans import ScanFinder
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.decode import read_scan
from reglet.imaging.leaf import upright
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import Track
from reglet.page import Author, Line, Page


def with_scan(page: Page, file: Path, finder: ScanFinder) -> tuple[Page, Pyramid]:
    """The page in the pixels of its scan, and that scan, both upright. One that does not fit is an error."""
    if not (found := finder.find_frame(page, file, any_pdf=False)):
        advice = "Put the scan beside the file, or give its folder with --images."
        raise InputError(f"has no scan named {page.image_name or page.name}", file, advice)
    scan, frame = found
    grey = as_described(read_scan(scan, frame), page).grey
    page, grey = upright(fit_to_size(page, grey.shape[1], grey.shape[0]), grey)
    if (share := share_on_ink(page, grey)) is not None and share < LEAST_SHARE_ON_INK:
        cause = f"has coordinates that do not fit {scan.name}: only {share:.0%} of its lines lie on print"
        raise InputError(cause, file, "Check that it is the right scan, uncropped.")
    return page, Pyramid(grey)


def is_unchecked(page: Page) -> bool:
    """Whether all of its lines are known to be a machine's."""
    return bool(page.lines) and not _checked_lines(page)


def _checked_lines(page: Page) -> set[int]:
    # Where a file marks a person's lines, the others are not.
    authors = (Author.HUMAN,) if any(line.is_human for line in page.lines) else (None,)
    return {id(line) for line in page.lines if line.author in authors}


def transcribed_tracks(page: Page, pyramid: Pyramid) -> Iterator[tuple[Line, Track | str]]:
    """Each line but a machine's, with its track or with the reason why it is no ground truth."""
    checked = _checked_lines(page)
    illegible = {id(line) for region in page.regions if region.illegible for line in region.lines}
    pairs = pairwise(page.ordered_regions())
    after_capital = {id(b.lines[0]) for a, b in pairs if a.role == "drop-capital" and not a.lines and b.lines}
    for line, track in zip(page.lines, measure_tracks(pyramid, page.lines), strict=True):
        if id(line) not in checked:
            continue
        if id(line) in illegible or line.illegible or any(word.illegible for word in line.words):
            yield line, "is marked illegible"
        elif not line.text:
            yield line, "has no text"
        elif id(line) in after_capital:
            yield line, "begins with a drop capital, which its picture lacks"
        else:
            yield line, track or ("is too small, or not roughly level" if line.outline else "has no outline")
