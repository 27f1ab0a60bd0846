"""HTML built as a tree, so that users' text can only ever be text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from reglet.text.wording import printable

Element: TypeAlias = etree._Element
Content: TypeAlias = Element | str
Rows: TypeAlias = Iterable[Sequence[Content]]

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def tag(name: str, /, *children: Content, **attributes: object) -> Element:
    """`name` may carry classes, as in "td.number". Underscores in attribute names become hyphens."""
    name, *classes = name.split(".")
    element = etree.Element(name, {key.replace("_", "-"): printable(v) for key, v in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    last = None
    for child in children:
        if not isinstance(child, str):
            element.append(last := child)
        elif last is None:
            element.text = (element.text or "") + printable(child)
        else:
            last.tail = (last.tail or "") + printable(child)
    return element


def table(header: Sequence[Content], rows: Rows) -> Element:
    """A table whose first column names the rows."""
    head = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in header)))
    body = (tag("tr", tag("th", name, scope="row"), *(tag("td", c) for c in cells)) for name, *cells in rows)
    return tag("div.scrolling", tag("table", head, tag("tbody", *body)))


def document(title: str, body: Element, *assets: Path) -> bytes:
    """One file that loads nothing: the reports' common style, and these styles and scripts, are inside it."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
    )
    for asset in (Path(__file__).with_name("report.css"), *assets):
        parent, name = (head, "style") if asset.suffix == ".css" else (body, "script")
        etree.SubElement(parent, name).text = asset.read_text("utf-8")
    root = tag("html", head, body, lang="en")
    return etree.tostring(root, method="html", encoding="utf-8", doctype="<!DOCTYPE html>")
