"""Active learning: which lines teach a model most."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from statistics import median
from typing import NamedTuple

from reglet.page import Line

# Below this a line is more often an ornament or a cut-off edge than hard print.
LEAST_CONFIDENCE = 0.6
_PARTS_OF_A_BOOK = 10


class Candidate(NamedTuple):
    #: The page's place in the book.
    page: int
    line: Line


def doubt(line: Line) -> tuple[float, float]:
    """The voters' disagreement if there were several, and then the lack of confidence."""
    return line.disagreement or 0.0, 1 - (line.confidence or 0.0)


def choose(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """The most doubtful whole lines, spread over the book, in the book's order."""
    readable = [entry for entry in candidates if entry.line.text]
    if not readable:
        return []
    shortest = median(len(entry.line.text) for entry in readable) / 2

    def rank(place: int) -> tuple[bool, tuple[float, float]]:
        line = readable[place].line
        return len(line.text) >= shortest and (line.confidence or 0) >= LEAST_CONFIDENCE, doubt(line)

    pages = {page: number for number, page in enumerate(dict.fromkeys(entry.page for entry in readable))}
    parts = min(_PARTS_OF_A_BOOK, len(pages))
    most_a_page, most_a_part = ceil(2 * count / len(pages)), ceil(2 * count / parts)
    on_page, in_part, texts = Counter[int](), Counter[int](), set()
    chosen, passed_over = [], []
    for place in sorted(range(len(readable)), key=rank, reverse=True):
        page, line = readable[place]
        part = pages[page] * parts // len(pages)
        if on_page[page] < most_a_page and in_part[part] < most_a_part and line.text not in texts:
            chosen.append(place)
            on_page[page] += 1
            in_part[part] += 1
            texts.add(line.text)
        else:
            passed_over.append(place)
    return [readable[place] for place in sorted((chosen + passed_over)[:count])]
