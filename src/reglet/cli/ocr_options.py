"""The options of `reglet ocr`, by the panels of its help."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reglet.cli.outcomes import OutputOption
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.intake import REQUEST_INTERVAL

if TYPE_CHECKING:
    from reglet.batch.run import Intake, Output
    from reglet.settings import Settings

_reading = partial(typer.Option, rich_help_panel="Reading")
_engines = partial(typer.Option, rich_help_panel="Other engines")
collections = partial(typer.Option, rich_help_panel="Collections")


def output_options(
    output: OutputOption,
    formats: Annotated[
        str, typer.Option("--format", "-f", help="Any of txt, page, alto, hocr, tei and pdf, with commas.")
    ] = "txt,page",
    book: Annotated[
        str, typer.Option(help="Also write each book whole, in any of txt, prose, pdf, epub, tei and mets.")
    ] = "",
    overlay: Annotated[bool, typer.Option("--overlay", help="Also draw regions, lines and order.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace edited files and other scans' results.")
    ] = False,
    resume: Annotated[bool, collections(help="Pass over pages that an earlier run finished.")] = True,
    report: Annotated[
        Path | None,
        collections(help="Where to write the run's report (JSON). Default: hidden in the output."),
    ] = None,
) -> "Output":
    from reglet.batch.output import Output

    return Output(output, formats, overlay, overwrite, book, resume, report)


def reading_options(
    lines: Annotated[bool, _reading("--lines", help="Each image is one line.")] = False,
    modern: Annotated[
        bool, _reading("--modern", help="Write modern letter forms and rejoin hyphenated words.")
    ] = False,
    quality: Annotated[
        str, _reading(help="fast, or best: a language model settles doubtful letters, which is slower.")
    ] = "fast",
    single_region: Annotated[
        bool, _reading("--single-region", help="Take each page as one block of text.")
    ] = False,
    split: Annotated[bool, _reading(help="Read the two pages of an opening one after the other.")] = True,
    upscale: Annotated[
        str, _reading(help="How to enlarge small type: auto, none, bilinear, potrace, net or FILE.onnx.")
    ] = "auto",
    language: Annotated[
        list[str] | None, _reading("--language", "-l", help="Those that may occur, as de,la. Default: any.")
    ] = None,
    model: Annotated[
        list[Path] | None, _reading(help="A recognition model of your own. Several vote.")
    ] = None,
    layout_model: Annotated[Path | None, _reading(help="A layout model of your own.")] = None,
    typography: Annotated[Path | None, _reading(help="A model that labels words' styles.")] = None,
    corrector: Annotated[Path | None, _reading(help="Settle doubtful letters by its language model.")] = None,
    alternatives: Annotated[
        bool, _reading("--alternatives", help="Record in PAGE what else each doubtful letter might be.")
    ] = False,
    max_megapixels: Annotated[float, _reading(min=0, help="Refuse larger images.")] = MAX_MEGAPIXELS,
    engine: Annotated[
        list[str] | None,
        _engines(
            help="reglet, tesseract, tesseract:TRAINEDDATA or vision (sends pages to Google). Several vote."
        ),
    ] = None,
    multi_column_engine: Annotated[
        list[str] | None, _engines(help="Read pages of several columns with this engine instead.")
    ] = None,
    column_test: Annotated[str, _engines(help="How such pages are told: rays or clusters.")] = "rays",
    two_pass: Annotated[
        str | None, _engines(help="Read again with only the languages found, by paragraph or word.")
    ] = None,
    language_threshold: Annotated[
        float, _engines(help="The share of a page that a language must exceed to be kept.")
    ] = 0.0,
    tessdata: Annotated[Path | None, _engines(help="Tesseract's folder of traineddata.")] = None,
    vision_endpoint: Annotated[str | None, _engines(help="Such as eu-vision.googleapis.com.")] = None,
) -> "Settings":
    given = {name: value for name, value in locals().items() if value is not None}
    from reglet.batch.options import with_options
    from reglet.settings import Settings

    return with_options(Settings(), given)


def intake_options(
    layout: Annotated[
        Path | None, _reading(help="Read the regions and lines of this PAGE or ALTO file, or folder of them.")
    ] = None,
    titles: Annotated[Path | None, collections(help="A CSV table of settings by title.")] = None,
    image_group: Annotated[str | None, collections(help="The file group (USE) of a METS to read.")] = None,
    request_interval: Annotated[
        float, collections(min=0, help="Seconds between requests to one server.")
    ] = REQUEST_INTERVAL,
) -> "Intake":
    from reglet.batch.inputs import Intake

    return Intake(titles, layout, image_group, request_interval)
