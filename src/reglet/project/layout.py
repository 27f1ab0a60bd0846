"""Editing a page's layout: what an edit changes is read anew, and people's text is carried over."""

import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reglet.formats.project_folder import OWN_LAYOUT
from reglet.formats.reading import read_page
from reglet.page import Page
from reglet.project.carrying import carry_over, human_lines
from reglet.project.drafting import Draft
from reglet.project.errors import ConflictError, NotFoundError
from reglet.project.folder import CACHE, Project
from reglet.project.indexing import Change
from reglet.project.layout_edits import LayoutEdit, Restore
from reglet.project.readers import adopt, read_within, reading_settings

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
        old = project.pages.load(page)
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
    draft = Draft(page)
    draft.apply(edit)
    new, parts = draft.page, (draft.emptied, draft.unread)
    if any(parts):
        reading = read_within(reading_settings(project), project.pages.scan(page.name), new, *parts)
        carry_over(draft.lifted, new, adopt(new, reading, *parts))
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
    query = "SELECT line FROM history WHERE page = ? AND id > ? AND what IN (?, ?, ?)"
    typed = "correction", "back to the reading", "changed outside the workbench"
    written = {row[0] for row in project.database.rows(query, page.name, rows[0]["history"], *typed)}
    present = {line.id: line for line in page.lines}
    same = {line.id for line in old.lines if line.id in present and present[line.id].outline == line.outline}
    for region in old.regions:
        region.lines = [
            present[line.id] if line.id in same and (line.id in written or line.is_human) else line
            for line in region.lines
        ]
    later = [held for held in human_lines(page.regions) if held[0].id in written - same]
    carry_over(later, old, [line for line in old.lines if line.id not in same & written])
    return old
