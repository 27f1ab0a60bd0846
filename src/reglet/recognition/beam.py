"""Decoding with a character language model: a CTC beam search that runs only where the network doubts."""

import heapq
import math
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from reglet.archive import opened_archive
from reglet.correction.corrector import Corrector
from reglet.correction.language_model import EDGE, ORDER, LanguageModel, spell
from reglet.correction.likeness import Material
from reglet.correction.storage import stored_language
from reglet.imaging.arrays import Floats
from reglet.recognition.decoding import Characters, Decoder, best_path
from reglet.text.bidi import has_right_to_left

# In nats: how far behind a frame's best class a rival may be, and a reading behind the best reading.
_RIVAL = 5.0
_MARGIN = 7.0
_MOST_RIVALS = 4
_WIDTH = 8
# A language model's weight against the network's, if it is of the user's own material, and if not.
_OWN_WEIGHT, _GENERAL_WEIGHT = 0.5, 0.4
#: A model of text without these forms still knows the letters behind them.
PLAIN_FORMS = {"ſ": "s", "ꝛ": "r", "\u0364": "\u0308", "⸗": "-", "„": '"', "“": '"', "”": '"'}
_UNKNOWN_FORM = 9.0


class Guide(NamedTuple):
    """A language model, the text that it suits, and its weight."""

    language: LanguageModel
    material: Material
    weight: float

    @classmethod
    def of_corrector(cls, corrector: Corrector) -> Self:
        return cls(corrector.knowledge.language, corrector.material, _OWN_WEIGHT)

    @classmethod
    def of_ngrams(cls, path: Path) -> Self:
        with opened_archive(path, "ngrams") as (card, archive):
            material = Material(float(card["cost"]), changes=0, false_changes=0)
            return cls(stored_language(archive), material, _GENERAL_WEIGHT)


class _Reading(NamedTuple):
    cost: float
    #: What it has written, and the frames and classes where it left the best path, since the doubt began.
    text: str
    turns: tuple[tuple[int, int], ...]


#: By the language model's state and the last frame's class.
Beam = dict[tuple[str, int], _Reading]


class BeamDecoder(Decoder):
    def __init__(self, alphabet: str, guide: Guide) -> None:
        super().__init__(alphabet)
        self._language, self._material, self._weight = guide
        costs = self._language.costs
        plain = {
            form: letter for form, letter in PLAIN_FORMS.items() if costs.get(form, math.inf) > _UNKNOWN_FORM
        }
        self._spelled = ["", *(spell(plain.get(letter, letter)) for letter in alphabet)]

    def __call__(self, scores: Floats) -> Characters:
        return super().__call__(self.steer(scores))

    def steer(self, scores: Floats) -> Floats:
        """Scores whose best path is the search's. An overruled frame is left in doubt between the two."""
        turns = self._search(scores)
        if not turns:
            return scores
        frames, classes = np.array(turns).T
        steered = scores.copy()
        steered[frames, classes] = scores[frames].max(axis=1) + 0.01
        text = "".join([self._spelled[label] for label in best_path(steered)[0].tolist()])
        # The model's likings mean nothing in another language, or where frames run against the text.
        is_unlike = has_right_to_left(text) or self._material.is_unlike(*self._language.line_cost(text))
        return scores if is_unlike else steered

    def _search(self, scores: Floats) -> list[tuple[int, int]]:
        behind = scores.max(axis=1, keepdims=True) - scores
        rivals: dict[int, list[tuple[float, int]]] = {}
        frames, classes = np.divmod(np.flatnonzero(behind < _RIVAL), scores.shape[1])
        for frame, label, cost in zip(
            frames.tolist(), classes.tolist(), behind[frames, classes].tolist(), strict=True
        ):
            rivals.setdefault(frame, []).append((cost, label))
        if len(frames) == len(rivals):
            return []
        turns: list[tuple[int, int]] = []
        history, last = EDGE, 0
        beam: Beam = {}
        for frame, options in rivals.items():
            if not beam and len(options) == 1:
                if (label := options[0][1]) != last:
                    history, last = (history + self._spelled[label])[1 - ORDER :], label
                continue
            beam = self._advance(beam or {(history, last): _Reading(0.0, "", ())}, frame, sorted(options))
            if len(beam) == 1:
                (history, last), reading = beam.popitem()
                turns += reading.turns
        if beam:
            step = self._language.step
            turns += min(
                (cost + self._weight * step(state, EDGE)[0], own)
                for (state, _), (cost, _, own) in beam.items()
            )[1]
        return turns

    def _advance(self, beam: Beam, frame: int, options: list[tuple[float, int]]) -> Beam:
        grown: Beam = {}
        for (state, last), (cost, text, turns) in beam.items():
            for behind, label in options[:_MOST_RIVALS]:
                key, total, written = (state, label), cost + behind, text
                if label and label != last:
                    surprise, following = self._language.step(state, self._spelled[label])
                    # Measured against the usual cost, so that writing less is no gain in itself.
                    total += self._weight * (surprise - self._material.cost)
                    key, written = (following, label), text + chr(label)
                reading = _Reading(total, written, (*turns, (frame, label)) if behind else turns)
                grown[key] = _merged(grown[key], reading) if key in grown else reading
        limit = min(grown.values()).cost + _MARGIN
        alive = [(key, reading) for key, reading in grown.items() if reading.cost <= limit]
        return dict(
            alive if len(alive) <= _WIDTH else heapq.nsmallest(_WIDTH, alive, key=lambda item: item[1])
        )


def _merged(one: _Reading, other: _Reading) -> _Reading:
    """Two paths to one text add up. Of two texts with the same future, only the better counts."""
    better, worse = sorted((one, other))
    if better.text != worse.text:
        return better
    return better._replace(cost=better.cost - math.log1p(math.exp(better.cost - worse.cost)))
