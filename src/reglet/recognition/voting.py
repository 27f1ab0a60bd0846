"""Confidence voting, after Reul, Springmann, Wick and Puppe (2018)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean, median_low

from rapidfuzz.distance import Levenshtein

from reglet.recognition.decoding import Ballot, Characters


def vote(ballots: Sequence[Ballot]) -> Characters:
    letters, probabilities, frames = [], [], []
    texts = [ballot.characters.text for ballot in ballots]
    for segment in _segments(texts):
        # The count keeps the order of first sight, so a tie goes to the earliest voter.
        length = Counter(map(len, segment)).most_common(1)[0][0]
        voters = [
            (ballot, part) for ballot, part in zip(ballots, segment, strict=True) if len(part) == length
        ]
        for offset in range(length):
            totals: defaultdict[str, float] = defaultdict(float)
            for ballot, part in voters:
                for letter, probability in ballot.alternatives[part[offset]].items():
                    totals[letter] += probability
            winner = max(totals, key=totals.__getitem__)
            letters.append(winner)
            # The outvoted lower the confidence.
            probabilities.append(totals[winner] / len(ballots))
            frames.append(median_low(ballot.characters.frames[part[offset]] for ballot, part in voters))
    return Characters("".join(letters), probabilities, sorted(frames), disagreement(texts))


def disagreement(texts: Sequence[str]) -> float:
    """The mean, over pairs of voters, of their edit distance divided by the longer length."""
    return fmean(Levenshtein.normalized_distance(*pair) for pair in combinations(texts, 2))


def _segments(texts: Sequence[str]) -> Iterator[list[range]]:
    """Stretches of the texts, one range a voter, on which they agree and disagree by turns."""
    waiting = [([range(len(text)) for text in texts], False)]
    while waiting:
        parts, is_anchor = waiting.pop()
        anchor = None if is_anchor else _anchor(texts, parts)
        if anchor is None:
            yield parts
            continue
        before = [range(part.start, shared.start) for part, shared in zip(parts, anchor, strict=True)]
        after = [range(shared.stop, part.stop) for part, shared in zip(parts, anchor, strict=True)]
        waiting += [(after, False), (anchor, True), (before, False)]


def _anchor(texts: Sequence[str], parts: list[range]) -> list[range] | None:
    """The longest substring of the first two voters, narrowed against each further one."""
    shared = [parts[0]]
    for text, part in zip(texts[1:], parts[1:], strict=True):
        common, own = texts[0][shared[0].start : shared[0].stop], text[part.start : part.stop]
        if common == own:
            start, own_start, size = 0, 0, len(own)
        else:
            start, own_start, size = SequenceMatcher(None, common, own, autojunk=False).find_longest_match()
        if not size:
            return None
        shared = [*(span[start : start + size] for span in shared), part[own_start : own_start + size]]
    return shared
