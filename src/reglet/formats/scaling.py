"""Bringing a page's coordinates into the pixels of its scan."""

from collections.abc import Sequence
from dataclasses import replace

from reglet.errors import InputError
from reglet.page import Line, Notice, Page, Points, Region

UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}
#: How far the horizontal and the vertical scale may differ before the scan is taken for another one.
_PROPORTION_TOLERANCE = 0.02


def fit_to_size(page: Page, width: int, height: int) -> Page:
    """The page in the pixels of a scan (or of another page) of this size. The argument is not changed.

    Raises `InputError` if the proportions differ, which points to a wrong, cropped or turned scan.
    """
    if page.unit == "pixel" and (page.width, page.height) == (width, height):
        return page
    if not (page.width and page.height):
        if page.unit != "pixel":
            cause = f"is measured in {page.unit} and states no page size, so it cannot be fitted to a scan"
            raise InputError(
                cause, page.name, "Convert it with `reglet convert --dpi` and the scan's resolution."
            )
        return _scaled(replace(page, width=width, height=height), 1, 1, (width, height))
    across, down = width / page.width, height / page.height
    sizes = f"{page.width} x {page.height} ({page.unit}), but the scan has {width} x {height} pixels"
    if abs(across - down) > _PROPORTION_TOLERANCE * max(across, down):
        raise InputError(
            f"describes a page of {sizes}", page.name, "Check that it is the right scan, uncropped."
        )
    fitted = _scaled(page, across, down)
    if page.unit == "pixel":
        fitted.notices.append(Notice("rescaled", f"Coordinates were rescaled: the file states {sizes}."))
    return fitted


def check_proportions(page: Page, width: int, height: int) -> None:
    """Raise as `fit_to_size` would, without its work."""
    fit_to_size(Page(page.name, page.width, page.height, unit=page.unit), width, height)


def proportions_agree(page: Page, width: int, height: int) -> bool:
    try:
        check_proportions(page, width, height)
    except InputError:
        return False
    return True


def described_size(page: Page, sizes: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """Of a scan's sizes with and without its EXIF orientation, the one that the page was made for."""
    return next((size for size in sizes if proportions_agree(page, *size)), sizes[0])


def at_resolution(page: Page, dpi: float) -> Page:
    """A page measured in physical units, in the pixels of a scan of this resolution."""
    if page.unit == "pixel":
        return page
    scale = dpi / UNITS_PER_INCH[page.unit]
    return _scaled(page, scale, scale)


def _scaled(page: Page, across: float, down: float, edges: tuple[int, int] | None = None) -> Page:
    """`edges` are for a page that stated no size, and so was not clipped on reading."""

    def points(shape: Points) -> Points:
        if edges:
            shape = tuple((min(x, edges[0]), min(y, edges[1])) for x, y in shape)
        return tuple([(round(x * across), round(y * down)) for x, y in shape])

    def line(old: Line) -> Line:
        words = [replace(word, outline=points(word.outline)) for word in old.words]
        return replace(old, outline=points(old.outline), baseline=points(old.baseline), words=words)

    def region(old: Region) -> Region:
        return replace(old, outline=points(old.outline), lines=[line(each) for each in old.lines])

    per_inch = UNITS_PER_INCH.get(page.unit, page.dpi)
    return replace(
        page,
        width=round(page.width * across),
        height=round(page.height * down),
        regions=[region(each) for each in page.regions],
        notices=list(page.notices),
        unit="pixel",
        dpi=per_inch and round(per_inch * across, 2),
    )
