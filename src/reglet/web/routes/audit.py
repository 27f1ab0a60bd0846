"""The last audit's report and its sample of words."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel

from reglet.project import auditing
from reglet.project.errors import NotFoundError
from reglet.web.context import Number, TheProject, TheWorkbench
from reglet.web.routes.pictures import jpeg

router = APIRouter(prefix="/audit")

# The report has no scripts, and gets no share in the workbench's origin.
_REPORT_POLICY = (
    "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"
)


@dataclass(frozen=True)
class AuditView:
    summary: auditing.AuditSummary | None
    sample: list[auditing.SampleWord]


class Judgement(BaseModel):
    sheet: str
    answer: auditing.Answer


@router.get("")
def last(project: TheProject) -> AuditView:
    return AuditView(auditing.last_audit(project), auditing.sample(project))


@router.get("/report", response_class=Response)
def report(project: TheProject) -> Response:
    if not (file := auditing.report_file(project)).exists():
        raise NotFoundError("there is no audit yet")
    return Response(
        file.read_bytes(), media_type="text/html", headers={"Content-Security-Policy": _REPORT_POLICY}
    )


@router.put("/words/{number}", status_code=204)
def answer(number: Number, given: Judgement, project: TheProject) -> None:
    auditing.answer(project, given.sheet, number, given.answer)


@router.get("/words/{number}/picture", response_class=Response)
def word_picture(number: Number, project: TheProject, workbench: TheWorkbench, v: str = "") -> Response:
    if not (word := next((word for word in auditing.sample(project) if word.number == number), None)):
        raise NotFoundError(f"the sample has no word {number}")
    turn = project.pages.summary(word.page).turn
    return jpeg(workbench.scans[project.pages.scan(word.page)].word(word.box, turn), v)
