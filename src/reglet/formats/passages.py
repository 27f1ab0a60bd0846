"""A page as headings, paragraphs, notes, tables, pictures and furniture, for formats that flow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Literal

from reglet.formats.initials import lines_with_initials, with_initials_joined
from reglet.formats.markup import spaced_words
from reglet.formats.mets import Division
from reglet.formats.paragraphs import SetLine, is_verse, runs_on, set_lines, split_paragraphs
from reglet.page import Box, Line, Page, Region, RegionKind, Word
from reglet.text.hyphens import continues, join_halves

Kind = Literal["paragraph", "verse", "heading", "note", "caption", "furniture", "table", "picture"]

_KINDS: dict[str | None, Kind] = {
    "heading": "heading",
    "caption": "caption",
    **dict.fromkeys(("footnote", "footnote-continued", "endnote", "marginalia"), "note"),
    **dict.fromkeys(("header", "footer", "page-number", "catch-word", "signature-mark"), "furniture"),
    "TOC-entry": "verse",
}
_DRAWN = ("maths", "chem", "music")
_WIDEST = 100
#: A paragraph that so many pages, notes and tables have interrupted counts as ended, which bounds memory.
MOST_INTERRUPTIONS = 100
_PAGE_NUMBER = re.compile(r"[\W_]*([0-9]{1,4}|[IVXLC]{1,8}|[ivxlcj]{1,8})[\W_]*")
#: The sign with which a footnote begins.
NOTE_MARK = re.compile(r"\(?[*†‡]{1,4} ?\)?|[⁰¹²³⁴-⁹]{1,3}\)?|\(?(?:[0-9]{1,3}|[a-z])\)")


@dataclass(slots=True)
class Passage:
    kind: Kind
    region: Region
    lines: list[Line] = field(default_factory=list)
    #: Whether it goes on with the last paragraph, which may be on an earlier page.
    continues: bool = False
    #: A table's cells.
    rows: list[list[Region]] = field(default_factory=list)
    caption: "Passage | None" = None
    #: The article of a METS that it belongs to.
    article: Division | None = None


class PassageFinder:
    """Is given a book's pages one after another."""

    def __init__(self) -> None:
        self._open: SetLine | None = None
        self._article: Division | None = None

    def passages(self, page: Page, articles: Mapping[str, Division | None] | None = None) -> list[Passage]:
        """`articles` is by region ID. A region that it omits stays with the one before."""
        page = with_initials_joined(page)
        beginnings = {id(line) for _, line in lines_with_initials(page)}
        regions, numbers = page.ordered_regions(), printed_numbers(page)
        tables = {region.id for region in regions if region.kind is RegionKind.TABLE}
        cells: defaultdict[str | None, list[Region]] = defaultdict(list)
        for region in regions:
            if region.parent_id in tables and region.kind is RegionKind.TEXT and region.role != "caption":
                cells[region.parent_id].append(region)
        in_tables = {id(cell) for group in cells.values() for cell in group}
        found: list[Passage] = []
        for region in regions:
            if id(region) not in in_tables:
                if articles and articles.get(region.id, self._article) is not self._article:
                    self._article, self._open = articles[region.id], None
                for passage in self._of(region, region.id in numbers, cells.pop(region.id, []), beginnings):
                    passage.article = self._article
                    _add(passage, found)
        return found

    def _of(
        self, region: Region, is_number: bool, cells: list[Region], beginnings: set[int]
    ) -> Iterator[Passage]:
        lines = [line for line in region.lines if line.text]
        if region.kind is RegionKind.TABLE and any(n.text for part in (region, *cells) for n in part.lines):
            yield Passage("table", region, rows=_rows([region] * bool(lines) + cells))
            return
        is_drawn = region.kind in (RegionKind.PICTURE, RegionKind.TABLE) or region.subkind in _DRAWN
        if is_drawn and region.outline:
            yield Passage("picture", region)
        if not lines:
            return
        kind = "furniture" if is_number else _KINDS.get(region.role, "paragraph")
        if kind == "note":
            yield from (Passage(kind, region, note) for note in _notes(lines))
        elif kind == "paragraph" and not is_verse(measured := set_lines(region)):
            for number, part in enumerate(split_paragraphs(measured, beginnings)):
                last, self._open = self._open, part[-1]
                is_fresh = number > 0 or id(part[0].line) in beginnings
                goes_on = not is_fresh and last is not None and runs_on(last, part[0], same_region=False)
                yield Passage(kind, region, [each.line for each in part], goes_on)
        else:
            if kind in ("paragraph", "verse", "heading"):
                self._open = None
            yield Passage("verse" if kind == "paragraph" else kind, region, lines)


