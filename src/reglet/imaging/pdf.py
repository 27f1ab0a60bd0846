"""PDF pages as scans."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from reglet.errors import InputError
from reglet.imaging.limits import check_size
from reglet.imaging.scan import Scan

_POINTS_PER_INCH = 72
_DPI_WITHOUT_SCAN = 300
# A smaller picture is an illustration or a logo, whose resolution says nothing about the text.
_LEAST_COVER = 0.4
# A page is rendered larger than this only if a picture in it is as large.
_USUAL_MOST_PIXELS = 50e6
# PDFium rounds a picture's edges outwards, and one pixel too many would blur the whole scan.
_A_HAIR_SMALLER = pypdfium2.PdfMatrix(1 - 2e-5, 0, 0, 1 - 2e-5, 1e-5, 1e-5)
_PDFIUM = threading.Lock()  # PDFium is not thread-safe.


def count_pages(path: Path) -> int:
    with opened_pdf(path) as document:
        return len(document)


def render_page(path: Path, index: int, max_megapixels: float) -> Scan:
    with _rendered(path, index, max_megapixels, grayscale=True) as (bitmap, dpi):
        return Scan(bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy(), dpi)


def render_in_colour(path: Path, index: int, max_megapixels: float) -> Image.Image:
    with _rendered(path, index, max_megapixels, grayscale=False) as (bitmap, dpi):
        picture: Image.Image = bitmap.to_pil().convert("RGB")
    picture.info["dpi"] = (dpi, dpi)
    return picture


def checked_pictures(page: pypdfium2.PdfPage, path: Path, max_megapixels: float) -> list[pypdfium2.PdfImage]:
    """The page's pictures, none of which is over the limit."""
    pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    for picture in pictures:
        columns, rows = picture.get_px_size()
        check_size(path, columns, rows, max_megapixels)
    return pictures


def has_print(page: pypdfium2.PdfPage) -> bool:
    """Whether any of its text is visible."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return any(mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE for mode in modes)


@contextmanager
def _rendered(
    path: Path, index: int, max_megapixels: float, *, grayscale: bool
) -> Iterator[tuple[pypdfium2.PdfBitmap, float]]:
    """The page as a viewer shows it, at the resolution of the scan in it. Hidden text stays hidden."""
    with opened_pdf(path) as document, closing(document[index]) as page:
        width, height = page.get_size()
        area = width * height
        scan_scale, largest = 0.0, 0
        for picture in checked_pictures(page, path, max_megapixels):
            columns, rows = picture.get_px_size()
            if (covered := _area_on_page(picture)) > _LEAST_COVER * area:
                scan_scale = max(scan_scale, (columns * rows / covered) ** 0.5)
                largest = max(largest, columns * rows / min(1, covered / area))
            picture.set_matrix(_A_HAIR_SMALLER.multiply(picture.get_matrix()))
        print_scale = min(_DPI_WITHOUT_SCAN / _POINTS_PER_INCH, (_USUAL_MOST_PIXELS / area) ** 0.5)
        # Type may be set over a coarse background. A stamp on a fine scan changes nothing.
        is_scan = scan_scale and not (largest < 1e6 and has_print(page))
        scale = min(scan_scale if is_scan else print_scale, (max_megapixels * 1e6 / area) ** 0.5)
        # The page's size is rounded up too.
        with closing(page.render(scale * (1 - 1e-5), grayscale=grayscale, draw_annots=False)) as bitmap:
            yield bitmap, round(scale * _POINTS_PER_INCH, 1)


def _area_on_page(item: pypdfium2.PdfObject) -> float:
    area = 1.0
    while item is not None:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return area


@contextmanager
def opened_pdf(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM, path.open("rb") as file, closing(pypdfium2.PdfDocument(file)) as document:
            yield document
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("is locked with a password", path, "Save a copy without one.") from error
        raise InputError(f"is damaged, or is no PDF ({error})", path, "Get a new copy.") from error
