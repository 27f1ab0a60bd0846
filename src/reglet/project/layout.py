"""Editing a page's layout: what an edit changes is read anew, and people's text is carried over."""

import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reglet.formats.project_folder import OWN_LAYOUT
from reglet.formats.reading import read_page
from reglet.formats.scaling import fit_to_size
from reglet.page import Author, Page
from reglet.project.carrying import carry_over, lines_of
from reglet.project.editor import Editor
from reglet.project.errors import ConflictError, NotFoundError
from reglet.project.fitting import fitted_page
from reglet.project.folder import CACHE, Project
from reglet.project.indexing import Change
from reglet.project.layout_edits import LayoutEdit, Restore
from reglet.project.readers import read_within, reading_settings

_ATTEMPTS = 5


@dataclass(frozen=True)
class Version:
    """The page as it was before a change."""

    id: int
    time: float
    user: str
    what: str


def layout_revision(page: Page) -> str:
    """It changes with the page's outlines, types and order, but not with its text."""
    layout = [
        (region.id, region.outline, region.kind, region.role, [(own.id, own.outline) for own in region.lines])
        for region in page.ordered_regions()
    ]
    return hashlib.sha256(repr(layout).encode()).hexdigest()[:16]


def edit_layout(
    project: Project, page: str, edit: LayoutEdit, *, revision: str | None = None, user: str = ""
) -> int:
    """Returns the version that `Restore` takes to undo it. Give the `layout_revision` that you saw."""
    change = Change(user, edit.action)
    for _ in range(_ATTEMPTS):
        # Reading takes too long to lock others out. If they change the page meanwhile, it is done again.
        old = fitted_page(project, page)
        if revision not in (None, layout_revision(old)):
            break
        new = (
            _restored(project, old, edit.version)
            if isinstance(edit, Restore)
            else _edited(project, old, edit)
        )
        with project.pages.editing(page) as editing:
            if editing.page is old or editing.page == old:
                version = editing.keep_version(change)
                editing.save(new, change)
                return version
    raise ConflictError("somebody else has changed this page", advice="Look at it, and try again.")


def versions(project: Project, page: str, limit: int = 200) -> list[Version]:
    query = "SELECT id, time, user, what FROM versions WHERE page = ? ORDER BY id DESC LIMIT ?"
    return [Version(*row) for row in project.database.rows(query, page, limit)]


def _edited(project: Project, page: Page, edit: LayoutEdit) -> Page:
    draft = Editor(page)
    draft.apply(edit)
    new, parts = draft.page, (draft.emptied, draft.unread)
    if any(parts):
        reading = read_within(reading_settings(project), project.pages.scan(page.name), new, *parts)
        draft.take(reading)
    new.notices = [notice for notice in new.notices if notice != OWN_LAYOUT] + [OWN_LAYOUT]
    return new


def _restored(project: Project, page: Page, version: int) -> Page:
    query = "SELECT history, content FROM versions WHERE page = ? AND id = ?"
    if not (rows := project.database.rows(query, page.name, version)):
        raise NotFoundError(f"page {page.name} has no version {version}")
    with TemporaryDirectory(dir=project.subfolder(CACHE)) as folder:
        Path(folder, "page.xml").write_bytes(zlib.decompress(rows[0]["content"]))
        old = read_page(Path(folder, "page.xml"))
    old.name = page.name
    old.notices = [notice for notice in old.notices if notice.stored]
    query = "SELECT 1 FROM history WHERE page = ? AND id > ? AND what IN (?, ?, ?, ?)"
    writing = "correction", "back to the reading", "import", "changed outside the workbench"
    old = fit_to_size(old, page.width, page.height) if old.image_name == page.image_name else old
    if project.database.rows(query, page.name, rows[0]["history"], *writing):
        _bring_up_to_date(old, page)
    return old


def _bring_up_to_date(old: Page, page: Page) -> None:
    """Give an earlier layout the text that people have on the page now."""
    former, present = ({line.id: line for line in own.lines} for own in (old, page))
    same = {name for name in former.keys() & present.keys() if former[name].outline == present[name].outline}
    kept = {name for name in same if former[name].is_human or present[name].is_human}
    for region in old.regions:
        region.lines = [present[line.id] if line.id in kept else line for line in region.lines]
    moved = [held for held in lines_of(page.regions, human=True) if held[0].id not in same]
    carry_over(moved, old, [line for line in old.lines if line.id not in kept])
    # A line that was only cut and joined again is as checked as it was.
    unchanged = {(line.outline, line.text) for line in former.values() if line.author is Author.HUMAN}
    for line in old.lines:
        if line.author is Author.MIXED and line.id not in kept and (line.outline, line.text) in unchanged:
            line.author = Author.HUMAN
