"""From a recogniser's scores to characters."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reglet.imaging.arrays import Floats, Indices
from reglet.text.scripts import SCRIPTS, script_of

# In nats: what a word's script must gain to differ from its line's, and what a pure word may cost.
_FOREIGN_WORD = 4.0
_MIXED_WORD = 12.0
_LEAST_ALTERNATIVE = 0.001
#: A character that is less likely than this is shown to people as doubtful.
DOUBTFUL = 0.9
# In nats behind the best class.
_FURTHEST_RIVAL, _MOST_RIVALS = 4.5, 3


class Characters(NamedTuple):
    """Decomposed text, with each character's probability and its first frame."""

    text: str
    probabilities: list[float]
    frames: list[int]
    disagreement: float | None = None


class Ballot(NamedTuple):
    """A reading, and for each of its characters the probabilities of all that it might be."""

    characters: Characters
    alternatives: list[dict[str, float]]


def best_path(scores: Floats) -> tuple[Indices, Indices]:
    """CTC's likeliest path through scores (frames, classes): each label and its first frame."""
    winners = scores.argmax(axis=1)
    begins = winners != 0
    begins[1:] &= winners[1:] != winners[:-1]
    starts = begins.nonzero()[0]
    return winners[starts], starts


class Decoder:
    def __init__(self, alphabet: str) -> None:
        self._letters = ["", *alphabet]
        self._script = {letter: script_of(letter) for letter in alphabet}
        scripts = np.array(["", *self._script.values()])
        self._foreign = {script: (scripts != script) & (scripts != "") for script in SCRIPTS}

    def __call__(self, scores: Floats) -> Characters:
        characters = self._decode(scores)
        if len({self._script[letter] for letter in set(characters.text)} - {""}) > 1:
            return self._decode(self._one_script_a_word(scores, characters))
        return characters

    def ballot(self, scores: Floats) -> Ballot:
        characters = self(scores)
        odds = np.exp(scores[characters.frames] - scores[characters.frames].max(axis=1, keepdims=True))
        shares = (odds / odds.sum(axis=1, keepdims=True))[:, 1:]
        alternatives = [
            {letter: probability}
            for letter, probability in zip(characters.text, characters.probabilities, strict=True)
        ]
        for place, label in np.argwhere(shares > _LEAST_ALTERNATIVE).tolist():
            alternatives[place].setdefault(self._letters[label + 1], float(shares[place, label]))
        return Ballot(characters, alternatives)

    def rivals(self, characters: Characters, scores: Floats) -> dict[int, list[str]]:
        """By the place of each doubtful character, what else it might be, likeliest first."""
        found = {}
        for place, (letter, probability, frame) in enumerate(zip(*characters[:3], strict=True)):
            if probability < DOUBTFUL and frame < len(scores):
                behind = scores[frame].max() - scores[frame]
                labels = [
                    label for label in behind.argsort()[: _MOST_RIVALS + 1] if behind[label] < _FURTHEST_RIVAL
                ]
                found[place] = [other for label in labels if (other := self._letters[label]) != letter]
        return found

    def _decode(self, scores: Floats) -> Characters:
        labels, starts = best_path(scores)
        if not len(labels):
            return Characters("", [], [])
        # A character may share its weight between two frames, which is no doubt about the character.
        frames = scores.take((starts, starts + 1), axis=0, mode="clip")
        odds = np.exp(frames - frames.max(axis=2, keepdims=True))
        totals = odds.sum(axis=2)
        now, later = odds[:, np.arange(len(labels)), labels] / totals
        probabilities = np.minimum(now + odds[0, :, 0] / totals[0] * later, 1)
        text = "".join([self._letters[label] for label in labels.tolist()])
        return Characters(text, probabilities.tolist(), starts.tolist())

    def _one_script_a_word(self, scores: Floats, characters: Characters) -> Floats:
        """Latin, Greek and Cyrillic share many shapes. A word that mixed them could not be searched for."""
        counts = Counter(script for letter in characters.text if (script := self._script[letter]))
        usual = counts.most_common(1)[0][0]
        spaces = [
            frame for letter, frame in zip(characters.text, characters.frames, strict=True) if letter == " "
        ]
        scores = scores.copy()
        for start, end in pairwise([0, *spaces, len(scores)]):
            word = scores[start:end]
            best = word.max(axis=1).sum()
            costs = {script: best - word[:, ~self._foreign[script]].max(axis=1).sum() for script in counts}
            script = min(costs, key=lambda script: costs[script] + _FOREIGN_WORD * (script != usual))
            if costs[script] < _MIXED_WORD:
                word[:, self._foreign[script]] = -np.inf
        return scores
