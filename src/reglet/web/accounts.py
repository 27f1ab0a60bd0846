"""Who may sign in to a group's server, and to which projects. Passwords and sessions are stored as hashes."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Self
from unicodedata import normalize

from reglet.errors import RegletError, UsageError
from reglet.files import write_error
from reglet.project.database import Database

SHORTEST_PASSWORD, LONGEST_PASSWORD, LONGEST_NAME = 10, 200, 60
#: In seconds.
SESSION_LIFE = 14 * 24 * 3600

_SCHEMA = """
CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY, password TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS access (
    name TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    project TEXT NOT NULL,
    PRIMARY KEY (name, project)
);
CREATE TABLE IF NOT EXISTS sessions (
    token TEXT PRIMARY KEY, name TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE, ends REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS failures (name TEXT NOT NULL, client TEXT NOT NULL, time REAL NOT NULL)
"""
# scrypt's N, r and p: 32 MiB, and one of the settings that OWASP names.
_COST = 1 << 15, 8, 3
# So many wrong passwords in so many seconds, from one client for one name, and for any names.
_MOST_FAILURES, _MOST_OF_A_CLIENT, _FAILURE_SPAN = 8, 100, 600


class SignInError(RegletError):
    """Nobody is signed in, or the password is wrong."""


class TooManyAttemptsError(SignInError):
    """The password was not even tried."""


class Accounts:
    def __init__(self, path: str | PathLike[str], *, create: bool = False) -> None:
        file = Path(path)
        if not file.is_file():
            if not create:
                raise UsageError("does not exist", file, "Make it with `reglet accounts add`.")
            try:
                file.touch(0o600)
            except OSError as error:
                raise write_error(error, file) from error
        self._database = Database(file, _SCHEMA, "Give a file that `reglet accounts add` has made.")
        self._checking = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def listing(self) -> dict[str, list[Path]]:
        """Each account's projects."""
        names = self._database.rows("SELECT name FROM accounts ORDER BY name")
        return {name: sorted(self.projects_of(name)) for (name,) in names}

    def put(self, name: str, projects: Iterable[str | PathLike[str]], password: str | None = None) -> None:
        """Add an account, or let it use just these projects. A new password signs it out everywhere."""
        if not (name := tidy_name(name)) or len(name) > LONGEST_NAME or not name.isprintable():
            raise UsageError(f"a name has 1 to {LONGEST_NAME} characters that can be printed")
        if password is None and name not in self.listing():
            raise UsageError(f"the new account {name!r} needs a password")
        if password is not None and not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
            raise UsageError(f"a password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
        stored = None if password is None else _hashed(password, secrets.token_hex(16), *_COST)
        with self._database.writing() as connection:
            if stored:
                statement = "INSERT INTO accounts VALUES (?, ?) ON CONFLICT DO UPDATE SET password = ?"
                connection.execute(statement, (name, stored, stored))
                connection.execute("DELETE FROM sessions WHERE name = ?", (name,))
            connection.execute("DELETE FROM access WHERE name = ?", (name,))
            rows = {(name, str(Path(project).resolve())) for project in projects}
            connection.executemany("INSERT INTO access VALUES (?, ?)", rows)

    def remove(self, name: str) -> None:
        if not self._database.write("DELETE FROM accounts WHERE name = ?", tidy_name(name)).rowcount:
            raise UsageError(f"there is no account {name!r}")

    def projects_of(self, name: str) -> set[Path]:
        return {
            Path(row[0]) for row in self._database.rows("SELECT project FROM access WHERE name = ?", name)
        }

    def sign_in(self, name: str, password: str, client: str) -> str:
        """A new session's token."""
        name, rows, now = tidy_name(name), self._database.rows, time.time()
        # One at a time, which bounds scrypt's memory and lets no attempts slip past the count.
        with self._checking:
            self._database.write("DELETE FROM failures WHERE time < ?", now - _FAILURE_SPAN)
            ((every, own),) = rows(
                "SELECT count(*), total(name = ?) FROM failures WHERE client = ?", name, client
            )
            if own >= _MOST_FAILURES or every >= _MOST_OF_A_CLIENT:
                raise TooManyAttemptsError("there were too many wrong passwords", advice="Wait ten minutes.")
            # An unknown name takes as long as a known one.
            found = rows("SELECT password FROM accounts WHERE name = ?", name)
            stored = found[0][0] if found else f"scrypt {' '.join(map(str, _COST))} 00 none"
            _, *cost, salt, _ = stored.split()
            if not hmac.compare_digest(_hashed(password, salt, *map(int, cost)), stored):
                self._database.write("INSERT INTO failures VALUES (?, ?, ?)", name, client, now)
                raise SignInError("the name or the password is wrong")
        token = secrets.token_urlsafe(32)
        self._database.write("DELETE FROM sessions WHERE ends < ?", now)
        self._database.write(
            "INSERT INTO sessions VALUES (?, ?, ?)", _digest(token), name, now + SESSION_LIFE
        )
        return token

    def sign_out(self, token: str) -> None:
        self._database.write("DELETE FROM sessions WHERE token = ?", _digest(token))

    def name_for(self, token: str) -> str | None:
        query = "SELECT name FROM sessions WHERE token = ? AND ends > ?"
        return next((row[0] for row in self._database.rows(query, _digest(token), time.time())), None)


def tidy_name(name: str) -> str:
    return normalize("NFC", name.strip().lower())


def _hashed(password: str, salt: str, n: int, r: int, p: int) -> str:
    secret = normalize("NFC", password).encode(errors="surrogatepass")
    key = hashlib.scrypt(secret, salt=bytes.fromhex(salt), n=n, r=r, p=p, maxmem=256 * n * r, dklen=32)
    return f"scrypt {n} {r} {p} {salt} {key.hex()}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()
