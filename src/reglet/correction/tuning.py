"""Choosing a corrector's settings on held-out lines, and measuring it there."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reglet.correction.conventions import differences, folded, misreadings
from reglet.correction.corrector import Knowledge, Trial, propose
from reglet.correction.likeness import Material
from reglet.correction.settings import Method, Settings

#: What an engine read, and the true text.
Pair = tuple[str, str]

_START = {"lines": Settings(), "words": Settings("words", threshold=10)}
_LADDERS: Mapping[Method, Mapping[str, Sequence[float]]] = {
    "lines": {
        "change": (-2, -1, 0, 1, 2, 3.5, 6, 50),
        "mistake": (0, 0.2, 0.4, 0.6, 0.8, 1),
        "context": (0.4, 0.7, 1, 1.4, 2, 3),
        "length": (-1.5, -1, -0.5, 0, 0.5),
        "unknown_word": (0, 1, 2, 3.5, 6),
        "threshold": (2, 4, 10, 30),
    },
    "words": {},
}
_THRESHOLDS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 60, 70, 100, 150)


class Fold(NamedTuple):
    knowledge: Knowledge
    held_out: Sequence[Pair]


class Steps:
    def __init__(self, total: int, progress: Callable[[int, int], None]) -> None:
        self._done, self._total, self._progress = 0, total, progress

    def advance(self) -> None:
        self._done += 1
        self._progress(self._done, self._total)


def tuning_steps(method: Method) -> int:
    return len(_LADDERS[method]) or len(_THRESHOLDS)


def tune(folds: Sequence[Fold], method: Method, steps: Steps) -> Settings:
    if all(read == true for fold in folds for read, true in fold.held_out):
        return _START[method]
    return (_tune_lines if method == "lines" else _tune_words)(folds, steps)


def _outcomes(folds: Sequence[Fold], settings: Settings) -> list[tuple[str, str, str]]:
    """Each held-out line as read, as corrected and as it is."""
    outcomes = []
    for knowledge, held_out in folds:
        search = knowledge.search(settings)
        outcomes += [(read, propose(search, read), true) for read, true in held_out]
    return outcomes


def _errors(true: str, read: str) -> int:
    """What tuning lowers. A misreading counts twice as much as another letter form."""
    return differences(true, read) + misreadings(true, read)


def _loss(folds: Sequence[Fold], settings: Settings) -> int:
    return sum(_errors(true, corrected) for _, corrected, true in _outcomes(folds, settings))


def _tune_lines(folds: Sequence[Fold], steps: Steps) -> Settings:
    """One setting after another climbs its ladder, up or else down, for as long as that does no harm."""
    best = _START["lines"]
    least = _loss(folds, best)
    for name, ladder in _LADDERS["lines"].items():
        rung, start = ladder.index(getattr(best, name)), best
        for values in (ladder[rung + 1 :], ladder[:rung][::-1]):
            for value in values:
                change: dict[str, Any] = {name: value}
                loss = _loss(folds, tried := replace(best, **change))
                if loss > least:
                    break
                if loss < least:
                    best, least = tried, loss
            if best != start:
                break
        steps.advance()
    return best


def _tune_words(folds: Sequence[Fold], steps: Steps) -> Settings:
    losses = {}
    # Of equally good thresholds, the highest is the safest.
    for threshold in reversed(_THRESHOLDS):
        for with_lexicon in (0, 1):
            settings = Settings("words", threshold, with_lexicon)
            losses[settings] = _loss(folds, settings)
        steps.advance()
    return min(losses, key=losses.__getitem__)


def trial_of(folds: Sequence[Fold], settings: Settings) -> Trial:
    outcomes = _outcomes(folds, settings)
    gains = [_errors(true, read) - _errors(true, corrected) for read, corrected, true in outcomes]
    wrong_before = sum(_wrong_words(true, read) for read, _, true in outcomes)
    wrong_after = sum(_wrong_words(true, corrected) for _, corrected, true in outcomes)
    return Trial(
        lines=len(outcomes),
        characters=sum(differences(true, "") for *_, true in outcomes),
        errors_before=sum(differences(true, read) for read, _, true in outcomes),
        errors_after=sum(differences(true, corrected) for _, corrected, true in outcomes),
        misreadings_before=sum(misreadings(true, read) for read, _, true in outcomes),
        misreadings_after=sum(misreadings(true, corrected) for _, corrected, true in outcomes),
        lines_better=sum(gain > 0 for gain in gains),
        lines_worse=sum(gain < 0 for gain in gains),
        correction_rate=(wrong_before - wrong_after) / max(wrong_before, 1),
    )


def _wrong_words(true: str, read: str) -> int:
    return (Counter(folded(true).split()) - Counter(folded(read).split())).total()


def material_of(folds: Sequence[Fold], settings: Settings) -> Material:
    cost = spelled = characters = changes = false_changes = 0.0
    for knowledge, held_out in folds:
        search = knowledge.search(settings)
        for read, true in held_out:
            corrected = propose(search, read)
            line_cost, length = knowledge.language.line_cost(corrected)
            cost, spelled, characters = cost + line_cost, spelled + length, characters + len(true)
            changes += misreadings(read, corrected)
            false_changes += misreadings(true, propose(search, true))
    return Material(cost / spelled, changes / characters, false_changes / characters)
