"""Editing the text of ALTO."""

from collections.abc import Callable
from copy import deepcopy
from itertools import pairwise
from math import isfinite

from lxml import etree

from reglet.editing.markup import MarkupDocument, children, remove
from reglet.editing.words import Bounds, NewWord, bounds_of, origins, regroup
from reglet.formats.builder import Element, clean, local_name
from reglet.formats.markup import Ids
from reglet.formats.source import Source
from reglet.page import Line
from reglet.text.hyphens import HYPHENS, join_halves

_POSITION = ("HPOS", "VPOS", "WIDTH", "HEIGHT")


class AltoDocument(MarkupDocument):
    FORMAT = "alto"
    ID = "ID"
    HOLDERS = ("TextLine",)

    def __init__(self, source: Source, content: bytes) -> None:
        super().__init__(source, content)
        # What the lines that were rewritten began and ended with.
        self._first_words: dict[str, str] = {}
        self._last_words: dict[str, str] = {}
        self._ids = Ids()
        for element in self.root.iterfind(".//*[@ID]"):
            self._ids.claim(element.get("ID", ""))

    def is_human(self, line: Line) -> bool:
        # CS, the correction status, says that a person has checked the text.
        element = self.elements[line.id]
        holders = [element, *element.iterancestors(), *children(element, "String")]
        return any(holder.get("CS") in ("true", "1") for holder in holders)

    def write(self, line: Line, text: str, *, human: bool, keep_former: bool) -> None:
        element = self.elements[line.id]
        strings = [string for string in children(element, "String") if _content(string)]
        if not strings:
            return
        words = list(map(_content, strings))
        self._first_words.setdefault(line.id, words[0])
        self._last_words.setdefault(line.id, words[-1])
        if not text:
            # A line must keep one String.
            remove(*(part for part in children(element, "String", "SP", "HYP") if part is not strings[0]))
            self._reshape(strings[0], _bounds(element))
            self._put(strings[0], "", "")
            _make_whole(strings[0])
            return
        for hyphen in children(element, "HYP"):
            if text[-1] not in HYPHENS or len(text) == 1:
                remove(hyphen)
                _make_whole(strings[-1])
            elif words[-1][-1] not in HYPHENS:
                if text[-1] != line.text[-1]:
                    hyphen.set("CONTENT", text[-1])
                text = text[:-1].rstrip()
        self._reword(strings, regroup(words, " ".join(words), text), keep_former)
        if human and element.get("CS") is None and "/ns-v" in self.ns:
            element.set("CS", "true")

    def respell(self, convert: Callable[[str], str]) -> None:
        for element in self.root.iter("{*}String", "{*}HYP", "{*}Glyph", "{*}Variant", "{*}ALTERNATIVE"):
            if local_name(element) == "ALTERNATIVE" and element.text:
                element.text = convert(element.text)
            if whole := element.get("SUBS_CONTENT"):
                element.set("SUBS_CONTENT", convert(whole))
            old = element.get("CONTENT", "")
            new = convert(old)
            # The schema gives a Glyph exactly one character and a Variant three at most.
            room = {"Glyph": (1,), "Variant": (1, 2, 3)}.get(local_name(element), (len(new),))
            if new == old or len(new) not in room:
                continue
            element.set("CONTENT", new)
            stated = element.get("CC", "")
            if len(digits := stated.replace(" ", "")) == len(old):
                gap = " " if " " in stated.strip() else ""
                element.set("CC", gap.join(digits[origin] for origin in origins(old, new)))

    def settle(self) -> None:
        """Restate the whole of each broken word of which a half has changed."""
        for line, following in pairwise(self._broken_lines()):
            head = children(self.elements[line.id], "String")[-1]
            tail = children(self.elements[following.id], "String")[0]
            if (head.get("SUBS_TYPE"), tail.get("SUBS_TYPE")) != ("HypPart1", "HypPart2"):
                continue
            halves = _content(head), _content(tail)
            former = self._last_words.get(line.id, halves[0]), self._first_words.get(following.id, halves[1])
            if halves != former and all(halves):
                self.remember(line)
                self.remember(following)
                first = halves[0] if halves[0][-1] in HYPHENS else f"{halves[0]}-"
                for string in (head, tail):
                    string.set("SUBS_CONTENT", join_halves(first, halves[1]))
        self._first_words.clear()
        self._last_words.clear()

    def _broken_lines(self) -> list[Line]:
        if not self._first_words:
            return []
        return [
            line
            for line in self.lines
            if any(string.get("SUBS_TYPE") for string in children(self.elements[line.id], "String"))
        ]

    def _reword(self, strings: list[Element], new_words: list[NewWord], keep_former: bool) -> None:
        words, bounds = list(map(_content, strings)), list(map(_bounds, strings))
        placed: list[Element] = []
        for word in new_words:
            element = strings[word.parts[0].word]
            if not word.same_box:
                source, element = element, deepcopy(element)
                source.addprevious(element)
                if word.parts[0].start:
                    element.addprevious(etree.Element(f"{self.ns}SP"))
                    if element.get("ID"):
                        element.set("ID", self._ids.claim(element.get("ID", "")))
                remove(*children(element, "ALTERNATIVE"))
                self._reshape(element, bounds_of(word, words, bounds))
            if word.text != word.former or not word.same_box:
                self._put(element, word.text, word.former if keep_former else "")
            placed.append(element)
        _keep_halves_at_the_ends(strings, placed)
        remove(*set(strings).difference(placed))
        if placed != strings:
            _drop_stray_spaces(placed)

    def _put(self, string: Element, text: str, former: str) -> None:
        string.set("CONTENT", text)
        string.attrib.pop("CC", "")
        remove(*children(string, "Glyph", *(() if text else ("ALTERNATIVE",))))
        if former and former != text:
            etree.SubElement(string, f"{self.ns}ALTERNATIVE", PURPOSE="recognised").text = former

    def _reshape(self, string: Element, bounds: Bounds | None) -> None:
        if bounds:
            left, top, right, bottom = map(round, bounds)
            for name, value in zip(_POSITION, (left, top, right - left, bottom - top), strict=True):
                string.set(name, str(value))
            remove(*children(string, "Shape"))


