"""`reglet ocr`."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from reglet.cli.ocr_options import collections, intake_options, output_options, reading_options
from reglet.cli.option_groups import with_groups
from reglet.cli.progress import progress_bar
from reglet.errors import ExitCode
from reglet.text.wording import counted, printable

if TYPE_CHECKING:
    from reglet.batch.run import Intake, Output, Totals
    from reglet.settings import Settings

# Over fewer pages, the rate is that of starting up.
_PAGES_FOR_A_RATE = 20


@with_groups(output=output_options, settings=reading_options, intake=intake_options)
def ocr(
    inputs: Annotated[
        list[str],
        typer.Argument(
            help="JPEG, PNG, TIFF, JPEG 2000, WebP or PDF files, folders, METS files, or IIIF manifests "
            "(files or addresses).",
            show_default=False,
        ),
    ],
    output: "Output",
    settings: "Settings",
    intake: "Intake",
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use. Default: all.")
    ] = None,
    scheduler: Annotated[
        str | None, collections(metavar="ADDRESS", help="Read on this Dask scheduler's workers.")
    ] = None,
    page_timeout: Annotated[
        float | None, collections(min=0, help="Seconds after which a page fails. Default: 600. Never: 0.")
    ] = None,
) -> None:
    """Read scans of print. Run it again to go on where it stopped."""
    from reglet.batch.run import Totals, run
    from reglet.batch.workers import ONE_THREAD

    os.environ.update(ONE_THREAD)  # A single page is read in this process.
    if scheduler:  # Dask logs a traceback for each trouble that the run then names itself.
        import logging

        logging.getLogger("distributed.client").disabled = True
    totals = Totals(_tell)
    outcomes = run(
        inputs,
        output,
        settings,
        intake,
        jobs=jobs,
        scheduler=scheduler,
        page_timeout=page_timeout,
        return_pages=False,
        totals=totals,
    )
    with progress_bar("Reading") as progress, closing(outcomes):
        for done, outcome in enumerate(outcomes, 1):
            if outcome.error:
                _tell(outcome.error)
            progress(done, outcome.total)
    for error in totals.book_errors:
        _tell(error)
    print(
        printable(" ".join(_summary(totals, output, "line" if settings.lines else "page"))), file=sys.stderr
    )
    gc.freeze()  # Spares the search for garbage at exit, a tenth of the time for one page.
    if totals.failed or totals.book_errors:
        raise typer.Exit(ExitCode.SOME_FAILED)


def _tell(message: object) -> None:
    print(f"reglet: {printable(str(message))}", file=sys.stderr)


def _summary(totals: "Totals", output: "Output", unit: str) -> Iterator[str]:
    rate = f" ({totals.pages_per_hour:,.0f} an hour)" * (totals.read >= _PAGES_FOR_A_RATE)
    yield f"Read {totals.read:,} of {counted(totals.total, unit)} into {output.folder}"
    yield f"in {totals.seconds:.1f} s{rate}."
    if totals.skipped:
        yield f"Skipped as finished earlier: {totals.skipped:,}."
    if totals.books:
        yield f"Whole-book files: {totals.books:,}."
    if blank := totals.notices["blank"]:
        yield f"Without text: {blank:,}."
    if empty := totals.notices["unread-line"] + totals.notices["noise-line"]:
        yield f"Lines left empty as probably no text: {empty:,} (see --overlay)."
    if totals.word_accuracy is not None and totals.lowest:
        measure = "Estimated word accuracy" if totals.calibrated else "Mean confidence (uncalibrated)"
        lowest = f"; lowest: {totals.lowest[1]} ({totals.lowest[0]:.0%})" * (totals.total > 1)
        yield f"{measure}: {totals.word_accuracy:.0%}{lowest}."
    if totals.failed or totals.total >= _PAGES_FOR_A_RATE:
        yield f"Report: {totals.report}"
