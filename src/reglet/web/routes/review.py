"""Finding lines: by search, by doubt, by post-correction, and by the errors made in them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from reglet.page import Point
from reglet.project import proposals, reviewing, searching
from reglet.web.context import PageName, TheProject
from reglet.web.views import LineView, line_views

router = APIRouter()

_Count = Annotated[int, Query(ge=1, le=200)]
_MOST_HIGHLIGHTS = 5000


@dataclass(frozen=True)
class Highlight:
    line: str
    #: The line's text before the match, which tells the matches of one line apart.
    before: str
    outlines: list[tuple[Point, ...]]


@router.get("/search")
def search(
    project: TheProject, q: str, skip: Annotated[int, Query(ge=0, lt=1 << 31)] = 0
) -> searching.Matches:
    return searching.search(project, q, skip=skip)


@router.get("/pages/{page}/highlights")
def highlights(project: TheProject, name: PageName, q: str) -> list[Highlight]:
    hits, page = (
        searching.search(project, q, limit=_MOST_HIGHLIGHTS, page=name).hits,
        project.pages.load(name),
    )
    passages = (passage for hit in hits for passage in hit if passage.page_name == name)
    return [Highlight(own.line, own.before, searching.outlines(page, own)) for own in passages]


@router.get("/queue")
def queue(project: TheProject, count: _Count = 20) -> list[LineView]:
    return line_views(project, reviewing.queue(project, count))


@router.get("/proposals")
def proposed(project: TheProject, count: _Count = 20) -> list[LineView]:
    return line_views(project, proposals.open_places(project, count))


@router.get("/evaluation")
def evaluation(project: TheProject) -> reviewing.Evaluation:
    return reviewing.evaluate(project)


@router.get("/evaluation/lines")
def confused(
    project: TheProject,
    truth: str,
    read: str,
    count: _Count = 20,
    skip: Annotated[int, Query(ge=0, lt=1 << 31)] = 0,
) -> list[LineView]:
    return line_views(project, reviewing.confused_lines(project, truth, read, skip, count))
