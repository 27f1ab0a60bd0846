"""Scans as a browser needs them: thumbnails, the tiles of a deep zoom, and cuttings."""

import hashlib
import io
import math
import threading
from collections import OrderedDict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from reglet.files import write_atomically
from reglet.imaging.colour import colour_scan
from reglet.page import Box, Line, Region
from reglet.project.errors import NotFoundError
from reglet.project.folder import CACHE, Project
from reglet.project.geometry import Axis, Span

TILE = 512
_THUMBNAIL = 360
_FRAME = "#b3261e"
#: Of all decoded scans together, but for the last one.
_MOST_PIXELS = 100_000_000
# In pixels. A cutting is not made finer than this.
_HIGHEST_CUTTING, _WIDEST_CUTTING = 150, 2600


class ZoomableScan:
    """A scan, and its halvings as they are asked for."""

    def __init__(self, picture: Image.Image) -> None:
        self._levels, self._lock = [_displayable(picture)], threading.Lock()
        self.pixels = picture.width * picture.height

    def halved(self, times: int) -> Image.Image:
        with self._lock:
            while len(self._levels) <= times:
                self._levels.append(self._levels[-1].reduce(2))
        return self._levels[times]

    def tile(self, level: int, column: int, row: int) -> bytes:
        """Levels count as in Deep Zoom: 0 is one pixel, and the highest is the scan itself."""
        times = math.ceil(math.log2(max(self._levels[0].size))) - level
        if min(level, times, column, row) >= 0:
            picture, left, top = self.halved(times), column * TILE, row * TILE
            if left < picture.width and top < picture.height:
                box = left, top, min(left + TILE, picture.width), min(top + TILE, picture.height)
                return _jpeg(picture.crop(box))
        raise NotFoundError("the scan has no such tile")

    def _cutting(self, axis: Axis, course: Sequence[tuple[float, float]], band: Span) -> Image.Image:
        """A band along a course, upright and straight. Both are measured along and across the axis."""
        start = course[0][0]
        step = max(1.0, band.length / _HIGHEST_CUTTING, (course[-1][0] - start) / _WIDEST_CUTTING)
        times, height = int(math.log2(step)), max(1, round(band.length / step))
        mesh = []
        for (left, one), (right, other) in pairwise(course):
            corners = (
                (left, one + band.start),
                (left, one + band.end),
                (right, other + band.end),
                (right, other + band.start),
            )
            box = round((left - start) / step), 0, round((right - start) / step), height
            if box[2] > box[0]:
                mesh.append((box, [place / 2**times for corner in corners for place in axis.point(*corner)]))
        size = max(1, round((course[-1][0] - start) / step)), height
        return self.halved(times).transform(
            size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor="white"
        )

    def word(self, box: Box, turn: int) -> bytes:
        """With what stands around it, and framed."""
        axis = Axis.of(Region("", (), orientation=turn))
        along, across = axis.along(box.corners), axis.across(box.corners)
        size = max(across.length, 16)
        high = Span(across.start - size, across.end + size)
        picture = self._cutting(axis, [(along.start - 5 * size, 0), (along.end + 5 * size, 0)], high).convert(
            "RGB"
        )
        scale = picture.height / high.length
        corners = 4.9 * size, 0.9 * size, 5.1 * size + along.length, 1.1 * size + across.length
        ImageDraw.Draw(picture).rectangle([scale * place for place in corners], outline=_FRAME, width=2)
        return _jpeg(picture)

    def line(self, region: Region, line: Line) -> bytes:
        if not line.outline:
            raise NotFoundError(f"line {line.id} has no outline")
        axis = Axis.of(region, line)
        baseline = np.array(sorted(map(axis.place, line.baseline)) or [(0, 0)])
        along, across = np.array(list(map(axis.place, line.outline))).T
        drops = across - np.interp(along, *baseline.T)
        margin = 0.12 * float(np.ptp(drops)) + 1
        top = drops.min() - margin
        if (
            (place := region.lines.index(line))
            and line.baseline
            and (above := region.lines[place - 1].baseline)
        ):
            # Where letters touch, an outline takes in much of the line above, which would only confuse.
            pitch = axis.across(line.baseline).middle - axis.across(above).middle
            top = max(top, -0.88 * pitch) if pitch > -top / 2 else top
        ends = along.min() - 2 * margin, along.max() + 2 * margin
        knots = [ends[0], *(place for place in baseline[:, 0] if ends[0] < place < ends[1]), ends[1]]
        course = list(zip(knots, np.interp(knots, *baseline.T), strict=True))
        return _jpeg(self._cutting(axis, course, Span(top, drops.max() + margin)))


class Scans:
    """The scans that were last looked at, decoded. Threads may share it."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, ZoomableScan] = OrderedDict()
        self._decoding, self._keeping = threading.Lock(), threading.Lock()

    def __getitem__(self, path: Path) -> ZoomableScan:
        key = picture_key(path)
        if scan := self._recall(key):
            return scan
        with self._decoding:
            if not (scan := self._recall(key)):
                scan = ZoomableScan(colour_scan(path))
                with self._keeping:
                    self._kept[key] = scan
                    while (
                        len(self._kept) > 1 and sum(own.pixels for own in self._kept.values()) > _MOST_PIXELS
                    ):
                        self._kept.popitem(last=False)
        return scan

    def _recall(self, key: str) -> ZoomableScan | None:
        with self._keeping:
            if scan := self._kept.get(key):
                self._kept.move_to_end(key)
        return scan


def picture_key(path: Path, root: Path | None = None) -> str:
    """It changes when the file does. With a `root`, it stays when that folder is moved."""
    status, name = path.stat(), path.relative_to(root) if root else path
    return hashlib.sha256(repr((name.parts, status.st_size, int(status.st_mtime))).encode()).hexdigest()[:20]


def thumbnail(project: Project, scan: Path) -> Path:
    path = _thumbnail_path(project, scan)
    return path if path.exists() else save_thumbnail(project, scan, colour_scan(scan))


def save_thumbnail(project: Project, scan: Path, picture: Image.Image) -> Path:
    project.subfolder(CACHE, "thumbnails")
    scale = min(1, _THUMBNAIL / max(picture.size))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    small = _displayable(picture).resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
    write_atomically(path := _thumbnail_path(project, scan), _jpeg(small))
    return path


def _thumbnail_path(project: Project, scan: Path) -> Path:
    return project.folder / CACHE / "thumbnails" / f"{picture_key(scan, project.folder)}.jpg"


def _displayable(picture: Image.Image) -> Image.Image:
    return picture if picture.mode in ("L", "RGB") else picture.convert("L" if picture.mode == "1" else "RGB")


def _jpeg(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=85)
    return content.getvalue()
