"""Keeping a page in step with a scan that somebody has replaced."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from reglet.formats.scaling import fit_to_size
from reglet.imaging.decode import image_sizes
from reglet.page import Page
from reglet.project.folder import Project
from reglet.project.indexing import Change
from reglet.project.pictures import picture_key


def fitted_page(project: Project, name: str) -> Page:
    """The page in the pixels of its scan. One of other proportions is an error, unless the page is empty."""
    page, scan = project.pages.load(name), project.pages.scan(name)
    width, height = _size(scan, picture_key(scan))
    if (page.width, page.height) == (width, height):
        return page
    with project.pages.editing(name) as edit:
        page = edit.page
        fitted = (
            fit_to_size(page, width, height) if page.regions else replace(page, width=width, height=height)
        )
        edit.save(fitted, Change("", "scan replaced"))
        return edit.page


@lru_cache(maxsize=256)
def _size(scan: Path, _key: str) -> tuple[int, int]:
    return image_sizes(scan)[0]
