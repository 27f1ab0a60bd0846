"""Checking XML against schemas that the user supplies, without the network."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from lxml import etree

from reglet.errors import InputError, UsageError
from reglet.files import read_within_limit
from reglet.formats.builder import Element
from reglet.formats.source import xml_parser

_VIOLATIONS_SHOWN = 10


class _Neighbours(etree.Resolver):
    """Finds an imported schema beside the main one. ALTO and METS import xlink.xsd by its URL."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def resolve(self, url: str, _public_id: str, context: Any) -> Any:  # type: ignore[override]
        if "://" not in url or url.startswith("file:"):
            return None
        return self.resolve_filename(str(self.folder / PurePosixPath(url).name), context)  # type: ignore[attr-defined]


class Schemas:
    """Each file is checked against those of the schemas that are for its namespace."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._schemas = [_load(path) for path in paths]

    def violations(self, root: Element) -> list[str]:
        namespace = etree.QName(root).namespace
        matching = [schema for target, schema in self._schemas if target == namespace]
        if self._schemas and not matching:
            return [f"No given schema is for the file's namespace ({namespace or 'none'})."]
        messages = [
            f"Line {error.line}: {error.message.replace(f'{{{namespace}}}', '')}"
            for schema in matching
            if not schema.validate(root)
            for error in schema.error_log  # type: ignore[attr-defined]
        ]
        if len(messages) > _VIOLATIONS_SHOWN:
            messages[_VIOLATIONS_SHOWN:] = [f"And {len(messages) - _VIOLATIONS_SHOWN} more violations."]
        return messages


def _load(path: Path) -> tuple[str | None, etree.XMLSchema]:
    parser = xml_parser()
    parser.resolvers.add(_Neighbours(path.parent))
    try:
        root = etree.fromstring(read_within_limit(path), parser, base_url=path.absolute().as_uri())
        return root.get("targetNamespace"), etree.XMLSchema(root)
    except InputError as error:
        raise UsageError(error.cause, path, error.advice) from error
    except (etree.XMLSyntaxError, etree.XMLSchemaParseError) as error:
        advice = "Give an .xsd file, and put the schemas that it imports, such as xlink.xsd, beside it."
        raise UsageError(f"is no usable schema ({error})", path, advice) from error
