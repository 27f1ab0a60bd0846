"""The language model steering the recogniser's decoding."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet import Reader, Settings
from reglet.errors import UsageError
from reglet.model_file import shipped_model
from reglet.recognition.beam import BeamDecoder, Guide
from reglet.recognition.decoding import Decoder

ALPHABET = " abcdefghijklmnopqrstuvwxyzſ\u0308א"


def guided(corrector):
    return BeamDecoder(ALPHABET, Guide.of_corrector(corrector))


def scores_of(text, doubts=()):
    """A blank frame follows each character. A doubt is a place, a rival and how far behind it is."""
    scores = np.zeros((2 * len(text), len(ALPHABET) + 1), np.float32)
    scores[1::2, 0] = 20
    for place, letter in enumerate(text):
        scores[2 * place, ALPHABET.find(letter) + 1] = 20
    for place, rival, behind in doubts:
        scores[2 * place, ALPHABET.find(rival) + 1] = 20 - behind
    return scores


def test_a_doubtful_letter_follows_the_language_and_stays_doubtful(corrector):
    scores = scores_of("tbe old miller", [(1, "h", 1)])
    assert Decoder(ALPHABET)(scores).text == "tbe old miller"
    text, probabilities, frames = guided(corrector)(scores)[:3]
    assert (text, frames) == ("the old miller", list(range(0, 28, 2)))
    assert probabilities[1] < 0.6 < probabilities[2]


def test_a_faint_space_is_written_and_a_faint_speck_is_not(corrector):
    scores = scores_of("the old_millerx", [(7, " ", 1), (14, "_", 0.5)])
    assert guided(corrector)(scores).text == "the old miller"


def test_a_sure_reading_is_not_touched(corrector):
    scores = scores_of("tbe old miller", [(1, "h", 8)])
    assert guided(corrector).steer(scores) is scores


def test_a_model_without_the_long_s_does_not_modernise(corrector):
    scores = scores_of("was ſinging", [(4, "s", 0.5), (4, "f", 0.2)])
    assert guided(corrector)(scores).text == "was ſinging"


def test_another_language_is_not_steered(corrector):
    text = "kun talvi tuli niin jarvi jaatyi tbe"
    assert guided(corrector)(scores_of(text, [(34, "h", 0.5)])).text == text


def test_a_line_with_right_to_left_letters_is_not_steered(corrector):
    text = "tbe old miller walked with his daughter א"
    assert guided(corrector)(scores_of(text, [(1, "h", 0.5)])).text == text


@given(st.integers(0, 1000), st.integers(0, 30))
def test_any_scores_give_well_formed_characters(corrector, seed, frames):
    scores = 3 * np.random.default_rng(seed).standard_normal((frames, len(ALPHABET) + 1), np.float32)
    original = scores.copy()
    text, probabilities, starts = guided(corrector)(scores)[:3]
    assert len(text) == len(probabilities) == len(starts)
    assert starts == sorted(set(starts))
    assert (scores == original).all()


@pytest.fixture(scope="module")
def general():
    return BeamDecoder(ALPHABET, Guide.of_ngrams(shipped_model("ngrams")))


@pytest.mark.parametrize(
    ("read", "place", "meant"),
    [("tbe old miller", 1, "h"), ("das iſt uicht wahr", 8, "n"), ("il eft vray que", 4, "ſ")],
)
def test_the_shipped_ngrams_settle_a_doubt_and_leave_a_clear_misprint(general, read, place, meant):
    assert general(scores_of(read, [(place, meant, 0.5)])).text == read[:place] + meant + read[place + 1 :]
    assert general(scores_of(read, [(place, meant, 6)])).text == read


def test_best_quality_reads_a_page_and_is_recorded(picture, page, example_text, error_rate):
    best = Reader(Settings(quality="best")).read(picture)
    assert error_rate(example_text, best.text) < 0.02
    assert "ngrams" in best.provenance.models
    assert "ngrams" not in page.provenance.models
    assert best.provenance.settings["quality"] == "best"


def test_an_unknown_quality_is_refused():
    with pytest.raises(UsageError, match="no quality 'good'"):
        Settings(quality="good")
