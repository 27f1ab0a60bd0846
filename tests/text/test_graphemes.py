import regex
from hypothesis import given
from hypothesis import strategies as st

from reglet.text.graphemes import graphemes


def test_marks_stay_with_their_letter():
    assert graphemes("uͤber q̃ꝫ\r\n") == ["uͤ", "b", "e", "r", " ", "q̃", "ꝫ", "\r\n"]


def test_the_fast_path_takes_no_character_that_combines():
    for text in (f"a{chr(code) * 2}\u0308\n" for code in range(0x10000) if not 0x3400 <= code < 0xA000):
        assert graphemes(text) == regex.findall(r"\X", text)


@given(st.text())
def test_clusters_are_those_of_unicode(text):
    assert graphemes(text) == regex.findall(r"\X", text)
