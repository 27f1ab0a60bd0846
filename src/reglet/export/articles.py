"""Finding the divisions of a METS on pages that may have been read anew, with other blocks and IDs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from reglet.errors import InputError
from reglet.formats.mets import Area, Division, Mets
from reglet.formats.mets_areas import AreaFinder
from reglet.formats.reading import read_page
from reglet.formats.scaling import check_proportions
from reglet.page import Box, Line, Notice, Page, Points, Region

_LEAST_OVERLAP = 0.3
#: As a share of the page's width.
_SAME_PLACE = 0.002
_ROLES = {
    **dict.fromkeys(("heading", "headline", "title", "subheadline", "overline"), "heading"),
    **{"caption": "caption", "footnote": "footnote"},
}


class Claim(NamedTuple):
    """One area of the logical structure."""

    #: Its place in the order of the whole structure.
    rank: int
    area: Area
    division: Division
    article: Division | None
    #: The role that its division gives the text.
    role: str | None


class Run(NamedTuple):
    """Successive lines of a region that belong to one area, or a region without lines."""

    region: Region
    lines: list[Line]
    claim: Claim | None


class Placement(NamedTuple):
    runs: list[Run]
    #: The areas in which the page has nothing, each with its box on the page if that is known.
    vacant: list[tuple[Claim, Box | None]]


class Placer:
    def __init__(self, mets: Mets, notices: list[Notice]) -> None:
        self._mets, self._notices = mets, notices
        self.claims: defaultdict[int, list[Claim]] = defaultdict(list)
        articles = {id(article) for article in mets.articles}
        for rank, claim in enumerate(_claims(mets.structure, articles, None, None) if mets.structure else ()):
            self.claims[claim.area.page].append(claim._replace(rank=rank))

    def place(self, index: int, page: Page) -> Placement:
        claims = self.claims[index]
        owners: dict[int, Claim] = {}
        shapes: dict[int, list[Points]] = {}
        try:
            self._find(claims, page, owners, shapes)
        except InputError as error:
            message = f"The articles of page {index + 1} are tied to the whole page only. {error}"
            self._notices.append(Notice("articles-unplaced", message))
        runs = [run for region in page.ordered_regions() for run in _runs(region, owners)]
        taken = {run.claim.rank for run in runs if run.claim}
        corners = {rank: [point for shape in own for point in shape] for rank, own in shapes.items()}
        vacant = [claim for claim in claims if claim.rank not in taken]
        return Placement(
            runs, [(c, Box.around(corners[c.rank]) if corners.get(c.rank) else None) for c in vacant]
        )

    def _find(
        self, claims: list[Claim], page: Page, owners: dict[int, Claim], shapes: dict[int, list[Points]]
    ) -> None:
        """Fills `owners` by the `id` of lines and regions, and `shapes` by rank."""
        present, moved = AreaFinder(page), []
        for file, group in groupby(sorted(claims, key=lambda c: c.area.file.id), lambda c: c.area.file):
            old = read_page(file.local()) if file.kind == "text" else page
            check_proportions(old, page.width, page.height)
            finder = AreaFinder(old)
            across, down = (page.width / old.width, page.height / old.height) if old.width else (1, 1)
            for claim in group:
                own = shapes[claim.rank] = [
                    tuple((round(x * across), round(y * down)) for x, y in outline)
                    for outline in finder.outlines(claim.area)
                ]
                # Equal IDs alone prove nothing: every reading has an "r1".
                if claim.area.begin and _same_place(own, present.outlines(claim.area), page):
                    parts = [*present.lines(claim.area), *present.regions(claim.area.begin)]
                    owners |= {id(part): claim for part in parts if id(part) not in owners}
                else:
                    moved.append(claim)
        _by_overlap([(claim, shape) for claim in moved for shape in shapes[claim.rank]], page, owners)


def _claims(
    division: Division, articles: set[int], article: Division | None, role: str | None
) -> Iterator[Claim]:
    article = division if id(division) in articles else article
    role = _ROLES.get(division.type.lower(), role)
    yield from (Claim(0, area, division, article, role) for area in division.own_areas)
    for child in division.children:
        yield from _claims(child, articles, article, role)


def _same_place(old: Sequence[Points], new: Sequence[Points], page: Page) -> bool:
    return 0 < len(old) == len(new) and all(
        abs(before - after) <= 1 + _SAME_PLACE * page.width
        for one, other in zip(old, new, strict=True)
        for before, after in zip(Box.around(one), Box.around(other), strict=True)
    )


def _by_overlap(shapes: list[tuple[Claim, Points]], page: Page, owners: dict[int, Claim]) -> None:
    if not shapes:
        return
    polygons = [_polygon(outline) for _, outline in shapes]
    tree = shapely.STRtree(polygons)
    parts: list[Line | Region] = [*page.lines, *(region for region in page.regions if not region.lines)]
    for part in parts:
        if part.outline and id(part) not in owners and (own := _polygon(part.outline)).area:
            # Of two areas that hold it equally, the smaller says more.
            found = [
                (round(own.intersection(polygons[n]).area / own.area, 1), -polygons[n].area, int(n))
                for n in tree.query(own)
            ]
            if found and max(found)[0] >= _LEAST_OVERLAP:
                owners[id(part)] = shapes[max(found)[2]][0]


def _polygon(outline: Points) -> BaseGeometry:
    return shapely.make_valid(shapely.Polygon(outline if len(outline) > 2 else Box.around(outline).corners))


def _runs(region: Region, owners: dict[int, Claim]) -> Iterator[Run]:
    if not region.lines:
        yield Run(region, [], owners.get(id(region)))
        return
    # A line that the earlier reading missed stays with its neighbours.
    claim = next((owners[id(line)] for line in region.lines if id(line) in owners), None)
    run = Run(region, [], claim)
    for line in region.lines:
        if (claim := owners.get(id(line), claim)) is not run.claim:
            yield run
            run = Run(region, [], claim)
        run.lines.append(line)
    yield run
