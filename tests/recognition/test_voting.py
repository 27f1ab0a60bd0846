import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.recognition.decoding import Ballot, Characters
from reglet.recognition.voting import disagreement, vote


def ballot(text, doubts=None):
    alternatives = [(doubts or {}).get(place, {letter: 1.0}) for place, letter in enumerate(text)]
    return Ballot(Characters(text, [1.0] * len(text), list(range(len(text)))), alternatives)


def test_the_example_of_the_ocr4all_workshop():
    texts = [
        "inide maricn namen",
        "inde maricn namen",
        "inde marien namen",
        "iade marien namen",
        "inde maricn namen",
    ]
    c_and_e = [(0.67, 0.38), (0.93, 0.2), (0, 0.99), (0.08, 0.98), (0.9, 0.5)]
    ballots = [
        ballot(text, {len(text) - 8: {"c": c, "e": e}}) for text, (c, e) in zip(texts, c_and_e, strict=True)
    ]
    result = vote(ballots)
    assert result.text == "inde marien namen"
    assert result.probabilities[9] == pytest.approx(3.05 / 5)


def test_a_tie_in_length_goes_to_the_earliest_voter():
    assert vote([ballot("arn"), ballot("am")]).text == "arn"


def test_disagreement():
    assert disagreement(["abcd", "abcd", "ab"]) == pytest.approx(1 / 3)


@given(st.text("abc ", max_size=12), st.integers(2, 5))
def test_voters_who_agree_decide(text, count):
    result = vote([ballot(text)] * count)
    assert (result.text, result.disagreement) == (text, 0)


@given(st.lists(st.text("abc ", max_size=8), min_size=2, max_size=5))
def test_any_vote_is_well_formed(texts):
    result = vote([ballot(text) for text in texts])
    assert len(result.text) == len(result.frames) == len(result.probabilities)
    assert set(result.text) <= set("".join(texts))
    assert all(0 < probability <= 1 for probability in result.probabilities)
