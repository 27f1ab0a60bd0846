"""Fetching the scans of a IIIF manifest into a project."""

import hashlib
import io

from PIL import Image, UnidentifiedImageError

from reglet.errors import InputError, UsageError
from reglet.intake import is_address
from reglet.intake.fetching import Fetcher
from reglet.intake.iiif import fetch_picture, read_manifest
from reglet.project.folder import SOURCES, Project
from reglet.project.importing_scans import MOST_PAGES
from reglet.project.names import file_name
from reglet.project.progress import Progress
from reglet.project.uploads import Upload

_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "TIFF": ".tif", "JPEG2000": ".jp2", "WEBP": ".webp"}


def download(project: Project, address: str, progress: Progress, *, public_only: bool = False) -> None:
    """Scans that an earlier call has fetched are not fetched again."""
    if not is_address(address):
        raise UsageError("is no http or https address", address, "Give that of a IIIF manifest.")
    fetcher = Fetcher(public_only=public_only)
    progress.advance("Fetching the manifest", 0, 0)
    title, canvases = read_manifest(address, fetcher)
    if len(canvases) > MOST_PAGES:
        raise InputError(f"lists over {MOST_PAGES:,} pages", address)
    # The volumes of a work often share their title.
    folder = f"{file_name(title)[:30].strip()} {hashlib.sha256(address.encode()).hexdigest()[:4]}"
    present = {name.partition(".")[0] for name in project.listing(f"{SOURCES}/{folder}")}
    for done, (number, addresses) in enumerate(canvases):
        progress.advance("Downloading", done, len(canvases))
        if f"{number:04}" in present:
            continue
        try:
            if not addresses:
                raise InputError("is pieced together from several pictures")
            content = fetch_picture(addresses, fetcher)
            with Upload(project, f"{folder}/{number:04}{_suffix(content)}", len(content)) as upload:
                upload.write(content)
                upload.finish()
        except InputError as error:
            progress.finish(f"canvas {number}", f"Canvas {number}: {error}")
    if title and not project.settings.title:
        project.change_settings(title=title)


def _suffix(content: bytes) -> str:
    try:
        with Image.open(io.BytesIO(content), formats=list(_SUFFIXES)) as image:
            return _SUFFIXES.get(image.format or "", ".jpg")
    except (UnidentifiedImageError, Image.DecompressionBombError) as error:
        raise InputError("its server sent no picture that can be used") from error