def _content(string: Element) -> str:
    glyphs = (glyph.get("CONTENT", "") for glyph in children(string, "Glyph"))
    return clean(string.get("CONTENT") or "".join(glyphs))


def _make_whole(string: Element) -> None:
    if string.get("SUBS_TYPE", "").startswith("HypPart"):
        for name in ("SUBS_TYPE", "SUBS_CONTENT"):
            string.attrib.pop(name, "")


def _keep_halves_at_the_ends(old: list[Element], new: list[Element]) -> None:
    """After words were split, joined or dropped, a broken word's halves are still the first and the last."""
    marks = [(old[end].get("SUBS_TYPE"), old[end].get("SUBS_CONTENT")) for end in (0, -1)]
    for string in set(new).difference(old):
        _make_whole(string)
    for end, half, (kind, whole) in zip((0, -1), ("HypPart2", "HypPart1"), marks, strict=True):
        if kind == half and new[end] is not old[end]:
            new[end].set("SUBS_TYPE", half)
            new[end].set("SUBS_CONTENT", whole or "")


def _drop_stray_spaces(strings: list[Element]) -> None:
    """Of the spaces that dropped words leave behind, the last before each word is the one that fits."""
    for string in strings:
        spaces: list[Element] = []
        for sibling in string.itersiblings("{*}SP", "{*}String", preceding=True):
            if local_name(sibling) == "String":
                del spaces[:1]
                break
            spaces.append(sibling)
        remove(*spaces)
    remove(*strings[-1].itersiblings("{*}SP"))


def _bounds(element: Element) -> Bounds | None:
    try:
        left, top, width, height = (float(element.get(name, "")) for name in _POSITION)
    except ValueError:
        return None
    return (left, top, left + width, top + height) if isfinite(left + top + width + height) else None
