"""Pictures as the bytes of files."""

import zlib
from io import BytesIO

from PIL import Image

from reglet.imaging.arrays import Pixels


def as_jpeg(picture: Pixels, quality: int) -> bytes:
    Image.fromarray(picture).save(content := BytesIO(), "JPEG", quality=quality)
    return content.getvalue()


def as_png(picture: Pixels, dpi: float | None = None) -> bytes:
    # Scans repeat nothing but runs, and seeking only these is faster and gives smaller files.
    resolution = (dpi, dpi) if dpi else None
    Image.fromarray(picture).save(content := BytesIO(), "PNG", compress_type=zlib.Z_RLE, dpi=resolution)
    return content.getvalue()
