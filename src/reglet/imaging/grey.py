"""Any kind of picture as 8-bit grey, with transparency on white."""

import numpy as np
from PIL import ExifTags, Image

from reglet.imaging.arrays import Pixels

_WHITE_IS_ZERO, _UNSIGNED = 0, 1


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
    """Files rarely say how many of their bits they use, so the brightest pixel tells."""
    values, tags = np.asarray(image), image.getexif()
    if image.mode == "I" and image.format == "TIFF" and tags.get(ExifTags.Base.SampleFormat, 1) == _UNSIGNED:
        values = values.view(np.uint32)  # Pillow has only signed integers of this size.
    is_clear = "transparency" in image.info and values == image.info["transparency"]
    values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    values -= min(0, values.min())
    # The allowance is for floats, which round the highest integers up.
    white = 2 ** max(1, int(float(values.max()) * (1 - 1e-6)).bit_length()) - 1
    values *= 255 / white
    grey: Pixels = values.round(out=values).clip(0, 255, out=values).astype(np.uint8)
    grey[is_clear] = 255
    # Pillow honours this tag of TIFF files only up to 8 bits.
    return ~grey if tags.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO else grey
