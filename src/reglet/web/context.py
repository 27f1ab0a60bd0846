"""What a route asks for by its parameters' types: the user, the project, the page."""

from typing import Annotated

from fastapi import Depends, Path, Request

from reglet.project.errors import NotFoundError
from reglet.project.folder import Project
from reglet.web.accounts import SignInError
from reglet.web.workbench import Served, Workbench

#: A row's number in SQLite.
Number = Annotated[int, Path(ge=0, lt=1 << 63)]


def cookie_name(request: Request) -> str:
    # Cookies do not tell ports apart.
    return f"reglet-session-{request.url.port or 0}"


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


TheWorkbench = Annotated[Workbench, Depends(_workbench)]


def signed_in(request: Request, workbench: Workbench) -> str | None:
    """The user's name, which is empty on a server without accounts."""
    if workbench.accounts is None:
        return ""
    return workbench.accounts.name_for(request.cookies.get(cookie_name(request), ""))


# These take microseconds, less than handing them to a thread would.
async def _user(request: Request, workbench: TheWorkbench) -> str:
    if (name := signed_in(request, workbench)) is None:
        raise SignInError("you are not signed in")
    return name


User = Annotated[str, Depends(_user)]


async def served_project(project: str, request: Request, workbench: TheWorkbench, user: User) -> Served:
    if not (served := workbench.open_to(user).get(project)):
        raise NotFoundError("there is no such project, or it is not open to you")
    request.state.project = served.project
    return served


TheServed = Annotated[Served, Depends(served_project)]


async def _project(served: TheServed) -> Project:
    return served.project


TheProject = Annotated[Project, Depends(_project)]


def _page_name(page: Number, project: TheProject) -> str:
    return project.pages.summary(page).name


PageName = Annotated[str, Depends(_page_name)]
