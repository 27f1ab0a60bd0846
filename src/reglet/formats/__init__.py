"""Reading and writing OCR files. Importing this package loads no parser."""

from reglet.formats.names import document_name, list_documents
from reglet.formats.output import OUTPUT_FORMATS, OutputFormat
from reglet.formats.reading import UnknownFormatError, read_page, read_pages
from reglet.formats.scaling import fit_to_size

__all__ = [
    "OUTPUT_FORMATS",
    "OutputFormat",
    "UnknownFormatError",
    "document_name",
    "fit_to_size",
    "list_documents",
    "read_page",
    "read_pages",
]
