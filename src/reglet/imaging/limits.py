"""How large a scan may be."""

from pathlib import Path

from reglet.errors import InputError

MAX_MEGAPIXELS = 400.0


def check_size(path: Path, width: int, height: int, max_megapixels: float) -> None:
    if width * height > max_megapixels * 1e6:
        raise InputError(
            f"{width} x {height} pixels is over the limit of {max_megapixels:g} megapixels",
            path,
            "Reduce the scan, or raise the limit with --max-megapixels.",
        )
