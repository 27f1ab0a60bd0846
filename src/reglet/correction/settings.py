"""What is tuned on development lines."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["lines", "words"]


@dataclass(frozen=True)
class Settings:
    method: Method = "lines"
    #: T: how often a rule must have been seen.
    threshold: int = 2
    #: λ: the cost of a token that the lexicon refuses. For "words", 0 switches the lexicon off.
    unknown_word: float = 1.0
    # The rest serve "lines" alone, and are in units of the language model's cost.
    #: The weight of -ln P(label | unit and neighbours).
    context: float = 1.0
    #: The weight of -ln P(unit | label), which is how likely the engine is to make that mistake.
    mistake: float = 0.6
    #: The cost of any change but one of letter form.
    change: float = 0.0
    #: The cost of each character written.
    length: float = 0.0
