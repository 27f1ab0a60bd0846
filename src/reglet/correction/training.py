"""Training a corrector on pairs of lines, and tuning it on others."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args
from unicodedata import normalize

from rapidfuzz.distance import Levenshtein

from reglet.correction.conventions import differences, folded, misreadings
from reglet.correction.corrector import Corrector, Knowledge, Trial, propose
from reglet.correction.labelling import label_pairs
from reglet.correction.language_model import LanguageModel
from reglet.correction.lexicon import Lexicon
from reglet.correction.likeness import Material
from reglet.correction.rules import Rules
from reglet.correction.settings import Method, Settings
from reglet.correction.word_search import labelled_tokens
from reglet.errors import InputError, UsageError

#: What an engine read, and the true text.
Pair = tuple[str, str]

FEWEST_LINES = 10
MAX_CHARACTERS = 10_000_000
_LONGEST_LINE = 2000
# Without development lines, blocks of the training lines are held out in turn, until there are so many.
_ENOUGH_DEVELOPMENT_LINES = 900
_MOST_DEVELOPMENT_LINES = 2000
_BLOCKS = 10
# Lines that differ more teach no rules: the one is hardly a reading of the other.
_MOST_UNLIKE = 0.5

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


class _Fold(NamedTuple):
    knowledge: Knowledge
    held_out: Sequence[Pair]


def train_corrector(
    pairs: Iterable[Pair],
    development: Iterable[Pair] | None = None,
    *,
    method: Method = "lines",
    lexicon: Lexicon | None = None,
    text: Iterable[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Corrector:
    """Learn from (read, true) lines, tune on `development`, and then learn from both.

    Without `development`, some of `pairs` stand in. `text` is further correct lines for the language
    model and the lexicon. The method "words" is Drobac's; "lines" adds the language model.
    """
    if method not in _LADDERS:
        raise UsageError(f"there is no method {method!r}", advice=f"Give {' or '.join(get_args(Method))}.")
    training, extra = _tidied(pairs), [line for line in map(_tidy, text) if line]
    held_out = None if development is None else _tidied(development)
    everything = [*training, *(held_out or ())]
    _check_enough(training, held_out)
    check_length([*(true for _, true in everything), *extra])
    splits = _splits(training) if held_out is None else [(training, held_out)]
    steps = _Steps(len(splits) + 1 + (len(_LADDERS[method]) or len(_THRESHOLDS)), progress)

    def learn(lines: Sequence[Pair], unseen: Sequence[Pair] = ()) -> Knowledge:
        # Further text may well include the held-out lines, which would flatter the language model.
        hidden = {true for _, true in unseen}
        knowledge = _learn(
            lines, [line for line in extra if line not in hidden], method, lexicon or Lexicon()
        )
        steps.advance()
        return knowledge

    folds = [_Fold(learn(lines, unseen), _sample(unseen)) for lines, unseen in splits]
    settings = _START[method]
    if any(read != true for fold in folds for read, true in fold.held_out):
        settings = (_tune_lines if method == "lines" else _tune_words)(folds, steps)
    trial, material = _trial(folds, settings), _material(folds, settings)
    del folds
    final = learn(everything)
    return Corrector(
        replace(final, rules=final.rules.seen(settings.threshold)), settings, trial, material, len(everything)
    )


class _Steps:
    def __init__(self, total: int, progress: Callable[[int, int], None]) -> None:
        self._done, self._total, self._progress = 0, total, progress

    def advance(self) -> None:
        self._done += 1
        self._progress(self._done, self._total)


def _tidy(line: str) -> str:
    return normalize("NFC", " ".join(line.split()))


def _tidied(pairs: Iterable[Pair]) -> list[Pair]:
    tidied = ((_tidy(read), _tidy(true)) for read, true in pairs)
    return [(read, true) for read, true in tidied if true and max(len(read), len(true)) <= _LONGEST_LINE]


def _check_enough(training: Sequence[Pair], held_out: Sequence[Pair] | None) -> None:
    for lines, purpose in ((training, "training"), (held_out, "development")):
        if lines is not None and len(lines) < FEWEST_LINES:
            advice = f"Give at least {FEWEST_LINES}; a corrector begins to help at some hundreds."
            raise InputError(f"there are only {len(lines)} lines for {purpose}", advice=advice)


def check_length(true_lines: Iterable[str]) -> None:
    if (characters := sum(map(len, true_lines))) > MAX_CHARACTERS:
        cause = f"the texts have {characters:,} characters, over the limit of {MAX_CHARACTERS:,}"
        raise InputError(cause, advice="Give the part that is most like your material.")


def _splits(pairs: list[Pair]) -> list[tuple[list[Pair], list[Pair]]]:
    """Neighbouring lines share their words, so whole blocks are held out."""
    blocks = _BLOCKS if len(pairs) > 3 * _ENOUGH_DEVELOPMENT_LINES else _BLOCKS // 2
    splits: list[tuple[list[Pair], list[Pair]]] = []
    for block in reversed(range(blocks)):
        start, end = block * len(pairs) // blocks, (block + 1) * len(pairs) // blocks
        splits.append((pairs[:start] + pairs[end:], pairs[start:end]))
        if len(pairs) - start >= _ENOUGH_DEVELOPMENT_LINES:
            break
    return splits


def _sample(pairs: Sequence[Pair]) -> Sequence[Pair]:
    return pairs[:: (len(pairs) - 1) // _MOST_DEVELOPMENT_LINES + 1]


def _learn(pairs: Sequence[Pair], extra: list[str], method: Method, lexicon: Lexicon) -> Knowledge:
    labelled = label_pairs([pair for pair in pairs if Levenshtein.normalized_distance(*pair) <= _MOST_UNLIKE])
    rules = Rules.count(labelled_tokens(labelled) if method == "words" else labelled)
    truths = [true for _, true in pairs] + extra
    return Knowledge(rules, LanguageModel.train(truths), lexicon.with_words_of(truths))


def _outcomes(folds: Sequence[_Fold], settings: Settings) -> list[tuple[str, str, str]]:
    """Each held-out line as read, as corrected and as it is."""
    outcomes = []
    for knowledge, held_out in folds:
        search = knowledge.search(settings)
        outcomes += [(read, propose(search, read), true) for read, true in held_out]
    return outcomes


def _errors(true: str, read: str) -> int:
    """What tuning lowers. A misreading counts twice as much as another letter form."""
    return differences(true, read) + misreadings(true, read)


def _loss(folds: Sequence[_Fold], settings: Settings) -> int:
    return sum(_errors(true, corrected) for _, corrected, true in _outcomes(folds, settings))


def _tune_lines(folds: Sequence[_Fold], steps: _Steps) -> Settings:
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


def _tune_words(folds: Sequence[_Fold], steps: _Steps) -> Settings:
    losses = {}
    # Of equally good thresholds, the highest is the safest.
    for threshold in reversed(_THRESHOLDS):
        for with_lexicon in (0, 1):
            settings = Settings("words", threshold, with_lexicon)
            losses[settings] = _loss(folds, settings)
        steps.advance()
    return min(losses, key=losses.__getitem__)


def _trial(folds: Sequence[_Fold], settings: Settings) -> Trial:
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


def _material(folds: Sequence[_Fold], settings: Settings) -> Material:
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
