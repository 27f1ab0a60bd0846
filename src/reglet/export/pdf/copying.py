"""Taking over a page of an input PDF: its pictures as they are stored, and none of its text.

Whatever else is to be seen there, such as a library's stamp, is laid on top as pixels. So the page
looks as it did, and the only text is the new one.
"""

from contextlib import closing
from io import BytesIO
from pathlib import Path

import pypdf
import pypdfium2
from PIL import Image, ImageChops

from reglet.errors import InputError, RegletError
from reglet.export.pdf.catalogue import Catalogue
from reglet.export.pdf.encodings import Encoded, add_image, losslessly
from reglet.export.pdf.file import PdfFile, numbers, then
from reglet.export.pdf.pictures import UPRIGHT, Picture
from reglet.export.pdf.stored_images import StoredImages
from reglet.formats.mets import Description
from reglet.imaging.pdf import checked_pictures, has_print, opened_pdf
from reglet.page import Page

_ORIENTATIONS = {0: 1, 90: 6, 180: 3, 270: 8}
#: A page's size is given in pixels of this resolution.
_DPI = 720
#: In grey levels. Less is the noise of rendering.
_VISIBLE = 24
_PATCH_DPI, _MOST_PATCH_PIXELS = 300, 30e6


def add_pdf_page(pdf: PdfFile, path: Path, index: int, page: Page, max_megapixels: float) -> Picture:
    with opened_pdf(path) as document, closing(pypdfium2.PdfDocument.new()) as single:
        if index >= len(document):
            raise InputError(f"has no page {index + 1}", path, "Check that it is the right file.")
        # PDFium repairs and decrypts, and leaves pypdf one page to parse instead of a book.
        single.import_pages(document, [index])
        single.save(content := BytesIO())
        with closing(single[0]) as original:
            checked_pictures(original, path, max_megapixels)
            source = pypdf.PdfReader(content).pages[0]
            if "/RegletTurned" in source and any(abs(region.orientation) > 45 for region in page.regions):
                original.set_rotation(0)
            try:
                picture, is_complete = _images_of(pdf, source, original)
            except (RegletError, OSError, MemoryError):
                raise
            except Exception:  # pypdf raises errors of many kinds. PDFium can still show the page.
                picture, is_complete = Picture(_size(original), _DPI, "", {}), False
            if is_complete and not has_print(original):
                return picture
            seen = _rendered(original)
            return _patched(
                pdf, picture, seen, _alone(source, original, seen.size) if picture.images else None
            )


def _size(page: pypdfium2.PdfPage) -> tuple[int, int]:
    width, height = (max(round(side * _DPI / 72), 1) for side in page.get_size())
    return width, height


def _rendered(page: pypdfium2.PdfPage) -> Image.Image:
    width, height = page.get_size()
    scale = min(_PATCH_DPI / 72, (_MOST_PATCH_PIXELS / (width * height)) ** 0.5)
    with closing(page.render(scale, draw_annots=False)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture


def _images_of(pdf: PdfFile, source: pypdf.PageObject, original: pypdfium2.PdfPage) -> tuple[Picture, bool]:
    """The page's pictures, and whether it draws nothing else but text."""
    stored = StoredImages(pdf)
    stored.follow(source.get_contents(), source.get("/Resources"))
    left, bottom, right, top = original.get_bbox()
    across, up = 1 / (right - left), 1 / (top - bottom)
    to_unit = then(
        (across, 0, 0, up, -left * across, -bottom * up), UPRIGHT[_ORIENTATIONS[original.get_rotation()]]
    )
    drawing = "\n".join([f"q {numbers(*to_unit)} cm", *stored.operators, "Q"])
    return Picture(_size(original), _DPI, drawing, stored.images), stored.is_complete


def _alone(source: pypdf.PageObject, original: pypdfium2.PdfPage, size: tuple[int, int]) -> Image.Image:
    """How the pictures look without the rest."""
    trial = PdfFile(content := BytesIO())
    picture, _ = _images_of(trial, source, original)
    width, height = original.get_size()
    drawing = trial.stream("", f"{numbers(width, 0, 0, height, 0, 0)} cm\n{picture.drawing}".encode())
    catalogue = Catalogue(trial)
    catalogue.add_page(
        f"/MediaBox[0 0 {numbers(width, height)}]/Contents {drawing}/Resources<<{picture.resources}>>", "", []
    )
    catalogue.finish(Description())
    with closing(pypdfium2.PdfDocument(content.getvalue())) as document, closing(document[0]) as page:
        return _rendered(page).resize(size)


def _patched(pdf: PdfFile, picture: Picture, seen: Image.Image, alone: Image.Image | None) -> Picture:
    white = Image.new("RGB", seen.size, "white")
    red, green, blue = ImageChops.difference(seen, alone or white).split()
    differs = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(
        lambda level: 255 * (level > _VISIBLE), "1"
    )
    if not (box := differs.getbbox()):
        return picture
    left, _, _, bottom = box
    patch, mask = (Image.composite(seen, white, differs) if alone else seen).crop(box), ""
    if alone:
        stencil = losslessly(pdf, differs.crop(box))
        entries = stencil.entries.replace("/ColorSpace/DeviceGray", "/ImageMask true/Decode[1 0]")
        mask = f"/Mask {add_image(pdf, patch.size, Encoded(entries, stencil.data))}"
    encoded = losslessly(pdf, patch)
    reference = add_image(pdf, patch.size, Encoded(encoded.entries + mask, encoded.data))
    place = numbers(
        patch.width / seen.width,
        0,
        0,
        patch.height / seen.height,
        left / seen.width,
        1 - bottom / seen.height,
    )
    return picture._replace(
        drawing=f"{picture.drawing}\n{place} cm /Rest Do", images={**picture.images, "Rest": reference}
    )
