"""Pages and lines as the browser gets them."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

from reglet.errors import RegletError
from reglet.formats.project_folder import OWN_LAYOUT
from reglet.page import Author, Line, Page, Point, Region
from reglet.project import proposals
from reglet.project.correcting import find_line, revision_of
from reglet.project.errors import NotFoundError
from reglet.project.fitting import fitted_page
from reglet.project.folder import PREPARED, Project
from reglet.project.layout import layout_revision
from reglet.project.layout_edits import type_of
from reglet.project.pages import PageSummary
from reglet.project.pictures import picture_key
from reglet.project.reviewing import Place
from reglet.project.wording import styles_of, word_starts
from reglet.recognition.decoding import DOUBTFUL
from reglet.text.graphemes import graphemes


@dataclass(frozen=True)
class Doubt:
    #: In UTF-16 units, as JavaScript counts.
    start: int
    end: int
    alternatives: list[str]


@dataclass(frozen=True)
class LineView:
    id: str
    page: int
    page_name: str
    outline: tuple[Point, ...]
    text: str
    author: Author
    machine_text: str | None
    revision: str
    doubts: list[Doubt]
    #: One for each word, or none at all.
    styles: list[str | None]
    proposal: str | None
    right_to_left: bool
    #: It changes when the line's picture does.
    picture: str


@dataclass(frozen=True)
class RegionView:
    id: str
    type: str
    outline: tuple[Point, ...]
    parent: str | None
    lines: list[LineView]


@dataclass(frozen=True)
class PageView:
    summary: PageSummary
    #: It changes when the scan does. None if that is missing.
    picture: str | None
    revision: str
    regions: list[RegionView]
    notices: list[str]
    has_own_layout: bool
    #: The files that the step "prepare" has made.
    prepared: list[str]


class LineViewer:
    """For the lines of one page."""

    def __init__(self, project: Project, name: str) -> None:
        self.page = project.pages.load(name)
        self.summary = project.pages.summary(name)
        self._proposals = proposals.open_on_page(project, name)
        self.picture = None
        with suppress(NotFoundError):
            self.picture = picture_key(project.pages.scan(name))

    def __call__(self, region: Region, line: Line) -> LineView:
        is_styled = any(word.style for word in line.words)
        return LineView(
            line.id,
            self.summary.id,
            self.summary.name,
            line.outline,
            line.text,
            line.author or Author.MACHINE,
            line.machine_text,
            revision_of(line),
            list(_doubts(line)),
            [str(style) if style else None for style in styles_of(line)] if is_styled else [],
            self._proposals.get(line.id),
            region.reading_direction == "right-to-left",
            f"{self.picture}-{zlib.crc32(repr((line.outline, line.baseline)).encode()):x}",
        )

    def of(self, line: Line) -> LineView:
        holders = (region for region in self.page.regions if any(own.id == line.id for own in region.lines))
        return self(next(holders, Region("", ())), line)


def page_view(project: Project, name: str) -> PageView:
    notices = []
    try:
        fitted_page(project, name)
    except RegletError as error:
        notices.append(project.describe(error))
    viewer = LineViewer(project, name)
    page = viewer.page
    regions = [
        RegionView(
            own.id, type_of(own), own.outline, own.parent_id, [viewer(own, line) for line in own.lines]
        )
        for own in page.ordered_regions()
    ]
    prepared = sorted(file for file in project.listing(f"{PREPARED}/{name}") if file.endswith(".png"))
    is_own = OWN_LAYOUT in page.notices
    return PageView(
        viewer.summary,
        viewer.picture,
        layout_revision(page),
        regions,
        notices + _notices(page),
        is_own,
        prepared,
    )


def line_views(project: Project, places: Iterable[Place]) -> list[LineView]:
    """Lines that have gone meanwhile are left out."""
    viewer, views = cache(lambda name: LineViewer(project, name)), []
    for page, line in places:
        with suppress(RegletError):
            views.append(viewer(page)(*find_line(viewer(page).page, line)))
    return views


def _notices(page: Page) -> list[str]:
    # One about a line is out of date once that line is gone or corrected.
    unchecked = {line.id for line in page.lines if not line.is_human}
    current = (own for own in page.notices if not own.code.endswith("-line") or own.element_id in unchecked)
    return list(dict.fromkeys(notice.message for notice in current if notice != OWN_LAYOUT))


def _doubts(line: Line) -> Iterator[Doubt]:
    for word, start in word_starts(line) if not line.is_human else ():
        if min(word.character_confidences, default=1) < DOUBTFUL:
            place = _units(line.text[:start])
            rated = zip_longest(graphemes(word.text), word.character_confidences, word.alternatives)
            for letter, confidence, others in rated:
                if confidence < DOUBTFUL:
                    yield Doubt(place, place + _units(letter), list(others or ()))
                place += _units(letter)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
