"""HTML built as a tree, so that users' text can only ever be text."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from lxml import etree

from reglet.evaluation.output.wording import printable

Element: TypeAlias = etree._Element
Content: TypeAlias = Element | str
Rows: TypeAlias = Iterable[Sequence[Content]]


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
