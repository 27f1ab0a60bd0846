"""Signing in, and the projects that are open to a user."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from reglet.errors import RegletError, UsageError
from reglet.project.folder import Project
from reglet.version import __version__
from reglet.web.accounts import LONGEST_NAME, LONGEST_PASSWORD, SESSION_LIFE
from reglet.web.context import TheWorkbench, cookie_name, signed_in

router = APIRouter()


@dataclass(frozen=True)
class ProjectLink:
    key: str
    title: str


@dataclass(frozen=True)
class Session:
    version: str
    #: None until somebody signs in, and empty on a server without accounts.
    user: str | None
    projects: list[ProjectLink]


class Credentials(BaseModel):
    name: str = Field(max_length=LONGEST_NAME)
    password: str = Field(max_length=LONGEST_PASSWORD)


@router.get("/session")
def session(request: Request, workbench: TheWorkbench) -> Session:
    user = signed_in(request, workbench)
    served = {} if user is None else workbench.open_to(user)
    return Session(__version__, user, [ProjectLink(key, _title(own.project)) for key, own in served.items()])


@router.post("/session", status_code=204)
def sign_in(credentials: Credentials, request: Request, response: Response, workbench: TheWorkbench) -> None:
    if workbench.accounts is None:
        raise UsageError("this server has no accounts")
    client = request.client.host if request.client else ""
    token = workbench.accounts.sign_in(credentials.name, credentials.password, client)
    is_secure = "https" in (request.url.scheme, request.headers.get("origin", "").partition(":")[0])
    response.set_cookie(
        cookie_name(request), token, SESSION_LIFE, secure=is_secure, httponly=True, samesite="strict"
    )


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, workbench: TheWorkbench) -> None:
    if workbench.accounts:
        workbench.accounts.sign_out(request.cookies.get(cookie_name(request), ""))
    response.delete_cookie(cookie_name(request))


def _title(project: Project) -> str:
    """One project's damaged settings must not keep anybody from the others."""
    try:
        return project.title
    except RegletError:
        return project.folder.name
