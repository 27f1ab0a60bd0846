"""How long work tells how far it is, and finds where it stopped."""

from collections.abc import Callable
from typing import Any


class Progress:
    """It keeps nothing beyond the call. A job's own kind keeps it all in the database."""

    def __init__(
        self, advance: Callable[[int, int], None] = lambda done, total: None, user: str = ""
    ) -> None:
        self._advance, self.user = advance, user
        #: What went wrong with single pages or files, which did not stop the others.
        self.problems: list[str] = []
        #: What an earlier attempt has finished, and noted.
        self.finished: set[str] = set()
        self.notes: dict[str, Any] = {}

    def advance(self, stage: str, done: int, total: int) -> None:
        self._advance(done, total)

    def finish(self, item: str, problem: str | None = None) -> None:
        self.problems += [problem] if problem else []

    def note(self, **notes: object) -> None:
        self.notes |= notes
