"""The command line: thin shells over the Python API."""

import sys

import typer

from reglet.cli.convert import convert
from reglet.cli.evaluate import evaluate
from reglet.cli.ocr import ocr
from reglet.cli.validate import validate
from reglet.errors import RegletError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(ocr)
app.command("eval")(evaluate)
app.command()(convert)
app.command()(validate)


@app.callback()
def _overview() -> None:
    """OCR for historical print."""


def main() -> None:
    try:
        app()
    except RegletError as error:
        typer.echo(f"reglet: {error}", err=True)
        sys.exit(error.exit_code)
