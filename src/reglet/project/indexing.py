"""Entering a page into the database: its state, its lines, their errors and their history."""

import time
from collections.abc import Iterator
from statistics import fmean, mode
from typing import Literal, NamedTuple

from reglet.page import Author, Line, Page
from reglet.project.database import Connection
from reglet.project.search_keys import END, keyed_lines, letters
from reglet.text.alignment import align, differences
from reglet.text.graphemes import graphemes

#: So many keys of a page's running text are searched together with those of the pages beside it.
SEAM = 200


class Change(NamedTuple):
    user: str
    what: str
    #: A change to the text of lines alone, a reading by Reglet, or anything else.
    kind: Literal["text", "reading", "other"] = "other"


class _Row(NamedTuple):
    place: int
    text: str
    author: str
    machine_text: str | None
    confidence: float | None
    characters: int
    is_styled: bool
    keys: str


_COLUMNS = ", ".join(_Row._fields)
_PUT_LINE = (
    f"INSERT INTO lines (page, id, {_COLUMNS}) VALUES (?, ?{', ?' * len(_Row._fields)})"
    f" ON CONFLICT DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in _Row._fields)}"
)


def index_page(connection: Connection, page: Page, stamp: str, change: Change) -> None:
    lines = [line for line in page.lines if line.text or line.is_human]
    corrected = sum(line.author is Author.HUMAN for line in lines)
    figures = len(lines) or len(page.lines), corrected, _accuracy(lines)
    is_new = not connection.execute("SELECT 1 FROM pages WHERE name = ?", (page.name,)).fetchone()
    if is_new:
        connection.execute("INSERT INTO pages (name) VALUES (?)", (page.name,))
    connection.execute(
        "UPDATE pages SET (stamp, scan, width, height, turn, state, lines, corrected, accuracy, problem)"
        " = (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) WHERE name = ?",
        (
            stamp,
            page.image_name,
            page.width,
            page.height,
            _turn(page),
            _state(page, lines),
            *figures,
            page.name,
        ),
    )
    (number,) = connection.execute("SELECT id FROM pages WHERE name = ?", (page.name,)).fetchone()
    keyed, running = keyed_lines(page)
    stored = connection.execute(f"SELECT id, {_COLUMNS} FROM lines WHERE page = ?", (number,))
    former = {row[0]: _Row(*row[1:]) for row in stored}
    for place, (line, keys) in enumerate(keyed):
        old, new = former.pop(line.id, None), _row(place, line, keys)
        if old != new:
            connection.execute(_PUT_LINE, (number, line.id, *new))
            if line.is_human or (old and old.author != Author.MACHINE):
                _enter_confusions(connection, number, line)
                if not is_new and not (old and (old.text, old.author) == (new.text, new.author)):
                    note(connection, page.name, line.id, change, old.text if old else None, line.text)
    for line_id, old in former.items():
        connection.execute("DELETE FROM lines WHERE page = ? AND id = ?", (number, line_id))
        if old.author != Author.MACHINE:
            note(connection, page.name, line_id, change, old.text, None)
    text, rest = ("".join([keys for _, keys in part]) for part in (keyed[:running], keyed[running:]))
    connection.execute(
        "REPLACE INTO streams VALUES (?, ?, ?, ?, ?, ?)",
        (number, text[:SEAM], text.removesuffix(END)[-SEAM:], len(text), letters(text + rest), text + rest),
    )


def note(
    connection: Connection, page: str, line: str, change: Change, before: str | None, after: str | None
) -> None:
    connection.execute(
        "INSERT INTO history (page, line, time, user, what, before, after) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (page, line, time.time(), change.user, change.what, before, after),
    )


def confusions(truth: str, reading: str) -> Iterator[tuple[str, str, int]]:
    """What is printed, what was read for it, and how many edits lie between."""
    true, read = graphemes(truth), graphemes(reading)
    for own, other in differences(align(true, read)):
        yield "".join(true[own]), "".join(read[other]), max(len(true[own]), len(read[other]))


def _enter_confusions(connection: Connection, page: int, line: Line) -> None:
    connection.execute("DELETE FROM confusions WHERE page = ? AND line = ?", (page, line.id))
    if line.author is Author.HUMAN and line.machine_text is not None:
        rows = ((page, line.id, *entry) for entry in confusions(line.text, line.machine_text))
        connection.executemany("INSERT INTO confusions VALUES (?, ?, ?, ?, ?)", rows)


def _row(place: int, line: Line, keys: str) -> _Row:
    is_styled = line.is_human and bool(line.words) and all(word.style for word in line.words)
    characters = len(graphemes(line.text)) if line.is_human else 0
    author = (line.author or Author.MACHINE).value
    return _Row(place, line.text, author, line.machine_text, line.confidence, characters, is_styled, keys)


def _state(page: Page, lines: list[Line]) -> str:
    if not lines:
        is_blank = any(notice.code == "blank" for notice in page.notices)
        return "read" if is_blank else "segmented" if page.regions else "new"
    if all(line.author is Author.HUMAN for line in lines):
        return "corrected"
    return "in progress" if any(line.is_human for line in lines) else "read"


def _accuracy(lines: list[Line]) -> float | None:
    """A person's words count as right. Lines without word confidences leave the page without an estimate."""
    chances: list[float] = []
    for line in lines:
        if line.is_human:
            chances += [1.0] * len(line.text.split())
        elif own := [word.confidence for word in line.words if word.confidence is not None]:
            chances += own
        else:
            return None
    return round(fmean(chances), 4) if chances else None


def _turn(page: Page) -> int:
    turns = [region.orientation + region.reading_orientation for region in page.regions for _ in region.lines]
    return mode([90 * round(degrees / 90) % 360 for degrees in turns] or [0])
