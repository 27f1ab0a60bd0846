"""What the commands that write a copy of each file share: options, failures and the exit code."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reglet.errors import ExitCode
from reglet.text.wording import counted, printable

if TYPE_CHECKING:
    from reglet.formats.copies import FileResult

OutputOption = Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace earlier output that differs.")]


def finish(results: Sequence[FileResult], summary: str) -> None:
    """Name what was skipped and what failed, then sum up and exit."""
    for result in results:
        if result.skipped:
            typer.echo(printable(f"{result.file}: skipped, as {result.skipped}."), err=True)
    for message in dict.fromkeys(str(result.error) for result in results if result.error):
        typer.echo(f"reglet: {printable(message)}", err=True)
    failed = sum(result.error is not None for result in results)
    done = sum(not (result.error or result.skipped) for result in results)
    if not done:
        raise typer.Exit(ExitCode.COULD_NOT_RUN)
    typer.echo(summary + (f" {counted(failed, 'file')} failed." if failed else ""), err=True)
    if failed:
        raise typer.Exit(ExitCode.SOME_FAILED)
