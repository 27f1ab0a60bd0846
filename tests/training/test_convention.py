"""The recipes' treatment of the sources' labels."""

from collections import Counter
from pathlib import Path

import pytest

from reglet.recognition.decoding import Characters


@pytest.fixture(autouse=True)
def _recipes(monkeypatch):
    pytest.importorskip("cv2")
    monkeypatch.syspath_prepend(Path(__file__).parents[2])


@pytest.mark.parametrize(
    ("written", "habits", "meant"),
    [
        ("nuees,si ( ce )", [], "nuees, si (ce)"),
        ("klo 3,50 p:nd", [], "klo 3,50 p:nd"),
        ("este.Nous Luc.10. A.iiii", ["tight-stops"], "este. Nous Luc. 10. A.iiii"),
        ("l an qu il a este", ["parted-elisions"], "lan quil a este"),
        ("M\u04d3dchen", [], None),
    ],
)
def test_labels_follow_one_convention(written, habits, meant):
    from recipes.convention import conventional

    assert conventional(written, habits) == meant


@pytest.mark.parametrize(
    ("written", "probability", "expected"),
    [
        ("frei von", 0.99, 0.5),
        ("frei von", 0.8, 1),
        ("frei ovn", 0.99, 0),
        ("frei ovn", 0.8, 1),
        ("Sortenu lagni", 0.99, 0),
    ],
)
def test_screening_leaves_out_only_lines_that_are_surely_wrong(written, probability, expected):
    from recipes.screening import worth
    from reglet.training.samples import LineSample

    reading = Characters("frei von", [probability] * 8, list(range(8)))
    assert worth(LineSample(b"", 0, written, True), reading, Counter(uon=9, oun=1)) == expected
