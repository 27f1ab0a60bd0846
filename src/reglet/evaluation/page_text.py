"""A page's text as it is compared."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from reglet.errors import InputError
from reglet.evaluation.bnf import Zone
from reglet.formats.source import Source, open_source
from reglet.page import Page, Region
from reglet.text.graphemes import graphemes
from reglet.text.normalisation import Profile
from reglet.text.words import is_word, prima_words, tokens

#: Aligning unrelated texts takes quadratic time: about a minute at this length.
MAX_CHARACTERS = 1_000_000


class Document(NamedTuple):
    page: Page
    #: The text with the stray spaces and blank lines that readers remove, if the profile asks for it.
    verbatim: str | None = None


def read_documents(
    truth: Path, results: Iterable[Path | None], profile: Profile, geometry: bool
) -> list[Document]:
    """The truth, then each result. A missing result is an empty page."""
    source = open_source(truth, word_outlines=geometry)
    if not geometry and source.may_mark_illegible:
        return read_documents(truth, results, profile, geometry=True)
    sources = (open_source(path, word_outlines=geometry) if path else None for path in results)
    return [_read(each, profile, geometry) for each in chain([source], sources)]


def _read(source: Source | None, profile: Profile, geometry: bool) -> Document:
    if source is None:
        return Document(Page("", 0, 0))
    page = source.page(words=geometry, line_outlines=geometry)
    if (length := len(page.text)) > MAX_CHARACTERS:
        cause = f"has {length:,} characters, over the limit of {MAX_CHARACTERS:,}"
        raise InputError(cause, source.path, "Give one file for each page.")
    return Document(page, _verbatim(page, source, profile) if profile.verbatim else None)


def _verbatim(page: Page, source: Source, profile: Profile) -> str | None:
    if any(region.stated_text for region in page.regions):
        texts = (region.stated_text or _text_of([region]) for region in _in_order(page, profile))
        return "\n".join(filter(None, texts))
    if source.format != "alto":
        return None
    lines = (line.iterchildren("{*}String") for line in source.content.iter("{*}TextLine"))
    return "\n".join(" ".join(string.get("CONTENT", "") for string in line) for line in lines)


def _in_order(page: Page, profile: Profile) -> list[Region]:
    regions = page.ordered_regions()
    if profile.unlisted_regions == "skip" and (listed := set(page.order.region_ids())):
        return [region for region in regions if region.id in listed]
    return regions


def _text_of(regions: Iterable[Region]) -> str:
    return "\n".join(line.text for region in regions for line in region.lines if line.text)


@dataclass
class PageText:
    """The regions of a page in reading order, and their text under one profile."""

    regions: list[Region]
    profile: Profile
    verbatim: str | None = None

    @classmethod
    def of(cls, document: Document, profile: Profile) -> PageText:
        return cls(
            _in_order(document.page, profile), profile, document.verbatim if profile.verbatim else None
        )

    @cached_property
    def source(self) -> str:
        return self.verbatim or _text_of(self.regions)

    @cached_property
    def text(self) -> str:
        return self.profile.normalise(self.source)

    @cached_property
    def characters(self) -> list[str]:
        return graphemes(self.text)

    @cached_property
    def words(self) -> list[str]:
        if self.profile.tokeniser == "prima":
            return prima_words(self.text)
        return list(filter(is_word, self.tokens))

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.text)

    @cached_property
    def zones(self) -> list[Zone]:
        return [Zone(region.role, PageText([region], self.profile).tokens) for region in self.regions]
