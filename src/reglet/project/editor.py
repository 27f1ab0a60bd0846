"""What each edit does to a page's layout, before anything is read again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
import shapely.ops
from shapely.geometry.base import BaseGeometry

from reglet.errors import UsageError
from reglet.formats.labels import TEXT_ROLES
from reglet.page import Author, Line, Point, Points, Region, RegionKind
from reglet.project import layout_edits as edits
from reglet.project.arranging import add_region, family, fresh_id, move_region, place_line, remove_regions
from reglet.project.carrying import Held
from reglet.project.correcting import find_line
from reglet.project.draft import Draft
from reglet.project.errors import NotFoundError
from reglet.project.geometry import Axis, around, core_of, outlines_of, shape_of

# In square pixels. What a cut or an overlap leaves below this is no region or line.
_LEAST_AREA = 64


class Editor(Draft):
    def apply(self, edit: edits.LayoutEdit) -> None:
        before = self._capitals()
        self._apply(edit)
        # A drop capital is read as the first letter of the line beside it.
        for outline in before ^ self._capitals():
            self.unread |= {line.id for line, _ in self._beside(Region("", outline)) if not line.is_human}

    def _capitals(self) -> set[Points]:
        return {region.outline for region in self.page.regions if region.role == "drop-capital"}

    def _beside(self, capital: Region) -> list[Held]:
        shape = shape_of(capital.outline)
        near = shape.buffer(shape.area**0.5 / 2)
        lines = ((region, line) for region in self.page.ordered_regions() for line in region.lines)
        return [(line, own) for own, line in lines if near.intersects(shape_of(line.outline))]

    def _apply(self, edit: edits.LayoutEdit) -> None:
        match edit:
            case edits.DrawRegion(outline, kind):
                self._draw_region(self._outline(outline), kind)
            case edits.DrawLine(outline):
                self._add_line(self._outline(outline), self._model_region())
            case edits.Reshape(name, outline):
                self._reshape(name, self._outline(outline))
            case edits.Split(names, stroke):
                self._split(names, stroke)
            case edits.SplitBefore(name):
                self._split_before(name)
            case edits.Merge(names):
                self._merge(list(dict.fromkeys(names)))
            case edits.Retype(names, kind):
                for region in list(map(self._region, names)):
                    self._retype(region, kind)
            case edits.Delete(names):
                self._delete(set(names))
            case edits.Move(name, before):
                self._move(name, before)

    def _draw_region(self, outline: Points, kind: str) -> None:
        like = self._model_region()
        region = Region(fresh_id("r"), outline, orientation=like.orientation)
        region.reading_direction = like.reading_direction
        self._retype(region, kind)
        add_region(self.page, region)
        self.empty(region)
        self._give_way_to(region)
        if kind == "drop-capital" and (holder := next((own for _, own in self._beside(region)), None)):
            move_region(self.page, region.id, holder.id)

    def _reshape(self, name: str, outline: Points) -> None:
        if self._is_region(name):
            region = self._region(name)
            region.outline = outline
            self.empty(region)
            self._give_way_to(region)
        else:
            self._add_line(outline, self._lift(name))

    def _give_way_to(self, region: Region) -> None:
        shape, kin = shape_of(region.outline), {region.id, region.parent_id}
        for other in list(self.page.regions) if region.kind is not RegionKind.SEPARATOR else ():
            if (
                other.id not in kin
                and other.parent_id != region.id
                and shape.intersects(shape_of(other.outline))
            ):
                cores = (core_of(line, Axis.of(other, line)) for line in other.lines)
                if any(map(shape.intersects, cores)):
                    self._replace(other, shapely.difference(shape_of(other.outline), shape))

    def _split(self, names: Sequence[str], stroke: Sequence[Point]) -> None:
        points = np.array(list(dict.fromkeys(self._checked(stroke))), float)
        if len(points) < 2:
            raise UsageError("a cut needs two points")
        reach = self.page.width + self.page.height
        for end, inner in ((0, 1), (-1, -2)):
            step = points[end] - points[inner]
            points[end] += reach * step / np.hypot(*step)
        has_cut = False
        for name in dict.fromkeys(names):
            element = self._region(name) if self._is_region(name) else find_line(self.page, name)[1]
            shape = shape_of(element.outline)
            pieces = shapely.ops.split(shape, shapely.LineString(points)) if shape.area else shape
            if len(outlines := outlines_of(pieces, _LEAST_AREA)) > 1:
                has_cut = True
                if isinstance(element, Region):
                    self._replace(element, pieces)
                else:
                    region = self._lift(name)
                    for outline in outlines:
                        self._add_line(outline, region)
        if not has_cut:
            raise UsageError("the stroke cuts nothing in two", advice="Draw it across a region or a line.")

    def _split_before(self, name: str) -> None:
        region, line = find_line(self.page, name)
        if not (place := region.lines.index(line)):
            raise UsageError("that line begins its region already")
        rest = replace(region, id=fresh_id("r"), lines=region.lines[place:], cell=None)
        del region.lines[place:]
        for part in (region, rest):
            points = [point for own in part.lines for point in own.outline]
            part.outline = next(iter(outlines_of(shapely.MultiPoint(points).convex_hull)), part.outline)
        add_region(self.page, rest, region.id)

    def _merge(self, names: list[str]) -> None:
        if len(names) < 2 or len(set(map(self._is_region, names))) > 1:
            raise UsageError("only two or more regions, or two or more lines, can be merged")
        if self._is_region(names[0]):
            chosen = {self._region(name).id for name in names}
            first, *others = regions = [own for own in self.page.ordered_regions() if own.id in chosen]
            first.outline = self._outline(around(*(region.outline for region in regions)))
            for region in regions:
                self.empty(region)
            remove_regions(self.page, [region.id for region in others])
        else:
            outlines = [find_line(self.page, name)[1].outline for name in names]
            if not all(outlines):
                raise UsageError("these lines have no outlines yet", advice="Read the page first.")
            outline = self._outline(around(*outlines))
            regions = list(map(self._lift, names))
            self._add_line(outline, regions[0])
            remove_regions(self.page, [region.id for region in regions if not region.lines])

    def _retype(self, region: Region, kind: str) -> None:
        if kind not in edits.REGION_TYPES:
            raise UsageError(
                f"there is no type {kind!r}", advice=f"Give one of: {', '.join(edits.REGION_TYPES)}."
            )
        was = region.kind, region.role == "drop-capital", bool(region.lines)
        is_text = kind in TEXT_ROLES
        region.kind, region.role = (RegionKind.TEXT, kind) if is_text else (RegionKind(kind), None)
        region.subkind = region.label = None
        if was != (region.kind, kind == "drop-capital", True):
            self.empty(region, with_cells=was[0] is RegionKind.TABLE)

    def _delete(self, names: set[str]) -> None:
        for name in names:
            if not self._is_region(name):
                region, line = find_line(self.page, name)
                region.lines.remove(line)
                # Left without lines, the region would get them again at the next reading.
                names = names | ({region.id} if not region.lines else set())
        remove_regions(self.page, family(self.page, names))

    def _move(self, name: str, before: str | None) -> None:
        if self._is_region(name):
            move_region(self.page, name, before and self._region(before).id)
            return
        region, line = find_line(self.page, name)
        others = [own.id for own in region.lines if own is not line]
        if before is not None and before not in others:
            raise UsageError("a line moves only within its region")
        region.lines.remove(line)
        region.lines.insert(len(others) if before is None else others.index(before), line)

    def _replace(self, region: Region, shape: BaseGeometry) -> None:
        """Let the pieces of this shape take the region's place, in the order in which they are read."""
        self.empty(region)
        axis, sign = Axis.of(region), -1 if region.reading_direction == "right-to-left" else 1
        outlines = outlines_of(shape, _LEAST_AREA)
        outlines.sort(key=lambda own: axis.across(own).middle + sign * axis.along(own).middle)
        if not outlines:
            remove_regions(self.page, [region.id])
            return
        region.outline, last = outlines[0], region.id
        for outline in outlines[1:]:
            piece = replace(region, id=fresh_id("r"), outline=outline, lines=[], cell=None)
            add_region(self.page, piece, last)
            self.emptied.add(last := piece.id)

    def _lift(self, name: str) -> Region:
        region, line = find_line(self.page, name)
        region.lines.remove(line)
        self.lifted += [(line, region)] if line.is_human else []
        return region

    def _add_line(self, outline: Points, like: Region) -> None:
        line = Line(fresh_id("l"), outline, author=Author.MACHINE)
        place_line(self.page, line, like)
        self.unread.add(line.id)

    def _model_region(self) -> Region:
        """One that tells how the page is turned, and which way it is read."""
        most = max(self.page.regions, key=lambda region: len(region.lines), default=Region("", ()))
        return replace(most, id="", kind=RegionKind.TEXT, role="paragraph")

    def _is_region(self, name: str) -> bool:
        return any(region.id == name for region in self.page.regions)

    def _region(self, name: str) -> Region:
        for region in self.page.regions:
            if region.id == name:
                return region
        raise NotFoundError(f"page {self.page.name} has no region {name!r}")

    def _outline(self, points: Sequence[Point]) -> Points:
        page = shapely.box(0, 0, self.page.width - 1, self.page.height - 1)
        pieces = outlines_of(shapely.intersection(shape_of(self._checked(points)), page), _LEAST_AREA)
        if not pieces:
            raise UsageError("that outline encloses nothing of the page", advice="Draw a larger one.")
        return around(*pieces)

    def _checked(self, points: Sequence[Point]) -> Points:
        reach = 10 * (self.page.width + self.page.height)
        if len(points) > edits.MOST_POINTS or any(abs(place) > reach for point in points for place in point):
            raise UsageError(f"an outline has at most {edits.MOST_POINTS:,} points, near the page")
        return tuple((x, y) for x, y in points)
