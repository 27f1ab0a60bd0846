"""A character n-gram model with interpolated, modified Kneser-Ney smoothing. Costs are in nats."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import normalize

#: Stands before and after every line.
EDGE = "\n"
ORDER = 7

# Past this many n-grams of one length, the rarest are dropped.
_MOST_GRAMS = 600_000
# The lowest order shares what it keeps for the unseen among so many characters.
_UNSEEN_CHARACTERS = 200
_ZEROS = str.maketrans("123456789", "0" * 9)


def spell(text: str) -> str:
    """Text as the model sees it: decomposed, and with all digits alike, as it cannot know a number."""
    return normalize("NFD", text).translate(_ZEROS)


@dataclass(frozen=True)
class LanguageModel:
    #: The cost of each n-gram's last character after the others.
    costs: dict[str, float]
    #: For each context, the cost of forgetting its first character.
    backoffs: dict[str, float]

    @classmethod
    def train(cls, lines: Iterable[str], most_grams: int | None = None) -> LanguageModel:
        probabilities = {"": 1 / _UNSEEN_CHARACTERS}
        backoffs = {}
        for counts in _adjusted_counts(lines):
            discounts = _discounts(counts)
            least = _least_count(counts, most_grams or _MOST_GRAMS)
            totals: defaultdict[str, int] = defaultdict(int)
            kept: defaultdict[str, float] = defaultdict(float)
            shares = {}
            for gram, count in counts.items():
                totals[gram[:-1]] += count
                if count >= least and gram[1:] in probabilities:
                    shares[gram] = share = count - discounts[min(count, 3)]
                    kept[gram[:-1]] += share
            spare = {context: 1 - share / totals[context] for context, share in kept.items()}
            for gram, share in shares.items():
                context = gram[:-1]
                probabilities[gram] = share / totals[context] + spare[context] * probabilities[gram[1:]]
            backoffs.update({context: -math.log(weight) for context, weight in spare.items()})
        return cls({gram: -math.log(probability) for gram, probability in probabilities.items()}, backoffs)

    def step(self, state: str, text: str) -> tuple[float, str]:
        """The cost of `text`, as `spell` gives it, and the next state, which is the text's end."""
        costs, total = self.costs, 0.0
        for character in text:
            gram = state + character
            while (cost := costs.get(gram)) is None:
                total += self.backoffs.get(gram[:-1], 0.0)
                gram = gram[1:]
            total += cost
            state = gram[1:] if len(gram) == ORDER else gram
        return total, state

    def line_cost(self, line: str) -> tuple[float, int]:
        """A line's cost, and the number of characters that share it."""
        spelled = spell(line) + EDGE
        return self.step(EDGE, spelled)[0], len(spelled)


def _adjusted_counts(lines: Iterable[str]) -> list[Counter[str]]:
    """From the shortest n-grams up. Those that can be extended count their distinct predecessors."""
    counts: list[Counter[str]] = [Counter() for _ in range(ORDER)]
    for line in lines:
        text = EDGE + spell(line) + EDGE
        counts[-1].update([text[start : start + ORDER] for start in range(len(text) - ORDER + 1)])
        for length in range(2, min(ORDER, len(text) + 1)):
            counts[length - 1][text[:length]] += 1
    for length in range(ORDER - 1, 0, -1):
        counts[length - 1].update([gram[1:] for gram in counts[length]])
    return counts


def _discounts(counts: Counter[str]) -> list[float]:
    """For counts of 0, 1, 2 and more, as Chen and Goodman estimate them, held in bounds for small texts."""
    often = Counter(counts.values())
    base = (often[1] + 1) / (often[1] + 2 * often[2] + 2)
    estimates = (count - (count + 1) * base * often[count + 1] / (often[count] + 1) for count in (1, 2, 3))
    return [0.0, *(min(max(value, 0.3), count - 0.05) for count, value in enumerate(estimates, 1))]


def _least_count(counts: Counter[str], most_grams: int) -> int:
    if len(counts) <= most_grams:
        return 1
    return sorted(counts.values(), reverse=True)[most_grams] + 1
