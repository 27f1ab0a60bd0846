"""Scans decoded for people to look at, and so in their colours."""

from pathlib import Path

from PIL import Image, ImageOps

from reglet.imaging.decode import is_pdf, opened_image
from reglet.imaging.grey import to_grey
from reglet.imaging.limits import MAX_MEGAPIXELS, check_size


def colour_scan(path: Path, frame: int = 0, max_megapixels: float = MAX_MEGAPIXELS) -> Image.Image:
    """In the pixels that `read_scan` gives."""
    if is_pdf(path):
        from reglet.imaging.pdf import render_in_colour

        return render_in_colour(path, frame, max_megapixels)
    with opened_image(path) as image:
        image.seek(frame)
        check_size(path, *image.size, max_megapixels)
        picture = flattened(image)
        if "dpi" in image.info:
            picture.info["dpi"] = image.info["dpi"]
        return picture


def flattened(image: Image.Image) -> Image.Image:
    """Upright, on white, and in one of the modes 1, L, RGB and CMYK."""
    image = ImageOps.exif_transpose(image)
    if image.mode in ("1", "L", "RGB", "CMYK") and not image.has_transparency_data:
        return image
    if Image.getmodebase(image.mode) == "L" and image.mode not in ("P", "PA"):
        return Image.fromarray(to_grey(image))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper
