"""`reglet.ocr`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from reglet.batch.destination import DEFAULT_FORMATS, Output
from reglet.batch.run import run
from reglet.errors import ExitCode, RegletError, UsageError
from reglet.files import Inputs, as_paths
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.page import Page
from reglet.settings import Settings


class PagesFailedError(RegletError):
    """Some pages could not be read. The others were, and are in `pages`."""

    exit_code = ExitCode.SOME_FAILED
    pages: list[Page]
    errors: list[RegletError]


def ocr(
    inputs: Inputs,
    output: str | PathLike[str] | None = None,
    *,
    formats: Sequence[str] = DEFAULT_FORMATS,
    lines: bool = False,
    modern: bool = False,
    model: Inputs = (),
    layout_model: str | PathLike[str] | None = None,
    typography: str | PathLike[str] | None = None,
    corrector: str | PathLike[str] | None = None,
    overlay: bool = False,
    overwrite: bool = False,
    jobs: int | None = None,
    max_megapixels: float = MAX_MEGAPIXELS,
) -> list[Page]:
    """Read scans (files or folders) and return their pages in order. With `output`, write them there too.

    If pages fail, the rest are still read and written, and then `PagesFailedError` is raised.
    """
    if overlay and output is None:
        raise UsageError("overlays are files", advice="Give an output folder.")
    layout, styles, language = (
        Path(path) if path else None for path in (layout_model, typography, corrector)
    )
    settings = Settings(lines, modern, tuple(as_paths(model)), layout, styles, language, max_megapixels)
    formats = formats.split(",") if isinstance(formats, str) else formats
    target = None if output is None else Output(Path(output), formats, overlay, overwrite)
    outcomes = sorted(run(inputs, target, settings, jobs=jobs), key=lambda outcome: outcome.index)
    pages = [outcome.page for outcome in outcomes if outcome.page]
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        failure = PagesFailedError(f"{len(errors)} of {len(outcomes)} pages failed. The first: {errors[0]}")
        failure.pages, failure.errors = pages, errors
        raise failure
    return pages
