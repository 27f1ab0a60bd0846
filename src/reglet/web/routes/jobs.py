"""Starting, watching and cancelling jobs."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Body

from reglet.project import jobs
from reglet.project.job_requests import ImportManifest, Request
from reglet.web.context import Number, TheProject, TheServed, TheWorkbench, User

router = APIRouter(prefix="/jobs")


@router.get("")
def recent(project: TheProject) -> list[jobs.Job]:
    return jobs.recent_jobs(project)


@router.post("")
def start(
    request: Annotated[Request, Body(discriminator="kind")],
    served: TheServed,
    workbench: TheWorkbench,
    user: User,
) -> jobs.Job:
    if isinstance(request, ImportManifest):
        # Only the machine's own user may reach what the machine can reach.
        request = replace(request, public_only=workbench.accounts is not None)
    return served.start(request, user)


@router.delete("/{job}")
def cancel(job: Number, project: TheProject) -> jobs.Job:
    return jobs.cancel(project, job)
