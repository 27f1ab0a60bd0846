"""Whether a text is like the material that a corrector was measured on."""

import math
from dataclasses import dataclass
from enum import StrEnum

# In nats for each character: how much more than the development lines a long text may cost the language
# model, and the spread of one character's cost, which a short text is allowed on top of that.
_EXCESS = 0.4
_SPREAD = 4.0


class Verdict(StrEnum):
    CORRECTED = "corrected"
    #: It has so few of the errors that the corrector knows that most changes would be wrong.
    CLEAN = "clean"
    #: It is in another language or spelling.
    UNLIKE = "unlike"
    #: The corrector did not help on its development lines.
    NOT_HELPFUL = "not helpful"


@dataclass(frozen=True)
class Material:
    """Figures of the development lines, each for one character."""

    #: The language model's cost of the corrected text.
    cost: float
    #: The changes made to the engine's text, and those made to the true text, which are all wrong.
    changes: float
    false_changes: float

    def is_unlike(self, cost: float, characters: int) -> bool:
        return cost > (self.cost + _EXCESS) * characters + _SPREAD * math.sqrt(characters)

    def is_clean(self, changes: int, characters: int) -> bool:
        # At twice the false changes, right and wrong ones balance. Other texts draw more false ones.
        least = min(max(3 * self.false_changes, self.changes / 4), 0.7 * self.changes)
        return changes < least * characters
