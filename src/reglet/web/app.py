"""The web application. `python -m reglet.web.app` prints its OpenAPI schema, which types the front end."""

import json
import mimetypes
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from reglet.errors import OutputError, RegletError
from reglet.project.errors import ConflictError, NotFoundError
from reglet.project.uploads import TooLargeError
from reglet.text.wording import printable
from reglet.web.accounts import SignInError, TooManyAttemptsError
from reglet.web.context import TheWorkbench, served_project, signed_in
from reglet.web.guard import Guard
from reglet.web.routes import audit, jobs, pages, pictures, project, review, session
from reglet.web.routes.pictures import FOR_GOOD
from reglet.web.workbench import Workbench

_HERE = Path(__file__).parent
_STATUSES = {
    TooManyAttemptsError: 429,
    SignInError: 401,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    OutputError: 507,
}


def create_app(workbench: Workbench, names: Collection[str] = ()) -> FastAPI:
    # Windows takes these from its registry, where other programs may have left wrong ones.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = FastAPI(title="Reglet", openapi_url=None)
    app.state.workbench = workbench
    app.add_middleware(Guard, names=names)
    for kind in (RegletError, RequestValidationError, UnicodeEncodeError, OverflowError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.include_router(session.router, prefix="/api")
    for routes in (project, pages, pictures, jobs, review, audit):
        app.include_router(
            routes.router, prefix="/api/projects/{project}", dependencies=[Depends(served_project)]
        )
    app.mount("/static", _Assets(directory=_HERE / "static", check_dir=False))
    app.mount("/fonts", _Assets(directory=_HERE / "fonts"))
    for path in ("/", "/p/{_:path}"):
        app.get(path, include_in_schema=False)(_shell)
    return app


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Only scripts and styles have the hash of their content in their names.
        response.headers["Cache-Control"] = FOR_GOOD if path.endswith((".js", ".css")) else "max-age=3600"
        return response


async def _shell(request: Request, workbench: TheWorkbench) -> Response:
    """The browser is told to fetch the overview's data while it still loads the scripts that ask for it."""
    served = {} if (user := signed_in(request, workbench)) is None else workbench.open_to(user)
    paths = {f"/p/{key}{end}": key for key in served for end in ("", "/")}
    key = next(iter(served)) if request.url.path == "/" and len(served) == 1 else paths.get(request.url.path)
    wanted = ["session", *([f"projects/{quote(key)}/pages"] if key else ())]
    links = ", ".join(f"</api/{path}>; rel=preload; as=fetch; crossorigin" for path in wanted)
    return HTMLResponse((_HERE / "static" / "index.html").read_bytes(), headers={"Link": links})


def _refuse(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RegletError):
        owner = getattr(request.state, "project", None)
        message = owner.describe(error) if owner else f"{error.cause}. {error.advice}".strip()
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message, status = f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}.", 422
    else:
        message, status = "The request is incomplete, or holds a value that cannot be stored.", 400
    return JSONResponse({"detail": printable(message)}, status)


if __name__ == "__main__":
    print(json.dumps(create_app(Workbench([])).openapi()))
