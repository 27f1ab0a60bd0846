"""Cutting a page's pictures out of its scan."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from reglet.errors import InputError
from reglet.export.book import Leaf
from reglet.formats.scaling import check_proportions
from reglet.imaging.colour import colour_scan
from reglet.page import Box, Notice, Page, Region

_LONGEST_SIDE = 1600
_SHORTEST_SIDE = 8


class Cutter:
    def __init__(self, max_megapixels: float, notices: list[Notice]) -> None:
        self._max_megapixels, self._notices = max_megapixels, notices
        self._last: tuple[Path, int, Image.Image] | None = None

    def cut(self, leaf: Leaf, page: Page, region: Region) -> bytes | None:
        """The region as an upright JPEG."""
        if leaf.scan is None:
            message = "Pictures are left out where a page has no scan. Give the scans with --images."
            self._notices.append(Notice("scan-missing", message))
            return None
        try:
            if not self._last or self._last[:2] != (leaf.scan, leaf.frame):
                self._last = leaf.scan, leaf.frame, colour_scan(leaf.scan, leaf.frame, self._max_megapixels)
            scan = self._last[2]
            check_proportions(page, *scan.size)
        except InputError as error:
            self._notices.append(
                Notice("picture-left-out", f"The pictures of {page.name} are left out. {error}")
            )
            return None
        scale = scan.width / (page.width or scan.width)
        left, top, right, bottom = (round(side * scale) for side in Box.around(region.outline))
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, scan.width), min(bottom, scan.height)
        if min(right - left, bottom - top) < _SHORTEST_SIDE:
            return None
        picture = scan.crop((left, top, right, bottom))
        picture = picture.convert("L" if picture.mode in ("1", "L") else "RGB")
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        content = BytesIO()
        picture.rotate(-90 * round(region.orientation / 90), expand=True).save(content, "JPEG", quality=85)
        return content.getvalue()
