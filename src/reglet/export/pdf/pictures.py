"""A scan as what is seen of a PDF's page."""

from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags

from reglet.export.pdf.encodings import add_image, as_stored, losslessly
from reglet.export.pdf.file import Matrix, PdfFile, numbers
from reglet.imaging.colour import flattened
from reglet.imaging.decode import opened_image, stated_dpi
from reglet.imaging.limits import check_size
from reglet.imaging.scan import SIDEWAYS

#: By EXIF orientation: from the unit square of the stored picture to that of the shown one.
UPRIGHT: dict[int, Matrix] = {
    1: (1, 0, 0, 1, 0, 0),
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}


class Picture(NamedTuple):
    #: As a viewer shows it.
    size: tuple[int, int]
    dpi: float | None
    #: Operators that draw it into the unit square, and the images that they name.
    drawing: str
    images: dict[str, str]
    #: The EXIF orientation that a page's coordinates still lack.
    orientation: int = 1

    @property
    def resources(self) -> str:
        return f"/XObject<<{''.join(f'/{name} {image}' for name, image in self.images.items())}>>"


def add_scan(pdf: PdfFile, path: Path, frame: int, max_megapixels: float) -> Picture:
    with opened_image(path) as image:
        image.seek(frame)
        size, dpi, profile = image.size, stated_dpi(image), image.info.get("icc_profile")
        check_size(path, *size, max_megapixels)
        stated = image.getexif().get(ExifTags.Base.Orientation)
        orientation = turn = stated if stated in UPRIGHT else 1
        encoded = as_stored(pdf, image, path)
        if encoded is None:
            decoded = flattened(image)
            size, turn, encoded = decoded.size, 1, losslessly(pdf, decoded, profile)
    drawing = f"{numbers(*UPRIGHT[turn])} cm /Scan Do"
    shown = size[::-1] if turn in SIDEWAYS else size
    return Picture(shown, dpi, drawing, {"Scan": add_image(pdf, size, encoded)}, orientation)
