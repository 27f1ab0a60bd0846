"""A copy of a page that is being changed, and the parts of it that wait for a reading."""

from copy import copy, deepcopy
from dataclasses import replace

from reglet.page import Page, Region, RegionKind
from reglet.project.arranging import family, remove_regions
from reglet.project.carrying import Held, carry_over, keep_ids, lines_of
from reglet.project.readers import adopt


class Draft:
    def __init__(self, page: Page) -> None:
        regions = [replace(region, lines=list(map(copy, region.lines))) for region in page.regions]
        self.page = replace(page, regions=regions, order=deepcopy(page.order), notices=list(page.notices))
        #: The regions whose lines are to be found, and the lines that are to be read.
        self.emptied: set[str] = set()
        self.unread: set[str] = set()
        #: People's lines that were taken off the page, and whose text must find its way back.
        self.lifted: list[Held] = []
        #: The machine's lines that were taken off it.
        self.dropped: list[Held] = []

    def empty(self, region: Region, *, with_cells: bool = False) -> None:
        """Have its lines found anew, and a table's cells too."""
        has_cells = with_cells or region.kind is RegionKind.TABLE
        cells = family(self.page, [region.id]) - {region.id} if has_cells else set()
        holders = [region, *(own for own in self.page.regions if own.id in cells)]
        self.lifted += lines_of(holders, human=True)
        self.dropped += lines_of(holders, human=False)
        remove_regions(self.page, cells)
        region.lines = []
        self.emptied.add(region.id)

    def take(self, reading: Page) -> None:
        """Finish the page with a reading of what was to be found and read."""
        new_lines = adopt(self.page, reading, self.emptied, self.unread)
        keep_ids(self.dropped, [line for line in new_lines if line.id not in self.unread])
        carry_over(self.lifted, self.page, new_lines)
