"""Whole-line correction: a beam search in which the space is a character like any other."""

import heapq
import math
from operator import itemgetter

from reglet.correction.error_model import ErrorModel
from reglet.correction.labelling import START
from reglet.correction.language_model import EDGE, LanguageModel
from reglet.correction.lexicon import Lexicon, may_be_fragment
from reglet.correction.rules import windows
from reglet.correction.settings import Settings
from reglet.text.graphemes import graphemes

_WIDTH = 20
# In nats: how far behind the best a reading may fall.
_MARGIN = 9.0

#: By the language model's state and the unfinished token: the cost, and the text before that token.
Beam = dict[tuple[str, str], tuple[float, str]]


class LineSearch:
    def __init__(
        self, errors: ErrorModel, language: LanguageModel, lexicon: Lexicon, settings: Settings
    ) -> None:
        self._errors, self._language, self._lexicon, self._settings = errors, language, lexicon, settings

    def __call__(self, line: str, *, forms_only: bool = False) -> str:
        """With `forms_only`, nothing changes but letter forms."""
        step, weights = self._language.step, self._settings
        beam: Beam = {(EDGE, ""): (0.0, "")}
        for window in windows([START, *graphemes(line)]):
            best = math.inf
            grown: Beam = {}
            for label, spelled, context, mistake, is_change in self._errors.options(window):
                if forms_only and is_change:
                    continue
                own = weights.context * context + weights.mistake * mistake
                own += weights.change * is_change + weights.length * len(spelled)
                for (state, token), (cost, text) in beam.items():
                    cost += own
                    if cost > best + _MARGIN:
                        break
                    extra, state = step(state, spelled)
                    cost += extra
                    token += label
                    while " " in token:
                        finished, _, token = token.partition(" ")
                        cost += self._token_cost(finished, first=not text, last=False)
                        text += f"{finished} "
                    if cost < best:
                        best = cost
                    if cost <= best + _MARGIN and cost < grown.get((state, token), (math.inf,))[0]:
                        grown[state, token] = cost, text
            if len(grown) > 1:
                alive = [item for item in grown.items() if item[1][0] <= best + _MARGIN]
                grown = dict(heapq.nsmallest(_WIDTH, alive, key=itemgetter(1)))
            beam = grown
        return min(
            (cost + step(state, EDGE)[0] + self._token_cost(token, first=not text, last=True), text + token)
            for (state, token), (cost, text) in beam.items()
        )[1]

    def _token_cost(self, token: str, *, first: bool, last: bool) -> float:
        cost = self._settings.unknown_word
        if not cost or self._lexicon.accepts(token) or may_be_fragment(token, first=first, last=last):
            return 0.0
        return cost
