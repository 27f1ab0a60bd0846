"""Pictures. Where an address has the picture's key as `v`, the browser may keep it for good."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import FileResponse

from reglet.project import pictures
from reglet.project.correcting import find_line
from reglet.project.folder import PREPARED
from reglet.web.context import PageName, TheProject, TheWorkbench

router = APIRouter(prefix="/pages/{page}", default_response_class=Response)

_Place = Annotated[int, Path(ge=0, le=10_000)]
FOR_GOOD = "private, max-age=31536000, immutable"


def jpeg(content: bytes, key: str = "") -> Response:
    return Response(content, media_type="image/jpeg", headers={"Cache-Control": FOR_GOOD} if key else None)


@router.get("/thumbnail")
def thumbnail(project: TheProject, name: PageName) -> Response:
    content = pictures.thumbnail(project, project.pages.scan(name)).read_bytes()
    return Response(content, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=300"})


@router.get("/tiles/{level}/{column}/{row}")
def tile(
    level: _Place,
    column: _Place,
    row: _Place,
    project: TheProject,
    name: PageName,
    workbench: TheWorkbench,
    v: str = "",
) -> Response:
    return jpeg(workbench.scans[project.pages.scan(name)].tile(level, column, row), v)


@router.get("/lines/{line}/picture")
def line_picture(
    line: str, project: TheProject, name: PageName, workbench: TheWorkbench, v: str = ""
) -> Response:
    return jpeg(workbench.scans[project.pages.scan(name)].line(*find_line(project.pages.load(name), line)), v)


@router.get("/prepared/{file}")
def prepared(file: str, project: TheProject, name: PageName) -> FileResponse:
    return FileResponse(project.file(f"{PREPARED}/{name}", file), media_type="image/png")
