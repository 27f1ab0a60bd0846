"""The reader that a project's settings ask for, and reading only some parts of a page with it."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from reglet.page import Author, Line, OrderGroup, Page, Region
from reglet.project.arranging import add_region, fresh_id, rename
from reglet.project.folder import Project
from reglet.settings import Settings

if TYPE_CHECKING:
    from reglet.pipeline import Reader

_CAPITAL_LINES = 10


def reading_settings(project: Project) -> Settings:
    settings = project.settings
    model, typography = map(project.model_file, (settings.model, settings.typography))
    return Settings(models=(model,) if model else (), typography=typography, alternatives=True)


def reader_for(settings: Settings) -> "Reader":
    return _reader(settings, tuple(file.stat().st_mtime_ns for file in settings.files))


@lru_cache(maxsize=2)
def _reader(settings: Settings, _stamps: tuple[int, ...]) -> "Reader":
    from reglet.pipeline import Reader

    return Reader(settings)


def read_within(
    settings: Settings, scan: Path, page: Page, emptied: Collection[str], unread: Collection[str]
) -> Page:
    """A reading of the page's regions, in which only these regions and lines are worth anything."""
    from reglet.imaging.decode import read_scan

    regions = []
    for region in page.regions:
        # A drop capital goes to the first of the lines beside it, so those above a line take part.
        wanted = [line.id in unread for line in region.lines]
        lines = [
            line for place, line in enumerate(region.lines) if any(wanted[place : place + _CAPITAL_LINES])
        ]
        if region.id in emptied or (region.role == "drop-capital" and not region.lines):
            regions.append(region)
        elif lines:
            regions.append(replace(region, lines=lines))
        elif emptied and region.lines:
            # One line is enough to keep the region's print from being found as another's.
            regions.append(replace(region, lines=region.lines[:1]))
    order = OrderGroup([region.id for region in regions])
    return reader_for(settings).read(
        read_scan(scan), page.name, layout=replace(page, regions=regions, order=order)
    )


def adopt(page: Page, reading: Page, emptied: Collection[str], unread: Collection[str]) -> list[Line]:
    """Put those parts of the reading on the page, and return their lines."""
    read_lines = {line.id: line for line in reading.lines}
    read_regions = {region.id: region for region in reading.regions}
    adopted = []
    for region in list(page.regions):
        if region.id in emptied and not region.lines and region.id in read_regions:
            region.lines, region.orientation = (
                read_regions[region.id].lines,
                read_regions[region.id].orientation,
            )
            for own in [region, *_cells(page, region, reading)]:
                adopted += own.lines
                for line in own.lines:
                    rename(line)
        else:
            region.lines = [read_lines.get(own.id, own) if own.id in unread else own for own in region.lines]
            adopted += [line for line in region.lines if line.id in unread]
    for line in adopted:
        line.author = Author.MACHINE
    if any(line.text for line in adopted):
        page.notices = [notice for notice in page.notices if notice.code != "blank"]
    return adopted


def _cells(page: Page, table: Region, reading: Page) -> list[Region]:
    known, last = {region.id for region in page.regions}, table.id
    cells = [own for own in reading.ordered_regions() if own.parent_id == table.id and own.id not in known]
    for cell in cells:
        cell.id = fresh_id("r")
        add_region(page, cell, last)
        last = cell.id
    return cells
