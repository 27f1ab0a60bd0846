"""The text of a TEI file. Paragraphs run on through page breaks, furniture and notes."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, groupby

from reglet.formats.markup import escape
from reglet.formats.mets import Division
from reglet.formats.passages import (
    MOST_INTERRUPTIONS,
    Passage,
    PassageFinder,
    hold_halves,
    printed_numbers,
    words_of,
)
from reglet.page import Line, Page, Region, TextStyle

_FURNITURE = {"page-number": "pageNum", "catch-word": "catch", "signature-mark": "sig"}
_PLACES = {"marginalia": "margin", "endnote": "end"}
_RENDITIONS = ("bold", "italic", "smallcaps", "letterspaced")


class TeiBody:
    def __init__(self, language: str | None) -> None:
        #: That of the whole text: the given one, or else that of the first page with text.
        self.language = language
        self.languages: dict[str, None] = dict.fromkeys([language] if language else [])
        self._finder = PassageFinder()
        self._out: list[str] = []
        #: What has come since the open paragraph's last line. It goes inside if the paragraph goes on.
        self._between: list[str] = []
        self._last_line: Line | None = None
        self._paragraph_language: str | None = None
        self._has_text = self._has_content = False
        self._divisions = 0
        self._article: Division | None = None
        self._earlier_parts: dict[int, str] = {}
        self._zones: Mapping[str, str] = {}
        self._numbers: Mapping[str, str] = {}
        self._page = Page("", 0, 0)

    def page(
        self,
        page: Page,
        surface: str,
        label: str,
        zones: Mapping[str, str],
        articles: Mapping[str, Division | None] | None,
    ) -> str:
        """As much of the text as is settled."""
        self._page, self._zones, self._numbers = page, zones, printed_numbers(page)
        if not self._has_text:
            self.language, self._has_text = self.language or page.language, bool(page.text)
        if self._divisions and len(self._between) > MOST_INTERRUPTIONS:
            self._settle()
        number = f' n="{escape(label)}"' if label else ""
        self._between.append(f'<pb{number} facs="#{surface}"/>')
        for passage in self._finder.passages(page, articles):
            self._add(passage)
        settled, self._out = self._out, []
        return "".join(settled)

    def end(self) -> str:
        if not self._divisions:
            self._begin_division(None)
        self._settle()
        return "".join([*self._out, "</div>\n"])

    def _add(self, passage: Passage) -> None:
        kind, region = passage.kind, passage.region
        is_new_part = kind == "heading" and self._has_content and not passage.article
        if kind != "furniture" and (
            not self._divisions or is_new_part or passage.article is not self._article
        ):
            self._begin_division(passage.article)
        if kind == "paragraph":
            self._paragraph(passage)
        elif kind in ("heading", "verse"):
            self._settle()
            name = "head" if kind == "heading" and not self._has_content else "ab"
            self._out.append(
                self._element(
                    name, region, passage.lines, ' type="subheading"' * (name == "ab" and kind == "heading")
                )
                + "\n"
            )
            self._has_content |= name == "ab"
        else:
            self._between.append(self._floating(passage))
            self._has_content |= kind == "table"

    def _paragraph(self, passage: Passage) -> None:
        region = passage.region
        if passage.continues and self._last_line:
            is_broken = hold_halves(self._last_line, passage.lines[0])
            between = "".join(self._between)
            self._out.append(
                between.replace("<pb", '<pb break="no"') if is_broken else f"\n{between}" * bool(between)
            )
            self._between = []
        else:
            self._settle()
            self._paragraph_language = self._language_of(region)
            self._out.append(f"<p{self._attributes(region)}>")
        self._out.append(self._lines(region, passage.lines, self._paragraph_language, self._last_line))
        self._last_line, self._has_content = passage.lines[-1], True

    def _floating(self, passage: Passage) -> str:
        region, role = passage.region, passage.region.role or ""
        if passage.kind == "furniture":
            kind = "pageNum" if region.id in self._numbers else _FURNITURE.get(role, role)
            return self._element("fw", region, passage.lines, f' type="{kind}"')
        if passage.kind == "note":
            return self._element("note", region, passage.lines, f' place="{_PLACES.get(role, "foot")}"')
        caption = passage if passage.kind == "caption" else passage.caption
        head = self._element("head", caption.region, caption.lines) if caption else ""
        if passage.kind != "table":
            return f"<figure{self._link(region.id)}>{head}</figure>"
        rows = "".join(f"\n<row>{''.join(map(self._cell, row))}</row>" for row in passage.rows)
        return f"<table{self._link(region.id)}>{head}{rows}\n</table>"

    def _cell(self, cell: Region) -> str:
        spans = zip(("rows", "cols"), cell.cell[2:] if cell.cell else (), strict=False)
        stated = "".join(f' {name}="{span}"' for name, span in spans if span > 1)
        return self._element("cell", cell, [line for line in cell.lines if line.text], stated)

    def _begin_division(self, article: Division | None) -> None:
        # A page break and what stands at the top of the page belong with the text that follows.
        breaks = [index for index, part in enumerate(self._between) if part.startswith("<pb")]
        cut = breaks[-1] if breaks else len(self._between)
        if any(not part.startswith(("<pb", "<fw")) for part in self._between[cut:]):
            cut = len(self._between)
        self._between, later = self._between[:cut], self._between[cut:]
        if self._divisions:
            self._settle()
            self._out.append("</div>\n")
        self._divisions += 1
        attributes = ""
        if article:
            kind = re.sub(r"[^\w-]", "_", article.type.lower())
            attributes = f' xml:id="d{self._divisions}" type="{kind}"'
            attributes += f' n="{escape(article.label)}"' if article.label else ""
            if earlier := self._earlier_parts.get(id(article)):
                attributes += f' prev="#{earlier}"'
            self._earlier_parts[id(article)] = f"d{self._divisions}"
        self._out.append(f"<div{attributes}>\n")
        self._between += later
        self._article, self._has_content = article, False

    def _settle(self) -> None:
        if self._last_line:
            self._out.append("</p>\n")
        self._out += [f"{part}\n" for part in self._between]
        self._between, self._last_line = [], None

    def _element(self, name: str, region: Region, lines: Sequence[Line], attributes: str = "") -> str:
        text = self._lines(region, lines, self._language_of(region), None)
        return f"<{name}{attributes}{self._attributes(region)}>{text}</{name}>"

    def _lines(self, region: Region, lines: Sequence[Line], language: str | None, before: Line | None) -> str:
        out = []
        for line in lines:
            is_broken = before is not None and hold_halves(before, line)
            space, inside_word = ("", ' break="no"') if is_broken else ("\n" if before else "", "")
            out.append(f"{space}<lb{self._link(line.id)}{inside_word}/>{self._words(region, line, language)}")
            before = line
        return "".join(out)

    def _words(self, region: Region, line: Line, language: str | None) -> str:
        usual, runs = self._language_of(region), []
        for (own, rendition, is_illegible), words in groupby(
            words_of(line),
            lambda w: (w.language or usual, _rendition(w.style), w.illegible or region.illegible),
        ):
            text = escape(" ".join(word.text for word in words))
            if is_illegible:
                text = f'<unclear reason="illegible">{text}</unclear>'
            if rendition:
                text = f'<hi rend="{rendition}">{text}</hi>'
            if own and own != language:
                self.languages[own] = None
                text = f'<foreign xml:lang="{escape(own)}">{text}</foreign>'
            runs.append(text)
        return " ".join(runs)

    def _language_of(self, region: Region) -> str | None:
        language = region.language or self._page.language or self.language
        if language:
            self.languages[language] = None
        return language

    def _attributes(self, region: Region) -> str:
        # A note inside a paragraph would otherwise inherit that paragraph's language.
        language = self._language_of(region)
        differs = language != self.language or (self._last_line and language != self._paragraph_language)
        return self._link(region.id) + (f' xml:lang="{escape(language)}"' if language and differs else "")

    def _link(self, part_id: str) -> str:
        return f' facs="#{self._zones[part_id]}"' if part_id in self._zones else ""


def _rendition(style: TextStyle | None) -> str:
    return " ".join(compress(_RENDITIONS, style[1:])) if style else ""
