"""Reading a page whose regions, or regions and lines, a user supplies. Only what is lacking is found."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import compress, count

import numpy as np

from reglet.formats.outlines import repair_outlines
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.leaf import Leaf, turn_of
from reglet.imaging.polygons import area_of
from reglet.imaging.pyramid import Pyramid
from reglet.layout.arrangement import Arrangement, Reading
from reglet.layout.capitals import settle_capitals
from reglet.layout.findings import Findings
from reglet.layout.frame import LevelFrame
from reglet.layout.order import leaves, reading_order
from reglet.layout.segmenter import trace_inside
from reglet.layout.sifting import sift
from reglet.layout.survey import Survey
from reglet.layout.tracing import Trace
from reglet.page import Box, Line, Notice, OrderGroup, Page, Points, Region, RegionKind
from reglet.preparation.enlarging import Enlarger
from reglet.preparation.orientation import is_doubtful, reads_better
from reglet.preparation.sheets import Sheet, SheetFinder
from reglet.recognition.page_lines import join_capital
from reglet.threads import Spread

# In bodies: what a line reaches above and below its baseline.
_ASCENT, _DESCENT = 1.35, 0.5
# In degrees.
_MOST_UNSTATED_SKEW = 8


def read_given(layout: Page, grey: Pixels, finder: SheetFinder, enlarger: Enlarger, spread: Spread) -> Page:
    """Regions keep their IDs, outlines, types and order, and given lines theirs. All text is read anew."""
    page = _Filler(layout, finder, enlarger, spread).filled(grey)
    if any(map(turn_of, layout.regions)) or not is_doubtful(page.lines):
        return page
    # Few tools state that a scan lies on its side or its head.
    degrees = round(finder(grey, spread)[0].leaf.orientation, 1)
    if abs(degrees) < _MOST_UNSTATED_SKEW:
        return page
    turned = replace(layout, regions=[replace(region, orientation=degrees) for region in layout.regions])
    other = _Filler(turned, finder, enlarger, spread).filled(grey)
    return other if reads_better(other.lines, page.lines) else page


def _area(region: Region) -> float:
    return area_of(region.outline)


class _Filler:
    def __init__(self, layout: Page, finder: SheetFinder, enlarger: Enlarger, spread: Spread) -> None:
        self._page = Page(
            "", layout.width, layout.height, "", deepcopy(layout.regions), deepcopy(layout.order)
        )
        self._finder, self._enlarger, self._spread = finder, enlarger, spread
        self._taken = {region.id for region in layout.regions} | {line.id for line in layout.lines}
        self._page.notices = [own for own in layout.notices if not own.stored] + repair_outlines(self._page)

    def filled(self, grey: Pixels) -> Page:
        page, by_turn = self._page, dict[int, list[Region]]()
        inside = Counter[str | None]()
        for region in page.regions:
            region.stated_text, region.language = "", None
            region.lines = [line for line in region.lines if len(line.outline) > 2 or len(line.baseline) > 1]
            inside[region.parent_id] += round(_area(region)) * (region.kind is RegionKind.TEXT)
        if not page.order.members:
            page.order = _order_of(page.regions)
        for region in page.regions:
            # A region that only holds others has no text of its own.
            is_text = region.kind is RegionKind.TEXT or region.subkind == "advert"
            is_bare_table = region.kind is RegionKind.TABLE and not inside[region.id]
            if region.lines or (
                len(region.outline) > 2
                and (is_bare_table or (is_text and inside[region.id] < 0.7 * _area(region)))
            ):
                by_turn.setdefault(turn_of(region), []).append(region)
        for turn, regions in by_turn.items():
            self._fill(Leaf.of(grey), turn, regions)
        return page

    def _fill(self, scan: Leaf, turn: int, regions: list[Region]) -> None:
        copies = deepcopy(regions)
        leaf = scan.turned_with(copies, turn)
        pyramid, drawn = Pyramid(leaf.grey), [line for copy in copies for line in copy.lines]
        survey = None
        if not all(region.lines for region in regions) or any(len(line.outline) < 3 for line in drawn):
            survey = self._finder.segment.survey(pyramid, self._spread)
        capitals = [copy.outline for copy in copies if copy.role == "drop-capital" and not copy.lines]
        given = [line for region in regions for line in region.lines]
        self._read_drawn(leaf, pyramid, given, drawn, capitals, survey)
        if survey is None:
            return
        # Regions with lines take part too, so that no line of theirs is found again in a larger one.
        outlined = [
            (region, copy) for region, copy in zip(regions, copies, strict=True) if len(copy.outline) > 2
        ]
        outlines = [np.array(copy.outline, float) * survey.scale for _, copy in outlined]
        is_capital = [copy.role == "drop-capital" and not copy.lines for _, copy in outlined]
        found = trace_inside(survey, outlines)
        for (region, copy), traces, skipped in zip(outlined, found, is_capital, strict=True):
            if not (copy.lines or skipped):
                findings = Findings(*settle_capitals(traces, list(compress(outlines, is_capital))))
                self._read_found(leaf, pyramid, region, findings.scaled(1 / survey.scale))

    def _read_drawn(
        self,
        leaf: Leaf,
        pyramid: Pyramid,
        given: list[Line],
        drawn: list[Line],
        capitals: list[Points],
        survey: Survey | None,
    ) -> None:
        for line in drawn:
            if survey and len(line.outline) < 3:
                body = survey.body / survey.scale
                tops = [(x, round(y - _ASCENT * body)) for x, y in line.baseline]
                line.outline = (*tops, *((x, round(y + _DESCENT * body)) for x, y in reversed(line.baseline)))
        tracks = measure_tracks(pyramid, drawn)
        traces = [Trace(track) for track in tracks if track]
        sheet = self._sheet(leaf, pyramid, Findings(traces, _capitals_before(traces, capitals)))
        self._join_capitals(sheet)
        sheet.leaf.move_to_source([Region("", (), lines=sheet.lines())])
        readings = iter(sheet.lines())
        for line, track in zip(given, tracks, strict=True):
            read = next(readings) if track else Line("", ())
            line.text, line.words, line.confidence = read.text, read.words, read.confidence
            line.language = line.author = line.machine_text = None
            line.outline, line.baseline = line.outline or read.outline, line.baseline or read.baseline
            self._name_words(line)
            if not track:
                self._page.notices.append(
                    Notice("unread-line", "A line is too small, or not roughly level.", line.id)
                )

    def _read_found(self, leaf: Leaf, pyramid: Pyramid, region: Region, findings: Findings) -> None:
        sheet = self._sheet(leaf, pyramid, findings)
        lines = sheet.lines()
        self._join_capitals(sheet)
        # The user says that this is text, so no reading is set aside.
        sifted = sift(
            sheet.findings, [replace(line, confidence=1.0) for line in lines], 2 * sheet.pyramid.width
        )
        arrangement = Arrangement(
            Reading(sheet.findings, lines, sifted, sheet.leaf.size),
            right_to_left=self._finder.recogniser.right_to_left,
        )
        is_table = region.kind is RegionKind.TABLE
        made = arrangement.as_cells() if is_table else arrangement.as_one_region()
        sheet.leaf.move_to_source(made)
        if is_table:
            for cell in made:
                cell.id, cell.parent_id = self._fresh(f"{region.id}c"), region.id
            place = self._page.regions.index(region) + 1
            self._page.regions[place:place] = made
            if region.id not in self._page.order.region_ids():
                self._page.order = OrderGroup([self._page.order, region.id])
            _insert_after(self._page.order, region.id, [cell.id for cell in made])
        elif made:
            region.lines = made[0].lines
        else:
            self._page.notices.append(Notice("empty-region", "No line was found in a region.", region.id))
        for holder in made if is_table else [region]:
            for line in holder.lines:
                line.id = self._fresh(f"{holder.id}l")
                self._name_words(line)

    def _join_capitals(self, sheet: Sheet) -> None:
        recogniser, tracks = self._finder.recogniser, sheet.findings.tracks
        for number, corners in sheet.findings.capitals.items():
            join_capital(recogniser, sheet.pyramid, tracks[number], corners, sheet.lines([number])[0])

    def _sheet(self, leaf: Leaf, pyramid: Pyramid, findings: Findings) -> Sheet:
        return self._enlarger(
            Sheet(leaf, pyramid, findings, self._finder.recogniser, self._spread), self._spread
        )

    def _name_words(self, line: Line) -> None:
        for word in line.words:
            word.id = self._fresh(f"{line.id}w")

    def _fresh(self, stem: str) -> str:
        name = next(f"{stem}{number}" for number in count(1) if f"{stem}{number}" not in self._taken)
        self._taken.add(name)
        return name


def _capitals_before(traces: list[Trace], outlines: list[Points]) -> dict[int, Floats]:
    """By the line that each begins. A line that was drawn around its capital reads it by itself."""
    settled, capitals = settle_capitals(traces, [np.array(own, float) for own in outlines if len(own) > 2])
    places = {id(trace): place for place, trace in enumerate(traces)}
    return {places[id(settled[n])]: corners for n, corners in capitals.items() if id(settled[n]) in places}


def _insert_after(group: OrderGroup, name: str, others: list[str]) -> None:
    for place, member in enumerate(group.members):
        if member == name:
            group.members[place] = OrderGroup([name, *others])
        elif isinstance(member, OrderGroup):
            _insert_after(member, name, others)


def _order_of(regions: list[Region]) -> OrderGroup:
    """By columns and tiers. Regions inside another follow it."""
    tops = [region for region in regions if not region.parent_id and region.outline]
    tops.sort(key=lambda region: region.kind is RegionKind.SEPARATOR)
    heights = [Box.around(line.outline).height for region in regions for line in region.lines if line.outline]
    boxes: Floats = LevelFrame([]).boxes([np.array(region.outline, float) for region in tops])
    count = sum(region.kind is not RegionKind.SEPARATOR for region in tops)
    # Without lines, a line's height is guessed from the page's.
    height = float(np.median(heights)) if heights else float(boxes[:, 3].max(initial=0)) / 60
    tree = reading_order(boxes, count, 0.6 * height)
    children: dict[str | None, list[str]] = {}
    for region in regions:
        children.setdefault(region.parent_id, []).append(region.id)
    names = [tops[number].id for number in leaves(tree) if number < count]
    return OrderGroup([member for name in names for member in (name, *children.get(name, ()))])
