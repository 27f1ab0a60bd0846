"""A project's PAGE files. They are the truth, and the database's index follows when they change."""

import os
import threading
import time
import zlib
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reglet.errors import InputError
from reglet.files import write_atomically, write_error
from reglet.formats.page_writer import WrittenLines, write_page_xml
from reglet.formats.project_folder import PAGE_SUFFIX, PAGES_FOLDER, stated_scan
from reglet.formats.reading import read_page
from reglet.page import Author, Page
from reglet.project.database import Connection, Database
from reglet.project.errors import NotFoundError
from reglet.project.indexing import Change, index_page
from reglet.project.names import is_storable, order_of
from reglet.project.wording import mark_outside_edits

State = Literal["new", "segmented", "read", "in progress", "corrected", "damaged"]

_KEPT_PAGES = 24
_COARSEST_TICK = 2_000_000_000
_OUTSIDE = Change("", "changed outside the workbench")


@dataclass(frozen=True)
class PageSummary:
    #: It stays as long as the database does.
    id: int
    name: str
    width: int
    height: int
    #: Degrees by which to turn the scan clockwise to read it.
    turn: int
    state: State
    lines: int
    corrected: int
    #: The estimated share of words that are right.
    accuracy: float | None
    problem: str | None


_SUMMARY = f"SELECT {', '.join(PageSummary.__annotations__)} FROM pages"


