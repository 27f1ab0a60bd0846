"""`reglet correct` and `reglet train-corrector`."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.outcomes import OutputOption, OverwriteOption, finish
from reglet.cli.progress import progress_bar
from reglet.errors import UsageError
from reglet.text.wording import counted, some_of

_SPARED = {
    "not helpful": "the corrector did not help on its development lines",
    "unlike": "the text is unlike what the corrector learnt from (--force corrects it)",
    "clean": "the text has few of the errors that the corrector knows (--force corrects it)",
}


class Method(StrEnum):
    LINES = "lines"
    WORDS = "words"


def correct(
    inputs: Annotated[
        list[Path], typer.Argument(help="Text, PAGE or ALTO files, or folders of them.", show_default=False)
    ],
    output: OutputOption,
    corrector: Annotated[
        Path | None, typer.Option("--corrector", "--model", "-c", help="A file made by train-corrector.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also correct text that looks unlike or clean.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take earlier corrections out again.")] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Correct any engine's text, in a copy that can be changed back."""
    from reglet.correction import files

    if undo == bool(corrector):
        raise UsageError(
            "give either --corrector or --undo", advice="reglet train-corrector makes a corrector."
        )
    with progress_bar("Undoing" if undo else "Correcting") as progress:
        if corrector:
            results = files.correct(
                inputs, output, corrector, force=force, overwrite=overwrite, progress=progress
            )
        else:
            results = files.undo(inputs, output, overwrite=overwrite, progress=progress)
    done = [result for result in results if result.written]
    for verdict, reason in _SPARED.items():
        if names := [result.file.name for result in done if result.verdict == verdict]:
            typer.echo(f"Not corrected, as {reason}: {some_of(names, 5)}.", err=True)
    for result in done:
        if result.human_lines:
            typer.echo(
                f"{result.file}: left as a person wrote them: {some_of(result.human_lines, 5)}.", err=True
            )
    changed, lines = sum(result.changed_lines for result in done), sum(result.lines for result in done)
    action = "Restored" if undo else "Changed"
    finish(
        results,
        f"{action} {changed:,} of {counted(lines, 'line')}; {counted(len(done), 'file')} in {output}.",
    )


def train_corrector(
    truth: Annotated[
        Path, typer.Argument(metavar="GT", help="Ground truth: a file or a folder.", show_default=False)
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The corrector file to write.")],
    ocr: Annotated[
        Path | None,
        typer.Argument(
            metavar="OCR",
            help="The engine's text of the same pages. Without it, only a language model is learnt.",
            show_default=False,
        ),
    ] = None,
    development: Annotated[
        tuple[Path, Path] | None,
        typer.Option(
            "--dev", metavar="GT OCR", help="Other pages to tune on. Default: some of the training lines."
        ),
    ] = None,
    lexicon: Annotated[
        list[Path] | None, typer.Option(help="A word list, or a Hunspell .dic file. May be repeated.")
    ] = None,
    text: Annotated[
        list[Path] | None, typer.Option(help="More correct text in the same spelling. May be repeated.")
    ] = None,
    method: Annotated[
        Method, typer.Option(help="Whole lines, or word by word as in Drobac 2017.")
    ] = Method.LINES,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing file.")] = False,
) -> None:
    """Learn an engine's mistakes from its text and the ground truth."""
    from reglet.correction.examples import train_corrector_file

    with progress_bar("Training") as progress:
        training = train_corrector_file(
            truth,
            ocr,
            output,
            development=development,
            method="words" if method is Method.WORDS else "lines",
            lexicons=lexicon or (),
            texts=text or (),
            overwrite=overwrite,
            progress=progress,
        )
    if unpaired := sum(examples.unpaired_files for examples in training.examples):
        typer.echo(f"Left out for want of the engine's text: {counted(unpaired, 'file')}.", err=True)
    if unplaced := sum(examples.unplaced_lines for examples in training.examples):
        typer.echo(f"Left out as not found in the ground truth: {counted(unplaced, 'line')}.", err=True)
    corrector, trial = training.corrector, training.corrector.trial
    if as_json:
        figures = {"training_lines": corrector.training_lines, "helps": trial.helps}
        typer.echo(
            json.dumps(figures | {"trial": asdict(trial), "settings": asdict(corrector.settings)}, indent=2)
        )
        return
    typer.echo(f"Learnt from {counted(corrector.training_lines, 'line')} and wrote {output}.")
    if ocr is None:
        typer.echo("It holds a language model for reglet ocr, and no rules for reglet correct.")
        return
    typer.echo(f"On {counted(trial.lines, 'held-out line')}, on which it was also tuned:")
    for title, before, after in (
        ("Character error rate", trial.errors_before, trial.errors_after),
        ("  with letter forms folded", trial.misreadings_before, trial.misreadings_after),
    ):
        typer.echo(f"  {title:27}{before / trial.characters:7.2%} -> {after / trial.characters:.2%}")
    typer.echo(f"  {'Lines better, worse':27}{trial.lines_better:,}, {trial.lines_worse:,}")
    typer.echo(f"  {'Correction rate of words':27}{trial.correction_rate:7.1%}")
    if not trial.helps:
        typer.echo("That is no clear gain, so reglet correct will not apply it. More lines may help.")
