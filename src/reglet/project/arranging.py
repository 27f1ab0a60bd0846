"""Adding regions and lines to a page, removing them, and moving them in its reading order."""

from collections.abc import Collection, Sequence
from secrets import token_hex

import shapely

from reglet.page import Line, OrderGroup, Page, Region, RegionKind
from reglet.project.geometry import Axis, around, shape_of


def fresh_id(prefix: str) -> str:
    """One that the page has never had, so that an edit meant for a former line cannot land on another."""
    return f"{prefix}{token_hex(5)}"


def rename(line: Line, name: str = "") -> None:
    line.id = name or fresh_id("l")
    for number, word in enumerate(line.words, 1):
        word.id = f"{line.id}w{number}"


def add_region(page: Page, region: Region, after: str | None = None) -> None:
    """Without `after`, it follows the nearest region that stands above it."""
    axis, own = Axis.of(region), region.outline
    others = [other for other in page.ordered_regions() if other.outline and not other.parent_id and own]
    others = [other for other in others if other.kind is not RegionKind.SEPARATOR]
    above = [other for other in others if axis.across(other.outline).start < axis.across(own).middle]
    if after is None and above:
        after = min(above, key=lambda other: shapely.distance(shape_of(other.outline), shape_of(own))).id
    page.regions.append(region)
    if region.kind is not RegionKind.SEPARATOR:
        listed = [other.id for other in page.ordered_regions() if other is not region]
        kin = family(page, [after] if after else [])
        last = max((place for place, name in enumerate(listed) if name in kin), default=-1)
        move_region(page, region.id, listed[last + 1] if last + 1 < len(listed) else None)


def move_region(page: Page, moved: str, before: str | None) -> None:
    """With all that it encloses. Groups that it leaves or enters stay as they are otherwise."""
    names = family(page, [moved])
    if before in names:
        return
    listed = set(page.order.region_ids())
    readable = [region.id for region in page.ordered_regions() if region.kind is not RegionKind.SEPARATOR]
    page.order.members += [name for name in readable if name not in listed]
    _prune(page.order, names)
    members = [name for name in readable if name in names]
    if before is None or not _insert(page.order, before, members):
        page.order.members += members
    page.order.ordered = True


def remove_regions(page: Page, names: Collection[str]) -> None:
    page.regions = [region for region in page.regions if region.id not in names]
    for region in page.regions:
        if region.parent_id in names:
            region.parent_id = region.cell = None
    _prune(page.order, names)


def family(page: Page, names: Collection[str]) -> set[str]:
    """These regions, and all that they enclose."""
    found = set(names)
    while more := {region.id for region in page.regions if region.parent_id in found} - found:
        found |= more
    return found


def place_line(page: Page, line: Line, like: Region) -> None:
    """Put it into the region of text that holds most of it, or else into a new one of this kind."""
    shape = shape_of(line.outline)
    shares = [
        (shapely.intersection(shape_of(region.outline), shape).area, region)
        for region in page.regions
        if region.kind is RegionKind.TEXT
    ]
    share, home = max(shares, key=lambda entry: (entry[0], entry[1].id == like.id), default=(0, None))
    if home is None or (share <= shape.area / 2 and (line.outline or home.id != like.id)):
        home = Region(fresh_id("r"), line.outline, role=like.role if like.kind is RegionKind.TEXT else None)
        home.orientation, home.reading_direction = like.orientation, like.reading_direction
        add_region(page, home)
    elif share < shape.area - 1:
        home.outline = around(home.outline, line.outline)
    home.lines.insert(_row_of(line, home), line)


def _row_of(line: Line, region: Region) -> int:
    """Before the first line that lies below it, or beside it and further on."""
    axis, sign = Axis.of(region), -1 if region.reading_direction == "right-to-left" else 1
    for place, other in enumerate(region.lines if line.outline else ()):
        if other.outline:
            own, its = axis.across(line.outline), axis.across(other.outline)
            is_beside = abs(own.middle - its.middle) < min(own.length, its.length) / 2
            further = sign * (axis.along(other.outline).middle - axis.along(line.outline).middle)
            if further > 0 if is_beside else its.middle > own.middle:
                return place
    return len(region.lines)


def _prune(group: OrderGroup, names: Collection[str]) -> None:
    for member in group.members:
        if isinstance(member, OrderGroup):
            _prune(member, names)
    group.members = [
        own for own in group.members if (own.members if isinstance(own, OrderGroup) else own not in names)
    ]


def _insert(group: OrderGroup, before: str, names: Sequence[str]) -> bool:
    for place, member in enumerate(group.members):
        # What goes before a table or a column goes before its group, not into it.
        if before == (next(member.region_ids(), None) if isinstance(member, OrderGroup) else member):
            group.members[place:place] = names
        elif not (isinstance(member, OrderGroup) and _insert(member, before, names)):
            continue
        group.ordered = True
        return True
    return False
