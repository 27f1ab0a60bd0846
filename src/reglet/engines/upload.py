"""A scan as a file within Google Vision's limits: 75 megapixels, and 10 MB for a request in JSON."""

from typing import NamedTuple

from reglet.imaging.arrays import Pixels
from reglet.imaging.encode import as_jpeg, as_png
from reglet.imaging.resampling import resized

MAX_PIXELS = 75_000_000
#: Base64 makes four bytes of three, and the rest of the request needs a little room.
MAX_BYTES = 7_400_000
_JPEG_QUALITY = 90


class Upload(NamedTuple):
    content: bytes
    size: tuple[int, int]
    #: What was given up to stay within the limits, as a sentence.
    loss: str = ""


def fitting_upload(grey: Pixels) -> Upload:
    """Only pixels are sent: no file name, and none of the scan's metadata."""
    height, width = grey.shape
    if grey.size <= MAX_PIXELS and len(content := as_png(grey)) <= MAX_BYTES:
        return Upload(content, (width, height))
    scale = min(1, (MAX_PIXELS / grey.size) ** 0.5)
    while True:
        size = max(1, int(width * scale)), max(1, int(height * scale))
        content = as_jpeg(resized(grey, size), _JPEG_QUALITY)
        if len(content) <= MAX_BYTES:
            loss = f"To stay within Google Vision's limits, a JPEG of {size[0]} x {size[1]} pixels was sent."
            return Upload(content, size, loss)
        scale *= 0.95 * (MAX_BYTES / len(content)) ** 0.5
