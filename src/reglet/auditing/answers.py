"""A person's answers to a sheet of word images."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from reglet.auditing.findings import Findings
from reglet.auditing.results import HumanCheck
from reglet.errors import InputError
from reglet.evaluation.intervals import Interval, ratio_interval, wilson
from reglet.text.tables import column_name, read_rows

COLUMNS = ("sheet", "number", "page", "answer")
#: "none" is for a place at which the delivery has no word, and needs none.
_MEANINGS = {"right": True, "wrong": False, "none": None}


def sheet_name(findings: Findings, use: str, words: int) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    seed = f"{findings.digest}{use}{words}".encode(errors="replace")
    return f"S{hashlib.sha256(seed).hexdigest()[:10]}x{words}"


class Answers(NamedTuple):
    file: Path
    sheet: str
    #: Each word's page, and whether it is right.
    words: list[tuple[str, bool | None]]

    def check(self, findings: Findings, use: str) -> HumanCheck:
        if self.sheet != sheet_name(findings, use, len(self.words)).lower():
            advice = "Give the delivery and the --use that the sheet was made for."
            raise InputError("answers a sheet of another delivery or use", self.file, advice)
        by_page = defaultdict(list)
        for page, is_right in self.words:
            if is_right is not None:
                by_page[page].append(is_right)
        counts = [(sum(own), len(own)) for own in by_page.values()]
        right, words = sum(right for right, _ in counts), sum(words for _, words in counts)
        interval = wilson(right, words) if words else Interval(0, 1)
        # Where the pages are a sample too, words of one page are not independent.
        if len(findings.pages) < findings.page_count and (clustered := ratio_interval(counts)):
            interval = Interval(min(interval.low, clustered.low), max(interval.high, clustered.high)).clipped(
                0, 1
            )
        return HumanCheck(right, words, interval)


def read_answers(path: Path) -> Answers:
    """Every word must have its answer: leaving some out would bias the sample."""
    rows = read_rows(path)
    headers = ((place, list(map(column_name, cells))) for place, (_, cells) in enumerate(rows))
    start, header = next((found for found in headers if set(COLUMNS) <= set(found[1])), (0, []))
    if not header:
        raise InputError(
            f"lacks the columns {', '.join(COLUMNS)}", path, "Give the file that the sheet saves."
        )
    answers: dict[int, tuple[str, bool | None]] = {}
    sheets = set()
    for line, cells in rows[start + 1 :]:
        row = dict(zip(header, cells, strict=False))
        sheet, number, page, answer = (row.get(name, "").lower() for name in COLUMNS)
        number = number.removesuffix(".0")  # As data frames write whole numbers.
        if not (number.isdecimal() and len(number) < 10):
            raise InputError(f"line {line} has no word's number", path, "Change only the column 'answer'.")
        if answer not in _MEANINGS:
            what = f"the answer {answer!r}" if answer else "no answer"
            raise InputError(f"line {line} has {what} for word {number}", path, "Give right, wrong or none.")
        if answers.setdefault(int(number), (page, _MEANINGS[answer])) != (page, _MEANINGS[answer]):
            raise InputError(f"line {line} answers word {number} again, differently", path, "Keep one row.")
        sheets.add(sheet)
    size = next(iter(sheets), "").rpartition("x")[2]
    if len(sheets) != 1 or not (size.isdecimal() and len(size) < 10):
        raise InputError("does not hold the answers to one sheet", path, "Change only the column 'answer'.")
    if absent := next((number for number in range(1, int(size) + 1) if number not in answers), None):
        raise InputError(f"has no row for word {absent} of {size}", path, "Answer every word of the sheet.")
    return Answers(path, sheets.pop(), list(answers.values()))
