"""`reglet suggest`."""

from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.progress import progress_bar
from reglet.errors import ExitCode


def suggest(
    scans: Annotated[list[Path], typer.Argument(help="The book's scans, or folders.", show_default=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder of your ground truth.")],
    count: Annotated[int, typer.Option(min=1, help="How many lines.")] = 30,
    model: Annotated[list[Path] | None, typer.Option(help="Your latest model. Several vote.")] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Cores to use. Default: all.")
    ] = None,
) -> None:
    """Propose the lines that are most worth correcting for training."""
    from reglet.training import suggesting

    with progress_bar("Reading") as progress:
        result = suggesting.suggest(
            scans, output, count=count, model=model or (), jobs=jobs, progress=progress
        )
    for suggestion in result.lines:
        typer.echo(suggestion.draft)
    for error in result.errors:
        typer.echo(f"reglet: {error}", err=True)
    advice = " Correct each NAME.txt against NAME.png, and save it as NAME.gt.txt." if result.lines else ""
    typer.echo(f"Proposed {len(result.lines)} lines.{advice}", err=True)
    if result.errors:
        raise typer.Exit(ExitCode.SOME_FAILED)
