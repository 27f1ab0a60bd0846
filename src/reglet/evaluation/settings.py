"""What to measure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reglet.evaluation.bnf import Use
from reglet.text import normalisation
from reglet.text.normalisation import Profile

if TYPE_CHECKING:
    from reglet.evaluation.layout import Profile as Scenario

RAW, NORMALISED = VARIANTS = ("raw", "normalised")


@dataclass(frozen=True)
class Settings:
    #: The rules behind the normalised figures.
    profile: Profile
    #: The variant that gives the top-level figures and ranks the pages.
    headline: str
    #: The BnF rates are measured for each of these.
    uses: Mapping[str, Use]
    #: None picks a built-in list for each page.
    stop_words: frozenset[str] | None
    #: "fast", "full" or None.
    flexible: str | None
    #: Layout is measured if there is at least one scenario.
    scenarios: tuple[Scenario, ...]
    #: Whether to measure nothing but the headline CER and WER.
    quick: bool = False

    @property
    def profiles(self) -> dict[str, Profile]:
        """The rules of each variant that is measured."""
        both = {RAW: normalisation.RAW, NORMALISED: self.profile}
        return {self.headline: both[self.headline]} if self.quick else both
