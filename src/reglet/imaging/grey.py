"""Any kind of picture as 8-bit grey, with transparency on white."""

import cv2
import numpy as np
from PIL import ExifTags, Image

from reglet.imaging.arrays import Pixels

_WHITE_IS_ZERO = 0


def to_grey(image: Image.Image) -> Pixels:
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        return _from_deep(image)
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if not image.has_transparency_data:
        return np.asarray(image if image.mode == "L" else image.convert("L"))
    if image.mode not in ("LA", "La", "RGBA"):
        image = image.convert("RGBA")
    tones, alpha = image.convert("LA").split()
    paper = Image.new("L", image.size, 255)
    paper.paste(tones, mask=alpha)
    return np.asarray(paper)


def _from_deep(image: Image.Image) -> Pixels:
    """Files rarely say how many of their bits they use, so the brightest pixel becomes white."""
    values = np.asarray(image)
    if image.mode.startswith("I;16"):
        values = values.astype(np.uint16, copy=False)
    else:
        values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
        values -= min(0, values.min())
    grey = cv2.convertScaleAbs(values, alpha=255 / (float(values.max()) or 1))
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    # Pillow honours this tag of TIFF files only up to 8 bits.
    if image.getexif().get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO:
        return cv2.bitwise_not(grey)
    return grey
