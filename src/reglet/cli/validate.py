"""`reglet validate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reglet.errors import ExitCode
from reglet.text.wording import printable


def validate(
    inputs: Annotated[
        list[Path], typer.Argument(help="Ground-truth files, or folders of them.", show_default=False)
    ],
    schema: Annotated[
        list[Path] | None, typer.Option(help="An XML schema (.xsd) to check against. May be repeated.")
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="The folder of scans, if they are not beside the files.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check ground truth for what breaks evaluation and training."""
    from reglet.formats import validation

    results = validation.validate(inputs, schemas=schema or (), images=images)
    failed = sum(not result.passes(strict=strict) for result in results)
    if as_json:
        files = [{**asdict(result), "valid": result.passes(strict=strict)} for result in results]
        typer.echo(json.dumps({"valid": not failed, "files": files}, indent=2, default=str))
    else:
        for result in results:
            for problem in result.problems:
                place = f"{result.file}, page {problem.page}" if problem.page else result.file
                typer.echo(printable(f"{place}: {problem.severity} [{problem.code}] {problem.message}"))
        compared = sum(bool(result.scans) for result in results)
        typer.echo(
            f"{len(results) - failed} of {len(results)} files pass; {compared} were compared with a scan."
        )
    if failed:
        raise typer.Exit(ExitCode.SOME_FAILED)