def words_of(line: Line) -> list[Word]:
    """Words that spell the line, each with the line's language unless it has its own."""
    words = spaced_words(line) or [Word("", (), token) for token in line.text.split()]
    return [
        Word(
            *(word.id, word.outline, word.text),
            illegible=word.illegible or line.illegible,
            style=word.style,
            language=word.language or line.language,
        )
        for word in words
        if word.text
    ]


def hold_halves(line: Line, next_line: Line) -> bool:
    """Whether a word is broken between the two. Some ALTO files say so without giving the hyphen."""
    stated = line.words[-1].whole_word if line.words and next_line.words else None
    return continues(line.text, next_line.text) or (bool(stated) and stated == next_line.words[0].whole_word)


def joined_text(lines: list[Line]) -> str:
    text = lines[0].text
    for line, next_line in pairwise(lines):
        first, space, rest = next_line.text.partition(" ")
        text = (
            join_halves(text, first) + space + rest
            if hold_halves(line, next_line)
            else f"{text} {next_line.text}"
        )
    return text


def printed_numbers(page: Page) -> dict[str, str]:
    """The page's number, by the ID of each region that holds it. Many files do not say which that is."""
    numbers = [
        (region, found[1])
        for region in page.regions
        if len(region.lines) == 1 and (found := _PAGE_NUMBER.fullmatch(region.lines[0].text))
    ]
    heights = (
        [sum(y for _, y in n.outline) / len(n.outline) for n in page.lines if n.outline] if numbers else []
    )
    first, last = min(heights, default=inf), max(heights, default=-inf)

    def holds_it(region: Region, number: str) -> bool:
        if region.role in ("page-number", "header", "footer"):
            return True
        if region.role not in (None, "paragraph") or region.cell or not (region.outline and number.isdigit()):
            return False
        box = Box.around(region.outline)
        return box.top <= first or box.bottom >= last

    return {region.id: number for region, number in numbers if holds_it(region, number)}


def page_label(page: Page) -> str:
    return next(iter(printed_numbers(page).values()), "")


def _add(passage: Passage, found: list[Passage]) -> None:
    """A caption joins the picture or table that it follows."""
    before = found[-1] if found else None
    if passage.kind == "caption" and before and before.kind in ("picture", "table") and not before.caption:
        before.caption = passage
    else:
        found.append(passage)


def _notes(lines: list[Line]) -> list[list[Line]]:
    notes: list[list[Line]] = []
    for line in lines:
        if not notes or NOTE_MARK.match(line.text):
            notes.append([])
        notes[-1].append(line)
    return notes


def _rows(cells: list[Region]) -> list[list[Region]]:
    """Parts that have no place in the grid each get a row."""
    grid: defaultdict[int, list[Region]] = defaultdict(list)
    for cell in sorted(cells, key=lambda region: region.cell or ()):
        if cell.cell:
            grid[cell.cell[0]].append(cell)
    rows = []
    reach: dict[int, int] = {}
    for number, row in grid.items():
        filled: list[Region] = []
        column = 0
        for cell in row:
            _, start, height, width = cell.cell or (0, 0, 1, 1)
            # Files omit empty cells, without which the others would slip to the left.
            gaps = (c for c in range(column, min(start, column + _WIDEST)) if reach.get(c, number) <= number)
            filled += [*(Region("", ()) for _ in gaps), cell]
            reach |= dict.fromkeys(range(start, start + min(width, _WIDEST)), number + height)
            column = start + max(width, 1)
        rows.append(filled)
    return rows + [[cell] for cell in cells if not cell.cell]
