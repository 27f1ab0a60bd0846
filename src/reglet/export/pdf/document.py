"""Putting a PDF together, page by page."""

from dataclasses import replace
from typing import BinaryIO, NamedTuple

from reglet.errors import InputError
from reglet.export.book import Book, Leaf
from reglet.export.pdf.catalogue import Catalogue
from reglet.export.pdf.file import Matrix, PdfFile, numbers, then
from reglet.export.pdf.font import HiddenFont
from reglet.export.pdf.pictures import UPRIGHT, Picture, add_scan
from reglet.export.pdf.text_layer import TextLayer
from reglet.export.reading import read_book, stated_contents
from reglet.formats.initials import with_initials_joined
from reglet.formats.passages import PassageFinder, joined_text
from reglet.formats.scaling import UNITS_PER_INCH, check_proportions
from reglet.formats.scan_fit import as_described
from reglet.imaging.decode import is_pdf, read_scan
from reglet.imaging.scan import SIDEWAYS
from reglet.page import Line, Notice, Page

_DPI_IF_UNKNOWN = 300
_EXIF_TURNS = {3: 180, 6: 90, 8: 270}
# Poppler drops a page's text after 50,000 characters that are under 3 points wide. Such a page is enlarged.
_MOST_TINY, _TINY = 45_000, 3.2
# In points: the limits of PDF/A.
_SHORTEST_SIDE, _LONGEST_SIDE = 3, 14_400


class _Sheet(NamedTuple):
    picture: Picture
    layer: TextLayer
    #: In points.
    size: tuple[float, float]
    #: From the page's coordinates to points.
    to_points: Matrix
    #: Clockwise, in degrees, to show the text upright.
    turn: int
    label: str
    titles: list[str]


def write_pdf(book: Book, file: BinaryIO, notices: list[Notice]) -> None:
    pdf = PdfFile(file)
    font, catalogue, finder = HiddenFont(pdf), Catalogue(pdf), PassageFinder()
    contents = stated_contents(book)
    # A page waits for the next, on which its last word may end.
    waiting: _Sheet | None = None
    last_line: Line | None = None
    for index, source in enumerate(read_book(book, notices)):
        page = with_initials_joined(source.page)
        picture = _picture(pdf, source.leaf, page, book.max_megapixels)
        if not (page.width and page.height):
            page = replace(page, width=picture.size[0], height=picture.size[1])
        layer, headings = TextLayer(page), []
        for passage in finder.passages(page, source.articles):
            if passage.kind == "heading":
                headings.append(passage)
            elif passage.kind == "paragraph":
                if passage.continues and last_line:
                    before = waiting.layer if waiting and id(last_line) not in layer.rows else layer
                    before.rejoin(last_line, layer, passage.lines[0])
                last_line = passage.lines[-1]
        if waiting:
            _add_page(pdf, waiting, font, catalogue)
        titles = contents.get(index, []) if contents else [joined_text(each.lines) for each in headings]
        waiting = _Sheet(picture, layer, *_geometry(page, picture, layer), source.label, titles)
        catalogue.languages[page.language] += len(layer.rows)
    if waiting:
        _add_page(pdf, waiting, font, catalogue)
    font.finish()
    catalogue.finish(book.described)


def _picture(pdf: PdfFile, leaf: Leaf, page: Page, max_megapixels: float) -> Picture:
    if leaf.scan is None:
        advice = "Put the scans beside the text files, or give them with --images."
        raise InputError("has no scan, which a PDF needs", page.name, advice)
    if is_pdf(leaf.scan):
        from reglet.export.pdf.copying import add_pdf_page

        return add_pdf_page(pdf, leaf.scan, leaf.frame, page, max_megapixels)
    picture = add_scan(pdf, leaf.scan, leaf.frame, max_megapixels)
    if picture.orientation == 1 or any(notice.code == "exif-turned" for notice in page.notices):
        return picture._replace(orientation=1)
    is_ignored = as_described(read_scan(leaf.scan, leaf.frame, max_megapixels), page).orientation == 1
    return picture if is_ignored else picture._replace(orientation=1)


def _geometry(page: Page, picture: Picture, layer: TextLayer) -> tuple[tuple[float, float], Matrix, int]:
    (width, height), turn = picture.size, layer.turn
    to_unit: Matrix = (1 / page.width, 0, 0, -1 / page.height, 0, 1)
    check_proportions(page, *((height, width) if picture.orientation in SIDEWAYS else (width, height)))
    if picture.orientation != 1:
        to_unit = then(to_unit, UPRIGHT[picture.orientation])
        turn = (turn - _EXIF_TURNS.get(picture.orientation, turn)) % 360
    per_inch = UNITS_PER_INCH.get(page.unit, page.dpi)
    per_unit = max(width, height) / max(page.width, page.height)
    scale = 72 / (picture.dpi or (per_inch * per_unit if per_inch else _DPI_IF_UNKNOWN))
    if advance := layer.narrowest_advance(_MOST_TINY):
        scale = max(scale, _TINY / (advance * per_unit))
    scale = min(scale, _LONGEST_SIDE / max(width, height))
    size = max(width * scale, _SHORTEST_SIDE), max(height * scale, _SHORTEST_SIDE)
    return size, then(to_unit, (size[0], 0, 0, size[1], 0, 0)), turn


def _add_page(pdf: PdfFile, sheet: _Sheet, font: HiddenFont, catalogue: Catalogue) -> None:
    width, height = sheet.size
    content = f"q {numbers(width, 0, 0, height, 0, 0)} cm\n{sheet.picture.drawing}\nQ\n"
    if sheet.layer.rows:
        content += f"q {numbers(*sheet.to_points)} cm\n{sheet.layer.operators(font)}\nQ\n"
    entries = f"/MediaBox[0 0 {numbers(width, height)}]/Contents {pdf.packed('', content.encode())}"
    entries += f"/Resources<</Font<</Hidden {font.reference}>>{sheet.picture.resources}>>"
    # The second key tells a later export that the scan itself is not turned.
    entries += f"/Rotate {sheet.turn}/RegletTurned true" if sheet.turn else ""
    catalogue.add_page(entries, sheet.label, sheet.titles)
