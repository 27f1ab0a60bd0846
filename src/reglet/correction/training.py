"""Training a corrector on pairs of lines."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import get_args
from unicodedata import normalize

from rapidfuzz.distance import Levenshtein

from reglet.correction.corrector import Corrector, Knowledge
from reglet.correction.labelling import label_pairs
from reglet.correction.language_model import LanguageModel
from reglet.correction.lexicon import Lexicon
from reglet.correction.rules import Rules
from reglet.correction.settings import Method
from reglet.correction.tuning import Fold, Pair, Steps, material_of, trial_of, tune, tuning_steps
from reglet.correction.word_search import labelled_tokens
from reglet.errors import InputError, UsageError

FEWEST_LINES = 10
MAX_CHARACTERS = 10_000_000
_LONGEST_LINE = 2000
# Without development lines, blocks of the training lines are held out in turn, until there are so many.
_ENOUGH_DEVELOPMENT_LINES = 900
_MOST_DEVELOPMENT_LINES = 2000
_BLOCKS = 10
# Lines that differ more teach no rules: the one is hardly a reading of the other.
_MOST_UNLIKE = 0.5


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
    if method not in get_args(Method):
        raise UsageError(f"there is no method {method!r}", advice=f"Give {' or '.join(get_args(Method))}.")
    training, extra = _tidied(pairs), [line for line in map(_tidy, text) if line]
    held_out = None if development is None else _tidied(development)
    everything = [*training, *(held_out or ())]
    _check_enough(training, held_out)
    check_length([*(true for _, true in everything), *extra])
    splits = _splits(training) if held_out is None else [(training, held_out)]
    steps = Steps(len(splits) + 1 + tuning_steps(method), progress)

    def learn(lines: Sequence[Pair], unseen: Sequence[Pair] = ()) -> Knowledge:
        # Further text may well include the held-out lines, which would flatter the language model.
        hidden = {true for _, true in unseen}
        knowledge = _learn(
            lines, [line for line in extra if line not in hidden], method, lexicon or Lexicon()
        )
        steps.advance()
        return knowledge

    folds = [Fold(learn(lines, unseen), _sample(unseen)) for lines, unseen in splits]
    settings = tune(folds, method, steps)
    trial, material = trial_of(folds, settings), material_of(folds, settings)
    del folds
    final = learn(everything)
    return Corrector(
        replace(final, rules=final.rules.seen(settings.threshold)), settings, trial, material, len(everything)
    )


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
