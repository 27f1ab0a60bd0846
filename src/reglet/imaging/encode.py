"""Pictures as the bytes of files."""

from io import BytesIO

from PIL import Image

from reglet.imaging.arrays import Pixels


def as_jpeg(picture: Pixels, quality: int) -> bytes:
    Image.fromarray(picture).save(content := BytesIO(), "JPEG", quality=quality)
    return content.getvalue()


def as_png(picture: Pixels) -> bytes:
    Image.fromarray(picture).save(content := BytesIO(), "PNG", compress_level=3)
    return content.getvalue()
