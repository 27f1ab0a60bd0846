"""Smoothed rules for whole lines: every label that a unit may have, with what speaks against it."""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from reglet.correction.conventions import folded
from reglet.correction.labelling import START, Units
from reglet.correction.language_model import spell
from reglet.correction.rules import Rules, unchanged

# Witten-Bell: a context with n kinds of label trusts the narrower one as much as this many times n sightings.
_PRIOR_SIGHTINGS = 3
# Labels that are so much less likely than the likeliest are not tried.
_LEAST_ODDS = math.exp(-9)
# A longer label is text that the engine skipped, and could only be made up.
_LONGEST_LABEL = 4


class Option(NamedTuple):
    label: str
    #: The label as the language model reads it.
    spelled: str
    #: -ln P(label | unit and neighbours) and -ln P(unit | label).
    context: float
    mistake: float
    #: Whether more than the letter form changes.
    is_change: bool


class ErrorModel:
    """Rules of the widest context alone allow too little for a language model to choose from."""

    def __init__(self, rules: Rules, threshold: int) -> None:
        self._rules, self._threshold = rules.seen(threshold), threshold
        self._written: Counter[str] = Counter()
        for labels in rules.tables[-1].values():
            self._written.update(labels)
        # Anything that is read may turn out to stand for nothing.
        self._written[""] = self._written.total()
        self._options = lru_cache(maxsize=1 << 17)(self._work_out)
        self._alone = lru_cache(maxsize=1 << 12)(self._without_context)

    def options(self, window: Units) -> tuple[Option, ...]:
        """The likeliest first."""
        return self._options(window if window in self._rules.tables[0] else ("?", *window[1:4], START))

    def _without_context(self, unit: str) -> tuple[list[Option], list[float]]:
        same = unchanged(unit)
        seen = self._rules.tables[-1].get((unit,), {})
        counts: dict[str, float] = {
            label: count
            for label, count in seen.items()
            if count >= self._threshold and len(label) <= _LONGEST_LABEL
        }
        counts[same] = seen.get(same, 0) + 0.5
        total = sum(seen.values()) + 0.5
        options = []
        for label, count in counts.items():
            mistake = math.log((total if unit == START else self._written[label] + 0.5) / count)
            options.append(Option(label, spell(label), 0.0, mistake, folded(label) != folded(same)))
        return options, [count / total for count in counts.values()]

    def _work_out(self, window: Units) -> tuple[Option, ...]:
        options, prior = self._alone(window[2])
        wide, near, left, right, _ = self._rules.sightings(window)

        def updated(shares: list[float], seen: dict[str, int] | None) -> list[float]:
            if not seen:
                return shares
            weight = _PRIOR_SIGHTINGS * len(seen)
            total = sum(seen.values()) + weight
            return [
                (seen.get(option[0], 0) + weight * share) / total
                for option, share in zip(options, shares, strict=True)
            ]

        # The two neighbours count as independent evidence.
        both = [a * b / c for a, b, c in zip(updated(prior, left), updated(prior, right), prior, strict=True)]
        total = sum(both)
        shares = updated(updated([share / total for share in both], near), wide)
        # Beside a character that it has never seen, such as one of another script, no model can judge.
        is_known = all((unit,) in self._rules.tables[-1] for unit in window[1:4] if unit)
        least = max(shares) * _LEAST_ODDS if is_known else math.inf
        kept = [
            Option(label, spelled, -math.log(share), mistake, is_change)
            for (label, spelled, _, mistake, is_change), share in zip(options, shares, strict=True)
            if share >= least or not is_change
        ]
        return tuple(sorted(kept, key=lambda option: option.context))
