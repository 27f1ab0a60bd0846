"""`reglet export`."""

from pathlib import Path
from typing import Annotated

import typer

from reglet.cli.outcomes import OutputOption, OverwriteOption, finish
from reglet.cli.progress import progress_bar
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.text.wording import counted, printable

_METS, _ABOUT = "With a METS", "About the book"


def export(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="METS files, or PAGE, ALTO or hOCR files. Each folder of pages is one book.",
            show_default=False,
        ),
    ],
    output: OutputOption,
    formats: Annotated[
        str, typer.Option("--format", "-f", help="Any of pdf, epub, tei, txt, prose and mets, with commas.")
    ] = "pdf",
    images: Annotated[
        Path | None, typer.Option(help="The scans' folder, PDF or TIFF, if they are not beside the text.")
    ] = None,
    modern: Annotated[
        bool, typer.Option("--modern", help="Write modern letter forms, such as s for ſ.")
    ] = False,
    overwrite: OverwriteOption = False,
    max_megapixels: Annotated[float, typer.Option(help="Refuse larger scans.")] = MAX_MEGAPIXELS,
    title: Annotated[
        str, typer.Option(help="Default: the METS's, or the name.", rich_help_panel=_ABOUT)
    ] = "",
    author: Annotated[str, typer.Option(help="Default: the METS's.", rich_help_panel=_ABOUT)] = "",
    date: Annotated[str, typer.Option(help="Of the print, such as 1784-12.", rich_help_panel=_ABOUT)] = "",
    language: Annotated[str, typer.Option(help="The main one, such as de.", rich_help_panel=_ABOUT)] = "",
    texts: Annotated[
        Path | None, typer.Option(help="A folder with a new reading of its pages.", rich_help_panel=_METS)
    ] = None,
    text_group: Annotated[
        str | None,
        typer.Option(help="The file group of the text. Default: the newest OCR.", rich_help_panel=_METS),
    ] = None,
    image_group: Annotated[
        str | None,
        typer.Option(help="The file group of the scans. Default: the masters.", rich_help_panel=_METS),
    ] = None,
) -> None:
    """Make whole books of recognised pages: searchable PDF/A, EPUB, TEI, text or METS."""
    from reglet.export.exporting import export_books
    from reglet.export.options import ExportOptions
    from reglet.formats.mets import Description

    description = Description(title.strip(), author.strip(), date.strip(), language.strip())
    options = ExportOptions(
        images, texts, text_group, image_group, description, modern, overwrite, max_megapixels
    )
    with progress_bar("Exporting") as progress:
        results = export_books(inputs, output, formats.lower().replace(",", " ").split(), options, progress)
    for result in results:
        for path in result.written:
            typer.echo(path)
    for remark in dict.fromkeys(f"{result.file}: {n.message}" for result in results for n in result.notices):
        typer.echo(printable(remark), err=True)
    pages = {result.file: result.pages for result in results if result.written}
    finish(results, f"Exported {counted(len(pages), 'book')} of {counted(sum(pages.values()), 'page')}.")
