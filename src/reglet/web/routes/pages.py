"""Pages, and editing their text and layout."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from reglet.page import Line
from reglet.project import correcting, layout, proposals
from reglet.project.importing import remove_pages, rename_page
from reglet.project.layout_edits import LayoutEdit
from reglet.project.pages import PageSummary
from reglet.web.context import PageName, TheProject, User
from reglet.web.views import LineView, LineViewer, PageView, page_view

router = APIRouter(prefix="/pages")


class Correction(BaseModel):
    #: None goes back to the machine's reading.
    text: str | None
    styles: list[Annotated[str, Field(max_length=80)] | None] | None = None
    is_checked: bool = True
    #: That of the line which the text was typed over.
    revision: str


class Renaming(BaseModel):
    name: str


class LayoutChange(BaseModel):
    edit: Annotated[LayoutEdit, Field(discriminator="action")]
    revision: str


@dataclass(frozen=True)
class Saved:
    """With a conflict nothing was saved, and `line` is what somebody else has made of it, if anything."""

    is_conflict: bool
    line: LineView | None


@dataclass(frozen=True)
class Edited:
    page: PageView
    #: Restoring it undoes the edit.
    version: int


@dataclass(frozen=True)
class History:
    entries: list[correcting.Entry]
    versions: list[layout.Version]


@router.get("")
def pages(project: TheProject) -> list[PageSummary]:
    return project.pages.summaries()


@router.post("/removal", status_code=204)
def remove(names: list[str], project: TheProject) -> None:
    remove_pages(project, names)


@router.get("/{page}")
def page(project: TheProject, name: PageName) -> PageView:
    return page_view(project, name)


@router.patch("/{page}", status_code=204)
def rename(given: Renaming, project: TheProject, name: PageName) -> None:
    rename_page(project, name, given.name)


@router.put("/{page}/lines/{line}", responses={409: {"model": Saved}})
def correct(
    line: str, given: Correction, project: TheProject, name: PageName, user: User, response: Response
) -> Saved:
    try:
        saved: Line | None = correcting.correct_line(
            project,
            name,
            line,
            given.text,
            styles=given.styles,
            is_checked=given.is_checked,
            revision=given.revision,
            user=user,
        )
    except correcting.LineConflictError as conflict:
        saved, response.status_code = conflict.line, 409
    # The view is of the line as this request left it, though another may have changed it since.
    view = LineViewer(project, name).of(saved) if saved else None
    return Saved(response.status_code == 409, view)


@router.delete("/{page}/lines/{line}/proposal", status_code=204)
def reject_proposal(line: str, project: TheProject, name: PageName) -> None:
    proposals.reject(project, name, line)


@router.post("/{page}/layout")
def edit_layout(change: LayoutChange, project: TheProject, name: PageName, user: User) -> Edited:
    version = layout.edit_layout(project, name, change.edit, revision=change.revision, user=user)
    return Edited(page_view(project, name), version)


@router.get("/{page}/history")
def history(project: TheProject, name: PageName, line: str | None = None) -> History:
    return History(correcting.history(project, name, line), [] if line else layout.versions(project, name))
