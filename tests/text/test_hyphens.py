import pytest

from reglet.page import Line, Page, Region
from reglet.text.hyphens import broken_lines, continues, join_halves


@pytest.mark.parametrize(
    ("line", "next_line", "expected"),
    [
        ("die Zei-", "tung ist", True),
        ("die Zei⸗", "tung", True),
        ("gruͤ¬", "ne", True),
        ("Nord=", "Amerika", True),
        ("ſo -", "dann", False),
        ("ſo—", "dann", False),
        ("1870-", "bis", False),
        ("Seite-", "12", False),
        ("Ein-", "und Ausfuhr", False),
        ("Zei-", "", False),
        ("", "tung", False),
    ],
)
def test_when_two_lines_hold_one_word(line, next_line, expected):
    assert continues(line, next_line) is expected


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [("Zei⸗", "tung,", "Zeitung,"), ("Nord-", "Amerika", "Nord-Amerika"), ("ZEI-", "TUNG", "ZEITUNG")],
)
def test_joining(first, second, whole):
    assert join_halves(first, second) == whole


def test_running_text_continues_past_notes():
    parts = [
        ("paragraph", ["Zei-"]),
        ("marginalia", ["no-", "te", "an-"]),
        (None, ["tung", "end-"]),
        (None, ["New"]),
    ]
    regions = [
        Region(f"r{n}", (), role=role, lines=[Line(text, (), text) for text in texts])
        for n, (role, texts) in enumerate(parts)
    ]
    pairs = [(first.text, second.text) for first, second in broken_lines(Page("p", 0, 0, regions=regions))]
    assert pairs == [("no-", "te"), ("Zei-", "tung")]
