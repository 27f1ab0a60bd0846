"""Sort the character errors on pages with ground truth by their cause.

    python benchmarks/error_causes.py FOLDER... [--show CAUSE]

Each FOLDER holds PAGE or ALTO files with their scans. Prints Markdown: edits per 1,000 characters.
Lines are paired by their text, and the order costs what the true order would save.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from reglet import Reader, Settings
from reglet.evaluation.page_text import Document, PageText
from reglet.formats import read_page
from reglet.formats.scans import ScanFinder
from reglet.imaging.decode import read_scan
from reglet.page import Line, Page
from reglet.text.alignment import align, differences, distance
from reglet.text.normalisation import load_profile

_PROFILE = load_profile("historical")
# What transcribers write in different ways for the same type.
_CONVENTIONS = str.maketrans("vjVJ/=\u0304", "uiUI,-\u0303")
_SHORTEST_PIECE, _LEAST_LIKENESS = 3, 75


class Cause(StrEnum):
    MISSED = "Missed lines"
    SPURIOUS = "Spurious lines"
    SPLIT = "Split lines"
    MERGED = "Merged lines"
    ORDER = "Order"
    ENDS = "Line ends"
    CAPITALS = "Drop capitals"
    SPACES = "Spaces"
    PUNCTUATION = "Punctuation"
    GLYPHS = "Glyphs"
    CONVENTION = "Convention"


class Row(NamedTuple):
    text: str = ""
    line: Line | None = None
    #: Whether it is a drop capital, or the line after one.
    has_capital: bool = False


class Error(NamedTuple):
    cause: Cause
    edits: int
    written: str = ""
    read: str = ""
    truth: Row = Row()
    result: Row = Row()


def rows_of(page: Page) -> list[Row]:
    rows, follows_capital = [], False
    for region in PageText.of(Document(page), _PROFILE).regions:
        is_capital = region.role == "drop-capital"
        for place, line in enumerate(region.lines):
            text = re.sub(r" (?=[,.;:!?/])", "", _PROFILE.normalise(line.text)).strip()
            rows += [Row(text, line, is_capital or (follows_capital and not place))] if text else []
        follows_capital = is_capital
    return rows


def paired(truth: list[Row], result: list[Row]) -> list[tuple[Row, Row]]:
    """In the order of the truth. A line without a like partner gets an empty one."""
    size = max(len(truth), len(result))
    truth, result = (side + [Row()] * (size - len(side)) for side in (truth, result))
    costs = cdist(*([row.text for row in side] for side in (truth, result)), scorer=Levenshtein.distance)
    pairs = []
    for first, second in zip(*linear_sum_assignment(costs), strict=True):
        own, other = truth[first], result[second]
        shorter, longer = sorted((len(own.text), len(other.text)))
        is_like = (
            costs[first, second] - (longer - shorter) <= max(1, shorter / 2) and 2 * longer < 10 * shorter
        )
        pairs += [(own, other)] if is_like else [(own, Row()), (Row(), other)]
    return pairs


def page_errors(truth: list[Row], result: list[Row]) -> list[Error]:
    pairs = paired(truth, result)
    errors = [error for pair in pairs for error in _line_errors(*pair)]
    written = " ".join(row.text for row in truth)
    as_read, in_order = (
        distance(written, " ".join(row.text for row in rows if row.text))
        for rows in (result, [other for _, other in pairs])
    )
    return [*_with_moved_pieces(errors), Error(Cause.ORDER, max(0, as_read - in_order))]


def _line_errors(truth: Row, result: Row) -> Iterator[Error]:
    for own, other in differences(align(truth.text, result.text)):
        written, read = truth.text[own], result.text[other]
        is_first, is_last = own.start == 0, own.stop == len(truth.text)
        if is_first and (truth.has_capital or result.has_capital) and max(len(written), len(read)) <= 2:
            cause = Cause.CAPITALS
        elif not (truth.text and result.text):
            cause = Cause.MISSED if truth.text else Cause.SPURIOUS
        elif (is_first or is_last) and (not (written and read) or abs(len(written) - len(read)) > 1):
            cause = Cause.ENDS
        else:
            cause = _cause_within(written, read)
        yield Error(cause, max(len(written), len(read)), written, read, truth, result)


def _cause_within(written: str, read: str) -> Cause:
    if written.replace(" ", "") == read.replace(" ", ""):
        return Cause.SPACES
    if written.translate(_CONVENTIONS) == read.translate(_CONVENTIONS):
        return Cause.CONVENTION
    return Cause.GLYPHS if any(map(str.isalnum, written + read)) else Cause.PUNCTUATION


def _with_moved_pieces(errors: Sequence[Error]) -> list[Error]:
    """Text that one line lacks and another has too much of was read, in lines that were parted otherwise."""
    causes = [error.cause for error in errors]
    loose = [
        place for place, cause in enumerate(causes) if cause in (Cause.MISSED, Cause.SPURIOUS, Cause.ENDS)
    ]
    for lack in loose:
        for excess in loose:
            written, read = errors[lack].written.strip(), errors[excess].read.strip()
            is_long = min(len(written), len(read)) >= _SHORTEST_PIECE
            if (
                lack != excess
                and written
                and (written == read or (is_long and fuzz.partial_ratio(written, read) >= _LEAST_LIKENESS))
            ):
                is_merged = errors[lack].cause is Cause.MISSED and len(read) >= 0.7 * len(written)
                causes[lack] = causes[excess] = Cause.MERGED if is_merged else Cause.SPLIT
    return [error._replace(cause=cause) for error, cause in zip(errors, causes, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--show", type=Cause, choices=list(Cause), help="list the errors of this cause")
    parser.add_argument("--model", type=Path, action="append", default=[])
    options = parser.parse_args()
    reader, finder = Reader(Settings(models=tuple(options.model))), ScanFinder(None)
    edits: dict[str, Counter[Cause]] = {}
    characters: Counter[str] = Counter()
    for folder in options.folders:
        name = f"`{folder.name}`"
        for path in sorted(folder.glob("*.xml")):
            if scan := finder.find(page := read_page(path), path):
                truth = rows_of(page)
                characters[name] += sum(len(row.text) + 1 for row in truth)
                for error in page_errors(truth, rows_of(reader.read(read_scan(scan)))):
                    edits.setdefault(name, Counter())[error.cause] += error.edits
                    if error.cause is options.show and error.edits:
                        print(path.name, error.edits, error.truth.text, error.result.text, sep="\t")
    edits["All"], characters["All"] = sum(edits.values(), Counter()), characters.total()
    print("| Cause |", " | ".join(edits), "|\n|" + "---|" * (len(edits) + 1))
    for cause in sorted(Cause, key=lambda cause: -edits["All"][cause]):
        rates = (f"{1000 * own[cause] / characters[name]:.1f}" for name, own in edits.items())
        print(f"| {cause} |", " | ".join(rates), "|")


if __name__ == "__main__":
    main()