class Pages:
    """Pages that it returns are shared, so callers change only copies."""

    def __init__(self, project: Path, database: Database) -> None:
        self._project, self._folder, self._database = project, project / PAGES_FOLDER, database
        self._kept: OrderedDict[str, tuple[str, Page]] = OrderedDict()
        self._keeping = threading.Lock()
        #: The page that was last written, on which a person will probably correct the next line too.
        self._written: tuple[str, WrittenLines] = "", {}

    def path(self, name: str) -> Path:
        return self._folder / f"{name}{PAGE_SUFFIX}"

    def summaries(self) -> list[PageSummary]:
        """All pages, in the order of their names."""
        self.refresh()
        found = [PageSummary(*row) for row in self._database.rows(_SUMMARY)]
        return sorted(found, key=lambda page: order_of(page.name))

    def summary(self, page: int | str) -> PageSummary:
        """By ID or by name."""
        query = f"{_SUMMARY} WHERE {'id' if isinstance(page, int) else 'name'} = ?"
        if not (rows := self._database.rows(query, page)):
            self.refresh()
            if not (rows := self._database.rows(query, page)):
                raise NotFoundError(f"there is no page {page!r}")
        return PageSummary(*rows[0])

    def scan(self, name: str) -> Path:
        rows = self._database.rows("SELECT scan FROM pages WHERE name = ?", name)
        if not (scan := rows and stated_scan(self._project, rows[0]["scan"])):
            stated = rows[0]["scan"].removeprefix("../") if rows else ""
            raise NotFoundError(f"the project lacks the scan of page {name}", stated, "Put it back.")
        return Path(scan)

    def load(self, name: str) -> Page:
        if self._indexed_stamp(name) != self._stamp(name):
            with self._database.writing() as connection:
                self._catch_up(connection, name)
        return self._read(name)

    def refresh(self) -> None:
        """Index the files that another program has changed, added or removed."""
        indexed = dict(self._database.rows("SELECT name, stamp FROM pages"))
        present = {}
        for file in os.listdir(self._folder):  # noqa: PTH208
            name = file.removesuffix(PAGE_SUFFIX)
            if name != file and is_storable(file) and file[0] != "." and (stamp := self._stamp(name)):
                present[name] = stamp
        for name in sorted({name for name, _ in indexed.items() ^ present.items()}, key=order_of):
            with self._database.writing() as connection:
                self._catch_up(connection, name)

    @contextmanager
    def editing(self, name: str) -> Iterator["Edit"]:
        """Nobody else writes a page meanwhile, so be quick."""
        with self._database.writing() as connection:
            self._catch_up(connection, name)
            yield Edit(self, connection, name, self._read(name))

    def add(self, page: Page, user: str) -> None:
        with self._database.writing() as connection:
            if not self.path(page.name).exists():
                _pass_on_past(connection, page.name, f"{page.name}/removed")
                self.write(connection, page, Change(user, "import"))

    def rename(self, old: str, new: str) -> None:
        with self._database.writing() as connection:
            _pass_on_past(connection, new, f"{new}/removed")
            _pass_on_past(connection, old, new)
            connection.execute("UPDATE pages SET name = ? WHERE name = ?", (new, old))
            self.path(old).rename(self.path(new))

    def write(self, connection: Connection, page: Page, change: Change) -> Page:
        """The file is on the disk before the index changes, and before anyone is told that it is saved."""
        written = self._written[1] if change.kind == "text" and self._written[0] == page.name else {}
        self._written = page.name, written
        path, before = self.path(page.name), self._stamp(page.name)
        write_atomically(path, write_page_xml(page, written), durable=True)
        if before and path.stat().st_mtime_ns <= (then := int(before.split()[0])):
            # Some disks keep time to two seconds, and other processes must see that the file has changed.
            os.utime(path, ns=(then + _COARSEST_TICK,) * 2)
        stamp = self._stamp(page.name)
        if change.kind == "text":
            self._keep(stamp, page)
        elif change.kind == "other":
            page = self._read(page.name)  # Writing may respell IDs and clip outlines.
        index_page(connection, page, stamp, change)
        return page

    def _catch_up(self, connection: Connection, name: str) -> None:
        row = connection.execute("SELECT stamp FROM pages WHERE name = ?", (name,)).fetchone()
        if (stamp := self._stamp(name)) == (row[0] if row else ""):
            return
        try:
            index_page(connection, self._read(name), stamp, _OUTSIDE)
        except NotFoundError:
            connection.execute("DELETE FROM pages WHERE name = ?", (name,))
        except InputError as error:
            connection.execute("INSERT OR IGNORE INTO pages (name) VALUES (?)", (name,))
            problem = f"{self.path(name).name} {error.cause}."
            statement = "UPDATE pages SET stamp = ?, state = 'damaged', problem = ? WHERE name = ?"
            connection.execute(statement, (stamp, problem, name))

    def _read(self, name: str) -> Page:
        if not (stamp := self._stamp(name)):
            raise NotFoundError(f"there is no page {name!r}")
        if (kept := self._kept.get(name)) and kept[0] == stamp:
            return kept[1]
        if self.path(name).is_symlink():
            raise InputError("is a link", self.path(name), "Replace it by the file itself.")
        page = read_page(self.path(name))
        page.name, page.notices = name, [notice for notice in page.notices if notice.stored]
        for line in page.lines:
            line.author = line.author or Author.MACHINE
        mark_outside_edits(page)
        self._keep(stamp, page)
        return page

    def _keep(self, stamp: str, page: Page) -> None:
        with self._keeping:
            self._kept[page.name] = stamp, page
            self._kept.move_to_end(page.name)
            if len(self._kept) > _KEPT_PAGES:
                self._kept.popitem(last=False)

    def _stamp(self, name: str) -> str:
        try:
            # Making a `Path` takes longer than the system call, and there is one for each page.
            status = os.stat(f"{self._folder}/{name}{PAGE_SUFFIX}")  # noqa: PTH116
        except FileNotFoundError:
            return ""
        return f"{status.st_mtime_ns} {status.st_size}"

    def _indexed_stamp(self, name: str) -> str:
        return next(
            (row[0] for row in self._database.rows("SELECT stamp FROM pages WHERE name = ?", name)), ""
        )


@dataclass
class Edit:
    _pages: Pages
    connection: Connection
    name: str
    #: As it is now.
    page: Page

    def save(self, page: Page, change: Change) -> None:
        self.page = self._pages.write(self.connection, page, change)

    def keep_version(self, change: Change) -> int:
        """Store the page as it is before this change, and return the version's number."""
        path = self._pages.path(self.name)
        try:
            content = zlib.compress(path.read_bytes(), 1)
        except OSError as error:
            raise write_error(error, path) from error
        cursor = self.connection.execute(
            "INSERT INTO versions (page, time, user, what, history, content)"
            " VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM history), ?)",
            (self.name, time.time(), change.user, change.what, content),
        )
        return cursor.lastrowid or 0


def _pass_on_past(connection: Connection, name: str, heir: str) -> None:
    """A page's past goes by its name, and must not fall to another page that gets that name."""
    for table in ("history", "versions", "sample"):
        connection.execute(f"UPDATE {table} SET page = ? WHERE page = ?", (heir, name))
