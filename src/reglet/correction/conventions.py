"""Telling a misreading from a mere difference of transcription rules, such as ſ for s."""

from functools import lru_cache

from reglet.text.alignment import distance
from reglet.text.graphemes import graphemes
from reglet.text.normalisation import built_in_profile


@lru_cache(maxsize=1 << 14)
def folded(text: str) -> str:
    # The profile trims spaces, and a lone space is no matter of convention.
    return built_in_profile("historical").normalise(f"|{text}|")[1:-1]


def misreadings(true: str, read: str) -> int:
    """The edits between two texts, leaving aside letter forms and the shapes of quotes and hyphens."""
    return 0 if true == read else differences(folded(true), folded(read))


def differences(true: str, read: str) -> int:
    return 0 if true == read else distance(graphemes(true), graphemes(read))
