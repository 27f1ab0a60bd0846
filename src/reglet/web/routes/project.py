"""A project as a whole: its settings, and the files that go in and come out."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from reglet.project import learning, proposals
from reglet.project.folder import EXPORTS
from reglet.project.layout_edits import REGION_TYPES
from reglet.project.newcomers import SUFFIXES, undecided_files
from reglet.project.settings import KEYBOARD, ProjectSettings
from reglet.project.uploads import Upload
from reglet.web.context import TheProject, TheWorkbench

router = APIRouter()

_Short = Annotated[str | None, Field(max_length=500)]


@dataclass(frozen=True)
class ProjectView:
    title: str
    settings: ProjectSettings
    models: list[learning.Model]
    #: How many lines each kind of training would have.
    corrected_lines: int
    styled_lines: int
    proposals: int
    #: Files whose text may be a person's or a machine's.
    undecided: list[str]
    can_train: bool
    fewest_training_lines: int
    region_types: list[str]
    upload_suffixes: list[str]
    most_upload_bytes: int
    usual_keyboard: str


class SettingsChange(BaseModel):
    title: _Short = None
    author: _Short = None
    date: _Short = None
    language: _Short = None
    model: _Short = None
    typography: _Short = None
    corrector: _Short = None
    keyboard: Annotated[str | None, Field(max_length=5000)] = None
    styles: list[Annotated[str, Field(max_length=80)]] | None = None


@dataclass(frozen=True)
class ExportedFile:
    name: str
    size: int
    time: float


@router.get("")
def project_view(project: TheProject, workbench: TheWorkbench) -> ProjectView:
    return ProjectView(
        project.title,
        project.settings,
        learning.models(project),
        learning.usable_lines(project, "recognition"),
        learning.usable_lines(project, "typography"),
        proposals.count_open(project),
        undecided_files(project),
        bool(find_spec("torch") and find_spec("onnx")),
        learning.FEWEST_LINES,
        list(REGION_TYPES),
        list(SUFFIXES),
        workbench.most_upload_bytes,
        KEYBOARD,
    )


@router.patch("/settings")
def change_settings(change: SettingsChange, project: TheProject) -> ProjectSettings:
    return project.change_settings(**change.model_dump(exclude_none=True))


@router.put("/files", status_code=204)
async def upload(
    path: str,
    request: Request,
    project: TheProject,
    workbench: TheWorkbench,
    content_length: Annotated[int, Header(include_in_schema=False)] = 0,
) -> None:
    """The body is the file. A job of the kind "import" then makes pages of all that has arrived."""
    with Upload(project, path, content_length, workbench.most_upload_bytes) as file:
        async for piece in request.stream():
            await run_in_threadpool(file.write, piece)
        await run_in_threadpool(file.finish)


@router.get("/exports")
def exports(project: TheProject) -> list[ExportedFile]:
    found = ((name, (project.folder / EXPORTS / name).lstat()) for name in project.listing(EXPORTS))
    files = [ExportedFile(name, status.st_size, status.st_mtime) for name, status in found]
    return sorted(files, key=lambda file: -file.time)


@router.get("/exports/{name}", response_class=FileResponse)
def download(name: str, project: TheProject) -> FileResponse:
    return FileResponse(project.file(EXPORTS, name), media_type="application/octet-stream", filename=name)


@router.delete("/exports/{name}", status_code=204)
def delete_export(name: str, project: TheProject) -> None:
    project.file(EXPORTS, name).unlink()
