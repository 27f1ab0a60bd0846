import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.page import Box
from reglet.recognition.direction import in_reading_order
from reglet.recognition.words import WordReading
from reglet.text.bidi import reorder

# As in the Unicode standard's examples, capitals stand for right-to-left letters.
HEBREW = str.maketrans({chr(ord("A") + place): chr(0x5D0 + place) for place in range(26)})


@pytest.mark.parametrize(
    ("logical", "right_to_left", "printed"),
    [
        ("ABC DE.", True, ".ED CBA"),
        ("AB 1,250.5 C", True, "C 1,250.5 BA"),
        ("AB 1914-1918, 5% C", True, "C 5% ,1914-1918 BA"),
        ("AB (CD) E", True, "E (DC) BA"),
        ("AB new york 12 C", True, "C new york 12 BA"),
        ("he said ABC DE 12.", False, "he said 12 ED CBA."),
        ("A\u05b8B", True, "BA\u05b8"),
        ("12 34", True, "34 12"),
    ],
)
def test_printed_order(logical, right_to_left, printed):
    assert reorder(logical.translate(HEBREW), right_to_left) == printed.translate(HEBREW)


@given(
    st.lists(st.sampled_from(["AB", "C,", "(DE)", "1848", "3.5", "7,", "F-G", "H?", "I\u05b7J"]), min_size=1)
)
def test_hebrew_with_figures_comes_back_whole(words):
    text = " ".join(words).translate(HEBREW)
    assert reorder(reorder(text, True), True) == text


def test_boxes_and_confidences_move_with_their_characters():
    words = [WordReading("12", (0.1, 0.2), 0, 0), WordReading("BA".translate(HEBREW), (0.3, 0.4), 0, 0)]
    words, boxes = in_reading_order(words, [Box(0, 0, 10, 9), Box(20, 0, 30, 9)], False)
    assert [(word.text, word.confidences) for word in words] == [("אב", (0.4, 0.3)), ("12", (0.1, 0.2))]
    assert [box.left for box in boxes] == [20, 0]
