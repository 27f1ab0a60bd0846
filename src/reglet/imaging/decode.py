"""The only image decoder: any supported file to upright 8-bit grey pages."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from reglet.errors import InputError
from reglet.imaging.arrays import Pixels
from reglet.imaging.limits import MAX_MEGAPIXELS, check_size
from reglet.page import Notice

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".jpx", ".j2k", ".jpf", ".webp")
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "JPEG2000")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_grey(path: Path) -> Pixels:
    with Image.open(path) as image:
        return np.asarray(image.convert("L"))


def image_size(path: Path) -> tuple[int, int]:
    with Image.open(path) as image:
        return image.size
