"""SQLite, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reglet.errors import OutputError

Connection = sqlite3.Connection

_PATIENCE = 60


class Database:
    def __init__(self, path: Path, schema: str, advice: str = "") -> None:
        self._path, self._advice = path, advice
        self._idle: list[Connection] = []
        # SQLite's own waiting is a poll, which would make threads sleep longer than they need to.
        self._writer = threading.Lock()
        with self._connection() as connection:
            connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {schema}; COMMIT;")

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> sqlite3.Cursor:
        with self.writing() as connection:
            return connection.execute(statement, values)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For several queries that must see one state."""
        with self._connection() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Only one thread of one process is inside at a time, so it serves as a lock too."""
        with self._writer, self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        with self._writer:
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = sqlite3.connect(
                    self._path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
                )
                connection.row_factory = sqlite3.Row
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;")
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.OperationalError as error:
            raise OutputError(
                f"cannot be used ({error})", self._path, "Check the disk and its permissions."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise OutputError(f"is damaged ({error})", self._path, self._advice) from error
