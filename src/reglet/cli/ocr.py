"""`reglet ocr`."""

import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.progress import progress_bar
from reglet.errors import ExitCode
from reglet.imaging.limits import MAX_MEGAPIXELS


def ocr(
    inputs: Annotated[
        list[Path],
        typer.Argument(help="JPEG, PNG, TIFF, JPEG 2000, WebP or PDF files, or folders.", show_default=False),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")],
    formats: Annotated[
        str, typer.Option("--format", "-f", help="Any of txt, page, alto and hocr, with commas.")
    ] = "txt,page",
    lines: Annotated[bool, typer.Option("--lines", help="Each image is one line.")] = False,
    modern: Annotated[
        bool, typer.Option("--modern", help="Write modern letter forms and rejoin hyphenated words.")
    ] = False,
    overlay: Annotated[bool, typer.Option("--overlay", help="Also draw regions, lines and order.")] = False,
    model: Annotated[
        list[Path] | None, typer.Option(help="A recognition model of your own. Several vote.")
    ] = None,
    layout_model: Annotated[Path | None, typer.Option(help="A layout model of your own.")] = None,
    typography: Annotated[Path | None, typer.Option(help="A model that labels words' styles.")] = None,
    corrector: Annotated[
        Path | None, typer.Option(help="Settle doubtful letters by its language model.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use. Default: all.")
    ] = None,
    max_megapixels: Annotated[float, typer.Option(min=0, help="Refuse larger images.")] = MAX_MEGAPIXELS,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace edited files and other scans' results.")
    ] = False,
) -> None:
    """Read scans of print."""
    from reglet.batch.destination import Output
    from reglet.batch.run import run
    from reglet.batch.workers import ONE_THREAD
    from reglet.settings import Settings

    os.environ.update(ONE_THREAD)  # A single page is read in this process.
    started = time.monotonic()
    target = Output(output, formats.lower().replace(",", " ").split(), overlay, overwrite)
    settings = Settings(
        lines, modern, tuple(model or ()), layout_model, typography, corrector, max_megapixels
    )
    total, failed, notices = 0, 0, Counter[str]()
    with progress_bar("Reading") as progress:
        for total, outcome in enumerate(run(inputs, target, settings, jobs=jobs, return_pages=False), 1):
            if outcome.error:
                failed += 1
                print(f"reglet: {outcome.error}", file=sys.stderr)
            notices.update(notice.code for notice in outcome.notices)
            progress(total, outcome.total)
    unit = ("line" if lines else "page") + "s" * (total != 1)
    summary = f"Read {total - failed} of {total} {unit} into {output} in {time.monotonic() - started:.1f} s."
    if notices["blank"]:
        summary += f" Without text: {notices['blank']}."
    if empty := notices["unread-line"] + notices["noise-line"]:
        summary += f" Lines left empty as probably no text: {empty} (see --overlay)."
    print(summary, file=sys.stderr)
    if failed:
        raise typer.Exit(ExitCode.SOME_FAILED)
