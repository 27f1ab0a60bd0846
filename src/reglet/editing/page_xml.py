"""Editing the text of PAGE XML."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable
from copy import deepcopy

from lxml import etree

from reglet.editing.markup import MarkupDocument, children, remove
from reglet.editing.words import Bounds, NewWord, bounds_of, origins, regroup
from reglet.formats.builder import Element, clean, local_name
from reglet.formats.markup import Ids
from reglet.formats.source import Source
from reglet.page import Box, Line, Region
from reglet.text.graphemes import graphemes

_CONFIDENCES = re.compile(r"\s*confidences \{characters:([^;}]*);?\}(?: alternatives \{[^}]*\})?")
# Transkribus marks styles and names by their place in a line's text.
_SPAN = re.compile(r"offset:(\d{1,9});(\s*)length:(\d{1,9})")
_ONE_TEXT_ONLY = re.compile(r"/20(?:09|10|13)-")


class PageDocument(MarkupDocument):
    FORMAT = "page"
    ID = "id"
    HOLDERS = ("TextLine", "TextRegion", "TableCell")

    def __init__(self, source: Source, content: bytes) -> None:
        super().__init__(source, content)
        self._has_alternatives = not _ONE_TEXT_ONLY.search(self.ns)
        self._regions = {
            line.id: region for page in self.pages for region in page.regions for line in region.lines
        }
        self._unsettled: dict[str, tuple[Region, list[str]]] = {}
        self._ids = Ids()
        for element in self.root.iterfind(".//*[@id]"):
            self._ids.claim(element.get("id", ""))

    def write(self, line: Line, text: str, *, human: bool, keep_former: bool) -> None:
        self._unsettle(line)
        element = self.elements.get(line.id)
        words = [] if element is None else [word for word in children(element, "Word") if _text(word)]
        if element is None or not (words or _text(element)):
            return  # Only the region holds this line's text.
        if not text:
            remove(*children(element, "Word", "TextEquiv"))
            return
        if words:
            self._reword(words, line.text, text, human, keep_former)
        if _text(element):
            self._put(element, text, human, keep_former)

    def put_back(self, line: Line, original: Element, text: str) -> None:
        self._unsettle(line)
        super().put_back(line, original, text)

    def respell(self, convert: Callable[[str], str]) -> None:
        for holder in dict.fromkeys(equiv.getparent() for equiv in self.root.iter("{*}TextEquiv")):
            assert holder is not None
            former = _text(holder)
            for equiv in children(holder, "TextEquiv"):
                for form in children(equiv, "Unicode", "PlainText"):
                    if form.text:
                        form.text = "\n".join(map(convert, form.text.split("\n")))
            _follow_text(holder, former, _text(holder))

    def settle(self) -> None:
        for region, former in self._unsettled.values():
            holder = self.elements.get(region.id)
            if holder is not None and (texts := _transcriptions(holder)):
                stated = _restated(_string(texts[0]), former, [line.text for line in region.lines])
                if not stated.strip():
                    remove(*texts)
                elif stated != _string(texts[0]):
                    _set_string(texts[0], stated)
        self._unsettled.clear()

    def _unsettle(self, line: Line) -> None:
        region = self._regions[line.id]
        if region.id not in self._unsettled:
            self._unsettled[region.id] = region, [each.text for each in region.lines]

    def _reword(self, elements: list[Element], old: str, new: str, human: bool, keep_former: bool) -> None:
        texts = [clean(_text(element)) for element in elements]
        bounds = list(map(_bounds, elements))
        seen = set()
        for word in regroup(texts, old, new):
            source = elements[word.parts[0].word]
            if word.same_box:
                element = source
                seen.add(source)
            else:
                element = self._reshaped(source, word, bounds_of(word, texts, bounds))
            if word.text != word.former or not word.same_box:
                remove(*children(element, "Glyph"))
                _set_custom(element, _CONFIDENCES.sub("", element.get("custom", "")))
            if word.text != word.former:
                self._put(element, word.text, human, keep_former)
        remove(*(element for element in elements if element not in seen))

    def _reshaped(self, source: Element, word: NewWord, bounds: Bounds | None) -> Element:
        element = deepcopy(source)
        source.addprevious(element)
        if word.parts[0].start:
            element.set("id", self._ids.claim(source.get("id", "word")))
        main = _transcriptions(element)[0]
        remove(*(equiv for equiv in children(element, "TextEquiv") if equiv is not main))
        _set_string(main, word.former or word.text)
        for coords in children(element, "Coords") if bounds else ():
            corners = Box(*map(round, bounds or ())).corners
            if coords.get("points") is None:
                coords[:] = [etree.Element(f"{self.ns}Point", x=str(x), y=str(y)) for x, y in corners]
            else:
                coords.set("points", " ".join(f"{x},{y}" for x, y in corners))
        return element

    def _put(self, holder: Element, text: str, human: bool, keep_former: bool) -> None:
        texts = _transcriptions(holder)
        _follow_text(holder, _string(texts[0]), text)
        if not (keep_former and self._has_alternatives):
            _set_string(texts[0], text)
            return
        equiv = etree.Element(f"{self.ns}TextEquiv", comments="transcription" if human else "post-correction")
        etree.SubElement(equiv, f"{self.ns}Unicode").text = text
        children(holder, "TextEquiv")[0].addprevious(equiv)
        remove(*(other for other in children(holder, "TextEquiv") if not _string(other).strip()))
        for index, each in enumerate([equiv, *texts], 0 if human else 1):
            each.set("index", str(index))


def _transcriptions(holder: Element) -> list[Element]:
    """The `TextEquiv`s that hold text, the main one first."""

    def rank(equiv: Element) -> float:
        index = equiv.get("index", "").strip()
        return int(index) if index.isdecimal() else float("inf")

    return sorted((equiv for equiv in children(holder, "TextEquiv") if _string(equiv).strip()), key=rank)


def _string(equiv: Element) -> str:
    forms = (str(form.xpath("string()")) for form in reversed(children(equiv, "PlainText", "Unicode")))
    return next((text for text in forms if text.strip()), "")


def _text(holder: Element) -> str:
    return next(map(_string, _transcriptions(holder)), "")


def _set_string(equiv: Element, text: str) -> None:
    for form in children(equiv, "PlainText", "Unicode"):
        if form.text or local_name(form) == "Unicode":
            form.text, form[:] = text, []


def _set_custom(holder: Element, value: str) -> None:
    if value:
        holder.set("custom", value)
    else:
        holder.attrib.pop("custom", "")


def _follow_text(holder: Element, old: str, new: str) -> None:
    """Keep the remarks that count characters in step with the text."""
    custom = holder.get("custom")
    if not custom or old == new:
        return

    def moved_span(span: re.Match[str]) -> str:
        start, end = int(span[1]), int(span[1]) + int(span[3])
        start, end = (bisect_left(origins(old, new), edge) for edge in (start, end))
        return f"offset:{start};{span[2]}length:{end - start}"

    def moved_figures(found: re.Match[str]) -> str:
        figures, former = found[1].split(), graphemes(old)
        if len(figures) != len(former):
            return found[0]
        moved = [figures[origin] for origin in origins(former, graphemes(new))]
        return found[0].replace(found[1], " ".join(moved))

    _set_custom(holder, _CONFIDENCES.sub(moved_figures, _SPAN.sub(moved_span, custom)))


def _restated(stated: str, former: list[str], current: list[str]) -> str:
    """A region's text after its lines changed. What does not repeat a line stays."""
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for before, after in zip(former, current, strict=True):
        if before:
            waiting[before].append(after)
    rows = []
    for row in stated.split("\n"):
        before = clean(row)
        after = waiting[before].popleft() if waiting.get(before) else before
        if after == before:
            rows.append(row)
        elif after:
            rows.append(row.replace(row.strip(), after))
    if any(waiting.values()) and "".join(stated.split()) == "".join("".join(former).split()):
        return ("\n" if "\n" in stated.strip() else " ").join(filter(None, current))
    return "\n".join(rows)


def _bounds(word: Element) -> Bounds | None:
    for coords in children(word, "Coords"):
        points = coords.get("points") or " ".join(f"{point.get('x')},{point.get('y')}" for point in coords)
        numbers = list(map(float, re.findall(r"-?\d+(?:\.\d+)?", points)))
        if len(numbers) > 3:
            return min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])
    return None
