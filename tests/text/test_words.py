import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.text.words import prima_words, tokens, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Hund, die Katz.", ["Der", "Hund", "die", "Katz"]),
        ("can't l’été 3.14 1,000 z.B.", ["can't", "l’été", "3.14", "1,000", "z.B"]),
        ("Nord-Amerika und/oder", ["Nord", "Amerika", "und", "oder"]),
        ("ni\uf502t uͤber \ueada", ["ni\uf502t", "uͤber", "\ueada"]),
        ("– ⸗ § & *", []),
        ("λόγος слово 漢字", ["λόγος", "слово", "漢", "字"]),
    ],
)
def test_unicode_words(text, expected):
    assert words(text) == expected


def test_prima_words():
    assert prima_words("Nord-Amerika: (l'été) 3.14 - a:b") == [
        "Nord-Amerika",
        "l",
        "été",
        "3",
        "14",
        "-",
        "a:b",
    ]


@given(st.text())
def test_tokens_lose_only_spaces(text):
    assert "".join(tokens(text)) == "".join(text.split())
