"""The vote on one line, and the words that come of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, groupby
from statistics import fmean
from typing import NamedTuple

from reglet.formats.builder import enclosing
from reglet.page import Line, Word
from reglet.recognition.decoding import Ballot, Characters
from reglet.recognition.voting import vote
from reglet.text.alignment import align, differences, encode
from reglet.text.graphemes import graphemes
from reglet.text.normalisation import built_in_profile

#: A reading that differs by more than this share is of something else, and has no vote.
_MOST_DIFFERENT = 0.5
_UNSTATED_CONFIDENCE = 0.8


class _Letter(NamedTuple):
    text: str
    confidence: float
    #: None for a space.
    word: Word | None


def vote_on_line(line: Line, others: Sequence[Sequence[Word]]) -> None:
    first = _letters(line.words)
    voters = [own for words in others if (own := _where_surer(_letters(words), first))]
    if not voters:
        return
    voters.insert(0, first)
    texts = encode(*map(_plain_text, voters))
    # A tie goes to the earliest ballot, and whoever differs from the first engine is surer than it.
    result = vote(list(map(_ballot, texts, voters))[::-1])
    # For each voter and each letter of the result, the voter's letter at that place.
    beside = [_aligned(result.text, text, letters) for text, letters in zip(texts, voters, strict=True)]
    forms = dict(zip("".join(texts), chain(*voters), strict=True))
    words: list[Word] = []
    for is_space, run in groupby(range(len(result.text)), lambda n: not forms[result.text[n]].word):
        if not is_space:
            places = list(run)
            text = "".join(_form(forms[result.text[n]].text, [own[n] for own in beside]) for n in places)
            confidences = tuple(result.probabilities[n] for n in places)
            word = replace(_source(places, beside) or line.words[0], text=text)
            word.confidence, word.character_confidences = math.prod(confidences), confidences
            if len(graphemes(text)) != len(confidences):
                word.character_confidences = ()
            word.id = f"{line.id}w{len(words) + 1}"
            words.append(word)
    line.words, line.text = words, " ".join(word.text for word in words)
    line.confidence, line.disagreement = fmean(result.probabilities or [0]), result.disagreement


def _where_surer(letters: list[_Letter], first: list[_Letter]) -> list[_Letter]:
    """The reading, but the first engine's wherever that is the surer. Two weak engines often err alike."""
    edits = align(_plain_text(first), _plain_text(letters))
    if len(edits) > _MOST_DIFFERENT * max(len(first), len(letters)):
        return []
    kept = list(letters)
    for theirs, own in reversed(list(differences(edits))):
        if _sureness(letters, own) <= _sureness(first, theirs):
            kept[own] = first[theirs]
    return kept


def _sureness(letters: list[_Letter], stretch: slice) -> float:
    """Of the weakest letter. A space or a gap has no figure, and goes by its neighbours."""
    inside = [letter for letter in letters[stretch] if letter.word]
    around = letters[max(0, stretch.start - 1) : stretch.stop + 1]
    return min((letter.confidence for letter in inside or around if letter.word), default=0)


def _plain_text(letters: Sequence[_Letter]) -> list[str]:
    """Engines that write ſ and s, or ⸗ and -, have seen the same letter."""
    return [_plain(letter.text) for letter in letters]


def _letters(words: Sequence[Word]) -> list[_Letter]:
    letters: list[_Letter] = []
    for word in words:
        own = graphemes(word.text)
        stated = _UNSTATED_CONFIDENCE if word.confidence is None else word.confidence ** (1 / (len(own) or 1))
        confidences = word.character_confidences or [stated] * len(own)
        # A space before a comma or a virgule is a matter of convention.
        if letters and word.text not in ",.;:!?/":
            letters.append(_Letter(" ", _UNSTATED_CONFIDENCE, None))
        letters += [_Letter(text, figure, word) for text, figure in zip(own, confidences, strict=True)]
    return letters


@lru_cache(maxsize=4096)
def _plain(grapheme: str) -> str:
    return built_in_profile("historical").normalise(grapheme) or grapheme


def _ballot(text: str, letters: Sequence[_Letter]) -> Ballot:
    confidences = [letter.confidence for letter in letters]
    alternatives = [{code: confidence} for code, confidence in zip(text, confidences, strict=True)]
    return Ballot(Characters(text, confidences, [0] * len(text)), alternatives)


def _aligned(result: str, text: str, letters: Sequence[_Letter]) -> list[_Letter | None]:
    edits = align(result, text)
    lacking = {edit.truth for edit in edits if edit.kind == "delete"}
    extra = {edit.result for edit in edits if edit.kind == "insert"}
    kept = (letter for n, letter in enumerate(letters) if n not in extra)
    return [None if n in lacking else next(kept) for n in range(len(result))]


def _form(winner: str, seen: Sequence[_Letter | None]) -> str:
    """The winning letter as the earliest voter who saw it here wrote it."""
    return next((letter.text for letter in seen if letter and _plain(letter.text) == _plain(winner)), winner)


def _source(places: list[int], beside: list[list[_Letter | None]]) -> Word | None:
    """The word, or the union of words, that gives the outline. Best is one that holds no other's letters."""
    candidates = []
    for own in beside:
        inside = [letter.word for n in places if (letter := own[n]) and letter.word]
        if words := list({id(word): word for word in inside}.values()):
            spills = sum(any(letter.word is word for word in words) for letter in own if letter) > len(inside)
            outline = words[0].outline if len(words) == 1 else enclosing(word.outline for word in words)
            candidates.append((spills, replace(words[0], outline=outline)))
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None
