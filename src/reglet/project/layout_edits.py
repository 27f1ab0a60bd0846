"""The changes that a person can ask of a page's layout. Points are pixels of the scan."""

from dataclasses import dataclass
from typing import Literal

from reglet.formats.labels import TEXT_ROLES
from reglet.page import Point, Region, RegionKind

#: The roles of text, and the other kinds of region.
REGION_TYPES = (*TEXT_ROLES, "picture", "table", "separator")
MOST_POINTS = 2000


def type_of(region: Region) -> str:
    if region.kind is RegionKind.TEXT:
        return region.role if region.role in TEXT_ROLES else "paragraph"
    return (region.subkind or "unknown") if region.kind is RegionKind.OTHER else region.kind.value


@dataclass(frozen=True)
class DrawRegion:
    """Where it covers the lines of another region, that one gives way."""

    outline: list[Point]
    type: str = "paragraph"
    action: Literal["draw region"] = "draw region"


@dataclass(frozen=True)
class DrawLine:
    outline: list[Point]
    action: Literal["draw line"] = "draw line"


@dataclass(frozen=True)
class Reshape:
    id: str
    outline: list[Point]
    action: Literal["reshape"] = "reshape"


@dataclass(frozen=True)
class Split:
    """Cut regions, or lines, along a stroke that is drawn on to their edges."""

    ids: list[str]
    stroke: list[Point]
    action: Literal["split"] = "split"


@dataclass(frozen=True)
class SplitBefore:
    """Begin a new region with this line."""

    id: str
    action: Literal["split before line"] = "split before line"


@dataclass(frozen=True)
class Merge:
    ids: list[str]
    action: Literal["merge"] = "merge"


@dataclass(frozen=True)
class Retype:
    ids: list[str]
    type: str
    action: Literal["retype"] = "retype"


@dataclass(frozen=True)
class Delete:
    ids: list[str]
    action: Literal["delete"] = "delete"


@dataclass(frozen=True)
class Move:
    """Put a region before another, or a line before another of its region. With None, it goes last."""

    id: str
    before: str | None
    action: Literal["reorder"] = "reorder"


@dataclass(frozen=True)
class Restore:
    """Go back to the layout of a version. What people have written since is carried over."""

    version: int
    action: Literal["restore"] = "restore"


LayoutEdit = DrawRegion | DrawLine | Reshape | Split | SplitBefore | Merge | Retype | Delete | Move | Restore
