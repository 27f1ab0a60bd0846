"""Text as people type it into a search box: no long s, ligatures or superscript e. The spelling stays."""

from dataclasses import replace
from functools import cache, lru_cache

from reglet.page import Page
from reglet.text.normalisation import Profile, built_in_profile


@lru_cache(maxsize=20_000)
def in_modern_letters(text: str) -> str:
    return text if text.isascii() else _letters().normalise(text)


def with_modern_letters(page: Page) -> Page:
    """The argument is not changed."""
    regions = []
    for region in page.regions:
        lines = [
            replace(
                line,
                text=" ".join(map(in_modern_letters, line.text.split(" "))),
                words=[replace(word, text=in_modern_letters(word.text)) for word in line.words],
            )
            for line in region.lines
        ]
        regions.append(replace(region, lines=lines))
    return replace(page, regions=regions)


@cache
def _letters() -> Profile:
    """The rules that evaluation has for letters, but not those for quotes and dashes."""
    rules = built_in_profile("historical").replacements
    return Profile(replacements={old: new for old, new in rules.items() if new not in "\"'-" or old in "⸗¬"})
