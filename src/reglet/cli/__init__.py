"""The command line: thin shells over the Python API."""

import sys

import typer

from reglet.cli.convert import convert
from reglet.cli.correct import correct, train_corrector
from reglet.cli.evaluate import evaluate
from reglet.cli.ground_truth import align, export_lines, regularise
from reglet.cli.models import models
from reglet.cli.ocr import ocr
from reglet.cli.suggest import suggest
from reglet.cli.train import train
from reglet.cli.typography import evaluate_typography
from reglet.cli.validate import validate
from reglet.errors import RegletError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(ocr)
app.command()(train)
app.command()(suggest)
app.command()(correct)
app.command()(train_corrector)
app.command()(align)
app.command()(export_lines)
app.command()(regularise)
app.command("eval")(evaluate)
app.command("eval-typography")(evaluate_typography)
app.command()(convert)
app.command()(validate)
app.command()(models)


@app.callback()
def _overview() -> None:
    """OCR for historical print."""


def main() -> None:
    try:
        app()
    except RegletError as error:
        typer.echo(f"reglet: {error}", err=True)
        sys.exit(error.exit_code)
