"""A sheet of word images, drawn at random, for a person to check."""

import random
from collections import defaultdict
from os import PathLike
from pathlib import Path

import numpy as np

from reglet.auditing.answers import COLUMNS, sheet_name
from reglet.auditing.findings import PageFindings, WordTable
from reglet.auditing.output.drawing import frame, picture, scan_of
from reglet.auditing.output.report import STYLE
from reglet.auditing.results import Audit
from reglet.auditing.scoring import PageScorer
from reglet.errors import UsageError
from reglet.evaluation.output.markup import Element, document, tag
from reglet.evaluation.output.target import HTML_SUFFIXES, write_output
from reglet.imaging.arrays import Pixels
from reglet.page import Box

DEFAULT_WORDS, MOST_WORDS = 400, 10_000


def draw_words(audit: Audit, count: int) -> list[tuple[int, int]]:
    """Page and row of each drawn word. All that the use counts are alike, whatever the estimator thinks."""
    weights = []
    for page in audit.findings.pages:
        weights.append(PageScorer(page).counts_for(audit.use).astype(float))
        if weights[-1].any() and not page.scan:
            raise UsageError(f"page {page.name} has no scan to show", advice="Give the scans with --images.")
    every = np.concatenate(weights)
    seed = random.Random(sheet_name(audit.findings, audit.use_name, count)).getrandbits(64)
    if not (count := min(count, int(np.count_nonzero(every)))):
        raise UsageError("the delivery has no words to check")
    drawn = np.random.default_rng(seed).choice(len(every), count, replace=False, p=every / every.sum())
    starts = np.cumsum([0, *map(len, weights)])
    pages = starts.searchsorted(drawn, side="right") - 1
    return list(zip(pages.tolist(), (drawn - starts[pages]).tolist(), strict=True))


def write_sheet(audit: Audit, path: str | PathLike[str], words: int = DEFAULT_WORDS) -> None:
    if not 0 < words <= MOST_WORDS:
        raise UsageError(f"a sheet cannot have {words} words", advice=f"Give 1 to {MOST_WORDS:,}.")
    drawn, by_page = draw_words(audit, words), defaultdict(list)
    for number, (page, row) in enumerate(drawn, 1):
        by_page[page].append((number, row))
    items: dict[int, Element] = {}
    for page, own in by_page.items():
        found = audit.findings.pages[page]
        grey = scan_of(found)
        items |= {number: _item(number, page + 1, found, row, grey) for number, row in own}
    ignored = "long s and ligatures" + ("" if audit.use.diacritics else ", and diacritics")
    title = f"Word check: {audit.findings.delivery.name}"
    main = tag(
        "main",
        tag("h1", title),
        tag(
            "p",
            "Is the delivered word exactly as it is printed? Its box may be a little off. Capitals count. "
            f"Ignore the punctuation beside it, and letter forms such as {ignored}. Half of a word at a "
            "line break is a word. Any other fragment, two words run together, and text for a stain or "
            "an ornament are wrong. The keys 1 and 2 answer and go on.",
        ),
        tag(
            "p.note",
            "Answer every word, save the answers, and give that file to reglet audit with --answers.",
        ),
        tag("noscript", "Saving the answers needs JavaScript."),
        tag(
            "form",
            *(items[number] for number in sorted(items)),
            data_sheet=sheet_name(audit.findings, audit.use_name, len(drawn)),
            data_columns=",".join(COLUMNS),
        ),
    )
    bar = tag("nav", tag("button", "Save the answers", type="button"), tag("output"))
    content = document(title, tag("body", bar, main), STYLE, Path(__file__).with_name("sheet.js"))
    write_output((), path, HTML_SUFFIXES, content)


def words_around(table: WordTable, row: int) -> str:
    """The delivery may have a lacking word as part of a neighbour, or where only Reglet sees a space."""
    box = Box(*table.boxes[row].tolist())
    overlap = np.minimum(table.boxes[:, 2:], box[2:]) - np.maximum(table.boxes[:, :2], box[:2])
    near = np.flatnonzero((overlap > (0, box.height / 2)).all(axis=1))
    return " ".join(filter(None, (table.texts[other] for other in near)))


def _item(number: int, page: int, found: PageFindings, row: int, grey: Pixels) -> Element:
    table = found.words
    box = Box(*table.boxes[row].tolist())
    if text := table.texts[row]:
        delivered, choices = tag("p.ink", text), {"right": "Right", "wrong": "Wrong"}
    else:
        around = words_around(table, row)
        delivered = tag("p.note", f"Nothing of its own; nearby: {around}" if around else "Nothing delivered")
        choices = {"none": "No word of its own is printed here", "wrong": "A word is lacking"}
    buttons = (
        tag("label", tag("input", type="radio", name=number, value=value), label)
        for value, label in choices.items()
    )
    return tag(
        "fieldset",
        tag("legend", str(number)),
        _crop(grey, box, found.name),
        delivered,
        *buttons,
        data_page=page,
    )


def _crop(grey: Pixels, box: Box, name: str) -> Element:
    size = max(box.height, 16)
    left, top = max(box.left - 4 * size, 0), max(box.top - size // 2, 0)
    piece = grey[top : box.bottom + size // 2, left : box.right + 4 * size]
    if not piece.size or not any(box):
        return tag("p.note", f"The file gives no place for it on page {name}.")
    inside = Box(box.left - left, box.top - top, box.right - left, box.bottom - top)
    return picture(piece, frame(inside, "asked", size // 8), label=name, longest=700, quality=75)
