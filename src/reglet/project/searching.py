"""Keyword and phrase search, across the ends of lines and of pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import add
from sqlite3 import Row
from typing import NamedTuple
from unicodedata import normalize

from reglet.errors import UsageError
from reglet.page import Page, Points
from reglet.project.correcting import find_line
from reglet.project.database import Connection
from reglet.project.folder import Project
from reglet.project.indexing import SEAM
from reglet.project.names import order_of
from reglet.project.search_keys import BROKEN, END, MAYBE, SPACE, letters, tokens
from reglet.project.wording import word_starts
from reglet.text.hyphens import HYPHENS

LONGEST_QUERY = 200

_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')
_JOINT, _GAP, _EDGE = (
    f"[{re.escape(signs)}]" for signs in (MAYBE + BROKEN, SPACE + MAYBE, SPACE + MAYBE + END)
)
_LETTER = f"[^{re.escape(SPACE + MAYBE + END)}]"
_ANY, _MOST_STARS = f"{_LETTER}{{0,40}}", 4


@dataclass(frozen=True)
class Passage:
    """A line, and the part of its text that matches."""

    page: int
    page_name: str
    line: str
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Matches:
    total: int
    pages: int
    #: Each hit's passages: one for each line that it touches.
    hits: list[list[Passage]]


class _Term(NamedTuple):
    pattern: re.Pattern[str]
    #: What a page's letters must hold for the pattern to stand a chance.
    clue: str


class _Stretch(NamedTuple):
    page: int
    start: int
    end: int


def search(
    project: Project, query: str, *, skip: int = 0, limit: int = 50, page: str | None = None
) -> Matches:
    """The hits on the pages that have all of the query's words and "quoted phrases". * is any letters."""
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"a query has at most {LONGEST_QUERY} characters", advice="Shorten it.")
    if not (terms := _terms(normalize("NFC", query))):
        return Matches(0, 0, [])
    project.pages.refresh()
    with project.database.reading() as connection:
        rows = connection.execute(
            "SELECT id, name, opening, closing, running_length FROM pages JOIN streams ON id = page"
        ).fetchall()
        rows.sort(key=lambda row: order_of(row["name"]))
        found = [_hits(connection, term, rows) for term in terms]
        complete = [row["id"] for row in rows if all(row["id"] in own for own in found)]
        names = {row["id"]: row["name"] for row in rows}
        hits = [hit for number in complete for hit in sorted({hit for own in found for hit in own[number]})]
        if page is not None:
            hits = [hit for hit in hits if any(names[stretch.page] == page for stretch in hit)]
        locator = _Locator(connection, names)
        chosen = [
            [own for stretch in hit for own in locator(stretch)] for hit in islice(hits, skip, skip + limit)
        ]
    return Matches(len(hits), len(complete), chosen)


def outlines(page: Page, passage: Passage) -> list[Points]:
    """Those of the words that match, or the line's if it has no words."""
    _, line = find_line(page, passage.line)
    start, end = len(passage.before), len(passage.before + passage.match)
    words = [word.outline for word, own in word_starts(line) if own < end and start < own + len(word.text)]
    return list(filter(None, words)) or [line.outline]


def _terms(query: str) -> list[_Term]:
    if query.count("*") > _MOST_STARS:
        raise UsageError(f"a query has at most {_MOST_STARS} stars", advice="Leave some out.")
    terms = []
    for text in map("".join, _TERM.findall(query)):
        words = list(tokens(text))
        if not words:
            continue
        keys = [word.key[:-1] for word in words]
        spelled = [f"{_JOINT}?".join(map(re.escape, key)) for key in keys]
        if not text[: words[0].start].endswith("*"):
            # The first letter comes before the test for a word's start, so that the search can skip to it.
            first = re.escape(keys[0][0])
            spelled[0] = f"{first}(?<!{_LETTER}.){spelled[0][len(first) :]}"
        links = [_link(text[word.end : following.start]) for word, following in pairwise(words)]
        links.append(f"{_ANY if text.startswith('*', words[-1].end) else ''}(?={_EDGE})")
        terms.append(_Term(re.compile("".join(map(add, spelled, links))), max(keys, key=len)))
    return terms


def _link(between: str) -> str:
    """What may stand between two words of a query, given what does there."""
    if not between.strip("*"):
        return _ANY
    gap = _GAP if between not in HYPHENS else f"(?:{_GAP}|{_JOINT})?"
    return f"{_ANY if between[0] == '*' else ''}{gap}{_ANY if between[-1] == '*' else ''}"


def _hits(connection: Connection, term: _Term, pages: Sequence[Row]) -> dict[int, list[tuple[_Stretch, ...]]]:
    """By the page on which each begins."""
    found: dict[int, list[tuple[_Stretch, ...]]] = {}
    for page, keys in connection.execute(
        "SELECT page, keys FROM streams WHERE instr(letters, ?)", (term.clue,)
    ):
        if own := [(_Stretch(page, *match.span()),) for match in term.pattern.finditer(keys)]:
            found[page] = list(own)
    for (page, _, _, closing, length), (following, _, opening, _, _) in pairwise(
        row for row in pages if row[4]
    ):
        if term.clue in letters(seam := f"{closing}{MAYBE}{opening}"):
            for match in term.pattern.finditer(seam):
                # A key that the seam cuts off is no whole word.
                is_whole = match.start() > 0 or length <= SEAM
                if is_whole and match.start() < len(closing) < match.end():
                    first = _Stretch(page, length - 1 - len(closing) + match.start(), length - 1)
                    found.setdefault(page, []).append(
                        (first, _Stretch(following, 0, match.end() - len(closing) - 1))
                    )
    return found


class _Locator:
    def __init__(self, connection: Connection, names: dict[int, str]) -> None:
        self._connection, self._names = connection, names
        self._lines: dict[int, list[tuple[str, str, int]]] = {}

    def __call__(self, stretch: _Stretch) -> Iterator[Passage]:
        page, start, end = stretch
        if page not in self._lines:
            query = "SELECT id, text, length(keys) FROM lines WHERE page = ? ORDER BY place"
            self._lines[page] = self._connection.execute(query, (page,)).fetchall()
        place = 0
        for line, text, length in self._lines[page]:
            if length and place < end and start < place + length:
                inside, own = [], place
                for token in tokens(text):
                    inside += [token] if own < end and start < own + len(token.key) - 1 else []
                    own += len(token.key)
                if inside:
                    left, right = inside[0].start, inside[-1].end
                    yield Passage(page, self._names[page], line, text[:left], text[left:right], text[right:])
            place += length
