"""A trained corrector, applied to lines of text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from reglet.correction.conventions import misreadings
from reglet.correction.error_model import ErrorModel
from reglet.correction.language_model import LanguageModel
from reglet.correction.lexicon import Lexicon
from reglet.correction.likeness import Material, Verdict
from reglet.correction.line_search import LineSearch
from reglet.correction.rules import Rules
from reglet.correction.settings import Settings
from reglet.correction.word_search import WordSearch

Search = LineSearch | WordSearch

# A whole text on one line is searched in pieces, to keep the work linear. No word is so long.
_PIECE = re.compile(r"(\S.{0,998})(?= |$)|(\S+)")


@dataclass(frozen=True)
class Knowledge:
    """All that is learnt from training lines."""

    rules: Rules
    language: LanguageModel
    lexicon: Lexicon

    def search(self, settings: Settings) -> Search:
        if settings.method == "words":
            return WordSearch(self.rules, self.lexicon, settings)
        if settings.threshold not in self._error_models:
            self._error_models[settings.threshold] = ErrorModel(self.rules, settings.threshold)
        return LineSearch(self._error_models[settings.threshold], self.language, self.lexicon, settings)

    @cached_property
    def _error_models(self) -> dict[int, ErrorModel]:
        return {}


@dataclass(frozen=True)
class Trial:
    """How a corrector did on lines that it had not learnt from."""

    lines: int
    characters: int
    #: Character errors, as they stand and with letter forms, quotes and hyphens folded.
    errors_before: int
    errors_after: int
    misreadings_before: int
    misreadings_after: int
    lines_better: int
    lines_worse: int
    #: Words fixed less words broken, as a share of those that were wrong.
    correction_rate: float

    @property
    def helps(self) -> bool:
        """Errors fall, and by more than chance: a sign test on the lines, at two standard deviations."""
        lead = self.lines_better - self.lines_worse
        return (
            self.errors_after < self.errors_before
            and self.misreadings_after <= self.misreadings_before
            and lead >= 2 * (self.lines_better + self.lines_worse) ** 0.5
        )


class Review(NamedTuple):
    lines: list[str]
    verdict: Verdict


@dataclass(frozen=True)
class Corrector:
    knowledge: Knowledge
    settings: Settings
    trial: Trial
    material: Material
    training_lines: int

    def correct(self, lines: Sequence[str], *, force: bool = False) -> list[str]:
        """The lines corrected, as far as that is safe. Give them together: they are judged as one text."""
        return self.review(lines, force=force).lines

    def review(self, lines: Sequence[str], *, force: bool = False) -> Review:
        """`correct`, with the reason if the text was spared. With `force`, unlike and clean text is not."""
        if not self.trial.helps:
            return Review(list(lines), Verdict.NOT_HELPFUL)
        read = [normalize("NFC", line) for line in lines]
        proposed = [propose(self._search, line) for line in read]
        verdict, trusted = (Verdict.CORRECTED, [True] * len(read)) if force else self._judge(read, proposed)
        if verdict is Verdict.UNLIKE:
            return Review(list(lines), verdict)
        # Lines that are spared still get the letter forms of those around them.
        chosen = (
            new if is_trusted or new == old else propose(self._search, old, forms_only=True)
            for old, new, is_trusted in zip(read, proposed, trusted, strict=True)
        )
        return Review(
            [given if new == old else new for given, old, new in zip(lines, read, chosen, strict=True)],
            verdict,
        )

    def _judge(self, read: list[str], proposed: list[str]) -> tuple[Verdict, list[bool]]:
        costs = [self.knowledge.language.line_cost(line) if line.strip() else (0.0, 0) for line in proposed]
        if self.material.is_unlike(sum(cost for cost, _ in costs), sum(length for _, length in costs)):
            return Verdict.UNLIKE, []
        trusted = [not self.material.is_unlike(*cost) for cost in costs]
        pairs = [(old, new) for old, new, is_like in zip(read, proposed, trusted, strict=True) if is_like]
        if self.material.is_clean(
            sum(misreadings(*pair) for pair in pairs), sum(len(old) for old, _ in pairs)
        ):
            return Verdict.CLEAN, [False] * len(read)
        return Verdict.CORRECTED, trusted

    @cached_property
    def _search(self) -> Search:
        return self.knowledge.search(self.settings)


def propose(search: Search, line: str, *, forms_only: bool = False) -> str:
    """The search's reading. A line is never emptied, and its spacing is tidied only with other changes."""
    tidy = " ".join(line.split())
    pieces = (search(piece, forms_only=forms_only) if piece else rest for piece, rest in _PIECE.findall(tidy))
    found = normalize("NFC", " ".join(" ".join(pieces).split()))
    return found if found and found != tidy else line
