from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from reglet.page import Line
from reglet.training.selection import Candidate, choose


def line(page, number, confidence, text=None, disagreement=None):
    text = text or f"line {number} of page {page}"
    return Candidate(
        page, Line(f"{page}.{number}", (), text, confidence=confidence, disagreement=disagreement)
    )


def test_one_bad_page_does_not_take_every_place():
    book = [line(page, number, 0.7 if page == 3 else 0.99) for page in range(10) for number in range(20)]
    assert max(Counter(candidate.page for candidate in choose(book, 10)).values()) == 2


def test_disagreement_comes_first_and_scraps_last():
    page = [line(0, 0, 0.8), line(0, 1, 0.95, disagreement=0.1), line(0, 2, 0.7, "x"), line(0, 3, 0.3)]
    assert choose(page, 1) == [page[1]] and choose(page, 2) == page[:2]


@given(st.lists(st.tuples(st.integers(0, 5), st.floats(0, 1))), st.integers(1, 20))
def test_as_many_as_asked_for(entries, count):
    book = [line(page, number, confidence) for number, (page, confidence) in enumerate(sorted(entries))]
    assert len({candidate.line.id for candidate in choose(book, count)}) == min(count, len(book))
