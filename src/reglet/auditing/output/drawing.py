"""Findings drawn on scans."""

from reglet.auditing.findings import PageFindings
from reglet.auditing.results import PageResult
from reglet.errors import InputError
from reglet.evaluation.output.markup import Element, tag
from reglet.evaluation.output.page_detail import data_address
from reglet.imaging.arrays import Pixels
from reglet.imaging.decode import read_scan
from reglet.page import Box
from reglet.text.wording import counted

_QUOTED_LINES = 30


def scan_of(page: PageFindings) -> Pixels:
    assert page.scan
    scan = read_scan(page.scan, page.frame)
    return (scan.as_stored() if page.ignores_exif else scan).grey


def frame(box: Box, kind: str, margin: int = 0) -> Element:
    x, y, width, height = box.left - margin, box.top - margin, box.width + 2 * margin, box.height + 2 * margin
    return tag(f"rect.{kind}", x=x, y=y, width=width, height=height)


def picture(grey: Pixels, *marks: Element, label: str, longest: int = 1400, quality: int = 45) -> Element:
    height, width = grey.shape
    image = tag("image", href=data_address(grey, longest, quality), width=width, height=height)
    return tag("svg", image, *marks, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def drawn_page(page: PageResult) -> Element:
    found = page.findings
    marks = [frame(zone.box, "illegible") for zone in found.illegible if zone.box]
    marks += [frame(missed.box, "lacking") for missed in found.missed]
    try:
        scan = picture(scan_of(found), *marks, label=page.name)
    except InputError as error:
        scan = tag("p.note", f"The scan {error.cause}.")
    quotes = [tag("li.ink", missed.text) for missed in found.missed[:_QUOTED_LINES]]
    more = len(found.missed) - len(quotes)
    counts = {"missed line": page.missed_lines, "illegible zone": len(found.illegible)}
    notes = tag(
        "div",
        tag("h3", page.name),
        tag("p", ", ".join(counted(count, noun) for noun, count in counts.items() if count)),
        tag("ol", *quotes),
        tag("p.note", f"And {more:,} more." if more else ""),
    )
    return tag("div.drawn", scan, notes)
