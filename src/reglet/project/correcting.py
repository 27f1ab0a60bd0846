"""Saving a person's text for a line."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from reglet.errors import UsageError
from reglet.page import Author, Line, Page, Region, TextStyle
from reglet.project.errors import ConflictError, NotFoundError
from reglet.project.folder import Project
from reglet.project.indexing import Change, note
from reglet.project.names import is_storable
from reglet.project.wording import reworded, styles_of

LONGEST_LINE = 2000


class LineConflictError(ConflictError):
    """The text that was not saved is in the line's history."""

    def __init__(self, line: Line | None) -> None:
        super().__init__(f"somebody else has {'changed' if line else 'removed'} this line")
        #: As it is now.
        self.line = line


@dataclass(frozen=True)
class Entry:
    line: str
    #: In seconds since 1970.
    time: float
    user: str
    what: str
    #: None where there was, or is, no such line.
    before: str | None
    after: str | None


def revision_of(line: Line) -> str:
    """It changes with what people have made of a line. A new reading by the machine leaves it alone."""
    if not line.is_human:
        return ""
    return hashlib.sha256(repr((line.text, line.author, styles_of(line))).encode()).hexdigest()[:16]


def find_line(page: Page, line_id: str) -> tuple[Region, Line]:
    for region in page.regions:
        for line in region.lines:
            if line.id == line_id:
                return region, line
    raise NotFoundError(f"page {page.name} has no line {line_id!r}")


def with_lines(page: Page, changed: Sequence[Line]) -> Page:
    """A shallow copy, in which these lines take the place of those with their IDs."""
    by_id = {line.id: line for line in changed}
    regions = [
        replace(region, lines=[by_id.get(own.id, own) for own in region.lines]) for region in page.regions
    ]
    return replace(page, regions=regions)


def correct_line(
    project: Project,
    page: str,
    line: str,
    text: str | None,
    *,
    styles: Sequence[str | None] | None = None,
    is_checked: bool = True,
    revision: str | None = None,
    user: str = "",
) -> Line:
    """Save a line's text as a person's, or with None go back to the machine's. It is on the disk on return.

    `styles` has one for each word. Unless it `is_checked`, the text is kept but not trained on.
    Give the `revision_of` the line that you saw, and you overwrite nobody.
    """
    text, wanted = _checked(text, styles)
    change = Change(user, "back to the reading" if text is None else "correction", "text")
    with project.pages.editing(page) as edit:
        try:
            region, old = find_line(edit.page, line)
        except NotFoundError:
            if revision is None:
                raise
            current = None
        else:
            if text is not None:
                new = reworded(old, region, text, Author.HUMAN if is_checked else Author.MIXED, wanted)
            else:
                new = reworded(old, region, old.machine_text or "", Author.MACHINE) if old.is_human else old
            # A request whose answer was lost on the way may come again.
            if revision_of(new) == revision_of(old):
                return old
            if revision in (None, revision_of(old)):
                edit.save(with_lines(edit.page, [new]), change)
                return new
            current = old
        if text is not None:
            note(
                edit.connection,
                page,
                line,
                Change(user, "not saved: conflict"),
                current.text if current else None,
                text,
            )
    raise LineConflictError(current)


def history(project: Project, page: str, line: str | None = None, limit: int = 500) -> list[Entry]:
    """What people have written on a page or one of its lines, the latest first."""
    rows = project.database.rows(
        "SELECT line, time, user, what, before, after FROM history"
        " WHERE page = ? AND line = coalesce(?, line) ORDER BY id DESC LIMIT ?",
        *(page, line, limit),
    )
    return [Entry(*row) for row in rows]


def _checked(
    text: str | None, styles: Sequence[str | None] | None
) -> tuple[str | None, list[TextStyle | None] | None]:
    if text is None:
        return None, None
    if len(text) > LONGEST_LINE:
        raise UsageError(f"a line has at most {LONGEST_LINE:,} characters", advice="Shorten it.")
    text = normalize("NFC", " ".join(text.replace("\ufeff", "").split()))
    if not is_storable(text + "".join(filter(None, styles or ()))):
        raise UsageError(
            "the text holds a control character, which XML cannot store", advice="Type it again."
        )
    if styles is None:
        return text, None
    if len(styles) != len(text.split()):
        raise UsageError(f"there are {len(styles)} styles for {len(text.split())} words")
    return text, [style if any(style := TextStyle.named(name or "")) else None for name in styles]
