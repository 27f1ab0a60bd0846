"""What is worth a person's time: doubtful lines, and the errors that their corrections have shown."""

from dataclasses import dataclass
from typing import NamedTuple

from reglet.page import Line
from reglet.project.folder import Project
from reglet.project.names import order_of
from reglet.training.selection import LEAST_CONFIDENCE, Candidate, choose

_CANDIDATES_A_LINE = 30
_MOST_CONFUSIONS = 100


class Place(NamedTuple):
    page: str
    line: str


@dataclass(frozen=True)
class Confusion:
    truth: str
    read: str
    count: int
    #: Its part of all wrong characters.
    share: float


@dataclass(frozen=True)
class Evaluation:
    """The corrected lines against the readings that they corrected."""

    lines: int
    wrong_lines: int
    characters: int
    errors: int
    cer: float | None
    confusions: list[Confusion]


def queue(project: Project, count: int = 30) -> list[Place]:
    """The lines that a change of layout has left to check, and then those that teach a model most."""
    project.pages.refresh()
    query = "SELECT name, lines.id, text, confidence FROM lines JOIN pages ON page = pages.id WHERE"
    mixed = project.database.rows(f"{query} author = 'mixed' ORDER BY page, place LIMIT ?", count)
    wanted = count * _CANDIDATES_A_LINE
    query += " author = 'machine' AND text != '' AND"
    rows = project.database.rows(
        f"{query} confidence >= ? ORDER BY confidence LIMIT ?", LEAST_CONFIDENCE, wanted
    )
    rows += project.database.rows(
        f"{query} coalesce(confidence, 0) < ? LIMIT ?", LEAST_CONFIDENCE, wanted - len(rows)
    )
    names = sorted({row[0] for row in rows}, key=order_of)
    places = {name: place for place, name in enumerate(names)}
    candidates = [
        Candidate(places[name], Line(line, (), text, confidence=sure)) for name, line, text, sure in rows
    ]
    chosen = choose(sorted(candidates, key=lambda candidate: candidate.page), count - len(mixed))
    return [Place(*row[:2]) for row in mixed] + [Place(names[page], line.id) for page, line in chosen]


def evaluate(project: Project) -> Evaluation:
    project.pages.refresh()
    with project.database.reading() as connection:
        lines, characters = connection.execute(
            "SELECT count(*), total(characters) FROM lines"
            " WHERE author = 'human' AND machine_text IS NOT NULL"
        ).fetchone()
        wrong, errors = connection.execute(
            "SELECT count(*), total(edits)"
            " FROM (SELECT sum(edits) AS edits FROM confusions GROUP BY page, line)"
        ).fetchone()
        rows = connection.execute(
            "SELECT truth, read, count(*), total(edits) FROM confusions"
            " GROUP BY 1, 2 ORDER BY 3 DESC, 4 DESC LIMIT ?",
            (_MOST_CONFUSIONS,),
        )
        confusions = [Confusion(truth, read, count, edits / errors) for truth, read, count, edits in rows]
    cer = errors / characters if characters else None
    return Evaluation(lines, wrong, int(characters), int(errors), cer, confusions)


def confused_lines(project: Project, truth: str, read: str, skip: int = 0, limit: int = 200) -> list[Place]:
    query = (
        "SELECT DISTINCT name, line FROM confusions JOIN pages ON page = id"
        " WHERE truth = ? AND read = ? ORDER BY page, line LIMIT ? OFFSET ?"
    )
    return [Place(*row) for row in project.database.rows(query, truth, read, limit, skip)]
