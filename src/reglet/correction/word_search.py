"""Drobac's correction: token by token, the first of the five best candidates that the lexicon accepts."""

import heapq
from collections.abc import Iterable, Iterator
from functools import lru_cache

from reglet.correction.conventions import folded
from reglet.correction.labelling import START, Labelled
from reglet.correction.lexicon import Lexicon, may_be_fragment
from reglet.correction.rules import Rules, windows
from reglet.correction.settings import Settings
from reglet.text.graphemes import graphemes

_CANDIDATES = 5


class WordSearch:
    def __init__(self, rules: Rules, lexicon: Lexicon, settings: Settings) -> None:
        self._rules, self._threshold = rules, settings.threshold
        self._lexicon = lexicon if settings.unknown_word else None
        self.candidates = lru_cache(maxsize=1 << 16)(self._candidates)

    def __call__(self, line: str, *, forms_only: bool = False) -> str:
        """With `forms_only`, nothing changes but letter forms."""
        tokens = line.split(" ")
        if forms_only:
            return " ".join(
                next((text for text in self.candidates(token) if folded(text) == folded(token)), token)
                for token in tokens
            )
        corrected = (
            self._choose(token, may_be_fragment(token, first=place == 0, last=place == len(tokens) - 1))
            for place, token in enumerate(tokens)
            if token
        )
        return " ".join(filter(None, corrected))

    def _choose(self, token: str, is_fragment: bool) -> str:
        candidates = self.candidates(token)
        if self._lexicon is None or is_fragment:
            return candidates[0]
        return next(filter(self._lexicon.accepts, candidates), candidates[0])

    def _candidates(self, token: str) -> list[str]:
        best = [(0.0, "")]
        for window in windows([START, *graphemes(token)]):
            costs: dict[str, float] = {}
            for label, extra in self._rules.choices(window, self._threshold).items():
                for cost, text in best:
                    costs[text + label] = min(cost + extra, costs.get(text + label, cost + extra))
            best = heapq.nsmallest(_CANDIDATES, zip(costs.values(), costs, strict=True))
        return [text for _, text in best]


def labelled_tokens(lines: Iterable[Labelled]) -> Iterator[Labelled]:
    """Lines cut at the spaces that were read. This method can neither add a space nor remove one."""
    for units, labels in lines:
        token = Labelled([START], [labels[0].rpartition(" ")[2]])
        for unit, label in zip(units[1:], labels[1:], strict=True):
            if unit == " ":
                yield token
                token = Labelled([START], [label.rpartition(" ")[2] if " " in label else ""])
            else:
                token.units.append(unit)
                token.labels.append(label.partition(" ")[0] if label[:1] != " " else unit)
        yield token
