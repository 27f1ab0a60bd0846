"""The only image decoder: any supported file to upright 8-bit grey pages."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import PREFIXES, TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from reglet.errors import InputError, RegletError
from reglet.imaging.arrays import Pixels
from reglet.imaging.grey import to_grey
from reglet.imaging.limits import MAX_MEGAPIXELS, check_size
from reglet.imaging.scan import SIDEWAYS, Scan
from reglet.page import Notice

# Given the name of a format that is not imported yet, Pillow would import all that it has.
_FORMATS = [
    kind.format for kind in (JpegImageFile, PngImageFile, WebPImageFile, TiffImageFile, Jpeg2KImageFile)
]
_NEW_SUBFILE_TYPE, _SUBFILE_TYPE = 254, 255
_THUMBNAIL_OR_MASK, _OLD_THUMBNAIL = 0b101, 2
# Writers state such figures when they do not know the resolution.
_LEAST_REAL_DPI = 97
_PILLOW_SETTINGS = threading.RLock()


def list_frames(path: Path) -> list[int]:
    """The numbers of the file's frames that are pages."""
    if is_pdf(path):
        from reglet.imaging.pdf import count_pages

        return list(range(count_pages(path)))
    with opened_image(path) as image:
        # Further frames of the other formats are previews or animation.
        return _tiff_pages(image) if isinstance(image, TiffImageFile) else [0]


def read_scan(path: Path, frame: int = 0, max_megapixels: float = MAX_MEGAPIXELS) -> Scan:
    if is_pdf(path):
        from reglet.imaging.pdf import render_page

        return render_page(path, frame, max_megapixels)
    with opened_image(path) as image:
        image.seek(frame)
        check_size(path, *image.size, max_megapixels)
        if image.mode == "RGB":
            image.draft("L", None)  # A JPEG holds its grey apart, which saves decoding the colour.
        return upright_scan(image)


def upright_scan(image: Image.Image) -> Scan:
    """The picture as a viewer shows it. The picture itself may be turned."""
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    notices = []
    if orientation in range(2, 9):
        message = f"The scan was turned by its EXIF orientation {orientation}, and so are the coordinates."
        notices.append(Notice("exif-turned", message))
        ImageOps.exif_transpose(image, in_place=True)
    elif orientation != 1:
        notices.append(Notice("exif-invalid", "The EXIF orientation is invalid. The scan counts as upright."))
        orientation = 1
    return Scan(to_grey(image), stated_dpi(image), tuple(notices), int(orientation))


def stated_dpi(image: Image.Image) -> float | None:
    dpi = float(image.info.get("dpi", (0,))[0])
    return round(dpi, 1) if dpi >= _LEAST_REAL_DPI else None


def load_grey(path: Path) -> Pixels:
    return read_scan(path).grey


def image_sizes(path: Path, frame: int = 0) -> list[tuple[int, int]]:
    """From the header: the upright width and height, and the stored ones if EXIF swaps them."""
    with opened_image(path) as image:
        image.seek(frame)
        width, height = image.size
        if image.getexif().get(ExifTags.Base.Orientation) not in SIDEWAYS:
            return [(width, height)]
        # Pillow has already turned the size of a TIFF.
        return [(width, height), (height, width)][:: 1 if image.format == "TIFF" else -1]


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def _tiff_pages(image: TiffImageFile) -> list[int]:
    """Only the tags are read, so that a page that cannot be decoded costs no other."""
    tags, frames, seen = image.tag_v2, [], {image.tag_v2.offset}
    assert image.fp
    while True:
        if (
            not tags.get(_NEW_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK
            and tags.get(_SUBFILE_TYPE) != _OLD_THUMBNAIL
        ):
            frames.append(len(seen) - 1)
        if not tags.next or tags.next in seen:
            return frames or [0]
        seen.add(image.fp.seek(tags.next))
        tags.next = 0  # Tags that are cut short end the file.
        tags.load(image.fp)


def _unreadable(path: Path) -> InputError:
    with path.open("rb") as file:
        start = file.read(4)
    if start in PREFIXES:
        cause = "is damaged, or is a rare kind of TIFF, such as 16-bit grey with transparency"
        return InputError(cause, path, "Get a new copy, or save it with 8 bits.")
    cause = "is damaged, or is no JPEG, PNG, TIFF, JPEG 2000 or WebP image"
    return InputError(cause if start else "is empty", path, "Get a new copy.")


@contextmanager
def opened_image(path: Path) -> Iterator[Image.Image]:
    # Our own limit replaces Pillow's, which is global and so is put back for the calling program.
    with _PILLOW_SETTINGS, warnings.catch_warnings(action="ignore"):
        their_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            with Image.open(path, formats=_FORMATS) as image:
                if image.mode == "CMYK" and image.format in ("JPEG", "MPO") and "adobe" not in image.info:
                    # Only Adobe's are stored inverted, but Pillow takes all to be.
                    image.tile = [image.tile[0]._replace(args=("CMYK", ""))]
                yield image
        except UnidentifiedImageError as error:
            raise _unreadable(path) from error
        except (RegletError, MemoryError):
            raise
        except Exception as error:  # Pillow's decoders raise errors of many kinds.
            if isinstance(error, OSError) and error.filename:
                raise InputError(f"cannot be opened ({error.strerror})", path, "Check the path.") from error
            raise InputError(f"is damaged ({error})", path, "Get a new copy.") from error
        finally:
            Image.MAX_IMAGE_PIXELS = their_limit
