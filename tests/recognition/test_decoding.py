import numpy as np
import pytest

from reglet.recognition.decoding import Decoder
from reglet.recognition.words import split_words

ALPHABET = " abouаоп\u0364"


def scores(*frames):
    """Each frame gives some letters' probabilities, or one sure letter. "" is the blank."""
    table = np.full((len(frames), len(ALPHABET) + 1), 1e-9)
    for row, frame in zip(table, frames, strict=True):
        for letter, probability in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[["", *ALPHABET].index(letter)] = probability
    return np.log(table)


def test_repeats_merge_unless_a_blank_parts_them():
    characters = Decoder(ALPHABET)(scores("", "a", "a", "", "a", "b"))
    assert (characters.text, characters.frames) == ("aab", [1, 4, 5])


def test_doubt_about_the_frame_is_no_doubt_about_the_letter():
    decode = Decoder(ALPHABET)
    assert decode(scores({"a": 0.6, "": 0.4}, "a", "")).probabilities == pytest.approx([1])
    assert decode(scores({"a": 0.6, "b": 0.4}, "", "")).probabilities == pytest.approx([0.6])


def test_a_word_keeps_to_one_script():
    cyrillic_a = "\u0430"
    frames = "b", {cyrillic_a: 0.6, "a": 0.4}, "u", " ", "п", {"a": 0.6, cyrillic_a: 0.4}
    assert Decoder(ALPHABET)(scores(*frames)).text == f"bau п{cyrillic_a}"


def test_words_have_a_confidence_for_each_grapheme():
    frames = " ", "\u0364", "b", {"u": 0.8, "o": 0.2}, {"\u0364": 0.75, "a": 0.25}, " ", "", " ", "a"
    first, second = split_words(Decoder(ALPHABET)(scores(*frames)))
    assert (first.text, second.text) == ("bu\u0364", "a")
    assert first.confidences == pytest.approx((1, 0.6))
