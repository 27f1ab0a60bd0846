"""Running the steps of OCR on a project's pages. None of them overwrites what a person has written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from reglet.batch.executor import ThisProcess
from reglet.batch.workers import Workers, usable_cores
from reglet.errors import ModelError, RegletError, UsageError
from reglet.files import DiskFullError
from reglet.formats.project_folder import OWN_LAYOUT
from reglet.page import Author, Line, Page, RegionKind
from reglet.project.arranging import rename
from reglet.project.carrying import carry_over, keep_ids, lines_of
from reglet.project.draft import Draft
from reglet.project.fitting import fitted_page
from reglet.project.folder import PREPARED, Project
from reglet.project.indexing import Change
from reglet.project.layout import layout_revision
from reglet.project.progress import Progress
from reglet.project.readers import read_within, reader_for, reading_settings
from reglet.settings import Settings

#: "flow" finds the layout and reads it, but keeps a layout that was edited or imported.
Step = Literal["flow", "prepare", "segment", "read"]

_STAGES = {"flow": "Reading", "prepare": "Cleaning", "segment": "Finding the layout", "read": "Reading"}
_LONGEST_PAGE = 600


class _Task(NamedTuple):
    settings: Settings
    scan: Path
    page: Page
    #: Whether to find the layout anew.
    is_anew: bool


def read_pages(
    project: Project,
    pages: Sequence[str] | None = None,
    step: Step = "flow",
    progress: Progress | None = None,
) -> list[str]:
    """Run a step on these pages, or on all. Returns what went wrong with single pages."""
    if step not in get_args(Step):
        raise UsageError(f"there is no step {step!r}", advice=f"Choose from {', '.join(get_args(Step))}.")
    progress, settings = progress or Progress(), reading_settings(project)
    every = [page.name for page in project.pages.summaries()]
    if unknown := set(pages or ()) - set(every):
        raise UsageError(f"there is no page {min(unknown)!r}")
    names = every if pages is None else list(dict.fromkeys(pages))
    waiting = [name for name in names if name not in progress.finished]
    done = len(names) - len(waiting)
    progress.advance(_STAGES[step], done, len(names))
    for name, task, outcome in _outcomes(project, waiting, step, settings):
        try:
            if isinstance(outcome, RegletError):
                raise outcome
            if isinstance(task, _Task):
                _enter(project, task, outcome, step, progress.user)
        except (ModelError, DiskFullError):
            raise
        except RegletError as error:
            progress.finish(name, f"{name}: {project.describe(error)}")
        else:
            progress.finish(name)
        progress.advance(_STAGES[step], done := done + 1, len(names))
    return progress.problems


def _outcomes(
    project: Project, names: list[str], step: Step, settings: Settings
) -> Iterator[tuple[str, Any, Any]]:
    # One core is left to the people who are working meanwhile.
    with Workers(max(1, usable_cores() - 1)) if len(names) > 1 else ThisProcess() as executor:
        for name in names:
            try:
                page, scan = fitted_page(project, name), project.pages.scan(name)
                keeps_layout = page.regions and (
                    step == "read" or (step == "flow" and OWN_LAYOUT in page.notices)
                )
                work: tuple[Callable[[Any], Any], Any] = _read, _Task(settings, scan, page, not keeps_layout)
                if step == "prepare":
                    work = _prepare, (scan, project.subfolder(PREPARED, name))
                executor.submit((name, work[1]), *work, _LONGEST_PAGE)
            except RegletError as error:
                yield name, None, error
            yield from ((*label, outcome) for label, outcome in executor.collect())
        yield from ((*label, outcome) for label, outcome in executor.collect(everything=True))


def _prepare(task: tuple[Path, Path]) -> None:
    from reglet.preparing import prepare

    if error := prepare(*task, overwrite=True)[0].error:
        raise error


def _read(task: _Task) -> Page:
    if task.is_anew:
        from reglet.imaging.decode import read_scan

        return reader_for(task.settings).read(read_scan(task.scan), task.page.name)
    return read_within(task.settings, task.scan, task.page, *_readable(task.page))


def _readable(page: Page) -> tuple[set[str], set[str]]:
    """The regions without outlined lines, and the lines that were not set aside as noise or corrected."""
    holders = {region.parent_id for region in page.regions}
    emptied = {
        region.id
        for region in page.regions
        if region.kind in (RegionKind.TEXT, RegionKind.TABLE) and region.role != "drop-capital"
        if region.outline and region.id not in holders and not any(line.outline for line in region.lines)
    }
    lines = [line for region in page.regions for line in region.lines if line.text or region.role != "other"]
    return emptied, {
        line.id for line in lines if line.outline and not (line.is_human and line.machine_text is not None)
    }


def _enter(project: Project, task: _Task, reading: Page, step: Step, user: str) -> None:
    """The reading was made of the page as it was. What people have done since prevails."""
    change = Change(user, "layout found anew" if task.is_anew else "reading", "reading")
    with project.pages.editing(task.page.name) as edit:
        current = edit.page
        is_changed = current is not task.page and layout_revision(current) != layout_revision(task.page)
        if task.is_anew and is_changed:
            return
        page = _anew(current, reading, step) if task.is_anew else _reread(current, task.page, reading)
        if current.regions:
            edit.keep_version(change)
        edit.save(page, change)


def _anew(current: Page, reading: Page, step: Step) -> Page:
    page = replace(reading, name=current.name, image_name=current.image_name)
    lines = {line.id: line for line in page.lines}
    for line in lines.values():
        line.author = Author.MACHINE
        if current.regions:
            rename(line)
    keep_ids(lines_of(current.regions, human=False), page.lines)
    page.notices = [
        replace(own, element_id=lines[own.element_id].id) if own.element_id in lines else own
        for own in page.notices
    ]
    carry_over(lines_of(current.regions, human=True), page, page.lines)
    if step == "segment":
        page.quality = None
        for line in page.lines:
            if not line.is_human:
                line.text, line.words, line.confidence = "", [], None
    return page


def _reread(current: Page, seen: Page, reading: Page) -> Page:
    page = (draft := Draft(current)).page
    emptied, unread = _readable(seen)
    outlines = {own.id: own.outline for own in seen.regions} | {own.id: own.outline for own in seen.lines}
    emptied &= _readable(page)[0]
    for region in [own for own in page.regions if own.id in emptied and outlines[own.id] == own.outline]:
        draft.empty(region)
    lines: list[Line] = [own for own in page.lines if own.id in unread and outlines[own.id] == own.outline]
    read = {line.id: line for line in reading.lines}
    for line in lines:
        if line.is_human and line.machine_text is None and line.id in read:
            line.machine_text, line.confidence = read[line.id].text, read[line.id].confidence
    draft.unread = {line.id for line in lines if not line.is_human}
    draft.take(reading)
    page.provenance, page.quality = reading.provenance, reading.quality
    page.language = page.language or reading.language
    return page
